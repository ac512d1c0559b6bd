// Expected values are worked out from what Mesa and LLVM use each instruction for, and from the same operation's
// description in the Sea Islands ISA manual.

#include "isa/r600/opcodes.hpp"
#include "tests/simulator/rig.hpp"

#include <algorithm>
#include <set>

namespace lanewise::test {
namespace {

constexpr uint32_t inf = 0x7f800000;
constexpr uint32_t nan = 0x7fc00000;
constexpr uint32_t minus = 0x80000000;
constexpr uint32_t largest = 0x7f7fffff;
constexpr uint32_t ones = 0xffffffff;

// The sources are R2.x, R2.y and R2.z, and the result is R3.x. A bare mnemonic gets those operands.
struct Example {
    const char* assembly;
    std::array<uint32_t, 3> sources;
    uint32_t result;
    const char* target = "cypress";
};

// clang-format off
constexpr Example examples[] = {
    {"ADD", {f(1), f(2)}, f(3)},                         {"ADD", {minus, minus}, minus},
    {"ADD", {0x400000, 0x400000}, 0},                    {"ADD", {inf, minus | inf}, nan},
    {"ADD R3.x, R2.x, -R2.y", {f(1), f(3)}, f(-2)},      {"ADD R3.x, -R2.x, R2.y", {f(1), f(3)}, f(2)},
    {"ADD R3.x, -R2.x, -|R2.y|", {f(1), f(-3)}, f(-4)},  {"ADD R3.x, 5.0, -R2.y", {0, f(3)}, f(2)},
    {"ADD R3.x, R2.x, R2.y mul:4", {f(1), f(2)}, f(12)}, {"ADD R3.x, R2.x, R2.y clamp", {f(1), f(2)}, f(1)},
    {"MUL", {f(2), f(3)}, f(6)},                         {"MULADD_IEEE", {f(2), f(3), f(4)}, f(10)},
    {"SETGE", {f(1), f(1)}, f(1)},                       {"SETGT_DX10", {f(2), f(1)}, ones},
    {"SETNE_DX10", {nan, nan}, ones},                    {"SETE_INT", {5, 5}, ones},
    {"SETGE_INT", {1, ones}, ones},                      {"SETGT_UINT", {ones, 1}, ones},
    {"PRED_SETE", {f(1), f(2)}, f(1)},                   {"PRED_SETGE", {f(1), f(2)}, f(1)},
    {"PRED_SETGE_UINT", {1, ones}, f(1)},                {"PRED_SETGT_PUSH", {0, 0}, f(1)},
    {"PRED_SETGE_PUSH_INT", {0, ones}, f(1)},            {"PRED_SETNE_PUSH_INT", {0, 0}, f(1)},
    {"PRED_SETLT_PUSH_INT", {0, 1}, f(1)},               {"MUL_PREV R3.x, R2.x\n|| MOV _.y, R2.y", {f(2), f(3)}, f(6)},
    {"MUL", {0, inf}, 0},                                {"MUL_IEEE", {0, inf}, nan},
    {"MAX", {f(1), nan}, nan},                           {"MAX_DX10", {f(1), nan}, f(1)},
    {"MIN", {nan, f(1)}, f(1)},                          {"MIN_DX10", {f(1), f(-2)}, f(-2)},
    {"FRACT", {f(-1.25)}, f(0.75)},                      {"TRUNC", {f(-0.5)}, minus},
    {"CEIL", {f(1.25)}, f(2)},                           {"FLOOR", {f(-1.25)}, f(-2)},
    {"RNDNE", {f(2.5)}, f(2)},                           {"MOV", {1}, 1},
    {"FMA", {f(1) + 1, f(1) + 1, f(-1) + 2}, f(0x1p-46)}, {"MULADD_IEEE", {f(1) + 1, f(1) + 1, f(-1) + 2}, 0},
    {"MULADD", {0, nan, f(3)}, f(3)},                    {"MULADD_M2", {f(2), f(3), f(4)}, f(20)},
    {"MULADD_M4", {f(2), f(3), f(4)}, f(40)},            {"MULADD_D2", {f(2), f(3), f(4)}, f(5)},
    {"MUL_LIT", {f(2), f(3), f(1)}, f(6)},               {"MUL_LIT", {f(2), f(3), 0}, minus | largest},
    {"EXP_IEEE", {f(-3)}, f(0.125)},                     {"EXP_IEEE", {minus | inf}, 0},
    {"LOG_IEEE", {f(8)}, f(3)},                          {"LOG_CLAMPED", {0}, minus | largest},
    {"RECIP_IEEE", {minus}, minus | inf},                {"RECIP_CLAMPED", {0}, largest},
    {"RECIP_FF", {0}, 0},                                {"RECIPSQRT_IEEE", {f(4)}, f(0.5)},
    {"RECIPSQRT_CLAMPED", {0}, largest},                 {"RECIPSQRT_FF", {0}, 0},
    {"SQRT_IEEE", {f(9)}, f(3)},                         {"SQRT_IEEE", {f(-1)}, nan},
    {"SIN", {f(0.25)}, f(1)},                            {"COS", {f(0.5)}, f(-1)},

    {"ADD_INT", {ones, 2}, 1},                           {"SUB_INT", {1, 2}, ones},
    {"MAX_INT", {ones, 1}, 1},                           {"MIN_INT", {ones, 1}, ones},
    {"MAX_UINT", {ones, 1}, ones},                       {"MIN_UINT", {ones, 1}, 1},
    {"AND_INT", {12, 10}, 8},                            {"OR_INT", {12, 10}, 14},
    {"XOR_INT", {12, 10}, 6},                            {"NOT_INT", {1}, ones - 1},
    {"ASHR_INT", {minus, 63}, ones},                     {"LSHR_INT", {minus, 63}, 1},
    {"LSHL_INT", {3, 33}, 6},                            {"BFREV_INT", {3}, 0xc0000000},
    {"MULLO_INT", {ones, 3}, ones - 2},                  {"MULHI_INT", {ones, 3}, ones},
    {"MULLO_UINT", {ones, 3}, ones - 2},                 {"MULHI_UINT", {ones, 3}, 2},
    {"MUL_UINT24", {0xff000002, 3}, 6},                  {"MULHI_UINT24", {ones, ones}, 0xffff},
    {"MULADD_UINT24", {0xff000002, 3, 4}, 10},           {"BFM_INT", {35, 4}, 0x70},
    {"BCNT_INT", {0x80000101}, 3},                       {"FFBH_UINT", {0x100}, 23},
    {"FFBH_UINT", {0}, ones},                            {"FFBL_INT", {0x100}, 8},
    {"FFBH_INT", {0xffff0000}, 16},                      {"ADDC_UINT", {ones, 1}, 1},
    {"SUBB_UINT", {1, 2}, 1},                            {"RECIP_UINT", {3}, 0x55555555},
    {"RECIP_INT", {3}, 0x2aaaaaaa},                      {"MBCNT_32HI_INT", {ones}, 31},
    {"BFE_UINT", {0xabcd, 4, 8}, 0xbc},                  {"BFE_INT", {0xabcd, 4, 8}, 0xffffffbc},
    {"BFE_UINT", {ones, 4, 32}, 0},                      {"BFI_INT", {0xf0, 0x1234, 0x5678}, 0x5638},
    {"LERP_UINT", {0x0101, 0x0202, 1}, 0x0102},          {"BIT_ALIGN_INT", {0xa, 0x50, 36}, 0xa0000005},
    {"BYTE_ALIGN_INT", {0xa, 0x500, 5}, 0x0a000005},     {"SAD_ACCUM_UINT", {0x0105, 0x0302, 10}, 15},
    {"SAD_ACCUM_HI_UINT", {0x0105, 0x0302, 10}, 0x5000a},

    {"FLT_TO_INT", {f(-2.75)}, ones - 1},                {"FLT_TO_INT", {f(1e20)}, minus - 1},
    {"FLT_TO_INT", {nan}, 0},                            {"FLT_TO_UINT", {f(-1)}, 0},
    {"FLT_TO_UINT", {inf}, ones},                        {"INT_TO_FLT", {ones}, f(-1)},
    {"UINT_TO_FLT", {ones}, f(0x1p32)},                  {"FLT32_TO_FLT16", {f(-2)}, 0xc000},
    {"FLT16_TO_FLT32", {1}, f(0x1p-24)},                 {"UBYTE0_FLT", {0x04030201}, f(1)},
    {"UBYTE1_FLT", {0x04030201}, f(2)},                  {"UBYTE2_FLT", {0x04030201}, f(3)},
    {"UBYTE3_FLT", {0xff030201}, f(255)},                {"FLT_TO_UINT4", {f(300)}, 255},
    {"FLT_TO_INT_RPI", {f(-2.5)}, ones - 1},             {"FLT_TO_INT_FLOOR", {f(-2.5)}, ones - 2},
    {"OFFSET_TO_FLT", {12}, f(-0.25)},

    {"SETE", {0, minus}, f(1)},                          {"SETNE", {nan, nan}, f(1)},
    {"SETGT", {f(2), f(1)}, f(1)},                       {"SETGE", {nan, f(1)}, 0},
    {"SETE_DX10", {1, 0}, ones},                         {"SETNE_DX10", {f(1), f(1)}, 0},
    {"SETGT_DX10", {f(1), f(1)}, 0},                     {"SETGE_DX10", {f(1), f(1)}, ones},
    {"SETE_INT", {0, minus}, 0},                         {"SETNE_INT", {0, minus}, ones},
    {"SETGT_INT", {1, ones}, ones},                      {"SETGE_INT", {ones, 1}, 0},
    {"SETGT_UINT", {1, ones}, 0},                        {"SETGE_UINT", {ones, ones}, ones},
    {"CNDE", {minus, 1, 2}, 1},                          {"CNDGT", {0, 1, 2}, 2},
    {"CNDGE", {nan, 1, 2}, 2},                           {"CNDE_INT", {minus, 1, 2}, 2},
    {"CNDGT_INT", {1, 1, 2}, 1},                         {"CNDGE_INT", {ones, 1, 2}, 2},

    {"PRED_SETE", {f(1), f(1)}, 0},                      {"PRED_SETNE", {f(1), f(1)}, f(1)},
    {"PRED_SETGT", {f(1), f(1)}, f(1)},                  {"PRED_SETGE", {f(1), f(1)}, 0},
    {"PRED_SETE_INT", {0, minus}, f(1)},                 {"PRED_SETNE_INT", {0, minus}, 0},
    {"PRED_SETGT_INT", {1, ones}, 0},                    {"PRED_SETGE_INT", {ones, 1}, f(1)},
    {"PRED_SETGT_UINT", {1, ones}, f(1)},                {"PRED_SETGE_UINT", {ones, 1}, 0},
    {"PRED_SETE_PUSH", {0, 0}, 0},                       {"PRED_SETE_PUSH", {f(2), 0}, f(3)},
    {"PRED_SETNE_PUSH", {0, 0}, f(1)},                   {"PRED_SETGT_PUSH", {0, f(1)}, 0},
    {"PRED_SETGE_PUSH", {0, f(-1)}, f(1)},               {"PRED_SETE_PUSH_INT", {0, 1}, f(1)},
    {"PRED_SETNE_PUSH_INT", {0, 1}, 0},                  {"PRED_SETGT_PUSH_INT", {0, 0}, f(1)},
    {"PRED_SETGE_PUSH_INT", {0, 0}, 0},                  {"PRED_SETLT_PUSH_INT", {0, ones}, 0},
    {"PRED_SETLE_PUSH_INT", {0, 1}, f(1)},               {"PRED_SET_INV", {f(1)}, 0},
    {"PRED_SET_INV", {0}, f(1)},                         {"PRED_SET_POP", {f(3), f(1)}, f(2)},
    {"PRED_SET_CLR", {}, largest},                       {"PRED_SET_RESTORE", {f(2)}, f(2)},

    {"DOT4 R3.x, R2.x, R2.x\n|| DOT4 _.y, R2.y, R2.y\n|| DOT4 _.z, R2.z, 0\n|| DOT4 _.w, 1.0, 0.5", {f(2), f(3), inf}, f(13.5)},
    {"DOT4_IEEE R3.x, R2.x, R2.x\n|| DOT4_IEEE _.y, R2.y, R2.y\n|| DOT4_IEEE _.z, R2.z, 0\n|| DOT4_IEEE _.w, 0, 0", {0, 0, inf}, nan},
    {"MAX4 _.x, R2.x\n|| MAX4 _.y, R2.y\n|| MAX4 _.z, R2.z\n|| MAX4 _.w, R2.x\n MOV R3.x, PV.x", {f(-3), f(-1), f(-2)}, f(-1)},
    {"CUBE _.x, R2.z, R2.y\n|| CUBE _.y, R2.z, R2.x\n|| CUBE _.z, R2.x, R2.z\n|| CUBE _.w, R2.y, R2.z\n"
     "MULADD R3.x, PV.z, PV.w, PV.x", {f(1), f(-4), f(2)}, f(-8 * 3 - 2)},
    {"DOT R3.x, R2.x, R2.y\n|| MOV _.y, R2.z", {f(2), f(3), f(4)}, f(10)},
    {"DOT_IEEE R3.x, R2.x, R2.y\n|| MOV _.y, R2.z", {0, inf, f(4)}, nan},
    {"MUL_PREV R3.x, R2.x\n|| MOV _.y, R2.y", {0, inf}, 0},
    {"MUL_IEEE_PREV R3.x, R2.x\n|| MOV _.y, R2.y", {f(2), f(3)}, f(6)},
    {"ADD_PREV R3.x, R2.x\n|| MOV _.y, R2.y", {f(2), f(3)}, f(5)},
    {"MULADD_PREV R3.x, R2.x, R2.y\n|| MOV _.y, R2.z", {0, f(3), inf}, f(3)},
    {"MULADD_IEEE_PREV R3.x, R2.x, R2.y\n|| MOV _.y, R2.z", {f(2), f(3), f(4)}, f(11)},
    {"BCNT_ACCUM_PREV_INT R3.x, R2.x\n|| BCNT_INT _.y, R2.y", {7, 3}, 5},
    {"MBCNT_32LO_ACCUM_PREV_INT R3.x, -1\n|| MBCNT_32HI_INT _.y, -1", {}, 63},
    {"SAD_ACCUM_PREV_UINT R3.x, R2.x, R2.y\n|| MOV _.y, R2.z", {0x0105, 0x0302, 10}, 15},
    {"MOVA_INT _.x, R2.x\n MOV R3.x, R[AR+1].y", {1, 77}, 77},

    // What other generations have.
    {"MULADD_IEEE_M2", {f(2), f(3), f(4)}, f(20), "r600"},   {"MULADD_IEEE_M4", {f(2), f(3), f(4)}, f(40), "rv770"},
    {"MULADD_IEEE_D2", {f(2), f(3), f(4)}, f(5), "r600"},    {"MUL_LIT_M2", {f(2), f(3), f(1)}, f(12), "r600"},
    {"MUL_LIT_M4", {f(2), f(3), f(1)}, f(24), "rv770"},      {"MUL_LIT_D2", {f(2), f(3), f(1)}, f(3), "r600"},
    {"SIN", {f(1.5707964F)}, f(1), "r600"},                  {"SIN", {f(0.25)}, f(1), "rv770"},
    {"COS", {f(3.1415927F)}, f(-1), "r600"},                 {"FLT_TO_INT_TRUNC", {f(-2.75)}, ones - 1, "cayman"},
    {"MUL_INT24", {0x00ffffff, 3}, ones - 2, "cayman"},      {"MULHI_INT24", {0x00ffffff, 3}, ones, "cayman"},
    {"MULADD_INT24", {0x00ffffff, 3, 4}, 1, "cayman"},
    {"MOVA_GPR_INT _.x, R2.x\n MOV R3.x, R[AR+1].y", {1, 77}, 77, "r600"},
    {"MOVA _.y, R2.x\n MOV R3.x, R[AR+1].y index:ar_y", {f(0.75), 77}, 77, "rv770"},
    {"MOVA_FLOOR _.x, R2.x\n || MOVA_INT _.w, 0\n MOV R3.x, R[AR+1].y", {f(1.75), 77}, 77, "rv770"},
    {"RECIP_IEEE R3.x, R2.x\n || RECIP_IEEE _.y, R2.x\n || RECIP_IEEE _.z, R2.x", {f(4)}, f(0.25), "cayman"},
    {"RECIP_64 _.x, R2.y, R2.x\n || RECIP_64 _.y, R2.y, R2.x\n || RECIP_64 _.z, R2.y, R2.x\n MOV R3.x, PV.y",
     {0, 0x40100000}, 0x3fd00000, "cayman"},
};

// The sources are R2.xy, R4.xy and R5.xy, low half first, and the result is R3.xy.
struct DoubleExample {
    const char* mnemonic;
    unsigned slots;
    std::array<uint64_t, 3> sources;
    uint64_t result;
};

constexpr DoubleExample double_examples[] = {
    {"ADD_64", 2, {d(1), d(0x1p-52)}, d(1) + 1},         {"ADD_64", 2, {1, 1}, 2},
    {"MUL_64", 4, {d(1) + 1, d(-2)}, d(-2) + 1},         {"FMA_64", 4, {d(1) + 1, d(1) + 1, d(-1) + 2}, d(0x1p-104)},
    {"MIN_64", 2, {d(1) + 1, d(1)}, d(1)},               {"MAX_64", 2, {d(1) + 1, d(1)}, d(1) + 1},
    {"FRACT_64", 2, {d(-1.25)}, d(0.75)},                {"LDEXP_64", 2, {d(3), 0x400000004}, d(48)},
    {"FREXP_64", 4, {d(48)}, uint64_t{6} << 32},         {"CNDNE_64", 2, {1, 5, 6}, 5},
    {"FLT32_TO_FLT64", 2, {uint64_t{f(1.5)} << 32}, d(1.5)}, {"FLT64_TO_FLT32", 2, {d(1.5) + 1}, f(1.5) * 0x100000001},
    {"SETE_64", 2, {d(1), d(1)}, UINT64_MAX},            {"SETGT_64", 2, {d(1) + 1, d(1)}, UINT64_MAX},
    {"PRED_SETE_64", 2, {d(1), d(2)}, f(1) * 0x100000001}, {"PRED_SETGE_64", 2, {d(1), d(2)}, f(1) * 0x100000001},
    {"SETE_64", 2, {d(1), d(1) + 1}, 0},                 {"SETNE_64", 2, {d(1), d(1) + 1}, UINT64_MAX},
    {"SETGT_64", 2, {d(1), d(1)}, 0},                    {"SETGE_64", 2, {d(1), d(1)}, UINT64_MAX},
    {"PRED_SETE_64", 2, {d(1), d(1)}, 0},                {"PRED_SETGT_64", 2, {d(1), d(1)}, f(1) * 0x100000001},
    {"PRED_SETGE_64", 2, {d(1), d(1)}, 0},               {"RECIP_64", 1, {d(4)}, d(0.25) >> 32},
    {"RECIP_CLAMPED_64", 1, {0}, 0x7fefffff},            {"RECIPSQRT_64", 1, {d(4)}, d(0.5) >> 32},
    {"RECIPSQRT_CLAMPED_64", 1, {0}, 0x7fefffff},        {"SQRT_64", 1, {d(9)}, d(3) >> 32},
};
// clang-format on

const r600::AluInfo* find_row(std::string_view mnemonic) {
    const auto* row = std::ranges::find(r600::table::alu, mnemonic, &r600::AluInfo::mnemonic);
    return row == std::end(r600::table::alu) ? nullptr : row;
}

TEST_CASE("R600's ALU instructions") {
    for (const Example& example : examples) {
        std::string text = example.assembly;
        if (const r600::AluInfo* row = find_row(text))
            text += std::string_view(" R3.x, R2.x, R2.y, R2.z").substr(0, 5 + 6 * row->sources().size());
        INFO(text, " of ", example.sources[0], ", ", example.sources[1]);
        Rig rig("ALU\n" + text, find_target(example.target));
        for (unsigned i = 0; i < example.sources.size(); ++i)
            rig.set_vector(channel_of(2, 'x') + i, {example.sources[i]});
        rig.run_clean();
        CHECK(rig.vector(channel_of(3, 'x'))[63] == example.result);
    }
}

// The last slot reads the low halves and the others the high ones. The trans slot has both as its two sources.
std::string group_for(const DoubleExample& example) {
    if (example.slots == 1)
        return std::format("{} R3.x, R2.y, R2.x", example.mnemonic);
    std::string text;
    for (unsigned slot = 0; slot < example.slots; ++slot) {
        text += std::format("\n{} {} R3.{}", slot == 0 ? "" : "||", example.mnemonic, "xyzw"[slot]);
        for (unsigned i = 0; i < find_row(example.mnemonic)->sources().size(); ++i)
            text += std::format(", R{}.{}", "245"[i], slot + 1 == example.slots ? 'x' : 'y');
    }
    return text;
}

TEST_CASE("R600's doubles") {
    for (const DoubleExample& example : double_examples) {
        INFO(group_for(example));
        Rig rig = r600_rig("ALU\n" + group_for(example));
        for (unsigned i = 0; i < 2 * example.sources.size(); ++i)
            rig.set_vector(channel_of("245"[i / 2] - '0', 'x') + i % 2,
                           {uint32_t(example.sources[i / 2] >> i % 2 * 32)});
        rig.run_clean();
        CHECK((rig.vector(channel_of(3, 'x'))[63] | uint64_t{rig.vector(channel_of(3, 'y'))[63]} << 32) ==
              example.result);
    }
}

TEST_CASE("each of R600's rows that computes a value has an example") {
    std::set<std::string> tested;
    for (const Example& example : examples)
        tested.emplace(example.assembly, std::strcspn(example.assembly, " "));
    for (const DoubleExample& example : double_examples)
        tested.emplace(example.mnemonic);
    for (const r600::AluInfo& row : r600::table::alu) {
        const bool is_graphics = row.has(r600::flag::kills) || row.name.starts_with("interp");
        const bool is_refused =
            row.name.starts_with("lds_") || row.name.ends_with("_flags") || row.name.starts_with("muladd_64");
        if (row.has_result() && !is_graphics && !is_refused)
            CHECK_MESSAGE(tested.contains(row.mnemonic()), row.name);
    }
}

TEST_CASE("R600 rounds as its header says") {
    Rig rig = r600_rig("ALU\n ADD R3.x, 1.0, 1e-20");
    rig.program.header.mode |= 1;
    rig.run_clean();
    CHECK(rig.vector(channel_of(3, 'x'))[0] == f(1) + 1);
}

}
}
