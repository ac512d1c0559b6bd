// R600 and R700 have none of the instructions that came with Direct3D 11: bit fields, bit counts, carries, half floats
// and the fused multiply-add. These do the same with shifts and masks.
#include "compiler/r600/select/selection.hpp"

namespace lanewise::r600::codegen {
namespace {

using enum AluOp;

// A value that operators can be applied to. They select instructions.
class Word {
public:
    Word(Selection& s, Operand operand) : s_(&s), operand_(operand) {}

    Operand operand() const { return operand_; }
    Word constant(uint32_t bits) const { return {*s_, Operand::constant(bits)}; }
    Word apply(AluOp op) const { return {*s_, s_->compute(op, {operand_})}; }
    Word apply(AluOp op, Word other) const { return {*s_, s_->compute(op, {operand_, other.operand_})}; }
    Word apply(AluOp op, uint32_t bits) const { return apply(op, constant(bits)); }
    Word choose(Word unless_zero, Word if_zero) const {
        return {*s_, s_->compute(cnde_int, {operand_, if_zero.operand_, unless_zero.operand_})};
    }

    Word operator+(auto other) const { return apply(add_int, other); }
    Word operator-(auto other) const { return apply(sub_int, other); }
    Word operator&(auto other) const { return apply(and_int, other); }
    Word operator|(auto other) const { return apply(or_int, other); }
    Word operator^(auto other) const { return apply(xor_int, other); }
    Word operator<<(auto other) const { return apply(lshl_int, other); }
    Word operator>>(auto other) const { return apply(lshr_int, other); }
    Word operator>(auto other) const { return apply(setgt_uint, other); }

private:
    Selection* s_;
    Operand operand_;
};

// Each statement selects at most one chain, so that the order of the code does not depend on the host's compiler.
Word count_ones(Word x) {
    const Word pairs = x - (x >> 1 & 0x55555555), upper_pairs = pairs >> 2 & 0x33333333;
    const Word nibbles = (pairs & 0x33333333) + upper_pairs;
    return ((nibbles + (nibbles >> 4)) & 0x0f0f0f0f).apply(mullo_uint, 0x01010101) >> 24;
}

Word reverse_bits(Word x) {
    for (uint32_t width = 16, mask = 0xffff; width != 0; width /= 2, mask ^= mask << width) {
        const Word upper = x >> width & mask;
        x = (x & mask) << width | upper;
    }
    return x;
}

Word leading_zeros(Word x) {
    Word smeared = x;
    for (uint32_t distance = 1; distance < 32; distance *= 2)
        smeared = smeared | smeared >> distance;
    return x.choose(count_ones(smeared.apply(not_int)), x.constant(~0U));
}

Word extract_unsigned(Word x, Word offset, Word width) {
    const Word mask = width.operand().is_constant() ? x.constant((1U << width.operand().number % 32) - 1)
                                                    : (x.constant(1) << width) - 1;
    return x >> offset & mask;
}

Word extract_signed(Word x, Word offset, Word width) {
    const Word spare = x.constant(32) - width;
    const Word field = (x.apply(ashr_int, offset) << spare).apply(ashr_int, spare);
    return (width & 31).choose(field, x.constant(0));
}

constexpr uint32_t exponent_difference = (127 - 15) << 23;

Word half_to_float(Word half) {
    const Word size = half & 0x7fff, moved = size << 13;
    const Word special = moved | 0x7f800000, normal = moved + exponent_difference;
    const Word denormal = size.apply(uint_to_flt).apply(mul_ieee, std::bit_cast<uint32_t>(0x1p-24F));
    const Word large = (size > 0x7bff).choose(special, normal), sign = (half & 0x8000) << 16;
    return (size > 0x3ff).choose(large, denormal) | sign;
}

// Rounds to the nearest, ties to even. Adding a half does that for a denormal, whose last place is then the sum's.
Word float_to_half(Word given) {
    constexpr auto one_half = std::bit_cast<uint32_t>(0.5F);
    const Word x = given.apply(mov), size = x & 0x7fffffff, is_odd = size >> 13 & 1;
    const Word normal = ((size + (0xfff - exponent_difference) + is_odd) >> 13).apply(min_uint, 0x7c00);
    const Word denormal = size.apply(add, one_half) - one_half;
    const Word number = (size > exponent_difference + 0x7fffff).choose(normal, denormal), sign = x >> 16 & 0x8000;
    return (size > 0x7f800000).choose(x.constant(0x7e00), number) | sign;
}

std::optional<Word> emulated(AluOp op, Word a, Word b, Word c) {
    switch (op) {
    case bfe_uint: return extract_unsigned(a, b, c);
    case bfe_int: return extract_signed(a, b, c);
    case bfi_int: return ((b ^ c) & a) ^ c;
    case bcnt_int: return count_ones(a);
    case bfrev_int: return reverse_bits(a);
    case ffbh_uint: return leading_zeros(a);
    case ffbl_int: return a.choose(count_ones((a & (a.constant(0) - a)) - 1), a.constant(~0U));
    case addc_uint: return (a > a + b) & 1;
    case subb_uint: return (b > a) & 1;
    case flt16_to_flt32: return half_to_float(a);
    case flt32_to_flt16: return float_to_half(a);
    default: return std::nullopt;
    }
}

}

Node& emulate(Selection& s, AluOp op, Operand dst, const std::array<Operand, 3>& sources) {
    // GLSL lets even a `precise` fma() round twice, if it always does.
    if (op == AluOp::fma)
        return s.alu(muladd_ieee, dst, sources);
    const std::optional<Word> result = emulated(op, {s, sources[0]}, {s, sources[1]}, {s, sources[2]});
    return result ? s.copy(dst, result->operand()) : s.emit({.op = op, .dst = dst, .src = sources});
}

}
