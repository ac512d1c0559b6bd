#include "compiler/ir/evaluate.hpp"
#include "isa/arithmetic.hpp"
#include "support/error.hpp"

namespace lanewise::ir {
namespace {

ResultBits words_of(uint64_t bits) { return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)}; }

template <auto Function>
ResultBits run(uint64_t a, uint64_t b = 0, uint64_t c = 0) {
    return words_of(arith::evaluate_bits<Function>({}, a, b, c));
}

}

ResultBits evaluate_wide(Op op, const OperandBits& operands) {
    using namespace arith;
    const auto pair = [&](size_t first) { return uint64_t{operands[first + 1]} << 32 | operands[first]; };
    const uint64_t a = pair(0), b = pair(2), c = pair(4);
    switch (op) {
    case Op::iadd64: return words_of(a + b);
    case Op::isub64: return words_of(a - b);
    case Op::dadd: return run<add_f64>(a, b);
    case Op::dmul: return run<mul_f64>(a, b);
    case Op::dfma: return run<fma_f64>(a, b, c);
    case Op::dmin: return run<min_f64>(a, b);
    case Op::dmax: return run<max_f64>(a, b);
    case Op::dldexp: return run<ldexp_f64>(a, b);
    case Op::dfrexp: {
        const ResultBits significand = run<frexp_mantissa<double>>(a);
        return {significand[0], significand[1], run<frexp_exponent<double>>(a)[0]};
    }
    case Op::drcp: return {run<rcp_f64>(a)[1]};
    case Op::drsq: return {run<rsq_f64>(a)[1]};
    case Op::dfixup: return run<division_fixup<double>>(a, b, c);
    case Op::f2d: return run<convert<double, float>>(a);
    case Op::i2d: return run<convert<double, int32_t>>(a);
    case Op::u2d: return run<convert<double, uint32_t>>(a);
    case Op::d2f: return run<convert<float, double>>(a);
    case Op::d2i: return run<truncate_to<int32_t, double>>(a);
    case Op::d2u: return run<truncate_to<uint32_t, double>>(a);
    case Op::deq: return run<equal<double>>(a, b);
    case Op::dne: return run<not_equal<double>>(a, b);
    case Op::dlt: return run<less<double>>(a, b);
    case Op::dge: return run<greater_equal<double>>(a, b);
    default: throw std::logic_error(std::format("{} is not an operation on 64-bit numbers", info(op).name));
    }
}

Values fold_wide(ValueTable& values, const Instruction& instruction) {
    const std::optional<OperandBits> bits = constant_operands(values, instruction);
    if (!bits)
        return {};
    const ResultBits computed = evaluate_wide(instruction.op, *bits);
    Values constants;
    for (const Value result : instruction.results)
        constants.push_back(values.constant(computed.at(constants.size()), values.type(result)));
    return constants;
}

}
