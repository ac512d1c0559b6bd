#include "isa/si/assembler/assembler.hpp"
#include "isa/si/counters.hpp"
#include "isa/si/encoding.hpp"
#include "isa/si/hazards.hpp"
#include "isa/si/printer.hpp"
#include "tests/harness/harness.hpp"

namespace lanewise::si {
namespace {

Instruction parse(std::string_view text) { return decode(assemble(text, "a.s").code).instruction; }

std::string names(const RegisterList& list) {
    std::string text;
    for (const RegisterRange range : list)
        text += (text.empty() ? "" : " ") + print(range);
    return text;
}

TEST_CASE("registers read and written include the implicit ones") {
    const struct {
        const char *text, *reads, *writes;
    } cases[] = {
        {"s_addc_u32 s0, s1, 5", "s1 scc", "s0 scc"},
        {"s_and_saveexec_b64 s[0:1], vcc", "vcc exec", "s[0:1] scc exec"},
        {"s_cmpk_eq_u32 s3, 7", "s3", "scc"},
        {"s_cmov_b32 s0, s1", "s0 s1 scc", "s0"},
        {"s_cbranch_vccz 0", "vcc", ""},
        {"s_buffer_load_dwordx2 s[8:9], s[0:3], s4", "s[0:3] s4", "s[8:9]"},
        {"v_mac_f32 v0, v1, v2", "v0 v1 v2 exec", "v0"},
        {"v_addc_u32 v0, vcc, v1, v2, vcc", "v1 v2 vcc exec", "v0 vcc"},
        {"v_cmpx_lt_f64 s[0:1], v[0:1], 0", "v[0:1] exec", "s[0:1] exec"},
        {"v_mov_b32 v0, vccz", "vcc exec", "v0"},
        {"v_div_fmas_f32 v0, v1, v2, v3", "v1 v2 v3 vcc exec", "v0"},
        {"v_readlane_b32 s0, v1, s2", "v1 s2", "s0"},
        {"v_movrels_b32 v0, v1", "v1 m0 exec", "v0"},
        {"ds_read2_b64 v[4:7], v0", "v0 m0 exec", "v[4:7]"},
        {"buffer_load_dword off, s[0:3], 0 lds", "s[0:3] exec m0", ""},
        {"buffer_atomic_add v2, v[0:1], s[0:3], 0 idxen offen", "v2 v[0:1] s[0:3] exec", ""},
        {"buffer_atomic_cmpswap v[2:3], off, s[0:3], s4 glc", "v[2:3] s[0:3] s4 exec", "v2"},
        {"image_sample v[4:6], v0, s[0:7], s[8:11] dmask:0xd", "v0 s[0:7] s[8:11] exec", "v[4:6]"},
        {"exp mrt0 v1, off, v3, off", "v1 v3 exec", ""},
    };
    for (const auto& each : cases) {
        INFO(each.text);
        CHECK(names(registers_read(parse(each.text))) == each.reads);
        CHECK(names(registers_written(parse(each.text))) == each.writes);
    }
}

TEST_CASE("each wait-state rule applies to its pair and not to a near miss") {
    const struct {
        unsigned rule, states;
        const char *first, *second, *harmless_second;
    } cases[] = {
        {1, 2, "s_setreg_b32 hwreg(1), s0", "s_getreg_b32 s0, hwreg(1, 4, 2)", "s_getreg_b32 s0, hwreg(2)"},
        {2, 1, "s_setreg_b32 hwreg(1), s0", "s_setreg_imm32_b32 hwreg(1), 0", "s_setreg_b32 hwreg(3), s0"},
        {3, 2, "s_setvskip 0, 0", "s_getreg_b32 s0, hwreg(HW_REG_MODE)", "s_getreg_b32 s0, hwreg(2)"},
        {4, 2, "s_setreg_b32 hwreg(1, 28, 1), s0", "v_nop", "s_nop 0"},
        {5, 5, "v_cmp_eq_u32 vcc, v0, v1", "v_mov_b32 v0, vccz", "v_mov_b32 v0, execz"},
        {6, 4, "v_readfirstlane_b32 s0, v0", "v_writelane_b32 v1, 0, s0", "v_writelane_b32 v1, s0, 0"},
        {7, 4, "v_add_i32 v0, vcc, v0, v1", "v_div_fmas_f32 v0, v1, v2, v3", "v_cndmask_b32 v0, v1, v2, vcc"},
        {8, 1, "s_mov_b32 s103, 0", "s_cbranch_vccnz 0", "s_cbranch_execz 0"},
        {9, 4, "v_readfirstlane_b32 s1, v0", "s_load_dword s4, s[0:1], 0", "s_load_dword s1, s[2:3], 0"},
        {10, 4, "s_mov_b32 s1, 0", "s_buffer_load_dword s4, s[0:3], 0", "s_load_dword s4, s[0:1], 0"},
        {11, 1, "v_interp_p2_f32 v0, v1, attr0.x", "v_readfirstlane_b32 s0, v0", "v_readfirstlane_b32 s0, v1"},
        {12, 5, "v_readfirstlane_b32 s4, v0", "buffer_load_dword v0, off, s[0:3], s4",
         "buffer_load_dword v0, off, s[0:3], 0"},
        {13, 1, "s_mov_b32 m0, -1", "ds_read_b32 v0, v0 gds", "ds_read_b32 v0, v0"},
        {14, 1, "buffer_store_dwordx4 v[0:3], off, s[0:3], 0", "v_mov_b32 v3, 0", "v_mov_b32 v4, v3"},
    };
    CHECK(std::size(cases) == wait_state_rules().size());
    for (const auto& each : cases) {
        INFO(each.rule);
        const WaitStateRule* rule = wait_state_rule(parse(each.first), parse(each.second));
        REQUIRE(rule != nullptr);
        CHECK(rule->number == each.rule);
        CHECK(rule->states == each.states);
        CHECK(rule->disputed == (each.rule >= 12));
        CHECK(wait_state_rule(parse(each.first), parse(each.harmless_second)) == nullptr);
    }
    CHECK(wait_states_supplied(parse("s_nop 11")) == 4);
    CHECK(wait_states_supplied(parse("v_nop")) == 1);
}

TEST_CASE("memory instructions raise their counters and guard their registers") {
    const auto events = [](const char* text) {
        std::string found;
        for (const RaisedEvent& raised : events_raised(parse(text)))
            found +=
                std::format("{}+{}({})", info(counter_of(raised.event)).name, raised.amount, names(raised.guarded));
        return found;
    };
    CHECK(events("buffer_load_dwordx2 v[0:1], off, s[0:3], 0") == "vmcnt+1(v[0:1])");
    CHECK(events("buffer_store_dword v1, v0, s[0:3], 0 offen") == "vmcnt+1()expcnt+1(v1)");
    CHECK(events("buffer_atomic_add v1, off, s[0:3], 0 glc") == "vmcnt+1(v1)expcnt+1(v1)");
    CHECK(events("s_load_dwordx4 s[0:3], s[0:1], 0") == "lgkmcnt+2(s[0:3])");
    CHECK(events("ds_write_b32 v0, v1") == "lgkmcnt+1()");
    CHECK(events("ds_add_rtn_u32 v2, v0, v1 gds") == "lgkmcnt+1(v2)expcnt+1(v1)");
    CHECK(events("exp pos0 v0, v1, off, off") == "expcnt+1(v0 v1)");
    CHECK(events("v_add_f32 v0, v0, v0") == "");
}

TEST_CASE("only some operations finish in order") {
    CHECK(finishes_in_order(Event::buffer_access, Event::sampler_access));
    CHECK(finishes_in_order(Event::lds_access, Event::lds_access));
    CHECK(!finishes_in_order(Event::lds_access, Event::scalar_load));
    CHECK(!finishes_in_order(Event::scalar_load, Event::scalar_load));
    CHECK(!finishes_in_order(Event::colour_export, Event::position_export));
    CHECK(WaitCounts::decode(parse("s_waitcnt vmcnt(3) lgkmcnt(1)").immediate) == WaitCounts{{3, 7, 1}});
}

TEST_CASE("VCCZ is spoilt by scalar loads and half writes, and refreshed by whole writes") {
    CHECK(vccz_effect(parse("s_load_dword s0, s[0:1], 0")) == VcczEffect::spoils);
    CHECK(vccz_effect(parse("s_mov_b32 vcc_hi, 0")) == VcczEffect::spoils);
    CHECK(vccz_effect(parse("s_mov_b64 vcc, vcc")) == VcczEffect::refreshes);
    CHECK(vccz_effect(parse("v_cmp_eq_u32 vcc, v0, v1")) == VcczEffect::refreshes);
    CHECK(vccz_effect(parse("s_mov_b64 s[0:1], vcc")) == VcczEffect::none);
}

}
}
