#pragma once

#include "compiler/frontend/math/number.hpp"
#include "compiler/frontend/translate/translation.hpp"

// Between values as they are kept and numbers to compute with. Neither machine has arithmetic on 8 or 16 bits. Such a
// number is kept in the low bits of a word, with zeros above; it is widened for each operation and narrowed after it.
namespace lanewise::compiler::spirv {

// In SPIR-V it is the operation, not the type, that says whether an integer has a sign.
enum class Reading : uint8_t { unsigned_integers, signed_integers };
Reading reading_of(spv::Op op);

Value widened(ir::Builder& b, Value word, ScalarType type, Reading reading);
Value narrowed(ir::Builder& b, Value word, ScalarType type);

// The components of a scalar, vector or matrix.
Numbers numbers_of(Translation& t, Id value, Reading reading = Reading::unsigned_integers);

Scalars words_of(Translation& t, const Type& type, std::span<const Number> numbers);
inline void define_numbers(Translation& t, const Instruction& in, std::span<const Number> numbers) {
    t.define(in, words_of(t, t.type(in.type), numbers));
}

// Calls `function` with the first component of each operand, then the second, and so on, and gathers the results. A
// scalar operand goes with every component.
Numbers componentwise(Translation& t, std::span<const Id> operands, Reading reading,
                      const std::function<Number(const Numbers&)>& function);

// For a function with two results, which SPIR-V returns as a structure of two vectors.
Numbers componentwise_pairs(Translation& t, std::span<const Id> operands,
                            const std::function<std::pair<Number, Number>(const Numbers&)>& function);

}
