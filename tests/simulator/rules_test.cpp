// In these programs "; cause" and "; suffers" mark the two lines that the one finding must name. A program with no
// mark must give no finding.

#include "support/text.hpp"
#include "tests/simulator/rig.hpp"

namespace lanewise::test {
namespace {

using sim::Rule;
using sim::Severity;

Rig rig_for(std::string_view assembly) {
    Rig rig(assembly);
    rig.bind(0, Words(256));
    rig.set_scalars(m0_code, {UINT32_MAX});
    return rig;
}

unsigned line_marked(std::string_view assembly, std::string_view mark) {
    const std::vector<std::string_view> lines = split_lines(assembly);
    for (unsigned i = 0; i < lines.size(); ++i) {
        if (contains(lines[i], mark))
            return i + 1;
    }
    return 0;
}

void check_clean(const std::string& assembly) {
    INFO(assembly);
    rig_for(assembly).run_clean();
}

void check_breaks(Rule rule, const std::string& assembly, std::string_view fix, Severity severity = Severity::error) {
    INFO(assembly);
    Rig rig = rig_for(assembly);
    rig.run();
    const sim::Finding& finding = rig.finding();
    CHECK(finding.rule == rule);
    CHECK(finding.severity == severity);
    CHECK(rig.line_of(finding.address) == line_marked(assembly, "suffers"));
    CHECK((finding.cause_address ? rig.line_of(*finding.cause_address) : 0) == line_marked(assembly, "cause"));
    for (const char* mark : {"suffers", "cause"}) {
        const unsigned line = line_marked(assembly, mark);
        CHECK((line == 0 || contains(finding.message, std::format("(line {},", line))));
    }
    INFO(finding.fix);
    CHECK(contains(finding.fix, fix));
}

std::string load(int vgpr, const char* mark = "") {
    return std::format("buffer_load_dword v{}, off, s[0:3], 0 ; {}\n", vgpr, mark);
}
std::string store(int vgpr, const char* mark = "") {
    return std::format("buffer_store_dword v{}, off, s[0:3], 0 ; {}\n", vgpr, mark);
}

std::string repeated(int times, const std::string& line) { return times == 0 ? "" : line + repeated(times - 1, line); }

TEST_CASE("missing-wait: a loading register may be neither read nor written") {
    check_breaks(Rule::missing_wait, load(1, "cause") + "v_mov_b32 v2, v1 ; suffers\n v_mov_b32 v3, v1",
                 "s_waitcnt vmcnt(0)`");
    check_breaks(Rule::missing_wait, load(1, "cause") + "v_mov_b32 v1, 0 ; suffers", "vmcnt(0)");
    check_breaks(Rule::missing_wait, load(1, "cause") + "s_waitcnt lgkmcnt(0)\n s_barrier\n" + store(1, "suffers"),
                 "vmcnt(0)");
    check_clean(load(1) + "v_mov_b32 v2, v3\n s_waitcnt vmcnt(0)\n v_mov_b32 v2, v1");
    check_clean(load(1) + load(1));
}

TEST_CASE("missing-wait: vector memory returns in order, stores included") {
    check_clean(load(1) + load(2) + store(3) + "s_waitcnt vmcnt(2)\n v_mov_b32 v4, v1");
    check_breaks(Rule::missing_wait,
                 load(1) + load(2, "cause") + store(3) + "s_waitcnt vmcnt(2)\n v_mov_b32 v4, v2 ; suffers", "vmcnt(1)");
    check_clean(load(1) + repeated(15, load(2)) + "v_mov_b32 v4, v1");
    check_breaks(Rule::missing_wait, load(1, "cause") + repeated(14, load(2)) + "v_mov_b32 v4, v1 ; suffers",
                 "vmcnt(14)");
}

TEST_CASE("missing-wait: a store's data may be read but not overwritten until expcnt covers it") {
    check_clean(store(1) + "v_mov_b32 v2, v1\n s_waitcnt expcnt(0)\n v_mov_b32 v1, 0");
    check_breaks(Rule::missing_wait, store(1, "cause") + store(2) + "v_mov_b32 v1, 0 ; suffers", "expcnt(1)");
}

TEST_CASE("missing-wait: scalar loads return in any order, and shared memory only in its own") {
    const std::string scalar = "s_load_dword s8, s[0:1], 0 ; cause\n s_load_dword s9, s[0:1], 1\n";
    check_breaks(Rule::missing_wait, scalar + "s_waitcnt lgkmcnt(1)\n s_mov_b32 s10, s8 ; suffers", "lgkmcnt(0)");
    check_clean(scalar + "s_waitcnt lgkmcnt(0)\n s_mov_b32 s10, s8");
    check_clean("ds_read_b32 v1, v0\n ds_read_b32 v2, v0\n s_waitcnt lgkmcnt(1)\n v_mov_b32 v3, v1");
    check_breaks(
        Rule::missing_wait,
        "ds_read_b32 v1, v0 ; cause\n s_load_dword s9, s[0:1], 1\n s_waitcnt lgkmcnt(1)\n v_mov_b32 v3, v1 ; suffers",
        "lgkmcnt(0)");
}

TEST_CASE("missing-wait: one fix covers all that an instruction needs") {
    check_breaks(Rule::missing_wait, load(1) + "ds_read_b32 v2, v0 ; cause\n v_or_b32 v3, v1, v2 ; suffers",
                 "vmcnt(0) lgkmcnt(0)");
}

TEST_CASE("missing-wait: only the path that a wave takes counts") {
    const auto loop = [](int trips) {
        return std::format(
            "again: v_mov_b32 v2, v1 ; suffers\n{} s_add_u32 s8, s8, 1\n s_cmp_lt_u32 s8, {}\n s_cbranch_scc1 again",
            load(1, "cause"), trips);
    };
    check_clean(loop(1));
    check_breaks(Rule::missing_wait, loop(2), "vmcnt(0)");
    Rig rig = rig_for(loop(5));
    rig.run();
    CHECK(rig.finding().count == 4);
    CHECK(rig.finding().step == 5);
}

TEST_CASE("missing-wait: a relative move uses the register that M0 picks") {
    check_breaks(Rule::missing_wait, load(6, "cause") + "s_mov_b32 m0, 2\n v_movrels_b32 v1, v4 ; suffers", "vmcnt(0)");
    check_breaks(Rule::missing_wait, load(6, "cause") + "s_mov_b32 m0, 2\n v_movreld_b32 v4, 0 ; suffers", "vmcnt(0)");
    check_clean(load(4) + "s_mov_b32 m0, 2\n v_movrels_b32 v1, v4");
}

TEST_CASE("missing-wait-states: instructions and s_nop both count, along the path taken") {
    const auto select = [](const char* between) {
        return std::format(
            "v_readfirstlane_b32 s8, v0 ; cause\n{}\n v_readlane_b32 s9, v0, s8 ; suffers\n v_readlane_b32 s10, v0, s8",
            between);
    };
    check_breaks(Rule::missing_wait_states, select(""), "s_nop 3");
    check_breaks(Rule::missing_wait_states, select("s_nop 1\n s_mov_b32 s11, 0"), "s_nop 0");
    check_breaks(Rule::missing_wait_states, select("s_branch over\n s_nop 7\n over:"), "s_nop 2");
    check_clean(select("s_nop 3"));
    check_clean(select("s_nop 1\n s_mov_b32 s11, 0\n v_mov_b32 v1, 0"));
    check_clean(select("s_cbranch_execz over\n s_nop 2\n over:"));
}

TEST_CASE("missing-wait-states: scalar loads, hardware registers, and a disputed rule") {
    check_breaks(Rule::missing_wait_states,
                 "v_readfirstlane_b32 s8, v0 ; cause\n s_load_dword s9, s[0:1], s8 ; suffers", "s_nop 3");
    check_breaks(Rule::missing_wait_states, "s_mov_b32 s2, 64 ; cause\n s_buffer_load_dword s9, s[0:3], 0 ; suffers",
                 "s_nop 3");
    check_breaks(
        Rule::missing_wait_states,
        "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3 ; cause\n s_getreg_b32 s8, hwreg(HW_REG_MODE) ; suffers",
        "s_nop 1");
    check_breaks(Rule::missing_wait_states,
                 "v_readfirstlane_b32 s8, v0 ; cause\n buffer_load_dword v1, off, s[0:3], s8 ; suffers", "s_nop 4",
                 Severity::warning);
}

TEST_CASE("stale-vccz") {
    const std::string compare = "v_cmp_eq_u32 vcc, 0, v0\n";
    const std::string scalar = "s_load_dword s8, s[0:1], 0 ; cause\n";
    const std::string wait = "s_waitcnt lgkmcnt(0)\n";
    const std::string branch = "s_cbranch_vccz end ; suffers\n end:";
    check_breaks(Rule::stale_vccz, compare + scalar + wait + branch, "s_mov_b64 vcc, vcc");
    check_breaks(Rule::stale_vccz, scalar + compare + wait + "s_branch later\n later:" + branch, "lgkmcnt(0)");
    check_breaks(Rule::stale_vccz, "s_mov_b32 vcc_lo, 0 ; cause\n" + branch, "put `s_mov_b64 vcc, vcc`");
    check_clean(scalar + wait + compare + branch);
    check_clean(compare + scalar + wait + "s_mov_b64 vcc, vcc\n" + branch);
}

TEST_CASE("out-of-range: M0 indexes past the allocation") {
    Rig rig("s_mov_b32 m0, 4\n v_movrels_b32 v1, v4\n s_mov_b64 exec, 0\n v_movreld_b32 v4, 1");
    rig.program.header.vgprs = 8;
    rig.run();
    CHECK(contains(rig.finding().message, "reaches v8"));
    CHECK(rig.vector(1) == rig.vector(0));
    check_breaks(Rule::out_of_range, "s_movreld_b32 s4, 1 ; suffers", "M0");
}

TEST_CASE("illegal-instruction stops the wave that reaches it, and no other") {
    check_breaks(Rule::illegal_instruction, "s_nop 0\n .long 0xffffffff ; suffers", "encoding");
    check_breaks(Rule::illegal_instruction, "s_branch 100 ; suffers", "target");
    check_breaks(Rule::illegal_instruction, "s_setpc_b64 s[0:1] ; suffers", "target");
    check_clean("s_cbranch_execz -100\n s_branch end\n .long 0xffffffff\n end:");

    Rig rig("v_mov_b32 v8, 0");
    rig.program.header.vgprs = 8;
    rig.run();
    CHECK(rig.result.ending == sim::Ending::stopped);
    CHECK(contains(rig.finding().message, "v8 lies beyond the 8"));

    rig.program.header.vgprs = 9;
    rig.program.code.pop_back();
    rig.run();
    CHECK(contains(rig.finding().fix, "s_endpgm"));
}

TEST_CASE("runaway allows exactly the given number of instructions") {
    Rig rig("again: s_add_u32 s0, s0, 1\n s_cmp_lt_u32 s0, 10000\n s_cbranch_scc1 again");
    rig.options.max_steps = 30001;
    rig.run_clean();
    rig.options.max_steps = 29998;
    rig.run();
    CHECK(rig.finding().rule == Rule::runaway);
    CHECK(rig.line_of(rig.finding().address) == 2);
    CHECK(rig.result.statistics.instructions == 29998);
}

TEST_CASE("an endless shader ends the whole dispatch, through barriers too") {
    Rig rig("again: s_barrier\n s_branch again");
    rig.launch = {.groups = {1 << 30, 1, 1}, .group_size = {128, 1, 1}};
    rig.options.max_steps = 1001;
    rig.options.threads = 4;
    rig.run();
    CHECK(rig.finding().rule == Rule::runaway);
    CHECK(rig.finding().workgroup == Extent{0, 0, 0});
    CHECK(rig.result.statistics.waves == 2);
}

TEST_CASE("a rule can be allowed, and all can be switched off") {
    Rig rig = rig_for(load(1) + "v_mov_b32 v2, v1");
    rig.options.allowed = {*sim::find_rule("missing-wait")};
    rig.run_clean();
    rig.options = {.check = sim::CheckLevel::none};
    rig.run_clean();
}

TEST_CASE("what is not simulated is refused by name, but only when reached") {
    const std::pair<const char*, const char*> refused[] = {{"s_trap 1", "s_trap"},
                                                           {"s_getreg_b32 s0, hwreg(HW_REG_TRAPSTS)", "trap status"}};
    for (const auto& [assembly, name] : refused) {
        check_clean(std::format("s_cbranch_execnz end\n{}\n end:", assembly));
        Rig rig(std::format("s_nop 0\n{}", assembly));
        const InputError error = input_error_of([&] { rig.run(); });
        CHECK(contains(error.what(), name));
        CHECK(error.where().line == 2);
    }
}

}
}
