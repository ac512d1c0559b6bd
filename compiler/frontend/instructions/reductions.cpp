// Lanes combine their values in a fixed pattern of six steps, which has no way round an inactive lane. So the inactive
// lanes are given the operation's identity, and the steps run in whole-wave mode.
//
// A swizzle reaches across only 32 lanes. The last step, between the halves of the wave, is a lane read.
#include "compiler/frontend/instructions/reductions.hpp"

#include "compiler/ir/lane_swizzle.hpp"

namespace lanewise::compiler::spirv {
namespace {

constexpr uint32_t half_wave = wave_size / 2;

Number swizzle(Calculator b, Number value, uint32_t pattern) {
    const auto of = [&](Value word) {
        return b.build.compute({.op = Op::swizzle, .operands = {word}, .offset = pattern});
    };
    const Value low = of(value.low);
    return value.is_wide() ? Number(low, of(value.top())) : low;
}

Number has_bit(Calculator b, uint32_t bit) {
    uint64_t lanes = 0;
    for (uint32_t lane = 0; lane < wave_size; ++lane)
        lanes |= uint64_t{(lane & bit) != 0} << lane;
    return b(Op::in_mask, b.word(uint32_t(lanes)), b.word(uint32_t(lanes >> 32)));
}

}

// Booleans go as 0 and 1.
std::optional<Reduction> reduction_of(Translation& t, const Instruction& in) {
    if (in.op < spv::OpGroupNonUniformIAdd || in.op > spv::OpGroupNonUniformLogicalXor)
        return std::nullopt;
    const Calculator b = t.build;
    const Type& leaf = t.type(in.type).leaf();
    const uint64_t largest = ~uint64_t{0} >> (65 - 8 * bytes_in(leaf.scalar));
    const auto integer = [&](Op op, uint64_t bits) {
        return Reduction{op, leaf.is_wide() ? b.pair(bits) : b.word(uint32_t(bits))};
    };
    const auto real = [&](Op op, float number) {
        return Reduction{op, leaf.is_wide() ? b.real(double{number}) : t.build.real(number)};
    };
    switch (in.op) {
    case spv::OpGroupNonUniformIAdd: return integer(Op::iadd, 0);
    case spv::OpGroupNonUniformFAdd: return real(Op::fadd, 0);
    case spv::OpGroupNonUniformIMul: return integer(Op::imul, 1);
    case spv::OpGroupNonUniformFMul: return real(Op::fmul, 1);
    case spv::OpGroupNonUniformSMin: return integer(Op::imin, largest);
    case spv::OpGroupNonUniformUMin: return integer(Op::umin, UINT64_MAX);
    case spv::OpGroupNonUniformFMin: return real(Op::fmin, std::numeric_limits<float>::infinity());
    case spv::OpGroupNonUniformSMax: return integer(Op::imax, ~largest);
    case spv::OpGroupNonUniformUMax: return integer(Op::umax, 0);
    case spv::OpGroupNonUniformFMax: return real(Op::fmax, -std::numeric_limits<float>::infinity());
    case spv::OpGroupNonUniformBitwiseAnd: return integer(Op::iand, UINT64_MAX);
    case spv::OpGroupNonUniformLogicalAnd: return integer(Op::iand, 1);
    case spv::OpGroupNonUniformBitwiseOr:
    case spv::OpGroupNonUniformLogicalOr: return integer(Op::ior, 0);
    default: return integer(Op::ixor, 0);
    }
}

// A butterfly: after each step, every lane of a run twice as long has that run's total.
Number reduce(Calculator b, Reduction reduction, Number value, uint32_t cluster) {
    Number total = b(Op::set_inactive, value, reduction.identity);
    for (uint32_t run = 1; run < std::min(cluster, half_wave); run *= 2)
        total = b(reduction.op, total, swizzle(b, total, ir::lane_swizzle(~0U, 0, run)));
    if (cluster >= wave_size)
        total = b(Op::read_lane, b(reduction.op, b(Op::read_lane, total, b.word(0)), total), b.word(half_wave));
    return b(Op::whole_wave, total);
}

// Sklansky's scan: at each step, the upper half of every run takes in the total of the lower half.
Number scan(Calculator b, Reduction reduction, Number value, bool inclusive) {
    Number with_own = b(Op::set_inactive, value, reduction.identity);
    Number without_own = reduction.identity;
    for (uint32_t half = 1; half < wave_size; half *= 2) {
        const Number lower = half == half_wave ? b(Op::read_lane, with_own, b.word(half - 1))
                                               : swizzle(b, with_own, ir::lane_swizzle(~(2 * half - 1), half - 1, 0));
        const Number is_upper = has_bit(b, half);
        if (!inclusive)
            without_own = b(Op::select, is_upper, b(reduction.op, lower, without_own), without_own);
        if (inclusive || half != half_wave)
            with_own = b(Op::select, is_upper, b(reduction.op, lower, with_own), with_own);
    }
    return b(Op::whole_wave, inclusive ? with_own : without_own);
}

}
