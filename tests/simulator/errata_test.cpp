// The rows of docs/errata.md that need no graphics pipeline. That page gives the source of each expected value.

#include "isa/si/encoding.hpp"
#include "isa/text.hpp"
#include "simulator/check/every_path.hpp"
#include "tests/simulator/rig.hpp"

namespace lanewise::test {
namespace {

constexpr uint32_t minus_zero = 0x80000000;

// The sources are v1 and v2, and the result is v3.
uint32_t compute_si(std::string_view assembly, uint32_t a, uint32_t b = 0, uint32_t mode = ProgramHeader{}.mode) {
    Rig rig(assembly);
    rig.program.header.mode = mode;
    rig.set_vector(1, {a});
    rig.set_vector(2, {b});
    rig.run_clean();
    return rig.vector(3)[0];
}

// The errors of a run, which must be as many as those on every path.
size_t count_errors(std::string_view assembly) {
    Rig rig(std::format("v_lshlrev_b32 v1, 2, v0\n v_cmp_gt_u32 s[20:21], 32, v0\n v_cmp_gt_u32 s[22:23], 16, v0\n{}",
                        assembly));
    rig.bind(0, Words(64));
    rig.run();
    CHECK(sim::check_every_path(rig.program).findings.size() == rig.result.findings.size());
    return rig.result.findings.size();
}

TEST_CASE("legacy minimum and maximum return the second source's NaN unchanged") {
    for (const uint32_t nan : {0x7fffffffU, 0xffc00123U, 0x7f800001U}) {
        CHECK(compute_si("v_max_legacy_f32 v3, v1, v2", f(1), nan) == nan);
        CHECK(compute_si("v_min_legacy_f32 v3, v1, v2", 0x7fc00000, nan) == nan);
        CHECK(compute_si("v_min_legacy_f32 v3, v1, v2", nan, f(1)) == f(1));
    }
}

TEST_CASE("an output multiplier turns -0.0 into +0.0, unless the mode disables it") {
    CHECK(compute_si("v_mul_f32 v3, v1, 1.0 mul:4", minus_zero) == 0);
    CHECK(compute_si("v_mul_f32 v3, v1, 1.0 div:2", f(-0x1p-126)) == 0);
    CHECK(compute_si("v_mul_f32 v3, v1, 1.0 div:2", f(-3)) == f(-1.5));
    CHECK(compute_si("v_mul_f64 v[2:3], v[1:2], 1.0 mul:2", 0, minus_zero, 0x100) == 0);
    CHECK(compute_si("v_mul_f32 v3, v1, 1.0 mul:2", minus_zero, 0, keep_denormals) == minus_zero);
}

TEST_CASE("v_cvt_pk_u8_f32 follows each f32 rounding mode") {
    constexpr std::array<uint32_t, 4> of_2_25{2, 3, 2, 2}, of_2_75{3, 3, 2, 2};
    for (uint32_t rounding = 0; rounding < 4; ++rounding) {
        CHECK(compute_si("v_cvt_pk_u8_f32 v3, v1, 0, 0", f(2.25), 0, 0x1c0 | rounding) == of_2_25[rounding]);
        CHECK(compute_si("v_cvt_pkaccum_u8_f32 v3, v1, 0", f(2.75), 0, 0x1c0 | rounding) == of_2_75[rounding]);
    }
}

TEST_CASE("v_div_scale sets its flag for a zero or a flushed denormal") {
    constexpr std::string_view flag = "v_div_scale_f32 v4, vcc, v1, v1, v2\n v_cndmask_b32 v3, 0, 1, vcc";
    CHECK(compute_si(flag, 0, f(1)) == 1);
    CHECK(compute_si(flag, f(1), 0) == 1);
    CHECK(compute_si(flag, 1, f(0x1p-100)) == 1);
    CHECK(compute_si(flag, f(3), f(1)) == 0);
}

TEST_CASE("reading the flag of v_div_scale_f64 is a warning") {
    Rig rig("v_div_scale_f64 v[4:5], vcc, 1.0, 1.0, 2.0\n s_nop 4\n v_div_fmas_f64 v[6:7], v[4:5], v[4:5], v[4:5]");
    rig.run();
    CHECK(rig.finding().rule == sim::Rule::erratum);
    CHECK(rig.finding().severity == sim::Severity::warning);
}

TEST_CASE("neg and abs change the sign bit of an integer source, with a warning") {
    struct Example {
        const char* assembly;
        uint8_t neg, abs;
        uint32_t expected;
    };
    constexpr Example examples[] = {{"v_mov_b32_e64 v3, v2", 0, 1, 5},
                                    {"v_and_b32_e64 v3, v1, v2", 1, 0, 0x80000001},
                                    {"v_add_i32_e64 v3, vcc, v1, s4", 2, 0, 0x80000007},
                                    {"v_mad_u32_u24 v3, v1, v1, 1", 4, 0, 0x8000000a},
                                    {"v_lshr_b64 v[3:4], v[1:2], 32", 1, 0, 5}};
    for (const Example& example : examples) {
        INFO(std::string(example.assembly));
        Rig rig(example.assembly);
        si::Instruction instruction = si::decode(rig.program.code).instruction;
        instruction.neg = example.neg;
        instruction.abs = example.abs;
        std::ranges::copy(si::encode(instruction), rig.program.code.begin());
        rig.set_vector(1, {3});
        rig.set_vector(2, {0x80000005});
        rig.set_scalars(4, {4});
        rig.run();
        CHECK(rig.vector(3)[0] == example.expected);
        CHECK(rig.finding().rule == sim::Rule::erratum);
        CHECK(assemble(disassemble(rig.program), "listing.s", default_target()).code == rig.program.code);
    }
}

TEST_CASE("a signed 2-bit alpha is loaded as unsigned") {
    const auto load_alpha = [](uint32_t num_format) {
        Rig rig("buffer_load_format_xyzw v[4:7], off, s[0:3], 0\n s_waitcnt 0");
        rig.bind(0, {0xc00003ff});
        rig.set_scalars(3, {0xfac | num_format << 12 | 9 << 15});
        rig.run_clean();
        return Words{rig.vector(4)[0], rig.vector(7)[0]};
    };
    CHECK(load_alpha(1) == Words{f(-1.0F / 511), f(1)});
    CHECK(load_alpha(3) == Words{f(-1), f(3)});
    CHECK(load_alpha(5) == Words{0xffffffff, 3});
    for (const auto& [target, alpha] : {std::pair{"cypress", f(-1)}, {"cayman", f(3)}}) {
        Rig rig("TEX\n VFETCH R2.xyzw, R0.x format:25 numbers:scaled signed", find_target(target));
        rig.launch.group_size = {1, 1, 1};
        rig.bind_slot(0, {0xc00003ff});
        rig.run_clean();
        CHECK(rig.vector(channel_of(2, 'w'))[0] == alpha);
    }
}

TEST_CASE("on R600 and R700, an AR value outside -256 to 255 becomes -256") {
    struct Example {
        const char* assembly;
        int32_t expected;
    };
    constexpr Example examples[] = {{"MOVA_INT _.x, 255", 255},   {"MOVA_INT _.x, 256", -256},
                                    {"MOVA_INT _.x, -257", -256}, {"MOVA_FLOOR _.x, 255.5", 255},
                                    {"MOVA _.x, 255.5", -256},    {"MOVA_FLOOR _.x, 0x7fc00000", -256}};
    for (const char* target : {"r600", "rv770"}) {
        for (const Example& example : examples) {
            Rig rig(std::format("ALU\n {}\n ADD_INT R2.x, PV.x, 0", example.assembly), find_target(target));
            rig.run_clean();
            CHECK(rig.vector(channel_of(2, 'x'))[0] == uint32_t(example.expected));
        }
    }
}

TEST_CASE("slot t wins over a vector slot that writes the same channel, with a warning") {
    Rig rig = r600_rig("ALU\n z: MOV R2.z, 1\n || t: ADD_INT R2.z, 2, 3\n MOV R3.x, PV.z");
    rig.run();
    CHECK(rig.vector(channel_of(2, 'z'))[0] == 5);
    CHECK(rig.vector(channel_of(3, 'x'))[0] == 1);
    CHECK(rig.finding().severity == sim::Severity::warning);
}

TEST_CASE("a direct read right after a relative write to that GPR is a warning") {
    const auto run_with = [](std::string_view reader) {
        Rig rig = r600_rig(std::format("ALU\n MOVA_INT _.x, R0.x\n MOV R[AR+2].y, 1\n {}", reader));
        rig.launch.group_size = {2, 1, 1};
        rig.run();
        return rig.result.findings;
    };
    const std::vector<sim::Finding> findings = run_with("MOV R5.x, R3.y");
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].lanes == 2);
    CHECK(run_with("MOV R5.x, R4.y").empty());
    CHECK(run_with("x: NOP\n MOV R5.x, R3.y").empty());
}

TEST_CASE("a pending load or store guards its VGPRs only in its own lanes") {
    for (const std::string_view access :
         {"buffer_store_dword v2, v1, s[0:3], 0 offen", "buffer_load_dword v2, v1, s[0:3], 0 offen"}) {
        const auto count_with = [&](std::string_view before, std::string_view after) {
            INFO(before, access, after);
            return count_errors(std::format("{}\n {}\n {}\n v_add_i32 v2, vcc, 1, v2\n end:", before, access, after));
        };
        constexpr std::string_view begin_if = "s_and_saveexec_b64 s[8:9], s[20:21]";
        const std::string nested_if = std::format("{}\n s_and_saveexec_b64 s[10:11], s[22:23]", begin_if);
        CHECK(count_with(begin_if, "s_andn2_b64 exec, s[8:9], exec") == 0);
        CHECK(count_with(begin_if, "s_xor_b64 exec, exec, s[8:9]") == 0);
        CHECK(count_with(begin_if, "s_not_b64 exec, s[20:21]") == 0);
        CHECK(count_with(nested_if, "s_mov_b64 exec, s[10:11]\n s_andn2_b64 exec, s[8:9], exec") == 0);
        CHECK(count_with(begin_if, "s_mov_b64 exec, s[8:9]") == 1);
        CHECK(count_with(begin_if, "s_not_b64 exec, s[22:23]") == 1);
        CHECK(count_with(nested_if, "s_andn2_b64 exec, s[8:9], exec\n s_or_b64 exec, exec, s[10:11]") == 1);
        CHECK(count_with(begin_if, "s_mov_b32 s20, 0\n s_not_b64 exec, s[20:21]") == 1);
        // Each lane passes a wait in one branch or the other.
        CHECK(count_with("", std::format("{}\n s_cbranch_execz 1f\n s_waitcnt 0\n 1: s_andn2_b64 exec, s[8:9], exec\n"
                                         "s_cbranch_execz 2f\n s_waitcnt 0\n 2: s_mov_b64 exec, s[8:9]",
                                         begin_if)) == 0);
    }
    CHECK(count_errors("s_mov_b64 exec, s[20:21]\n buffer_load_dword v2, v1, s[0:3], 0 offen\n s_not_b64 exec, exec\n"
                       "v_readlane_b32 s8, v2, 0") == 1);
}

TEST_CASE("a scalar write supersedes a vector write, for the wait states of later readers") {
    const auto count_div_fmas = [](std::string_view between) {
        return count_errors(std::format("v_cmp_eq_u32 vcc, 0, v0\n {}\n v_div_fmas_f32 v2, v1, v1, v1", between));
    };
    CHECK(count_div_fmas("s_mov_b64 vcc, 0") == 0);
    CHECK(count_div_fmas("s_mov_b32 vcc_lo, 0") == 1);
    CHECK(count_div_fmas("s_cmov_b64 vcc, 0") == 1);
    CHECK(count_div_fmas("s_mov_b64 s[8:9], 0") == 1);
    CHECK(count_errors("v_readfirstlane_b32 s8, v0\n s_lshl_b32 s8, s8, 4\n v_readlane_b32 s9, v1, s8") == 0);
    CHECK(count_errors("v_readfirstlane_b32 s8, v0\n s_cbranch_execz 1f\n s_mov_b32 s8, 0\n s_branch 2f\n"
                       "1: s_nop 7\n 2: s_buffer_load_dword s9, s[0:3], s8") == 0);
}

}
}
