// The checks as users meet them: the examples of docs/rules.md, and further cases in the same notation.
#include "driver/run/moment.hpp"
#include "driver/run/report.hpp"
#include "driver/tools/code_check.hpp"
#include "driver/tools/diff/diff.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"

#include <set>

namespace lanewise::test {
namespace {

using sim::CheckLevel;
using sim::Rule;

driver::RunOptions at_level(CheckLevel level) { return {.simulator = {.check = level, .max_steps = 100'000}}; }

struct Example : ScratchFolder {
    explicit Example(std::string_view text, bool is_fixed = false, const std::string& name = "example.s") {
        std::string code, job = "shader: " + name + "\n";
        for (const std::string_view each : split_lines(text)) {
            const auto after = [&](std::string_view mark) { return each.substr(each.find(mark) + mark.size()); };
            code.append(is_fixed && contains(each, "; fix: ") ? after("; fix: ") : each).push_back('\n');
            if (contains(each, " job: "))
                job.append(after(" job: ")).push_back('\n');
            if (contains(each, " <- ")) {
                rule = sim::find_rule(after(" <- "));
                line = unsigned(std::ranges::count(code, '\n'));
            }
        }
        if (!contains(job, "stage:"))
            job += "buffers: {data: {type: u32, count: 256}}\n";
        if (!contains(job, "registers:") && name.ends_with(".s"))
            job += contains(job, "cypress") ? "registers: {rat0: data, cb0: data}\n" : "registers: {'s[0:3]': data}\n";
        source = write(name, code);
        file = write("example.yaml", job);
    }

    driver::Report run(CheckLevel level = CheckLevel::standard, const driver::PrepareOptions& preparing = {}) const {
        return driver::run_file(file, preparing, at_level(level));
    }

    // It has the marked finding and no other, or none if nothing is marked.
    void check(CheckLevel level = CheckLevel::standard, const driver::PrepareOptions& preparing = {}) const {
        const driver::Report report = run(level, preparing);
        INFO(read_text(source), format_problems(report));
        CHECK(report.findings.size() == (rule ? 1 : 0));
        for (const driver::PlacedFinding& placed : report.findings)
            CHECK((placed.finding.rule == rule && placed.where.line == line && !placed.finding.fix.empty()));
    }

    std::string source, file;
    std::optional<Rule> rule;
    unsigned line = 0;
};

void check_with_fix(std::string_view text, CheckLevel level = CheckLevel::standard) {
    Example(text).check(level);
    if (!contains(text, "; fix: "))
        return;
    Example fixed(text, true);
    fixed.rule.reset();
    fixed.check(CheckLevel::all);
}

// A compute shader of 128 invocations, on both machines.
void check_shader(std::string_view body, CheckLevel level = CheckLevel::standard) {
    const Example example(
        std::format("#version 450\nlayout(local_size_x = 128) in;\nlayout(binding = 0) buffer B {{ uint "
                    "data[]; }};\nshared uint tile[128];\nvoid main() {{\nuint i = "
                    "gl_LocalInvocationID.x;\n{}\n}}\n",
                    body),
        false, "example.comp");
    for (const char* target : {"tahiti", "cypress"})
        example.check(level, {.target = find_target(target)});
}

}

TEST_CASE("each rule has an example that breaks it, and that its fix mends") {
    const std::string page = read_text(source_path("docs/rules.md"));
    std::set<Rule> shown;
    for (size_t at = page.find("```asm\n"); at != page.npos; at = page.find("```asm\n", at)) {
        at += 7;
        const std::string text = page.substr(at, page.find("```", at) - at);
        check_with_fix(text);
        const Example example(text);
        if (!example.rule)
            continue;
        shown.insert(*example.rule);
        const bool needs_data = example.rule == Rule::undefined_value || example.rule == Rule::out_of_range ||
                                example.rule == Rule::barrier_divergence || example.rule == Rule::runaway;
        const driver::CodeReport report = driver::check_file(example.file, {}, {});
        INFO(text, format_report(report));
        REQUIRE(report.findings.size() == (needs_data ? 0 : 1));
        CHECK((needs_data || report.findings[0].finding.rule == example.rule));
    }
    CHECK(shown.size() == sim::rule_names().size());
}

TEST_CASE("an undefined value is followed through masks, scratch, shared memory and indexed registers") {
    check_with_fix(R"(v_cmp_gt_u32 vcc, 7, v0
        s_andn2_b64 s[8:9], s[8:9], exec
        s_or_b64 s[8:9], s[8:9], vcc
        s_and_saveexec_b64 s[10:11], s[8:9]
        ; fix: s_mov_b64 s[12:13], 0
        s_and_b64 exec, exec, s[12:13] ; <- undefined-value
        s_endpgm)");
    check_with_fix("; fix: s_cmp_eq_u32 0, 0\ns_cbranch_scc1 done ; <- undefined-value\ndone: s_endpgm");
    check_with_fix(R"(s_mov_b32 m0, -1
        v_lshlrev_b32 v1, 2, v0
        ds_write_b8 v1, v0
        ; fix: ds_write_b8 v1, v0 offset:1
        ds_read_b32 v2, v1
        s_waitcnt lgkmcnt(0)
        buffer_store_byte v2, v1, s[0:3], 0 offen
        buffer_store_short v2, v1, s[0:3], 0 offen ; <- undefined-value
        s_endpgm)");
    check_with_fix(R"(s_mov_b32 m0, 2
        ; fix: v_movreld_b32 v4, v0
        v_movrels_b32 v3, v4
        buffer_load_dword v3, v3, s[0:3], 0 offen ; <- undefined-value
        s_endpgm)");
    for (const int size : {24, 600}) // in registers, and in scratch
        check_shader(std::format("uint a[{}];\nfor (uint n = 0; n < data[0] + 9; ++n) a[n] = n;\n"
                                 "data[1 + i] = a[data[0] + i % 10]; // <- undefined-value",
                                 size));
    check_shader("if (i < 100) tile[i] = i;\nbarrier();\ndata[i] = tile[127 - i]; // <- undefined-value");
}

TEST_CASE("an atomic that is in flight at a barrier races, even after one that was waited for") {
    check_with_fix(R"(s_mov_b32 m0, -1
        v_mov_b32 v1, 0
        ds_write_b32 v1, v1
        s_waitcnt lgkmcnt(0)
        s_barrier
        ds_add_u32 v1, v0
        s_waitcnt lgkmcnt(0)
        ds_add_u32 v1, v0
        ; fix: s_waitcnt lgkmcnt(0)
        s_barrier
        ds_read_b32 v3, v1 ; <- race
        s_endpgm ; job: group_size: 128)");
}

TEST_CASE("a wave that comes back after its turn races with what the others did meanwhile") {
    check_with_fix(R"(s_mov_b32 m0, -1
        v_mov_b32 v1, 0
        ds_write_b32 v1, v1
        s_waitcnt lgkmcnt(0)
        s_barrier
        ds_add_u32 v1, v0
        s_waitcnt lgkmcnt(0)
        ; fix: s_barrier
        v_readfirstlane_b32 s8, v0
        s_cmp_eq_u32 s8, 0
        s_cbranch_scc0 done
        wait: s_add_u32 s8, s8, 1
        s_cmpk_lt_u32 s8, 6000
        s_cbranch_scc1 wait
        ds_read_b32 v3, v1 ; <- race
        done: s_endpgm ; job: group_size: 128)");
}

TEST_CASE("reading a lane that the latest write skipped is a warning, under all checks only") {
    const Example example(R"(v_mov_b32 v3, 7
        s_mov_b64 exec, 1
        v_mov_b32 v3, 8
        v_writelane_b32 v4, 1, 5
        v_writelane_b32 v4, 2, 6
        v_readlane_b32 s5, v4, 5
        v_readlane_b32 s4, v3, 1 ; <- undefined-value
        s_endpgm)");
    CHECK(example.run().findings.empty());
    example.check(CheckLevel::all);
    CHECK(example.run(CheckLevel::all).status == driver::Status::pass);
}

TEST_CASE("a value that is written in parts is not an older one") {
    Example(R"(v_mov_b32 v3, 7
        s_mov_b64 exec, 1
        v_mov_b32 v3, 8
        s_not_b64 exec, exec
        v_mov_b32 v3, 0
        v_readlane_b32 s4, v3, 0
        s_mov_b64 exec, 1
    next:
        v_mov_b32 v3, 9
        s_lshl_b64 exec, exec, 16
        s_cbranch_execnz next
        v_readlane_b32 s4, v3, 16
        v_readlane_b32 s4, v3, 1 ; <- undefined-value
        s_endpgm)")
        .check(CheckLevel::all);
}

TEST_CASE("a reduction over some of a wave's lanes reads no older value") {
    Example(R"(#version 450
        #extension GL_KHR_shader_subgroup_arithmetic : require
        layout(local_size_x = 50) in;
        layout(binding = 0) buffer Data { uint data[]; };
        void main() {
            const uint id = gl_LocalInvocationID.x;
            if (id % 3 != 0)
                data[id] = subgroupAdd(data[id]) + subgroupExclusiveMax(id);
        })",
            false, "example.comp")
        .check(CheckLevel::all);
}

TEST_CASE("an undefined address is one finding, however often it is used") {
    Example(R"(s_load_dword s4, s[8:9], 0 ; <- undefined-value
        s_load_dword s5, s[8:9], 1
        s_endpgm)")
        .check();
}

TEST_CASE("the padding after R600's last instruction is not code that never ran") {
    const auto unexecuted = [](std::string_view rest) {
        return Example(std::format("; job: target: cypress\nNOP end_of_program\n{}", rest)).run().unexecuted.size();
    };
    CHECK(unexecuted("NOP end_of_program\nNOP") == 0);
    CHECK(unexecuted("ALU\n x: MOV R2.x, 1\nNOP end_of_program") != 0);
}

TEST_CASE("unoptimised code keeps an endless loop that has no effect") {
    const Example example(R"(#version 450
        layout(binding = 0) buffer Data { uint data[]; };
        void main() {
            const uint x = data[0];
            while (x < 99u); // <- runaway
            data[1] = 1;
        })",
                          false, "example.comp");
    for (const char* target : {"tahiti", "cypress"})
        example.check(CheckLevel::standard, {.target = find_target(target), .compiler = {.optimise = false}});
}

TEST_CASE("an image's second coordinate has to be waited for") {
    check_with_fix(R"(; job: images: {ramp: {size: [2, 2], format: r32f, values: [0, 1, 2, 3]}}
        ; job: registers: {'s[0:3]': data, 's[8:15]': {image: ramp}}
        v_mov_b32 v2, 0
        buffer_load_dword v3, off, s[0:3], 0
        ; fix: s_waitcnt vmcnt(0)
        image_load v4, v2, s[8:15] dmask:1 unorm ; <- missing-wait
        s_endpgm)");
}

TEST_CASE("races in shared memory") {
    check_shader("tile[i] = i;\nuint x = tile[127 - i];\nif (i < 64) data[i] = x;", CheckLevel::none);
    check_shader("tile[i] = i;\nbarrier();\nuint x = tile[127 - i];\ndata[i] = x;\nbarrier();\ntile[i] = x;");
    check_shader("tile[i] = i;\nbarrier();\nif (i < 64) data[i] = tile[127 - i];\ntile[i] = 0; // <- race");
    check_shader("if (i >= 64) tile[i] = i; // <- race\nif (i < 64) data[i] = tile[127 - i];"); // not also undefined
    check_shader("tile[0] = i / 64; // <- race");
    check_shader("tile[data[0]] = 5;\ndata[1 + i] = tile[data[255]];");
    check_shader("tile[i] = i;\nmemoryBarrierShared();\ndata[i] = tile[i ^ 63];");
    check_shader("if (i == 0) tile[0] = 0;\nbarrier();\natomicAdd(tile[0], i);\nbarrier();\ndata[i] = tile[0];");
    check_shader("if (i == 0) tile[0] = 0;\natomicAdd(tile[0], i); // <- race");
}

TEST_CASE("races in buffers are found under all checks") {
    check_shader("// job: groups: 2\ndata[i] = gl_WorkGroupID.x;");
    check_shader("// job: groups: 2\ndata[i] = gl_WorkGroupID.x; // <- race", CheckLevel::all);
    check_shader("// job: groups: 2\ndata[i] = i;\natomicAdd(data[200], 1);", CheckLevel::all);
    check_shader("uint x = data[i % 64];\nif (i >= 64) data[i - 64] = x + 1; // <- race", CheckLevel::all);
    check_shader("data[i] = i;\nbarrier();\ndata[128 + i] = data[127 - i];", CheckLevel::all);
}

TEST_CASE("barriers that only some lanes or waves reach") {
    check_shader("if (i < 80) {\nbarrier(); // <- barrier-divergence\ndata[i] = i;\n}");
    check_shader("if (i >= 64)\nbarrier(); // <- barrier-divergence\ndata[i] = i;");
    check_shader("if (data[200 + i % 2] != 0)\nbarrier();\ndata[i] = i;");
}

TEST_CASE("a run names the instructions that never ran, and can log a wave") {
    const Example example("s_cbranch_execnz on\ns_nop 0\non: v_lshlrev_b32 v3, 2, v0\ns_endpgm");
    driver::RunOptions options;
    std::string log;
    options.simulator.log = {{driver::read_wave_choice("0:0")}, [&](std::string_view text) { log += text; }};
    const driver::Report report = driver::run_file(example.file, {}, options);
    REQUIRE(report.unexecuted.size() == 1);
    CHECK(report.unexecuted[0].where.line == 2);
    CHECK(contains(log, "0,0,0:0 #1 exec ffffffffffffffff `v_lshlrev_b32 v3, 2, v0` (line 3, address 0x8)\n"
                        "    v3 = [0-63] 0 to 252 by 4\n"));
    CHECK(format_moment(driver::read_moment("2/3,4:1:57")) == "2/3,4,0:1:57");
    input_error_of([] { driver::read_moment("1:2"); });
}

TEST_CASE("diff names the lane, the line and the pass") {
    const Example example(
        "#version 450\nlayout(local_size_x = 128) in;\nlayout(binding = 0) buffer B { uint data[]; };\n"
        "void main() {\nuint i = gl_LocalInvocationID.x;\ndata[i] = 1;\nif (i >= 70)\n"
        "for (uint n = 0; n < i; ++n) data[128 + i] += 2;\n}\n",
        false, "example.comp");
    for (const char* target : {"tahiti", "cypress"}) {
        driver::PrepareOptions options{.target = find_target(target)};
        CHECK_FALSE(driver::diff_file(example.file, options, {}).parting);
    }
    const auto parting = driver::diff_file(example.file, {.compiler = {.without = {"mask-plan"}}}, {}).parting;
    REQUIRE(parting);
    CHECK(parting->pass == "mask-plan");
    CHECK(parting->where.line == 8);
    CHECK(parting->invocation == 70);
}

TEST_CASE("diff takes two blocks that are bound to one buffer as one, in the source and in the code") {
    const std::string job = source_path("tests/shaders/jobs/aliases.yaml");
    for (const char* target : {"tahiti", "cypress"}) {
        const driver::DiffReport report = driver::diff_file(job, {.target = find_target(target)}, {});
        CHECK_FALSE(report.parting);
        CHECK(report.compared_words == 4);
    }

    // Code that is broken on purpose shows what the source was taken to mean, and which pass is blamed. The last
    // invocation adds 1 to its own element three times.
    const ScratchFolder folder;
    folder.write("a.comp",
                 "#version 450\nlayout(local_size_x = 4) in;\nlayout(binding = 0) buffer To { uint to[]; };\n"
                 "layout(binding = 1) buffer From { uint from[]; };\nvoid main() {\nuint i = gl_LocalInvocationID.x;\n"
                 "if (i == 3)\nfor (uint n = 0; n < i; ++n) to[i] = from[i] + 1;\n}\n");
    const std::string branching =
        folder.write("a.yaml", "shader: a.comp\nbuffers: {to: [0, 10, 20, 30]}\nbind: {from: to}\n");
    const auto parting = driver::diff_file(branching, {.compiler = {.without = {"mask-plan"}}}, {}).parting;
    REQUIRE(parting);
    CHECK(parting->meant == "33");
    CHECK(parting->pass == "mask-plan");
}

TEST_CASE("the workloads have no error under all checks and on every path, and the quick ones mean what they do") {
    for (const std::string& path : source_files("samples/workloads", "glsl.yaml")) {
        for (const char* target : {"tahiti", "cypress"}) {
            INFO(path, " on ", target);
            const driver::PrepareOptions options{.target = find_target(target)};
            const driver::Report report = driver::run_file(path, options, {.simulator = {.check = CheckLevel::all}});
            CHECK_MESSAGE(report.status == driver::Status::pass, format_problems(report));
            CHECK(driver::check_file(path, options, {}).findings.empty());
            if (report.statistics.instructions < 300'000)
                CHECK_FALSE(driver::diff_file(path, options, {}).parting);
        }
    }
}

}
