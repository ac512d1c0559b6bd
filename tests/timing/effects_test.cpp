// The effects that every GPU programmer knows, and what the report says of them.
#include "driver/launch/dispatch.hpp"
#include "driver/timing/chips.hpp"
#include "driver/timing/pixel_costs.hpp"
#include "simulator/timing/timer.hpp"
#include "tests/timing/timed.hpp"

namespace lanewise::test {
namespace {

using sim::timing::Activity;

constexpr std::array targets{"tahiti", "cypress"};

// `body` sees `i`, `lane`, `data` and a shared `tile`, and leaves its result in `x`.
driver::Report run_kernel(std::string_view target, std::string_view body, std::string_view machine = "") {
    const std::string code = std::format(R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data {{ uint data[]; }};
shared uint tile[{}];
void main() {{
    uint i = gl_GlobalInvocationID.x, lane = gl_LocalInvocationID.x, x = i;
    {}
    if (x == 0xfffffff1u) data[0] = x;
}})",
                                         contains(body, "tile") ? 1024 : 1, body);
    return run_timed(std::format("shader: code.comp\ntarget: {}\nmachine: {{compute_units: 2, {}}}\ngroups: 320\n"
                                 "buffers: {{data: {{type: u32, count: 1048576}}}}",
                                 target, machine),
                     code);
}

double cycles(const driver::Report& report) { return figure(report, "cycles"); }
std::string bottleneck(const driver::Report& report) { return std::string(report.timing->shaders[0].bottleneck.kind); }

void check_accounts(const driver::Report& report) {
    uint64_t spent = 0, executions = 0, lanes = 0, by_line = 0;
    for (const driver::ShaderTiming& shader : report.timing->shaders) {
        for (const driver::ProfileRow& row : shader.instructions) {
            spent += row.counters.cycles.sum();
            executions += row.counters.executions;
            lanes += row.active_lanes;
        }
        for (const driver::ProfileRow& row : shader.lines)
            by_line += row.counters.cycles.sum();
    }
    CHECK(double(spent) == figure(report, "wave_cycles"));
    CHECK(by_line == spent);
    CHECK(executions == report.statistics.instructions);
    CHECK(lanes == report.statistics.active_lanes);
    for (const driver::Figure& each : report.timing->figures)
        CHECK_MESSAGE((!each.name.ends_with("_use") || each.value <= 1), std::string(each.name));
}

void check_same_when_timed(const std::string& path, const char* target) {
    INFO(path, " on ", std::string(target));
    const driver::PreparedJob job = driver::prepare_file(path, {.target = find_target(target)});
    sim::Memory plain = job.memory, timed = job.memory;
    const driver::Report expected = driver::run(job, plain);
    const driver::Report report = driver::run(job, timed, {.timing{true, true}});
    CHECK(format_problems(report) == "");
    CHECK((timed == plain));
    CHECK(report.statistics == expected.statistics);
    check_accounts(report);
}

}

TEST_CASE("more waves hide more latency") {
    for (const char* target : targets) {
        INFO(std::string(target));
        const auto with_waves = [&](unsigned waves) {
            return run_kernel(target, "for (uint n = 0; n < 8; ++n) x = data[i + 20480 * n + (x >> 20)];",
                              std::format("waves_per_simd: {}", waves));
        };
        const driver::Report one = with_waves(1);
        CHECK(bottleneck(one) == "latency");
        CHECK(one.timing->shaders[0].activities[Activity::memory_wait] > 0.6 * figure(one, "wave_cycles"));
        for (const unsigned waves : {2, 4, 8})
            CHECK(is_near(cycles(with_waves(waves)), cycles(one) / waves, 0.2));
    }
}

TEST_CASE("a wave whose lanes diverge pays for both sides") {
    for (const char* target : targets) {
        INFO(std::string(target));
        const auto branching_on = [&](std::string_view what) {
            return run_kernel(target, std::format("if (({} & 1) == 0) {{ {} }} else {{ {} }}", what,
                                                  "for (uint n = 0; n < 200; ++n) x = x * x + 1;",
                                                  "for (uint n = 0; n < 200; ++n) x = x * x + 3;"));
        };
        const driver::Report together = branching_on("(i >> 7)"), apart = branching_on("i");
        CHECK(is_near(cycles(apart) / cycles(together), 2, 0.1));
        CHECK(bottleneck(together) == "alu");
        CHECK(bottleneck(apart) == "divergence");
    }
}

TEST_CASE("bank conflicts slow shared memory, and are put down to their line") {
    for (const char* target : targets) {
        INFO(std::string(target));
        const auto with_stride = [&](unsigned stride) {
            return run_kernel(
                target, std::format("tile[lane] = i;\nfor (uint n = 0; n < 32; ++n) x += tile[(lane * {} + n) & 1023];",
                                    stride));
        };
        const driver::Report padded = with_stride(33), conflicting = with_stride(32);
        CHECK(figure(padded, "bank_conflict_cycles") == 0);
        CHECK(figure(conflicting, "bank_conflict_cycles") == 320 * 32 * 62);
        CHECK(cycles(conflicting) > 3 * cycles(padded));
        CHECK(bottleneck(conflicting) == "bank_conflicts");
        CHECK(contains(conflicting.timing->shaders[0].bottleneck.text, "line 8"));
    }
}

TEST_CASE("scattered loads move whole lines for a dword each") {
    for (const char* target : targets) {
        INFO(std::string(target));
        const auto with_stride = [&](unsigned stride) {
            return run_kernel(target, std::format("x = data[i * {}];", stride), "dram_gb_per_s: 2");
        };
        const driver::Report consecutive = with_stride(1), scattered = with_stride(16);
        CHECK(is_near(figure(consecutive, "dram_read_bytes"), 320 * 64 * 4, 0.01));
        CHECK(is_near(figure(scattered, "dram_read_bytes"), 320 * 64 * 64, 0.01));
        CHECK(is_near(cycles(scattered) / cycles(consecutive), 16, 0.15));
        CHECK(bottleneck(scattered) == "dram");
    }
    CHECK(bottleneck(run_kernel("cypress", "x = data[i * 512 & 1048575];")) == "channel_conflicts");
}

TEST_CASE("a loop that outgrows the instruction cache misses it") {
    const auto hit_rate = [](unsigned bytes) {
        const std::string code = "loop:\n" + repeated("v_mov_b32 v1, v0", bytes / 4) +
                                 "s_add_u32 s0, s0, 1\ns_cmp_lt_u32 s0, 4\ns_cbranch_scc1 loop\ns_endpgm";
        return figure(run_timed("shader: code.s", code), "instruction_hit_rate");
    };
    CHECK(hit_rate(30 << 10) == 1);
    CHECK(hit_rate(64 << 10) < 0.01);
}

TEST_CASE("a barrier holds waves until the last one arrives") {
    const driver::Report report = run_timed(
        "shader: code.s\ngroup_size: 128",
        "v_readfirstlane_b32 s0, v0\ns_cmp_eq_u32 s0, 0\ns_cbranch_scc1 meet\ns_sleep 7\nmeet:\ns_barrier\ns_endpgm");
    CHECK(is_near(double(report.timing->shaders[0].activities[Activity::barrier]), 7 * 64, 0.05));
}

TEST_CASE("a draw's time follows its fill rate and its filtering, and each pixel has its cost") {
    const ScratchFolder folder;
    const auto draw = [&](std::string_view colour, std::string_view machine = "") {
        folder.write(
            "a.frag",
            std::format(
                "#version 450\nlayout(location = 0) out vec4 colour;\nlayout(binding = 0) uniform sampler2D bricks;\n"
                "void main() {{ vec2 p = gl_FragCoord.xy; vec4 c = vec4(1); {}; colour = c; }}",
                colour));
        const bool samples = contains(colour, "bricks");
        return run_timed(std::format(
            "shader: '{}'\nmachine: {{{}}}\ndraw: {{size: [512, 256]}}\n{}", folder.path("a.frag"), machine,
            samples ? std::format("images: {{bricks: {{file: '{}'}}}}", source_path("samples/pictures/bricks.png"))
                    : ""));
    };
    const auto pixel_cycles = [](const driver::Report& report) {
        return value_of(report.timing->shaders.back().figures, "cycles");
    };
    CHECK(is_near(pixel_cycles(draw("", "pixels_per_cycle: 8")), 512 * 256 / 8.0, 0.1));
    const driver::Report textured =
        draw("for (int n = 0; n < 8; ++n) c += texture(bricks, p / 4096 + n * 0.01)", "compute_units: 4");
    CHECK(is_near(pixel_cycles(textured), 512 * 256 * 8 / 4.0 / 4, 0.1));
    CHECK(textured.timing->shaders.back().bottleneck.kind == "texture");

    const driver::Report uneven = draw("if (p.x > 384) for (int n = 0; n < 100; ++n) c = sin(c + p.y)");
    const std::vector<float>& costs = uneven.timing->pixel_costs.cycles;
    CHECK(costs[100 * 512 + 450] > 20 * costs[100 * 512 + 50]);
    CHECK(driver::costliest_pixel(uneven.timing->pixel_costs).x >= 384);
}

TEST_CASE("timing changes no result, and accounts for every cycle and instruction") {
    for (const char* target : targets) {
        for (const std::string& path : source_files("samples/workloads", "glsl.yaml"))
            check_same_when_timed(path, target);
        for (const char* picture : {"mesh", "cutout", "mips"})
            check_same_when_timed(source_path(std::format("samples/pictures/{}.yaml", picture)), target);
    }
}

TEST_CASE("a trace changes no cycle, and has each wave's cycles where the profile has them") {
    using namespace sim::timing;
    for (const char* target : targets) {
        INFO(std::string(target));
        const driver::PreparedJob job =
            driver::prepare_file(source_path("samples/workloads/reduce/glsl.yaml"), {.target = find_target(target)});
        Trace trace(size_t{1} << 30);
        Timer plain(driver::chip_for(job.target)), traced(plain.chip, {.trace = &trace});
        for (Timer* timer : {&plain, &traced}) {
            sim::Memory memory = job.memory;
            job.steps[0].command->run(memory, {.timer = timer});
        }
        CHECK(traced.around().now == plain.around().now);

        Per<Activity> counted{}, found{};
        for (const Shader::Instruction& instruction : plain.shaders()[0].instructions)
            counted += instruction.counters.cycles;
        uint64_t steps = 0, misplaced = 0;
        for (const WaveTrace& wave : trace.waves()) {
            WaveTrace::Cursor cursor = wave.at(wave.start);
            do {
                found[cursor->activity] += cursor->end - cursor->start;
                misplaced += cursor->end > cursor->start && *wave.at(cursor->end - 1) != *cursor;
            } while (cursor.next());
            steps += wave.steps;
        }
        CHECK((found == counted));
        CHECK(misplaced == 0);
        CHECK(steps == plain.shaders()[0].statistics.instructions);
    }
}

}
