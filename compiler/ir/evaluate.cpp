#include "compiler/ir/evaluate.hpp"

#include "isa/arithmetic.hpp"

namespace lanewise::ir {
namespace {

std::optional<uint32_t> divide(Op op, uint32_t a, uint32_t b) {
    if (b == 0)
        return std::nullopt;
    // In 64 bits, the most negative number divided by -1 does not trap.
    const bool is_signed = op == Op::idiv || op == Op::irem;
    const int64_t dividend = is_signed ? int64_t{int32_t(a)} : a, divisor = is_signed ? int64_t{int32_t(b)} : b;
    return static_cast<uint32_t>(op == Op::udiv || op == Op::idiv ? dividend / divisor : dividend % divisor);
}

}

std::optional<OperandBits> constant_operands(const ValueTable& values, const Instruction& instruction) {
    OperandBits bits{};
    for (size_t i = 0; const Value operand : instruction.operands) {
        const auto constant = values.constant_bits(operand);
        if (!constant)
            return std::nullopt;
        bits.at(i++) = *constant;
    }
    return bits;
}

std::optional<uint32_t> evaluate(Op op, const OperandBits& operands) {
    const uint32_t a = operands[0], b = operands[1], c = operands[2];
    switch (op) {
#define ARITHMETIC(name, signature, traits, ...)                                                                       \
    case Op::name: return static_cast<uint32_t>(arith::evaluate_bits<arith::__VA_ARGS__>({}, a, b, c));
#define OTHER(...)
#include "compiler/ir/ops.inc"
#undef ARITHMETIC
#undef OTHER
    case Op::udiv:
    case Op::urem:
    case Op::idiv:
    case Op::irem: return divide(op, a, b);
    case Op::fneg: return a ^ arith::sign_bit<float>;
    case Op::fabs: return a & ~arith::sign_bit<float>;
    case Op::bnot: return a ^ 1;
    case Op::select: return a != 0 ? b : c;
    default: return std::nullopt;
    }
}

}
