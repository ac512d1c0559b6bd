// What differs among the R600 family's generations, as a draw or a dispatch sees it.
#include "driver/shaders/machine_code.hpp"
#include "driver/tools/comparison.hpp"
#include "isa/features.hpp"
#include "isa/text.hpp"
#include "support/files.hpp"
#include "tests/graphics/jobs.hpp"

#include <algorithm>
#include <bit>
#include <random>

namespace lanewise::test {
namespace {

constexpr unsigned item_count = 128;

using Results = std::array<uint32_t, 4>;

// A vertex shader works out `result` from `x` for each of these inputs.
void check_vertices(std::string_view body, const std::vector<uint32_t>& inputs,
                    const std::function<Results(uint32_t)>& expected) {
    const ScratchFolder folder;
    folder.write("shader.vert", std::format("#version 450\nlayout(location = 0) in uint x;\nlayout(location = 0) flat "
                                            "out uvec4 result;\nvoid main() {{\n{}\n}}",
                                            body));
    std::string given, wanted;
    for (const uint32_t x : inputs) {
        given += std::format("{}, ", x);
        for (const uint32_t each : expected(x))
            wanted += std::format("{}, ", each);
    }
    const std::string path = folder.write(
        "job.yaml",
        std::format(
            "shader: shader.vert\nbuffers: {{x: {{type: u32, values: [{}]}}, results: {{type: u32, count: {}}}}}\n"
            "draw: {{topology: points, exports: {{result: results}}}}\nexpect: {{results: {{values: [{}]}}}}",
            given, 4 * inputs.size(), wanted));
    for (const std::string_view target : family) {
        INFO(body.substr(0, 200), " on ", target);
        driver::PreparedJob job = driver::prepare_file(path, on(target));
        check_passes(job, {.timing = {.is_on = true}});
    }
}

std::vector<uint32_t> some_words() {
    std::mt19937 random(11);
    std::vector<uint32_t> words{0,          1,          0x80000000, UINT32_MAX, 0x7f800000, 0x477fefff, 0x477ff000,
                                0x38800000, 0x387fe000, 0x33000000, 0x33000001, 0x3f801000, 0x3f803000};
    while (words.size() < item_count)
        words.push_back(uint32_t(random()) >> (words.size() % 3 == 0 ? random() % 32 : 0));
    return words;
}

TEST_CASE("bit counts and bit fields are right with or without instructions for them") {
    check_vertices("result = uvec4(bitCount(x), findLSB(x), findMSB(x), bitfieldReverse(x));", some_words(),
                   [](uint32_t x) {
                       uint32_t reversed = 0;
                       for (unsigned bit = 0; bit < 32; ++bit)
                           reversed |= (x >> bit & 1) << (31 - bit);
                       return Results{uint32_t(std::popcount(x)), x == 0 ? ~0U : uint32_t(std::countr_zero(x)),
                                      uint32_t(std::bit_width(x) - 1), reversed};
                   });
    check_vertices("int at = int(x & 15), bits = int(x >> 4 & 15); uint carry; uaddCarry(x, 0x90000000u, carry);\n"
                   "result = uvec4(bitfieldExtract(x, at, bits), bitfieldExtract(int(x), at, bits), bitfieldInsert(x, "
                   "~x, at, bits), carry);",
                   some_words(), [](uint32_t x) {
                       const uint32_t at = x & 15, bits = x >> 4 & 15, mask = (1U << bits) - 1, field = x >> at & mask;
                       return Results{field, field > mask / 2 ? field | ~mask : field,
                                      (x & ~(mask << at)) | (~x & mask) << at, x >= 0x70000000 ? 1U : 0U};
                   });
}

TEST_CASE("half floats are right with or without instructions for them") {
    std::vector<uint32_t> words = some_words();
    std::erase_if(words, [](uint32_t x) { return (x & 0x7fffffff) > 0x7f800000; }); // a NaN may have any bits
    check_vertices("result = uvec4(packHalf2x16(vec2(uintBitsToFloat(x), 0)), floatBitsToUint(unpackHalf2x16(x & "
                   "0xfbff).x), 0, 0);",
                   words, [](uint32_t x) {
                       const auto half = _Float16(std::bit_cast<float>(x));
                       return Results{std::bit_cast<uint16_t>(half),
                                      std::bit_cast<uint32_t>(float(std::bit_cast<_Float16>(uint16_t(x & 0xfbff))))};
                   });
}

TEST_CASE("arrays work in registers and in scratch memory, in one channel and in four") {
    const std::vector<uint32_t> inputs{0, 1, 2, 3, 77, 1234567, 0xfffffff0};
    for (const auto& [words, size] : {std::pair{1U, 12U}, {4, 12}, {1, 200}, {4, 200}, {1, 9000}}) {
        const char* type = words == 1 ? "uint" : "uvec4";
        check_vertices(
            std::format(
                "{0} a[{1}];\nfor (uint i = 0; i < {1}; i++) a[i] = {0}(uvec4(1, 3, 5, 7) * i + x);\na[x % {1}] += 9;\n"
                "result = uvec4(a[x % {1}]) + 16 * uvec4(a[(x + 5) % {1}]);",
                type, size),
            inputs, [&, words = words, size = size](uint32_t x) {
                Results results{};
                for (uint32_t channel = 0; channel < 4; ++channel) {
                    const uint32_t factor = words == 1 ? 1 : 2 * channel + 1;
                    results[channel] = factor * (x % size) + x + 9 + 16 * (factor * ((x + 5) % size) + x);
                }
                return results;
            });
    }
}

TEST_CASE("more values than a wave has GPRs for are spilled") {
    constexpr uint32_t values = 700;
    std::string body = "uint v0 = x;\n";
    for (uint32_t n = 1; n < values; ++n)
        body += std::format("uint v{} = (v{} ^ {}u) * (x | 1);\n", n, n - 1, n % 50);
    body += "uint sum = 0;\n";
    for (uint32_t n = values; n-- > 0;)
        body += std::format("sum = (sum >> 3) + v{} * sum + 1;\n", n);
    check_vertices(body + "result = uvec4(sum);", {0, 5, 0xdeadbeef}, [](uint32_t x) {
        std::vector<uint32_t> all{x};
        for (uint32_t n = 1; n < values; ++n)
            all.push_back((all.back() ^ n % 50) * (x | 1));
        uint32_t sum = 0;
        for (uint32_t n = values; n-- > 0;)
            sum = (sum >> 3) + all[n] * sum + 1;
        return Results{sum, sum, sum, sum};
    });
}

TEST_CASE("what the first chips lack is refused by name, with the targets that have it") {
    const std::pair<std::string_view, std::string_view> lacks[] = {
        {"storage buffers", "layout(binding = 0) buffer B { vec4 v; };\nvoid main() { c = v; }"},
        {"storage images",
         "layout(binding = 0, rgba8) uniform image2D i;\nvoid main() { c = imageLoad(i, ivec2(uv)); }"},
        {"texture gathers", "layout(binding = 0) uniform sampler2D s;\nvoid main() { c = textureGather(s, uv.xy); }"},
        {"arrays of cube maps", "layout(binding = 0) uniform samplerCubeArray s;\nvoid main() { c = texture(s, uv); }"},
        {"fine derivatives", "\nvoid main() { c = dFdxFine(uv); }"},
        {"interpolations at an offset", "\nvoid main() { c = interpolateAtOffset(uv, vec2(0.25)); }"},
        {"doubles", "\nvoid main() { c = vec4(double(uv.x) * uv.y + uv.z); }"},
    };
    const ScratchFolder folder;
    for (const auto& [feature, source] : lacks) {
        const std::string path = folder.write(
            "shader.frag",
            std::format("#version 450\nlayout(location = 0) in vec4 uv; layout(location = 0) out vec4 c;\n{}", source));
        const InputError refusal = input_error_of([&] { driver::prepare_file(path, on("rv770")); });
        CHECK_MESSAGE(contains(refusal.what(), std::format("rv770 lacks {}", feature)), std::string(refusal.what()));
        CHECK(contains(refusal.what(), "cypress and cayman have them"));
        CHECK(refusal.where().line == 4);
    }
    for (const char* job : {"samples/workloads/saxpy/glsl.yaml", "samples/workloads/saxpy/opencl.yaml"})
        CHECK_THROWS_AS(driver::prepare_file(source_path(job), on("r600")), MissingFeature);
}

TEST_CASE("a draw runs from bare words, with a fetch shader, constants and big-endian buffers") {
    for (const std::string_view target : {"r600", "rv770"}) {
        const ScratchFolder folder;
        std::string text = read_text(source_path("samples/r600/fetched.yaml"));
        for (const std::string name : {"fetched_vertex", "fetched_pixel", "fetched_fetch"}) {
            const Program program =
                assemble(read_text(source_path("samples/r600/" + name + ".s")), name, find_target(target));
            folder.write(name + ".bin", driver::format_words(program, driver::ShaderKind::binary));
            text.replace(text.find(name + ".s"), name.size() + 2, name + ".bin");
        }
        driver::PreparedJob job = driver::prepare_file(folder.write("job.yaml", text), on(target));
        CHECK(job.memory.view(job.buffer("corners").address).substr(12, 4) == std::string_view("\x3f\x80\0\0", 4));
        check_passes(job);

        text.erase(text.find("  fetch_shader:"), text.find("  indices:") - text.find("  fetch_shader:"));
        CHECK(contains(format_problems(driver::run_file(folder.write("job.yaml", text), on(target))),
                       "has no fetch shader to call"));
    }
}

TEST_CASE("every generation draws the sample pictures, side by side") {
    for (const char* name : {"mesh", "mips", "cutout"}) {
        const auto runs = driver::compare_file(source_path(std::format("samples/pictures/{}.yaml", name)), {}, {}, {});
        REQUIRE(runs.size() == 5);
        const std::string table = format_comparison(runs);
        for (const driver::ChipRun& each : runs)
            CHECK_MESSAGE((each.report && each.report->status == driver::Status::pass && each.report->timing), table);
    }
    const auto runs = driver::compare_file(source_path("samples/workloads/saxpy/glsl.yaml"), {}, {}, {});
    CHECK(contains(format_comparison(runs), "not run on rv770: rv770 lacks compute shaders"));
    CHECK(std::ranges::count_if(runs, [](const driver::ChipRun& each) { return each.report.has_value(); }) == 3);
}

}
}
