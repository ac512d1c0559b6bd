// Draws the same jobs here and on llvmpipe, and compares the pictures.
#include "bench/llvmpipe/llvmpipe.hpp"
#include "driver/graphics/image_files.hpp"
#include "driver/job/load.hpp"
#include "tests/graphics/jobs.hpp"

#include <cmath>
#include <random>

namespace lanewise::test {
namespace {

using namespace driver;

sim::Memory run_on_llvmpipe(const PreparedJob& job) {
    bench::Llvmpipe llvmpipe(job, bench::Llvmpipe::Filtering::precise);
    llvmpipe.draw();
    return llvmpipe.read_back();
}

void check_against_llvmpipe(const std::string& path, double tolerance = 0.02) {
    const sim::Memory theirs = run_on_llvmpipe(prepare_file(path));
    for (const std::string target : both_machines) {
        for (const bool optimise : {true, false}) {
            INFO(target, ", optimised: ", optimise);
            PreparedJob job = prepare_file(path, on(target, optimise));
            const sim::Memory start = job.memory;
            check_passes(job);
            const Report report{.failures = bench::compare_images(job, job.memory, theirs, tolerance)};
            CHECK_MESSAGE(report.failures.empty(), format_problems(report));
            for (const sim::VectorPath vector_path : sim::supported_vector_paths()) {
                sim::Memory memory = start;
                run(job, memory, {{.vector_path = vector_path}});
                CHECK((memory == job.memory));
            }
        }
    }
}

// LANEWISE_UPDATE_PICTURES=1 makes the samples' expected pictures anew.
TEST_CASE("each sample gives the picture that llvmpipe does") {
    for (const std::string& path : source_files("samples/pictures", ".yaml")) {
        INFO(path);
        if (std::getenv("LANEWISE_UPDATE_PICTURES")) {
            Job unchecked = load_job(path);
            unchecked.expect = {};
            const PreparedJob job = prepare(std::move(unchecked));
            const Buffer& picture = job.buffer(job.picture);
            save_image(path.substr(0, path.rfind('.')) + ".png", *picture.image,
                       run_on_llvmpipe(job).view(picture.address), job.api);
        }
        const PreparedJob reference = prepare_file(path);
        CHECK(check_expectations(reference.expectations, reference, run_on_llvmpipe(reference)).empty());
        for (const char* target : both_machines) {
            PreparedJob job = prepare_file(path, on(target));
            check_passes(job);
        }
    }
}

TEST_CASE("without the execution modes, the mip sample goes wrong along the triangles' edges") {
    PrepareOptions options = on("tahiti");
    options.compiler.without = {"execution-modes"};
    const Report report =
        run_file(source_path("samples/pictures/mips.yaml"), options, {{.check = sim::CheckLevel::none}});
    REQUIRE(report.failures.size() == 1);
    CHECK(contains(report.failures[0].message, "'picture' differs"));
}

TEST_CASE("the pipeline's fixed parts, helper lanes and storage images agree with llvmpipe") {
    for (const std::string& path : source_files("tests/graphics/pipeline", ".yaml")) {
        INFO(path);
        check_against_llvmpipe(path);
    }
}

struct Lookup {
    const char* sampler;
    const char* image; // its keys
    unsigned texels;
    const char* call; // p and q are vec4s that vary across the picture, and d a direction
};

// clang-format off
constexpr Lookup lookups[] = {
    {"1D",      "size: 32",                                       32,  "texture(t, 3 * p.x)"},
    {"1DArray", "size: [16, 3], wrap: mirror",                    48,  "textureOffset(t, p.xy * vec2(1, 3), -3)"},
    {"2D",      "size: [16, 8]",                                  128, "texture(t, p.xy * p.w)"},
    {"2D",      "size: [16, 8], filter: nearest, mip_filter: linear, wrap: [mirror, clamp]", 128, "texture(t, p.xy, p.z + 1)"},
    {"2D",      "size: [9, 7], wrap: border, border: white, mip_filter: none", 63, "textureProj(t, vec3(p.xy, 1 + 0.2 * p.z))"},
    {"2D",      "size: [16, 16], wrap: mirror_once, mip_filter: nearest", 256, "textureLod(t, p.xy, 2 + 2 * p.z)"},
    {"2D",      "size: [16, 16], lod_bias: 1.5, min_lod: 0.5, max_lod: 2.25, format: srgba8", 256, "textureOffset(t, p.xy * p.w, ivec2(7, -8))"},
    {"2D",      "size: [16, 16], magnify: nearest, format: rgba16f", 256, "textureGrad(t, p.xy, 0.2 * p.zy, 0.1 * q.xy)"},
    {"2D",      "size: [8, 8]",                                   64,  "textureGather(t, p.xy, 2)"},
    {"2D",      "size: [8, 8]",                                   64,  "textureGatherOffset(t, p.xy, ivec2(9 * q.xy), 1)"},
    {"2D",      "size: [8, 8]",                                   64,  "textureGatherOffsets(t, p.xy, ivec2[](ivec2(1, 2), ivec2(-3, 0), ivec2(0), ivec2(5, -5)))"},
    {"2D",      "size: [16, 8]",                                  128, "texelFetchOffset(t, ivec2(gl_FragCoord) % 3, int(q.x > 0), ivec2(2, 1))"},
    {"2D",      "size: [32, 8]",                                  256, "vec4(textureQueryLod(t, 3 * p.xy * p.w), 0, 0) / 4"},
    {"2D",      "size: [12, 6], wrap: [repeat, mirror]",          72,  "textureLod(t, 5 * p.xy, 1 + p.z)"},
    {"2DArray", "size: [8, 4, 5]",                                160, "texture(t, vec3(p.xy, 2 + 3 * p.z))"},
    {"2DArray", "size: [8, 4, 5]",                                160, "vec4(textureSize(t, 2), textureQueryLevels(t))"},
    {"3D",      "size: [8, 4, 8], wrap: [repeat, clamp, mirror]", 256, "texture(t, p.xyz * p.w)"},
    {"3D",      "size: [4, 4, 4]",                                64,  "textureLodOffset(t, p.xyz, 0.7, ivec3(1, -1, 2))"},
    {"Cube",    "size: [4, 4]",                                   96,  "textureLod(t, d, 0)"},
    {"Cube",    "size: [8, 8], mip_filter: linear",               384, "texture(t, d + vec3(0, 0, 3), 3.5)"},
    {"Cube",    "size: [8, 8]",                                   384, "textureGrad(t, d, vec3(0.3, 0.2, 0.1), vec3(0.1, 0, -0.4))"},
    {"CubeArray", "size: [4, 4, 12], filter: nearest",            192, "textureLod(t, vec4(d, 1 + p.z), 0) + vec4(textureSize(t, 1), 0)"},
    {"2DShadow", "size: [8, 8], format: depth, compare: less",    64,  "vec4(textureLod(t, vec3(p.xy, 0.5 + 0.2 * p.z), 0.5))"},
    {"2DShadow", "size: [8, 8], format: depth, compare: greater", 64,  "textureGather(t, p.xy, 0.5)"},
    {"2DArrayShadow", "size: [8, 8, 2], format: depth",           128, "vec4(texture(t, vec4(p.xy, q.x, 0.5)))"},
    {"1DArrayShadow", "size: [16, 2], format: depth",             32,  "vec4(textureLod(t, vec3(p.xy, 0.5), 1.5), texture(t, vec3(p.xy, 0.5), 2.0), 0, 1)"},
    {"CubeShadow", "size: [4, 4], format: depth, filter: nearest, mip_filter: none", 96, "vec4(texture(t, vec4(d, 0.5)))"},
};
// clang-format on

TEST_CASE("each kind of texture lookup agrees with llvmpipe") {
    const ScratchFolder folder;
    std::mt19937 random(6);
    for (const Lookup& lookup : lookups) {
        INFO(std::string(lookup.sampler), " {", std::string(lookup.image), "} ", std::string(lookup.call));
        folder.write("lookup.frag", std::format(R"(#version 430 core
            uniform sampler{} t;
            out vec4 colour;
            void main() {{
                vec2 at = gl_FragCoord.xy / 23.7 - 1.03;
                vec4 p = vec4(at.x + 0.31 * at.y, 1.2 * at.y - 0.17 * at.x, 0.7 * at.x * at.y, 1.9 + at.x), q = p.yxwz - 0.3;
                vec3 d = vec3(cos(3 * at.x) * cos(1.4 * at.y), sin(1.4 * at.y), sin(3 * at.x) * cos(1.4 * at.y));
                colour = {};
            }})",
                                                lookup.sampler, lookup.call));
        std::string values;
        for (unsigned n = 0; n < lookup.texels * (contains(lookup.image, "depth") ? 1 : 4); ++n)
            values += std::format("{}, ", double(random() % 255) / 255);
        check_against_llvmpipe(
            folder.write("job.yaml", std::format(R"({{shader: lookup.frag, draw: {{colour: picture}}, images: {{
            t: {{{}, mipmaps: true, values: [{}]}}, picture: {{size: [48, 48], format: rgba32f}}}}}})",
                                                 lookup.image, values)),
            0.04);
    }
}

}
}
