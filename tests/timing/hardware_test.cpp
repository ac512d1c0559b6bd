// Whole kernels, against what was measured on real cards. docs/validation.md gives the sources, and has the table that
// `build/timing_tests -tc='kernels*'` prints.
#include "tests/timing/timed.hpp"

#include <print>

namespace lanewise::test {
namespace {

struct Point {
    std::string name;
    double measured;
    double simulated;

    double error() const { return simulated / measured - 1; }
};

std::string job_for(std::string_view kernel, std::string_view chip, std::string_view options, unsigned groups) {
    return std::format("shader: '{}'\n{}\noptions: [{}]\ngroups: {}\n",
                       source_path(std::format("samples/validation/{}", kernel)), chip, options, groups);
}

double billions_a_second(double amount, const driver::Report& report) {
    return amount / figure(report, "microseconds") / 1e3;
}

constexpr std::string_view cypress = "target: cypress", cayman = "target: cayman", tahiti = "target: tahiti";
constexpr std::string_view tahiti_at_1000 = "machine: {clock_mhz: 1000}";

double chain_rate(std::string_view chip, std::string_view scalar, std::string_view vector, unsigned width) {
    const unsigned groups = chip == cypress ? 20 * 48 : chip == cayman ? 24 * 48 : 32 * 20;
    const std::string options = std::format("-DSCALAR={}, -DVECTOR={}, -DWIDTH={}", scalar, vector, width);
    return billions_a_second(
        4096.0 * 256 * groups,
        run_timed(job_for("chain.comp", chip, options, groups) +
                  std::format("buffers: {{results: {{count: {}}}}}\nuniforms: {{seed: 0}}", 256 * groups)));
}

// The same chain in assembly, since neither compiler has doubles on both machines.
double double_chain_rate(std::string_view chip) {
    const auto fma = [&](unsigned x, unsigned y) {
        if (chip != cypress)
            return std::format("v_fma_f64 v[{0}:{0}+1], v[{1}:{1}+1], v[{0}:{0}+1], v[{1}:{1}+1]\n", 2 * x, 2 * y);
        return std::format("FMA_64 R{0}.x, R{1}.y, R{0}.y, R{1}.y\n|| FMA_64 R{0}.y, R{1}.y, R{0}.y, R{1}.y\n"
                           "|| FMA_64 R{0}.z, R{1}.y, R{0}.y, R{1}.y\n|| FMA_64 R{0}.w, R{1}.x, R{0}.x, R{1}.x\n",
                           x, y);
    };
    const std::string steps = repeated(fma(2, 3) + fma(3, 2), 16);
    const unsigned groups = chip == cypress ? 20 * 6 : 32 * 4;
    return billions_a_second(4096.0 * 256 * groups,
                             run_timed(std::format("shader: code.s\n{}\ngroups: {}\ngroup_size: 256", chip, groups),
                                       chip == cypress ? repeated("ALU\n" + steps, 64) + "NOP end_of_program"
                                                       : repeated(steps, 64) + "s_endpgm"));
}

double read_rate(std::string_view chip, std::string_view vector, unsigned width) {
    constexpr unsigned floats = 8 << 20;
    const unsigned invocations = floats / 16 / width;
    return billions_a_second(
        4.0 * floats, run_timed(job_for("read.comp", chip, std::format("-DVECTOR={}", vector), invocations / 256) +
                                std::format("buffers: {{values: {{type: f32, count: {}}}, sums: {{count: {}}}}}",
                                            floats, invocations)));
}

double stream_rate(std::string_view chip, std::string_view element, unsigned element_bytes, std::string_view result) {
    constexpr unsigned bytes = 16 << 20;
    const bool adds = contains(result, "c[i]");
    const std::string array = std::format("{{type: u32, count: {}}}", bytes / 4);
    return billions_a_second(
        (adds ? 3.0 : 2.0) * bytes,
        run_timed(job_for("stream.cl", chip, std::format("-DELEMENT={}, '-DRESULT={}'", element, result),
                          bytes / element_bytes / 256) +
                  std::format("buffers: {{a: {0}, b: {0}, c: {0}}}\nargs: [a, b, c]", array)));
}

double complete_path_rate() {
    constexpr unsigned count = 1 << 20;
    const driver::Report report = run_timed(
        std::format(
            "shader: code.s\ntarget: cypress\ngroups: {0}\ngroup_size: 256\nregisters: {{resource0: b, rat0: a}}\n"
            "buffers: {{a: {{type: u32, count: {1}}}, b: {{type: u32, count: {1}}}}}",
            count / 256, count),
        "ALU\n MULADD_UINT24 R0.x, R1.x, 256, R0.x\n LSHL_INT R2.x, R0.x, 2\nTEX\n VFETCH R2.x, R2.x resource:0\n"
        "MEM_RAT STORE_RAW RAT0[R0], R2.x end_of_program");
    return billions_a_second(8.0 * count, report);
}

// perftest: each invocation adds up 256 consecutive values from a start of its own, all within L1. `start` makes that
// in v1, in elements. Returns the cycles that a compute unit takes for each load of a wave.
double l1_cycles(std::string_view load, unsigned dwords, std::string_view start) {
    constexpr unsigned groups = 4 * 30, in_flight = 4;
    const bool is_scalar = load.starts_with("s_");
    std::string body;
    for (unsigned i = 0; i < in_flight; ++i) {
        const unsigned first = 16 + i * dwords, last = first + dwords - 1;
        body += is_scalar
                    ? std::format("{} s[{}:{}], s[0:3], s5\ns_add_u32 s5, s5, {}\n", load, first, last, 4 * dwords)
                    : std::format("{} v[{}:{}], v1, s[0:3], s5 offen offset:{}\n", load, first - 12, last - 12,
                                  4 * dwords * i);
    }
    body += is_scalar ? "s_waitcnt lgkmcnt(0)\n"
                      : std::format("s_add_u32 s5, s5, {}\ns_waitcnt vmcnt(0)\n", 4 * dwords * in_flight);
    for (unsigned i = 0; i < in_flight * dwords; ++i)
        body +=
            is_scalar ? std::format("v_add_f32 v2, s{}, v2\n", 16 + i) : std::format("v_add_f32 v2, v{}, v2\n", 4 + i);
    const driver::Report report = run_timed(
        std::format("shader: code.s\nmachine: {{compute_units: 4}}\ngroups: {}\ngroup_size: 256\nregisters: "
                    "{{'s[0:3]': data}}\n"
                    "buffers: {{data: {{type: f32, count: 4096}}}}",
                    groups),
        std::format("{}\nv_mul_u32_u24 v1, {}, v1\nloop:\n{}s_cmp_lt_u32 s5, {}\ns_cbranch_scc1 loop\ns_endpgm", start,
                    4 * dwords, body, 256 * 4 * dwords));
    return figure(report, "cycles") / (groups * 256);
}

void add_l1_points(std::vector<Point>& points) {
    const char* consecutive = "v_mov_b32 v1, v0";
    const char* scattered = "s_mov_b32 s6, 0x9e3779b1\nv_mul_lo_u32 v1, v0, s6\nv_lshrrev_b32 v1, 28, v1";
    const auto add = [&](std::string_view name, double measured, std::string_view load, unsigned dwords,
                         const char* start) {
        points.push_back({std::format("Tahiti L1, {}", name), measured, l1_cycles(load, dwords, start)});
    };
    add("typed x1, consecutive", 4.1, "buffer_load_format_x", 1, consecutive);
    add("typed x1, one address", 4.1, "buffer_load_format_x", 1, "v_mov_b32 v1, 0");
    add("x1, consecutive", 4.3, "buffer_load_dword", 1, consecutive);
    add("x1, scattered", 16.2, "buffer_load_dword", 1, scattered);
    add("x2, consecutive", 18.2, "buffer_load_dwordx2", 2, consecutive);
    add("x2, scattered", 18.2, "buffer_load_dwordx2", 2, scattered);
    add("x4, consecutive", 16.3, "buffer_load_dwordx4", 4, consecutive);
    add("x4, scattered", 18.1, "buffer_load_dwordx4", 4, scattered);
    add("scalar x1", 3.8, "s_buffer_load_dword", 1, "");
    add("scalar x2", 4.2, "s_buffer_load_dwordx2", 2, "");
    add("scalar x4", 8.3, "s_buffer_load_dwordx4", 4, "");
}

void print(const Point& point) {
    std::print("| {} | {} | {:.4g} | {:+.1f}% |\n", point.name, point.measured, point.simulated, 100 * point.error());
}

}

TEST_CASE("kernels come within 10% of the hardware, and within 5% on average") {
    std::vector<Point> points{{"Cypress f32, width 1", 542, chain_rate(cypress, "float", "float", 1)},
                              {"Cypress f32, width 2", 1078, chain_rate(cypress, "float", "vec2", 2)},
                              {"Cypress f32, width 4", 2139, chain_rate(cypress, "float", "vec4", 4)},
                              {"Cypress f64, width 1", 541, double_chain_rate(cypress)},
                              {"Cypress integer, width 1", 270, chain_rate(cypress, "int", "int", 1)},
                              {"Cypress integer, width 2", 541, chain_rate(cypress, "int", "ivec2", 2)},
                              {"Cypress integer, width 4", 540, chain_rate(cypress, "int", "ivec4", 4)},
                              {"Cypress read, width 1", 128, read_rate(cypress, "float", 1)},
                              {"Cypress read, width 2", 126, read_rate(cypress, "vec2", 2)},
                              {"Cayman f32, width 1", 674, chain_rate(cayman, "float", "float", 1)},
                              {"Cayman f32, width 2", 1346, chain_rate(cayman, "float", "vec2", 2)},
                              {"Cayman f32, width 4", 2601, chain_rate(cayman, "float", "vec4", 4)},
                              {"Cayman read, width 1", 131, read_rate(cayman, "float", 1)},
                              {"Cayman read, width 2", 131, read_rate(cayman, "vec2", 2)},
                              {"Cypress copy, float", 96, stream_rate(cypress, "float", 4, "b[i]")},
                              {"Cypress copy, float4", 127, stream_rate(cypress, "float4", 16, "b[i]")},
                              {"Cypress copy, complete path", 18, complete_path_rate()},
                              {"Tahiti STREAM copy", 211.1, stream_rate(tahiti, "double", 8, "b[i]")},
                              {"Tahiti STREAM mul", 212.1, stream_rate(tahiti, "double", 8, "3*b[i]")},
                              {"Tahiti STREAM add", 219.5, stream_rate(tahiti, "double", 8, "b[i]+c[i]")},
                              {"Tahiti STREAM triad", 219.4, stream_rate(tahiti, "double", 8, "b[i]+3*c[i]")},
                              {"Tahiti read, width 1", 211, read_rate(tahiti_at_1000, "float", 1)},
                              {"Tahiti read, width 2", 220, read_rate(tahiti_at_1000, "vec2", 2)},
                              {"Tahiti read, width 4", 217, read_rate(tahiti_at_1000, "vec4", 4)},
                              {"Tahiti integer, width 1", 783, chain_rate(tahiti_at_1000, "int", "int", 1)}};
    add_l1_points(points);
    double errors = 0;
    for (const Point& point : points) {
        print(point);
        CHECK_MESSAGE(std::abs(point.error()) <= 0.1, point.name);
        errors += std::abs(point.error());
    }
    std::print("mean error {:.1f}%\n", 100 * errors / double(points.size()));
    CHECK(errors / double(points.size()) <= 0.05);
}

// The model has no cause for these cards to fall so far short of their peaks, but it must not pass those.
TEST_CASE("kernels whose measurements the model does not explain lie between those and the chip's peak") {
    const std::pair<Point, double> points[] = {
        {{"Cypress read, width 4", 94, read_rate(cypress, "vec4", 4)}, 153.6},
        {{"Cayman read, width 4", 90.5, read_rate(cayman, "vec4", 4)}, 176},
        {{"Tahiti f32, width 1", 3700, chain_rate(tahiti_at_1000, "float", "float", 1)}, 4096},
        {{"Tahiti f64, width 1", 864, double_chain_rate(tahiti_at_1000)}, 1024}};
    for (const auto& [point, peak] : points) {
        print(point);
        CHECK(point.simulated >= point.measured);
        CHECK(point.simulated <= peak);
    }
}

}
