// Vector instructions that do the work of two or three of the IR's, or of one more quickly.
#include "compiler/si/select/selection.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using ir::Op;

// Not if it takes a move to get the operands past the constant bus, or a literal into the long form.
bool try_three(Selection& s, Opcode opcode, Ref dst, const Sources& sources) {
    if (std::ranges::count_if(sources, &Ref::uses_bus, &Source::ref) > 1 ||
        std::ranges::any_of(sources, &Ref::is_literal, &Source::ref))
        return false;
    emit_vector(s, opcode, {}, dst, sources);
    return true;
}

// A literal fits only the two short forms that are made for one.
bool try_mad_with_literal(Selection& s, Ref dst, Sources sources) {
    if (sources[0].ref.is_literal() || !sources[1].ref.is_vector())
        std::swap(sources[0], sources[1]);
    if (sources[0].ref.is_literal())
        std::swap(sources[0], sources[1]);
    const bool is_addend = sources[2].ref.is_literal();
    if (!sources[is_addend ? 1 : 2].ref.is_vector() ||
        std::ranges::any_of(sources, [](const Source& each) { return each.negate || each.absolute; }))
        return false;
    s.emit(
        is_addend ? v_madak_f32 : v_madmk_f32,
        {{Slot::dst, dst}, {Slot::src0, sources[0].ref}, {Slot::src1, sources[1].ref}, {Slot::src2, sources[2].ref}});
    return true;
}

bool try_mad(Selection& s, const std::array<backend::SignedValue, 3>& operands, Ref dst) {
    const Sources sources{source_of(s, operands[0]), source_of(s, operands[1]), source_of(s, operands[2])};
    return try_three(s, v_mad_f32, dst, sources) ||
           (std::ranges::count_if(sources, &Ref::uses_bus, &Source::ref) == 1 && try_mad_with_literal(s, dst, sources));
}

// The sum of a product, or of a shift, of numbers that fit the 24-bit multiplier.
bool try_mad_24(Selection& s, const ir::Instruction& add, Ref dst) {
    for (size_t side = 0; side < 2; ++side) {
        const ir::Instruction* shift = s.match_if_sole_use(add.operands[side], Op::shl);
        const ir::Instruction* product = shift != nullptr ? shift : s.match_if_sole_use(add.operands[side], Op::imul);
        if (product == nullptr || !s[product->result()].is_vector())
            continue;
        const ir::Range a = s.ranges[product->operands[0]];
        ir::Range b = s.ranges[product->operands[1]];
        Ref factor = s[product->operands[1]];
        if (shift != nullptr) {
            if (!factor.is_constant() || factor.bits > 6)
                continue;
            factor.bits = 1U << factor.bits;
            b = {factor.bits, factor.bits};
        }
        const bool is_unsigned = a.fits(24) && b.fits(24);
        if ((is_unsigned || (a.fits_signed(24) && b.fits_signed(24))) &&
            try_three(s, is_unsigned ? v_mad_u32_u24 : v_mad_i32_i24, dst,
                      {{s[product->operands[0]]}, {factor}, {s[add.operands[1 - side]]}}))
            return true;
    }
    return false;
}

// v_bcnt adds its count to a second source.
bool try_count_and_add(Selection& s, const ir::Instruction& add, Ref dst) {
    for (size_t side = 0; side < 2; ++side) {
        const ir::Instruction* count = s.match_if_sole_use(add.operands[side], Op::bit_count);
        if (count != nullptr && s[count->result()].is_vector() &&
            try_three(s, v_bcnt_u32_b32, dst, {{s[count->operands[0]]}, {s[add.operands[1 - side]]}}))
            return true;
    }
    return false;
}

// The 32-bit multiplier takes as long as four other instructions.
bool try_quick_product(Selection& s, const ir::Instruction& product, Ref dst) {
    const Ref a = s[product.operands[0]], b = s[product.operands[1]];
    if (s.has_24_bit_factors(product))
        return false;
    if (s.ranges[product.operands[0]].fits_signed(24) && s.ranges[product.operands[1]].fits_signed(24)) {
        emit_vector(s, v_mul_i32_i24, {}, dst, {{a}, {b}});
        return true;
    }
    const auto shifted = [&](uint32_t power) {
        const Ref result = power == 1 ? a : s.make_vgpr();
        if (power != 1)
            emit_vector(s, v_lshlrev_b32, {}, result, {{Ref::constant(std::countr_zero(power))}, {a}});
        return result;
    };
    const uint32_t lowest = b.bits & -b.bits;
    const bool adds = std::has_single_bit(b.bits - lowest);
    if (!b.is_constant() || !a.is_vector() || !(adds || std::has_single_bit(b.bits + lowest)))
        return false;
    emit_vector(s, adds ? v_add_i32 : v_sub_i32, {}, dst,
                {{shifted(adds ? b.bits - lowest : b.bits + lowest)}, {shifted(lowest)}});
    return true;
}

struct Extremes {
    Op least, greatest;
    Opcode min3, max3;
    std::optional<Opcode> med3; // the float one differs from a clamp for a NaN
};

constexpr Extremes extremes[] = {{Op::imin, Op::imax, v_min3_i32, v_max3_i32, v_med3_i32},
                                 {Op::umin, Op::umax, v_min3_u32, v_max3_u32, v_med3_u32},
                                 {Op::fmin, Op::fmax, v_min3_f32, v_max3_f32}};

bool try_extremes(Selection& s, const ir::Instruction& outer, const Extremes& kind, Ref dst) {
    const auto source = [&](ir::Value value) { return kind.med3 ? Source{s[value]} : float_source(s, value); };
    const auto attempt = [&](Opcode opcode, const ir::Instruction& inner, ir::Value third) {
        return try_three(s, opcode, dst, {source(inner.operands[0]), source(inner.operands[1]), source(third)});
    };
    for (size_t side = 0; side < 2; ++side)
        if (const ir::Instruction* inner = s.match_if_sole_use(outer.operands[side], outer.op))
            return attempt(outer.op == kind.least ? kind.min3 : kind.max3, *inner, outer.operands[1 - side]);
    // A clamp is a median only if its bounds are in order.
    const ir::Instruction* raised =
        outer.op == kind.least ? s.match_if_sole_use(outer.operands[0], kind.greatest) : nullptr;
    const bool is_signed = kind.least == Op::imin;
    return raised != nullptr && kind.med3 &&
           s.ranges[raised->operands[1]].read(is_signed).most <= s.ranges[outer.operands[1]].read(is_signed).least &&
           attempt(*kind.med3, *raised, outer.operands[1]);
}

// Repeats the instruction that has just computed a value, with a modifier. The first is dropped if nothing reads it.
bool try_modify(Selection& s, ir::Value value, Ref dst, bool clamp, OutputModifier omod) {
    constexpr ptrdiff_t farthest = 32;
    std::vector<MachineInstruction>& code = s.function.blocks.back().instructions;
    const auto end = code.rbegin() + std::min(std::ssize(code), farthest);
    const auto maker = std::find_if(code.rbegin(), end, [&](const auto& each) { return each[Slot::dst] == s[value]; });
    if (s.uses[value] != 1 || s.in_whole_wave || maker == end || maker->pseudo != Pseudo::none)
        return false;
    const OpcodeInfo& row = info(maker->base);
    const bool has_long_form = row.has_two_forms() || row.format == Format::vop3;
    // The scaling comes first, and there is only one.
    const bool is_free = clamp || (!maker->base.clamp && maker->base.omod == OutputModifier::none);
    if (!has_long_form || !is_free || row.profile[Slot::dst].type != Type::f32 ||
        row.profile[Slot::src0].type != Type::f32 ||
        std::ranges::any_of(maker->operands, &Ref::is_literal, &Binding::ref))
        return false;
    MachineInstruction modified = *maker;
    modified.operands.at(0).ref = dst;
    modified.base.clamp |= clamp;
    modified.base.omod = clamp ? modified.base.omod : omod;
    code.insert(maker.base(), std::move(modified));
    return true;
}

bool try_saturate(Selection& s, const ir::Instruction& minimum, Ref dst) {
    const std::optional<ir::Value> value = s.saturation(minimum);
    if (value && !try_modify(s, *value, dst, true, {})) {
        emit_vector(s, v_max_f32, {}, dst, {float_source(s, *value), float_source(s, *value)});
        s.last_emitted().base.clamp = true;
    }
    return value.has_value();
}

// An output modifier turns -0.0 into +0.0, so a precise product stays a multiplication.
bool try_scale(Selection& s, const ir::Instruction& product, Ref dst) {
    constexpr std::array factors{2.0F, 4.0F, 0.5F}; // in the order of OutputModifier
    const Ref factor = s[product.operands[1]];
    const auto* known = std::ranges::find(factors, std::bit_cast<float>(factor.bits));
    return factor.is_constant() && known != factors.end() && !product.precise &&
           try_modify(s, product.operands[0], dst, false, OutputModifier(1 + known - factors.begin()));
}

}

bool select_combined(Selection& s, const ir::Instruction& each, Ref dst) {
    if (const auto shift = s.funnel_shift(each)) {
        emit_vector(s, v_alignbit_b32, {}, dst, {{s[(*shift)[0]]}, {s[(*shift)[1]]}, {s[(*shift)[2]]}});
        return true;
    }
    if (each.op == Op::iadd)
        return try_mad_24(s, each, dst) || try_count_and_add(s, each, dst);
    if (each.op == Op::imul)
        return try_quick_product(s, each, dst);
    if (each.op == Op::fmul)
        return try_scale(s, each, dst);
    for (const Extremes& kind : extremes)
        if (each.op == kind.least || each.op == kind.greatest)
            return try_saturate(s, each, dst) || try_extremes(s, each, kind, dst);
    return std::ranges::any_of(s.multiply_adds(each), [&](const auto& operands) { return try_mad(s, operands, dst); });
}

}
