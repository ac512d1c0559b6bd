#include "compiler/frontend/math/number.hpp"

#include <algorithm>

namespace lanewise::compiler::spirv {

using ir::Op;
using ir::Value;

Value Number::word() const {
    if (is_wide())
        throw NoWideForm();
    return low;
}

Number Calculator::compute(Op op, std::span<const Number> operands) const {
    if (std::ranges::any_of(operands, &Number::is_wide))
        return info(op).operands[0] == 'f' ? compute_doubles(*this, op, operands)
                                           : compute_wide_integers(*this, op, operands);
    ir::Values words(operands.size());
    std::ranges::transform(operands, words.begin(), &Number::low);
    return build.compute({.op = op, .operands = std::move(words)});
}

Number Calculator::sign_extended(Number x) const {
    if (x.is_wide())
        return x;
    if (const auto bits = build.shader().values.constant_bits(x.low))
        return pair(static_cast<uint64_t>(int64_t{static_cast<int32_t>(*bits)}));
    return {x.low, build(Op::ishr, x.low, word(31))};
}

ir::Values Calculator::emit(Op op, std::initializer_list<Number> operands) const {
    ir::Instruction instruction{.op = op};
    for (const Number& operand : operands) {
        instruction.operands.push_back(operand.low);
        if (operand.high)
            instruction.operands.push_back(*operand.high);
    }
    return build.compute_all(std::move(instruction));
}

Number Calculator::emit_number(Op op, std::initializer_list<Number> operands) const {
    const ir::Values words = emit(op, operands);
    return words.size() == 1 ? Number(words[0]) : Number(words[0], words[1]);
}

}
