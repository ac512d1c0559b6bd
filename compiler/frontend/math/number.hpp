#pragma once

#include "compiler/ir/builder.hpp"

namespace lanewise::compiler::spirv {

// A boolean, or a number of one word or two.
struct Number {
    Number(ir::Value word) : low(word) {}
    Number(ir::Value low_word, ir::Value high_word) : low(low_word), high(high_word) {}

    bool is_wide() const { return high.has_value(); }
    ir::Value top() const { return high.value_or(low); } // the word with the sign
    ir::Value word() const;                              // the only one

    ir::Value low;
    std::optional<ir::Value> high;
};

using Numbers = std::vector<Number>;

// Thrown where a 64-bit number meets an operation that GLSL has only for words.
struct NoWideForm : std::exception {};

// Builds the IR's operations for numbers of either width, so that one formula serves both. Beside a 64-bit integer, a
// word is sign-extended.
class Calculator {
public:
    Calculator(ir::Builder& builder) : build(builder) {}

    template <class... Operands>
    Number operator()(ir::Op op, const Operands&... operands) const {
        return compute(op, std::array<Number, sizeof...(operands)>{operands...});
    }
    Number compute(ir::Op op, std::span<const Number> operands) const;

    ir::Value word(uint32_t bits) const { return build.word(bits); }
    Number pair(uint64_t bits) const { return {word(uint32_t(bits)), word(uint32_t(bits >> 32))}; }
    Number real(double number) const { return pair(std::bit_cast<uint64_t>(number)); }
    Number sign_extended(Number x) const;

    // One instruction with the trait `wide`, on the words of these numbers.
    ir::Values emit(ir::Op op, std::initializer_list<Number> operands) const;
    Number emit_number(ir::Op op, std::initializer_list<Number> operands) const;

    ir::Builder& build;
};

// What Calculator does with doubles and with 64-bit integers.
Number compute_doubles(Calculator b, ir::Op op, std::span<const Number> x);
Number compute_wide_integers(Calculator b, ir::Op op, std::span<const Number> x);

Number divide_doubles(Calculator b, Number dividend, Number divisor);

}
