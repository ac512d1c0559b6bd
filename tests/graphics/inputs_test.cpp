// Shaders and pictures in the forms that people have them in.
#include "support/files.hpp"
#include "tests/graphics/jobs.hpp"

namespace lanewise::test {
namespace {

using namespace driver;

void check_job(const ScratchFolder& folder, std::string_view keys) {
    for (const char* target : both_machines) {
        PreparedJob job = prepare_file(folder.write("job.yaml", std::format("{{{}}}", keys)), on(target));
        check_passes(job);
    }
}

// The bytes of a bare shader's picture, which is two pixels wide and one high.
std::string picture_of(std::string_view shader) {
    const ScratchFolder folder;
    PrepareOptions options = on("tahiti");
    options.size = {2, 1, 1};
    options.output = folder.path("out.raw");
    PreparedJob job = prepare_file(folder.write("a.frag", shader), options);
    check_passes(job);
    return read_bytes(options.output);
}

TEST_CASE("a draw's faults are reported at their keys, and a key that does nothing is one") {
    const ScratchFolder folder;
    folder.write("a.vert", "#version 450\nlayout(location = 0) in vec4 p;\nvoid main() { gl_Position = p; }");
    folder.write("a.frag", "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }");
    for (const auto& [key, message] : {std::pair{"depth_test: less", "no 'depth' target"},
                                       {"inputs: {3: p}", "no input at location 3"},
                                       {"vertices: 9", "hold only 3"}}) {
        const std::string job = std::format("shader: [a.vert, a.frag]\nbuffers: {{p: {{type: f32, count: 12}}}}\n"
                                            "images: {{out: {{size: 2}}}}\ndraw:\n  colour: out\n  {}\n",
                                            key);
        const InputError error = input_error_of([&] { prepare_file(folder.write("job.yaml", job)); });
        CHECK(error.where().line == 6);
        CHECK_MESSAGE(contains(error.what(), message), error.what());
    }
}

TEST_CASE("a storage image has the format that its shader declares") {
    const ScratchFolder folder;
    for (const auto& [format, stored] :
         {std::pair{"rgba8_snorm", -1.0}, {"r16_snorm", -1.0}, {"rgb10_a2", 1 / 1023.0}, {"r11f_g11f_b10f", 2.5}}) {
        folder.write("a.comp", std::format("#version 450\nlayout({}) uniform image2D p;\n"
                                           "void main() {{ imageStore(p, ivec2(0), vec4({}, 0, 0, 1)); }}",
                                           format, stored));
        check_job(folder, std::format("shader: a.comp, images: {{p: {{size: 1}}}}, "
                                      "expect: {{p: {{fill: [{}, 0, 0, 1], tolerance: 1e-6}}}}",
                                      stored));
    }
}

TEST_CASE("a 16-bit PNG keeps its bits") {
    using namespace std::string_view_literals;
    const ScratchFolder folder;
    folder.write("grey.png", "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01"
                             "\x00\x00\x00\x01\x10\x00\x00\x00\x00\x6a\xee\x47\x16\x00\x00\x00\x0b\x49\x44\x41"
                             "\x54\x78\x9c\x63\x10\x32\x01\x00\x00\x5b\x00\x47\x96\xfb\x1b\x65\x00\x00\x00\x00"
                             "\x49\x45\x4e\x44\xae\x42\x60\x82"sv); // one grey texel of 0x1234
    folder.write("a.frag", "uniform sampler2D t; void main() { gl_FragColor = texture2D(t, vec2(0.5)); }");
    check_job(folder, std::format("shader: a.frag, images: {{t: {{file: grey.png}}, p: {{size: 1, format: r32f}}}}, "
                                  "draw: {{colour: p}}, expect: {{p: {{fill: [{}], tolerance: 1e-6}}}}",
                                  0x1234 / 65535.0));
}

TEST_CASE("a bare fragment shader is drawn whatever its dialect, its output and its resolution's type") {
    const std::string white(8, '\xff');
    CHECK(picture_of("precision mediump float; void main() { gl_FragColor = vec4(1); }") == white);
    CHECK(picture_of("#version 330\nlayout(location = 1) out vec4 o; void main() { o = vec4(1); }") == white);
    CHECK(picture_of("uniform ivec2 resolution; void main() { gl_FragColor = vec4(resolution == ivec2(2, 1)); }") ==
          white);
    CHECK(picture_of("#version 330\nout ivec4 o; void main() { o = ivec4(-1); }") == std::string(32, '\xff'));
}

}
}
