#include "driver/tools/job_template.hpp"
#include "support/files.hpp"
#include "support/png.hpp"
#include "tests/graphics/jobs.hpp"

#include <random>

namespace lanewise::test {
namespace {

using namespace driver;

TEST_CASE("jobs with pixels that were worked out from the specifications") {
    for (const std::string& path : source_files("tests/graphics/jobs", ".yaml")) {
        for (const char* target : both_machines) {
            for (const bool optimise : {true, false}) {
                PreparedJob job = prepare_file(path, on(target, optimise));
                check_passes(job);
            }
        }
    }
}

// A grid whose inner corners are moved about, often onto pixels' centres, and whose outer ones need clipping.
std::string random_mesh(std::mt19937& random) {
    constexpr int side = 9;
    std::string corners, triangles;
    for (int n = 0; n < side * side; ++n) {
        const double w = random() % 2 == 0 ? 1 : 0.5 + double(random() % 100) / 20;
        for (const int place : {n % side, n / side}) {
            const double moved = (place - 4) * 0.25 + double(int(random() % 15) - 7) / 128;
            corners += std::format("{}, ", w * (place % (side - 1) == 0 ? (place - 4) * 20 : moved));
        }
        corners += std::format("0, {}, ", w);
    }
    for (int n = 0; n < side * (side - 1); ++n) {
        if (n % side != side - 1)
            triangles += std::format("{0}, {1}, {2}, {2}, {1}, {3}, ", n, n + 1, n + side, n + side + 1);
    }
    return std::format("corner: {{type: f32, values: [{}]}}, order: {{type: u32, values: [{}]}}", corners, triangles);
}

// Triangles that face backwards count as -1, so the sum is 1 even where the mesh folds over itself.
TEST_CASE("a mesh covers each pixel exactly once") {
    const ScratchFolder folder;
    folder.write("a.vert", "attribute vec4 corner; void main() { gl_Position = corner; }");
    folder.write("a.frag", "void main() { gl_FragColor = vec4(gl_FrontFacing ? 1.0 : -1.0); }");
    std::mt19937 random(1);
    for (int round = 0; round < 20; ++round) {
        PreparedJob job = prepare_file(folder.write(
            "job.yaml",
            std::format(
                "{{shader: [a.vert, a.frag], buffers: {{{}}}, images: {{sum: {{size: [128, {}], format: r32f}}}},"
                " draw: {{indices: order, blend: add, colour: sum}}, expect: {{sum: 1}}}}",
                random_mesh(random), 128 - round % 4 * 13)));
        check_passes(job);
    }
}

TEST_CASE("pictures and figures depend neither on the threads nor on the host's vector unit") {
    for (const char* path : {"samples/pictures/mesh.yaml", "tests/graphics/pipeline/helpers.yaml"}) {
        for (const char* target : both_machines) {
            const PreparedJob job = prepare_file(source_path(path), on(target));
            sim::Memory first = job.memory;
            const Report expected = run(job, first, {{.threads = 1}});
            for (const sim::VectorPath vector_path : sim::supported_vector_paths()) {
                sim::Memory memory = job.memory;
                CHECK(run(job, memory, {{.threads = 3, .vector_path = vector_path}}).statistics == expected.statistics);
                CHECK((memory == first));
            }
        }
    }
}

// Each point halves what is there and adds its own number, so only the draw's order gives the right sum.
TEST_CASE("pixels that meet in one wave are blended in order") {
    const ScratchFolder folder;
    folder.write("a.vert",
                 "#version 130\nout float n; void main() { n = gl_VertexID; gl_Position = vec4(0, 0, 0, 1); }");
    folder.write("a.frag", "#version 130\nin float n; void main() { gl_FragColor = vec4(n, 0, 0, 0.5); }");
    float sum = 0;
    for (int n = 0; n < 19; ++n)
        sum = sum / 2 + float(n);
    const PreparedJob job = prepare_file(folder.write(
        "job.yaml", std::format("{{shader: [a.vert, a.frag], images: {{p: {{size: [1, 1], format: r32f}}}}, expect: "
                                "{{p: {{fill: {}, tolerance: 0}}}},"
                                " draw: {{topology: points, vertices: 19, blend: premultiplied, colour: p}}}}",
                                sum)));
    for (const sim::VectorPath vector_path : sim::supported_vector_paths()) {
        sim::Memory memory = job.memory;
        CHECK(run(job, memory, {{.vector_path = vector_path}}).status == Status::pass);
    }
}

// Under ThreadSanitizer, this also shows that a tile reads no pixel of another's.
TEST_CASE("tiles blend and test depths up to their edges, with pixels of every size") {
    const ScratchFolder folder;
    folder.write("a.vert",
                 "#version 140\nvoid main() { gl_Position = vec4(vec2(gl_VertexID / 2, gl_VertexID % 2) * 2 - 1, "
                 "-0.1 * gl_InstanceID, 1); }");
    folder.write("a.frag", "#version 140\nout vec4 part; void main() { part = vec4(0.2); }");
    for (const char* format : {"r8", "rg8", "rgba8", "rgba16", "rgb32f", "rgba32f"}) {
        for (const char* size : {"129, 67", "132, 66"}) {
            const PreparedJob job = prepare_file(folder.write(
                "job.yaml",
                std::format(
                    "{{shader: [a.vert, a.frag], images: {{sum: {{size: [{0}], format: {1}}}, z: {{size: [{0}], "
                    "format: depth}}}}, draw: {{topology: strip, vertices: 4, instances: 5, blend: add, "
                    "colour: sum, depth: z, clear_depth: 0.425}}, expect: {{sum: {{fill: 0.6, tolerance: 0.001}}, "
                    "z: {{fill: 0.3, tolerance: 0.001}}}}}}",
                    size, format)));
            for (const sim::VectorPath vector_path : sim::supported_vector_paths()) {
                CAPTURE(format);
                CAPTURE(size);
                sim::Memory memory = job.memory;
                CHECK(run(job, memory, {{.threads = 3, .vector_path = vector_path}}).status == Status::pass);
            }
        }
    }
}

TEST_CASE("a draw of several rounds covers each pixel once on any threads, and its progress only grows") {
    const ScratchFolder folder;
    folder.write("a.vert", "#version 140\nvoid main() { gl_Position = vec4(vec2(gl_VertexID / 2, gl_InstanceID + "
                           "gl_VertexID % 2) / 128 - 1, 0, 1); }");
    folder.write("a.frag", "#version 140\nout float one; void main() { one = 1; }");
    const PreparedJob job = prepare_file(folder.write(
        "job.yaml", "{shader: [a.vert, a.frag], images: {sum: {size: [301, 203], format: r32f}}, expect: {sum: 1},"
                    " draw: {topology: strip, vertices: 514, instances: 256, blend: add, colour: sum}}"));
    std::vector<double> shares;
    const auto note = [&](uint64_t done, uint64_t total) {
        shares.push_back(double(done) / double(total));
        return true;
    };
    sim::Memory alone = job.memory, shared = job.memory, stopped = job.memory;
    const Report report = run(job, alone, {{.threads = 1, .progress = note}});
    CHECK(report.status == Status::pass);
    CHECK(std::ranges::is_sorted(shares));
    CHECK((shares.back() > 0.7 && shares.back() <= 1));
    CHECK(run(job, shared, {{.threads = 3}}).statistics == report.statistics);
    CHECK((shared == alone));
    const auto give_up_halfway = [](uint64_t done, uint64_t total) { return 2 * done < total; };
    CHECK(run(job, stopped, {{.progress = give_up_halfway}}).status == Status::cancelled);
}

TEST_CASE("each index is shaded once and in order, whether they are close together or far apart") {
    const ScratchFolder folder;
    folder.write("a.vert", "#version 130\nvoid main() { gl_Position = vec4(gl_VertexID); }");
    for (const unsigned last : {9, 900}) {
        PreparedJob job = prepare_file(folder.write(
            "job.yaml",
            std::format(
                "{{shader: a.vert, draw: {{topology: strip, indices: order, exports: {{gl_Position: ids}}}},"
                " buffers: {{order: {{type: u16, values: [5, {0}, 2, 65535, 2, 5]}}, ids: {{type: f32, count: 16}}}},"
                " expect: {{ids: [2, 2, 2, 2, 5, 5, 5, 5, {0}, {0}, {0}, {0}, 0, 0, 0, 0]}}}}",
                last)));
        check_passes(job);
    }
}

TEST_CASE("a bare shader draws a picture the right way up for its API") {
    const ScratchFolder folder;
    write_png(folder.path("in.png"), {1, 2, std::string("\xff\0\0\xff\0\0\xff\xff", 8)});
    const auto draw = [&](const char* name, const char* source) {
        const PrepareOptions options{
            .images = {{{Node::Kind::scalar, "iChannel0"}, {Node::Kind::scalar, folder.path("in.png")}}},
            .size = Extent{1, 2, 1},
            .output = folder.path("out.png")};
        CHECK(run_file(folder.write(name, source), options).status == Status::pass);
        return read_png(folder.path("out.png")).rgba;
    };
    CHECK(draw("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); c.g = "
                         "step(1., p.y); }") == std::string("\xff\xff\0\xff\0\0\xff\xff", 8));
    CHECK(draw("a.frag",
               "#version 450\nlayout(binding = 0) uniform sampler2D iChannel0; layout(location = 0) in vec2 uv;\n"
               "layout(location = 0) out vec4 c; void main() { c = texture(iChannel0, uv); c.g = step(1, "
               "gl_FragCoord.y); }") == std::string("\xff\0\0\xff\0\xff\xff\xff", 8));
}

TEST_CASE("an image that is saved as an array reads back the same, and its mipmaps are means") {
    const ScratchFolder folder;
    folder.write("a.frag",
                 "#version 130\nuniform sampler2D t; void main() { gl_FragColor = texelFetch(t, ivec2(0), 1); }");
    for (const char* job :
         {"images: {t: {size: [2, 2], format: rg16f, values: [1, 2, 3, 4, 5, 6, 11, 8], mipmaps: true}, "
          "p: {size: [1, 1], format: rg32f}}, save: {t: t.npy}",
          "images: {t: {file: t.npy, mipmaps: true}, p: {size: [1, 1], format: rg32f}}"}) {
        PreparedJob prepared = prepare_file(folder.write(
            "job.yaml", std::format("{{shader: a.frag, draw: {{colour: p}}, {}, expect: {{p: [5, 5]}}}}", job)));
        check_passes(prepared);
    }
}

TEST_CASE("the job that init prints for shaders that draw runs as it is") {
    const ScratchFolder folder;
    std::vector<NamedProgram> shaders;
    Seconds seconds;
    for (const char* name :
         {"samples/pictures/mesh.vert", "samples/pictures/mesh.frag", "samples/pictures/march.frag",
          "tests/graphics/jobs/vulkan.vert", "tests/graphics/jobs/vulkan.frag", "tests/graphics/jobs/storage.comp"})
        shaders.push_back({source_path(name), load_shader({.path = source_path(name)}, {}, seconds).program});
    const std::string text = job_template(shaders, {}, "");
    INFO(text);
    PreparedJob job = prepare_file(folder.write("job.yaml", text));
    CHECK(job.steps.size() == 4);
    check_passes(job);
}

TEST_CASE("a draw that cannot be right is refused with the cause") {
    const ScratchFolder folder;
    folder.write("a.vert", "attribute vec2 at; varying vec2 uv; void main() { gl_Position = vec4(uv = at, 0, 1); }");
    folder.write("a.frag", "uniform sampler2D t; varying vec2 uv; void main() { gl_FragColor = texture2D(t, uv); }");
    folder.write("b.frag", "varying vec4 other; void main() { gl_FragColor = other; }");
    folder.write("c.frag", "varying vec3 uv; void main() { gl_FragColor = uv.xyzz; }");
    folder.write("half.s", "exp mrt0 v0, v0, v1, v1 done compr vm\ns_endpgm");
    const std::pair<const char*, const char*> cases[] = {
        {"shader: a.frag, images: {t: {size: 1}}", "its step needs a 'draw'"},
        {"shader: a.frag, images: {t: {size: 1}}, draw: {}", "needs a 'colour' or 'depth' target"},
        {"shader: a.frag, images: {p: {size: 1}}, draw: {colour: p}", "uses 't', but 'images' does not give it"},
        {"shader: a.frag, images: {t: {size: 1}}, draw: {colour: t}", "cannot both use 't'"},
        {"shader: a.frag, images: {t: {size: 1, kind: 3d}}, draw: {size: 1}", "'t' is a 3D image"},
        {"shader: a.frag, images: {t: {size: 1, format: r8ui}}, draw: {size: 1}", "has the format r8ui"},
        {"shader: a.frag, images: {t: {size: 1, format: rgb8}}, draw: {size: 1}", "did you mean"},
        {"shader: a.frag, images: {t: {size: [16384, 16384], format: rgba32f}}, draw: {size: 1}", "the limit is 1 GiB"},
        {"shader: a.frag, images: {t: {size: 2, values: [1, 0]}}, draw: {size: 1}", "take 8 numbers, but 2 are given"},
        {"shader: a.frag, images: {t: {size: 1, values: [200, 0, 0, 1]}}, draw: {size: 1}",
         "0 to 1, as a shader sees rgba8"},
        {"shader: a.frag, images: {t: {size: 1}, u: {size: 1}}, draw: {size: 1}", "no shader declares the image 'u'"},
        {"shader: b.frag, images: {z: {size: 1}}, draw: {depth: z}", "needs `format: depth`"},
        {"shader: [b.frag, b.frag], draw: {size: 1}", "one vertex shader, one fragment shader"},
        {"shader: a.vert, draw: {vertices: 3}", "reads 'at', but the draw's 'inputs' do not give it"},
        {"shader: a.vert, buffers: {at: {type: f32, count: 4}}, draw: {vertices: 3}", "its inputs hold only 2"},
        {"shader: a.vert, buffers: {at: {type: u32, count: 4}}, draw: {}", "cannot be read from rg32ui"},
        {"shader: a.vert, buffers: {at: {type: f32, count: 4}}, draw: {topology: lines}", "lines are not supported"},
        {"shader: [a.vert, b.frag], buffers: {at: {type: f32, count: 6}}, draw: {size: 1}",
         "reads 'other', but the vertex"},
        {"shader: [a.vert, c.frag], buffers: {at: {type: f32, count: 6}}, draw: {size: 1}", "reads 'uv' as 3 x f32"},
        {"shader: a.frag, images: {t: {size: 1, fill: [255, 0, 0]}}, draw: {size: 1}", "expected 0 to 1"},
        {"shader: b.frag, draw: {size: 1, viewport: [0, 4, 4, -4]}", "1 to 16384 pixels, but found '-4'"},
        {"shader: half.s, stage: fragment, images: {p: {size: 1, format: rgba8ui}}, draw: {colour: p}",
         "only as half floats"},
    };
    for (const auto& [keys, cause] : cases) {
        const std::string path = folder.write("job.yaml", std::format("{{{}}}", keys));
        const InputError error = input_error_of([&] { run_file(path); });
        CHECK_MESSAGE((contains(error.what(), cause) && error.where().line == 1), render(error));
    }
}

TEST_CASE("a shader test's wrong pixel, unknown command and missing feature each name their line") {
    const ScratchFolder folder;
    const auto test = [&](const char* command) {
        return folder.write("a.shader_test", std::format("[require]\nGLSL >= 1.10\n[fragment shader]\n"
                                                         "void main() {{ gl_FragColor = vec4(0.5); }}\n"
                                                         "[test]\ndraw rect -1 -1 1 2\n{}\n",
                                                         command));
    };
    CHECK(run_file(test("probe rgb 124 0 0.5 0.5 0.5")).status == Status::pass);
    CHECK(run_file(test("probe rgb 125 0 0.5 0.5 0.5")).failures.at(0).where.line == 7);
    CHECK(input_error_of([&] { run_file(test("prob all rgb 0 0 0")); }).where().line == 7);
    CHECK_THROWS_AS(run_file(test("blit color linear")), Skipped);
}

}
}
