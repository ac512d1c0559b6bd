// Every atomic of both machines, against plain host arithmetic that is found by the operation's name.

#include "isa/r600/opcodes.hpp"
#include "isa/si/opcodes.hpp"
#include "tests/simulator/rig.hpp"

#include <cmath>
#include <random>

namespace lanewise::test {
namespace {

// For a compare-and-swap, `a` is compared and `b` stored.
template <class Unsigned, class Signed, class Float>
Unsigned expected(std::string_view name, Unsigned old, Unsigned a, Unsigned b) {
    const auto has = [&](auto... parts) { return (contains(name, parts) || ...); };
    const auto real = [](Unsigned bits) { return std::bit_cast<Float>(bits); };
    const bool is_float = has("_f32", "_f64", "atomic_f", "_flt", "_spf", "cmpxchg_fdenorm");
    const bool is_signed = has("_i32", "_i64", "smin", "smax", "_int");
    const bool is_less = is_float ? real(a) < real(old) : is_signed ? Signed(a) < Signed(old) : a < old;
    const std::pair<bool, Unsigned> results[] = {{has("cmp"), (is_float ? real(old) == real(a) : old == a) ? b : old},
                                                 {has("mskor"), (old & ~a) | b},
                                                 {has("xchg", "swap", "write"), a},
                                                 {has("rsub"), a - old},
                                                 {has("sub"), old - a},
                                                 {has("add"), old + a},
                                                 {has("inc"), old >= a ? 0 : old + 1},
                                                 {has("dec"), old == 0 || old > a ? a : old - 1},
                                                 {has("min"), is_less ? a : old},
                                                 {has("max"), is_less ? old : a},
                                                 {has("and"), old & a},
                                                 {has("xor"), old ^ a},
                                                 {has("or"), old | a}};
    for (const auto& [applies, result] : results) {
        if (applies)
            return result;
    }
    return old;
}

// The code has memory's value and the operands in three pairs of registers from `first`, and lane n works on the nth
// 32 bytes. It leaves memory's new value in the fourth pair, and what the atomic returned in the fifth.
void check_atomic(Rig rig, std::string_view name, unsigned first, unsigned dwords, bool returns) {
    INFO(name);
    std::mt19937 random(1);
    std::array<Words, 6> given;
    for (unsigned i = 0; i < given.size(); ++i) {
        const bool is_float = contains(name, "_f") || contains(name, "spf");
        const Words choices = is_float ? Words{0, f(1), f(-1), f(-2)} : Words{0, 1, 5, 0x80000000, 0xffffffff};
        rig.set_vector(first + i, given[i] = per_lane([&](uint32_t) { return choices[random() % choices.size()]; }));
    }
    rig.options.allowed = {sim::Rule::missing_wait, sim::Rule::missing_wait_states, sim::Rule::undefined_value};
    rig.run_clean();
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        const auto value = [&](uint32_t low, uint32_t high) { return dwords == 1 ? low : uint64_t{high} << 32 | low; };
        const auto operand = [&](size_t i) { return value(given[2 * i][lane], given[2 * i + 1][lane]); };
        const auto result = [&](unsigned i) {
            return value(rig.vector(first + 2 * i)[lane], rig.vector(first + 2 * i + 1)[lane]);
        };
        CHECK(result(3) == (dwords == 1
                                ? expected<uint32_t, int32_t, float>(name, operand(0), operand(1), operand(2))
                                : expected<uint64_t, int64_t, double>(name, operand(0), operand(1), operand(2))));
        CHECK(result(4) == (returns ? operand(0) : 0));
    }
}

std::string vgprs(unsigned first, unsigned count) { return std::format("v[{}:{}]", first, first + count - 1); }

void check_data_share_atomic(const si::OpcodeInfo& row, std::string_view share) {
    using si::Slot;
    const unsigned dwords = std::string_view(row.mnemonic).ends_with("64") ? 2 : 1;
    const std::string operands = row.has(si::Flag::operand_in_memory)
                                     ? "v1 offset:2"
                                     : (row.profile[Slot::dst] ? vgprs(10, dwords) + ", v1, " : "v1, ") +
                                           vgprs(4, dwords) + (row.profile[Slot::data1] ? ", " + vgprs(6, dwords) : "");
    const Rig rig(
        std::format("s_mov_b32 m0, 0xffff\n v_lshlrev_b32 v1, 5, v0\n ds_write2_b64 v1, v[2:3], v[4:5] offset1:1 {0}\n"
                    "{1} {2} {0}\n ds_read_b64 v[8:9], v1 {0}",
                    share, row.mnemonic, operands));
    check_atomic(rig, row.mnemonic, 2, dwords, bool(row.profile[Slot::dst]));
}

void check_buffer_atomic(const si::OpcodeInfo& row) {
    const unsigned dwords = contains(row.mnemonic, "_x2") ? 2 : 1;
    const bool compares = row.has(si::Flag::compares);
    Rig rig(std::format("v_lshlrev_b32 v1, 5, v0\n buffer_store_dwordx2 v[2:3], v1, s[0:3], 0 offen\n"
                        "v_lshl_b64 v[10:11], {}, 0\n v_lshl_b64 {}, v[4:5], 0\n"
                        "{} {}, v1, s[0:3], 0 offen glc\n buffer_load_dwordx2 v[8:9], v1, s[0:3], 0 offen",
                        compares ? "v[6:7]" : "v[4:5]", vgprs(10 + dwords, 2), row.mnemonic,
                        vgprs(10, compares ? 2 * dwords : dwords)));
    rig.bind(0, Words(512));
    check_atomic(rig, row.mnemonic, 2, dwords, true);
}

TEST_CASE("SI's atomics") {
    for (const si::OpcodeInfo& row : si::table::rows) {
        if (!row.has(si::Flag::atomic) || row.has(si::Flag::two_offsets) || row.has(si::Flag::global_only))
            continue;
        if (row.format == si::Format::mubuf)
            check_buffer_atomic(row);
        for (const char* share : {"", "gds"}) {
            if (row.format == si::Format::ds && row.profile[si::Slot::address])
                check_data_share_atomic(row, share);
        }
    }
}

// Memory's value is in R2.x, and the operands in R2.z and R3.x. The results go to R3.z and R4.x.
void check_r600_atomic(const std::string& assembly, std::string_view name, bool returns) {
    Rig rig = r600_rig("ALU\n LSHL_INT R5.x, R0.x, 5\n MOV R5.y, R2.z\n MOV R5.z, R3.x\n MOV R5.w, R2.x\n" + assembly);
    rig.bind_slot(0, Words(512));
    check_atomic(rig, name, channel_of(2, 'x'), 1, returns);
}

bool is_update(std::string_view name) {
    for (const char* other : {"read", "write", "rel", "xchg2", "alloc", "store_t", "store_raw"}) {
        if (contains(name, other))
            return false;
    }
    return true;
}

TEST_CASE("R600's atomics on the data shares") {
    for (const r600::AluInfo& row : r600::table::alu) {
        if (row.form != r600::AluForm::lds || !is_update(row.name))
            continue;
        const bool returns = row.has(r600::flag::fills_a);
        check_r600_atomic(
            std::format("LDS_WRITE R5.x, R2.x\n {} R5.x, R5.y{}\n {}\n LDS_READ_RET R5.x\n MOV R3.z, OQAP",
                        row.mnemonic(), row.sources().size() == 3 ? ", R5.z" : "", returns ? "MOV R4.x, OQAP" : ""),
            row.name, returns);
        check_r600_atomic(std::format("GDS\n GDS_WRITE R6.x, R5.xw0\n G{} R4.x, R5.xyz\n GDS_READ_RET R3.__x, R5.x00",
                                      row.mnemonic().substr(1)),
                          row.name, returns);
    }
}

TEST_CASE("R600's atomics on targets") {
    for (const r600::OpcodeInfo& row : r600::table::rat) {
        if (!is_update(row.name) || !row.exists_on(Generation::evergreen))
            continue;
        const bool has_two = contains(row.name, "cmp") || contains(row.name, "mskor");
        const bool returns = row.name.ends_with("_rtn");
        check_r600_atomic(
            std::format(
                "LSHL_INT R6.x, R0.x, 3\n MOV R7.x, R5.{}\n MOV R7.y, R0.x\n MOV R7.w, R5.y\n"
                "MEM_RAT STORE_RAW RAT0[R6], R2.x\n MEM_RAT {} RAT0[R6], R7.xyzw\n TEX\n VFETCH R3.__x, R5.x\n {}",
                has_two ? 'z' : 'y', row.mnemonic(), returns ? "VFETCH R4.x, R0.x resource:160" : ""),
            row.name, returns);
    }
}

TEST_CASE("DS instructions with two offsets count them in values, or in 64 values") {
    Rig rig(R"(
        s_mov_b32 m0, -1
        s_mov_b64 exec, 1
        ds_write2st64_b64 v0, v[2:3], v[4:5] offset1:1
        ds_wrxchg2_rtn_b32 v[10:11], v0, v6, v7 offset0:1 offset1:128
        ds_wrxchg2st64_rtn_b64 v[12:15], v0, v[8:9], v[2:3] offset0:1
        ds_read2st64_b32 v[16:17], v0 offset1:2)");
    for (uint32_t i = 2; i < 10; ++i)
        rig.set_vector(i, {i});
    rig.run_clean();
    CHECK(tabulate(8, [&](uint32_t i) { return rig.vector(10 + i)[0]; }) == Words{3, 4, 7, 5, 2, 6, 2, 8});
}

}
}
