// Expected values are worked out by hand from the Sea Islands ISA manual and CLRX's descriptions.

#include "tests/simulator/rig.hpp"

namespace lanewise::test {
namespace {

enum Scc : uint8_t { clear, set, kept };

// The sources are s[2:3] and s[4:5]. The result is s[0:1], which starts as `old`.
struct Example {
    const char* assembly;
    uint64_t a;
    uint64_t b;
    uint64_t result;
    Scc scc;
    uint64_t old = 0;
};

constexpr uint64_t ones = UINT64_MAX;
constexpr uint64_t top = uint64_t{1} << 63;

// clang-format off
constexpr Example examples[] = {
    {"s_add_u32 s0, s2, s4", 0xffffffff, 2, 1, set},
    {"s_add_u32 s0, s2, s4", 0x7fffffff, 1, 0x80000000, clear},
    {"s_add_i32 s0, s2, s4", 0x7fffffff, 1, 0x80000000, set},
    {"s_add_i32 s0, s2, s4", 0xffffffff, 2, 1, clear},
    {"s_sub_u32 s0, s2, s4", 1, 2, 0xffffffff, set},
    {"s_sub_i32 s0, s2, s4", 1, 2, 0xffffffff, clear},
    {"s_sub_i32 s0, s2, s4", 0x80000000, 1, 0x7fffffff, set},
    {"s_cmp_eq_u32 0, 0\n s_addc_u32 s0, s2, s4", 0xffffffff, 0xffffffff, 0xffffffff, set},
    {"s_cmp_eq_u32 0, 1\n s_addc_u32 s0, s2, s4", 0xffffffff, 0, 0xffffffff, clear},
    {"s_cmp_eq_u32 0, 0\n s_subb_u32 s0, s2, s4", 5, 5, 0xffffffff, set},
    {"s_cmp_eq_u32 0, 0\n s_subb_u32 s0, s2, s4", 6, 5, 0, clear},
    {"s_min_i32 s0, s2, s4", 0xffffffff, 1, 0xffffffff, set},
    {"s_min_u32 s0, s2, s4", 0xffffffff, 1, 1, clear},
    {"s_max_i32 s0, s2, s4", 0xffffffff, 1, 1, clear},
    {"s_max_u32 s0, s2, s4", 0xffffffff, 1, 0xffffffff, set},
    {"s_cmp_eq_u32 0, 0\n s_cselect_b32 s0, s2, s4", 7, 9, 7, set},
    {"s_cmp_eq_u32 0, 1\n s_cselect_b64 s[0:1], s[2:3], s[4:5]", 7, top, top, clear},
    {"s_cmp_eq_u32 0, 0\n s_cmov_b64 s[0:1], s[2:3]", top, 0, top, set, 3},
    {"s_cmp_eq_u32 0, 1\n s_cmov_b32 s0, s2", 7, 0, 3, clear, 3},
    {"s_cmp_eq_u32 0, 0\n s_cmovk_i32 s0, -2", 0, 0, 0xfffffffe, set, 3},
    {"s_and_b32 s0, s2, s4", 0b1100, 0b0011, 0, clear},
    {"s_and_b64 s[0:1], s[2:3], s[4:5]", top | 1, top, top, set},
    {"s_or_b32 s0, s2, s4", 0b1100, 0b1010, 0b1110, set},
    {"s_or_b64 s[0:1], s[2:3], s[4:5]", top | 3, 6, top | 7, set},
    {"s_xor_b32 s0, s2, s4", 0b1100, 0b1010, 0b0110, set},
    {"s_xor_b64 s[0:1], s[2:3], s[4:5]", top, top, 0, clear},
    {"s_andn2_b32 s0, s2, s4", 0b1100, 0b1010, 0b0100, set},
    {"s_andn2_b64 s[0:1], s[2:3], s[4:5]", ones, top, ~top, set},
    {"s_orn2_b32 s0, s2, s4", 0b1100, 0b1010, 0xfffffffd, set},
    {"s_orn2_b64 s[0:1], s[2:3], s[4:5]", 0, ones, 0, clear},
    {"s_nand_b32 s0, s2, s4", 0b1100, 0b1010, 0xfffffff7, set},
    {"s_nand_b64 s[0:1], s[2:3], s[4:5]", 0b1100, 0b1010, ones - 8, set},
    {"s_nor_b32 s0, s2, s4", 0b1100, 0b1010, 0xfffffff1, set},
    {"s_nor_b64 s[0:1], s[2:3], s[4:5]", top, ~top, 0, clear},
    {"s_xnor_b32 s0, s2, s4", 0b1100, 0b1010, 0xfffffff9, set},
    {"s_xnor_b64 s[0:1], s[2:3], s[4:5]", 0b1100, 0b1010, ones - 6, set},
    {"s_not_b32 s0, s2", 0xffffffff, 0, 0, clear},
    {"s_not_b64 s[0:1], s[2:3]", top, 0, ~top, set},
    {"s_lshl_b32 s0, s2, s4", 3, 33, 6, set},
    {"s_lshl_b64 s[0:1], s[2:3], s4", 3, 127, top, set},
    {"s_lshr_b32 s0, s2, s4", 0x80000000, 31, 1, set},
    {"s_lshr_b64 s[0:1], s[2:3], s4", top, 33, 1 << 30, set},
    {"s_ashr_i32 s0, s2, s4", 0x80000000, 31, 0xffffffff, set},
    {"s_ashr_i64 s[0:1], s[2:3], s4", top, 63, ones, set},
    {"s_bfm_b32 s0, s2, s4", 36, 8, 0xf00, kept},
    {"s_bfm_b64 s[0:1], s2, s4", 33, 31, 0xffffffff80000000, kept},
    {"s_mul_i32 s0, s2, s4", 0xfffffffd, 5, 0xfffffff1, kept},
    {"s_bfe_u32 s0, s2, s4", 0xabcd1234, 0x80014, 0xbc, set},
    {"s_bfe_u32 s0, s2, s4", 0xabcd1234, 0x200000, 0xabcd1234, set},
    {"s_bfe_u32 s0, s2, s4", 0xabcd1234, 4, 0, clear},
    {"s_bfe_i32 s0, s2, s4", 0xabcd1234, 0x80014, 0xffffffbc, set},
    {"s_bfe_i32 s0, s2, s4", 0xabcd1234, 0x10001c, 0xfffffffa, set},
    {"s_bfe_u64 s[0:1], s[2:3], s4", 0x123456789abcdef0, 0x280008, 0x56789abcde, set},
    {"s_bfe_i64 s[0:1], s[2:3], s4", 0x80000000, 0x200000, 0xffffffff80000000, set},
    {"s_absdiff_i32 s0, s2, s4", 2, 5, 3, set},
    {"s_absdiff_i32 s0, s2, s4", 0x80000000, 1, 0x7fffffff, set},
    {"s_abs_i32 s0, s2", 0x80000000, 0, 0x80000000, set},
    {"s_abs_i32 s0, s2", 0xfffffffb, 0, 5, set},
    {"s_movk_i32 s0, 0x8000", 0, 0, 0xffff8000, kept},
    {"s_addk_i32 s0, -1", 0, 0, 0x7fffffff, set, 0x80000000},
    {"s_mulk_i32 s0, -2", 0, 0, 0xfffffffa, kept, 3},
    {"s_mov_b32 s0, 0x12345678", 0, 0, 0x12345678, kept},
    {"s_mov_b32 s0, -4.0", 0, 0, 0xc0800000, kept},
    {"s_mov_b64 s[0:1], -1", 0, 0, ones, kept},
    {"s_mov_b64 s[0:1], 1.0", 0, 0, 0x3ff0000000000000, kept},
    {"s_mov_b64 vcc, s[2:3]\n s_mov_b32 s0, src_vccz", 0, 0, 1, kept},
    {"s_mov_b64 vcc, s[2:3]\n s_mov_b32 s0, src_vccz", top, 0, 0, kept, 5},
    {"s_mov_b64 exec, 0\n s_mov_b32 s0, src_execz", 0, 0, 1, kept},
    {"s_cmp_eq_u32 0, 0\n s_mov_b32 s0, src_scc", 0, 0, 1, set},
    {"s_wqm_b32 s0, s2", 0x80000120, 0, 0xf0000ff0, set},
    {"s_wqm_b64 s[0:1], s[2:3]", top | 4, 0, 0xf00000000000000f, set},
    {"s_quadmask_b32 s0, s2", 0x80000120, 0, 0x86, set},
    {"s_quadmask_b64 s[0:1], s[2:3]", top | 4, 0, 0x8001, set},
    {"s_brev_b32 s0, s2", 0x12345678, 0, 0x1e6a2c48, kept},
    {"s_brev_b64 s[0:1], s[2:3]", 0x12345678, 0, 0x1e6a2c4800000000, kept},
    {"s_bcnt0_i32_b32 s0, s2", 0xff, 0, 24, set},
    {"s_bcnt0_i32_b64 s0, s[2:3]", ones, 0, 0, clear},
    {"s_bcnt1_i32_b32 s0, s2", 0xf0f, 0, 8, set},
    {"s_bcnt1_i32_b64 s0, s[2:3]", ones, 0, 64, set},
    {"s_ff0_i32_b32 s0, s2", 0xffffffff, 0, 0xffffffff, kept},
    {"s_ff0_i32_b64 s0, s[2:3]", 0xffffffff, 0, 32, kept},
    {"s_ff1_i32_b32 s0, s2", 0, 0, 0xffffffff, kept},
    {"s_ff1_i32_b64 s0, s[2:3]", top, 0, 63, kept},
    {"s_flbit_i32_b32 s0, s2", 0x10000, 0, 15, kept},
    {"s_flbit_i32_b64 s0, s[2:3]", 1, 0, 63, kept},
    {"s_flbit_i32 s0, s2", 0xffff3333, 0, 16, kept},
    {"s_flbit_i32 s0, s2", 0xffffffff, 0, 0xffffffff, kept},
    {"s_flbit_i32_i64 s0, s[2:3]", 0x7fffffff, 0, 33, kept},
    {"s_sext_i32_i8 s0, s2", 0x180, 0, 0xffffff80, kept},
    {"s_sext_i32_i16 s0, s2", 0x17fff, 0, 0x7fff, kept},
    {"s_bitset0_b32 s0, s2", 33, 0, 5, kept, 7},
    {"s_bitset0_b64 s[0:1], s2", 63, 0, ~top, kept, ones},
    {"s_bitset1_b32 s0, s2", 3, 0, 9, kept, 1},
    {"s_bitset1_b64 s[0:1], s2", 127, 0, top | 1, kept, 1},
    {"s_bitcmp0_b32 s2, s4", 2, 33, 0, clear},
    {"s_bitcmp1_b32 s2, s4", 2, 33, 0, set},
    {"s_bitcmp0_b64 s[2:3], s4", 2, 33, 0, set},
    {"s_bitcmp1_b64 s[2:3], s4", top, 63, 0, set},
    {"s_cmpk_eq_i32 s2, -1", 0xffffffff, 0, 0, set},
    {"s_cmpk_eq_u32 s2, 0xffff", 0xffffffff, 0, 0, clear},
    {"s_cmpk_lt_i32 s2, 1", 0xffffffff, 0, 0, set},
    {"s_cmpk_gt_u32 s2, 0x8000", 0x8001, 0, 0, set},
    {"s_mov_b32 m0, 2\n s_movrels_b32 s0, s2", 0, 9, 9, kept},
    {"s_mov_b32 m0, 2\n s_movrels_b64 s[0:1], s[2:3]", 0, top, top, kept},
    {"s_mov_b32 m0, 1\n s_movreld_b32 s0, s2", 5, 0, 0x500000000, kept},
    {"s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 4)", 0, 0, 0xc, kept},
    {"s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s2\n s_nop 1\n s_getreg_b32 s0, hwreg(HW_REG_MODE)", 7, 0, 0x1f0, kept},
};
// clang-format on

TEST_CASE("scalar instructions give their documented results and SCC") {
    for (const Example& example : examples) {
        for (const bool scc_before : {false, true}) {
            INFO(std::string(example.assembly));
            Rig rig(std::format("s_cmp_eq_u32 1, {:d}\n{}", scc_before, example.assembly));
            rig.set_pair(0, example.old);
            rig.set_pair(2, example.a);
            rig.set_pair(4, example.b);
            rig.run_clean();
            CHECK(rig.pair(0) == example.result);
            CHECK(rig.get_scc() == (example.scc == kept ? scc_before : example.scc == set));
        }
    }
}

TEST_CASE("scalar comparisons tell signed from unsigned") {
    const std::pair<const char*, std::array<bool, 3>> relations[] = {
        {"eq", {false, true, false}}, {"lg", {true, false, true}},  {"gt", {false, false, true}},
        {"ge", {false, true, true}},  {"lt", {true, false, false}}, {"le", {true, true, false}}};
    for (const auto& [relation, if_less_equal_greater] : relations) {
        for (const int a : {-1, 1, 2}) {
            for (const char* family : {"cmp", "cmpk"}) {
                Rig rig(std::format("s_mov_b32 s2, {0}\n s_{1}_{2}_i32 s2, 1\n s_cselect_b32 s0, 1, 0\n"
                                    "s_{1}_{2}_u32 s2, 1",
                                    a, family, relation));
                rig.run_clean();
                CHECK(rig.scalar(0) == if_less_equal_greater.at(a < 0 ? 0 : a));
                CHECK(rig.get_scc() == if_less_equal_greater.at(a < 0 ? 2 : a));
            }
        }
    }
}

TEST_CASE("saveexec keeps the old mask and combines its source with it") {
    const std::pair<const char*, uint64_t> masks[] = {{"and", 0b1000},    {"or", 0b1110},     {"xor", 0b0110},
                                                      {"andn2", 0b0100},  {"orn2", ones - 2}, {"nand", ones - 8},
                                                      {"nor", ones - 14}, {"xnor", ones - 6}};
    for (const auto& [operation, mask] : masks) {
        Rig rig(std::format("s_mov_b64 exec, 10\n s_mov_b64 s[0:1], 12\n s_{}_saveexec_b64 s[0:1], s[0:1]", operation));
        rig.run_clean();
        CHECK(rig.pair(0) == 10);
        CHECK(rig.pair(exec_code) == mask);
        CHECK(rig.get_scc());
    }
}

TEST_CASE("each branch tests its own condition") {
    const std::tuple<const char*, const char*, const char*> branches[] = {
        {"scc0", "s_cmp_eq_u32 0, 1", "s_cmp_eq_u32 0, 0"},
        {"scc1", "s_cmp_eq_u32 0, 0", "s_cmp_eq_u32 0, 1"},
        {"vccz", "s_mov_b64 vcc, 0", "s_lshl_b64 vcc, 1, 40"},
        {"vccnz", "s_lshl_b64 vcc, 1, 40", "s_mov_b64 vcc, 0"},
        {"execz", "s_mov_b64 exec, 0", "s_mov_b32 exec_lo, 0"},
        {"execnz", "s_mov_b32 exec_lo, 0", "s_mov_b64 exec, 0"}};
    for (const auto& [condition, to_take, to_skip] : branches) {
        for (const bool taken : {false, true}) {
            Rig rig(
                std::format("{}\n s_cbranch_{} end\n s_mov_b32 s0, 1\n end:", taken ? to_take : to_skip, condition));
            rig.run_clean();
            CHECK(rig.scalar(0) == !taken);
        }
    }
}

TEST_CASE("a wave calls and returns through registers") {
    Rig rig(R"(
        s_getpc_b64 s[2:3]
        s_add_u32 s2, s2, 16
        s_swappc_b64 s[4:5], s[2:3]
        s_add_u32 s0, s0, 1
        s_endpgm
        s_mov_b32 s0, 41
        s_setpc_b64 s[4:5])");
    rig.run_clean();
    CHECK(rig.scalar(0) == 42);
    CHECK(rig.result.statistics.instructions == 7);
}

TEST_CASE("a fork runs its smaller side first, and a join runs the other and then goes on") {
    for (const char* fork : {"s_cbranch_i_fork vcc, low", "s_cbranch_g_fork vcc, s[22:23]"}) {
        for (const uint32_t low_lanes : {0, 10, 50, 64}) {
            Rig rig(std::format(R"(
                s_getreg_b32 s20, hwreg(HW_REG_MODE, 29, 3)
                v_cmp_gt_u32 vcc, {}, v0
                {}
                v_or_b32 v1, s21, 4
                s_branch join
            low:
                v_or_b32 v1, s21, 8
            join:
                s_add_u32 s21, s21, 1
                s_cbranch_join s20)",
                                low_lanes, fork));
            rig.set_pair(22, 24);
            rig.run_clean();
            CHECK(rig.vector(1) == per_lane([&](uint32_t lane) {
                      return lane < low_lanes ? 8 + (low_lanes == 50) : 4 + (low_lanes == 10);
                  }));
        }
    }
}

TEST_CASE("hardware registers tell of the wave's state and allocation") {
    Rig rig(R"(
        s_setprio 2
        s_cmp_eq_u32 0, 0
        s_getreg_b32 s0, hwreg(HW_REG_STATUS)
        s_getreg_b32 s1, hwreg(HW_REG_GPR_ALLOC)
        s_getreg_b32 s2, hwreg(HW_REG_LDS_ALLOC, 12, 9)
        s_setreg_imm32_b32 hwreg(HW_REG_HW_ID), 7
        s_nop 1
        s_getreg_b32 s3, hwreg(HW_REG_HW_ID))");
    rig.program.header = {.vgprs = 12, .sgprs = 16, .lds_bytes = 1000};
    rig.run_clean();
    CHECK(tabulate(4, [&](uint32_t i) { return rig.scalar(i); }) == Words{0x10411, 0x1000200, 4, 0});
}

TEST_CASE("VSKIP skips vector instructions, and only those") {
    Rig rig(R"(
        s_setvskip 2, 1
        v_mov_b32 v1, 1
        s_mov_b32 s1, 1
        s_setvskip 2, 0
        v_mov_b32 v2, 2)");
    rig.run_clean();
    CHECK(Words{rig.vector(1)[0], rig.scalar(1), rig.vector(2)[0]} == Words{0, 1, 2});
}

TEST_CASE("VCC is the top two SGPRs of the allocation") {
    Rig rig("s_mov_b64 vcc, 5\n s_mov_b32 s0, s14\n s_mov_b32 s15, 7");
    rig.program.header.sgprs = 16;
    rig.run_clean();
    CHECK(rig.scalar(0) == 5);
    CHECK(rig.pair(vcc_code) == 0x700000005);
}

}
}
