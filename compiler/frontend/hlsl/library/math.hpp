#pragma once

#include "compiler/frontend/hlsl/library/intrinsics.hpp"

// The lowerings of the arithmetic intrinsics that are too long for a row of the table.
namespace lanewise::compiler::hlsl {

Scalar emit_abs(Scalar x);
Scalar emit_min(Scalar x, Scalar y);
Scalar emit_max(Scalar x, Scalar y);
Scalar emit_saturate(Scalar x);
Scalar emit_sign(Scalar x);
Scalar emit_atan2(Scalar y, Scalar x);
Scalar emit_inverse_trigonometric(GLSLstd450 function, Scalar x);

Scalar emit_count_bits(Scalar x);
Scalar emit_first_bit_high(Scalar x);
Scalar emit_first_bit_low(Scalar x);
Scalar emit_reverse_bits(Scalar x);

// Combines all components from left to right with the binary operator `spelling`.
Scalar emit_reduction(std::string_view spelling, std::span<const Scalar> x);
Scalar emit_dot(std::span<const Scalar> x, std::span<const Scalar> y);
Scalar emit_length(std::span<const Scalar> x);

Scalars lower_color_to_bytes(const IntrinsicCall& call);
Scalars lower_cross(const IntrinsicCall& call);
Scalars lower_determinant(const IntrinsicCall& call);
Scalars lower_distance(const IntrinsicCall& call);
Scalars lower_faceforward(const IntrinsicCall& call);
Scalars lower_frexp(const IntrinsicCall& call);
Scalars lower_lit(const IntrinsicCall& call);
Scalars lower_modf(const IntrinsicCall& call);
Scalars lower_msad4(const IntrinsicCall& call);
Scalars lower_mul(const IntrinsicCall& call);
Scalars lower_normalize(const IntrinsicCall& call);
Scalars lower_packed_dot(const IntrinsicCall& call, ScalarType type);
Scalars lower_reflect(const IntrinsicCall& call);
Scalars lower_refract(const IntrinsicCall& call);
Scalars lower_sincos(const IntrinsicCall& call);
Scalars lower_split_double(const IntrinsicCall& call);
Scalars lower_transpose(const IntrinsicCall& call);

}
