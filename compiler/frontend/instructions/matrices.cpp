// SPIR-V's products of vectors and matrices, and its transpose.
#include "compiler/frontend/instructions/componentwise.hpp"
#include "compiler/frontend/math/linear_algebra.hpp"

namespace lanewise::compiler::spirv {
namespace {

std::optional<Reals> compute_matrix(Translation& t, const Instruction& in) {
    const auto operand = [&](size_t i) { return as_reals(t.build, numbers_of(t, in[i])); };
    switch (in.op) {
    case spv::OpTranspose: return transpose(operand(0), t.type_of(in[0]).child(0).count);
    case spv::OpOuterProduct: return multiply(operand(0), operand(1), 1);
    case spv::OpDot:
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix: return multiply(operand(0), operand(1), t.type_of(in[0]).count);
    default: return std::nullopt;
    }
}

}

bool translate_matrix(Translation& t, const Instruction& in) {
    const std::optional<Reals> result = compute_matrix(t, in);
    if (result)
        define_numbers(t, in, Numbers(result->begin(), result->end()));
    return result.has_value();
}

}
