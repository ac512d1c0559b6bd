#pragma once

#include "compiler/frontend/hlsl/library/intrinsics.hpp"

// The lowerings of the intrinsics that involve other invocations: atomics, barriers, waves, quads and pixels.
namespace lanewise::compiler::hlsl {

// Returns the old value. `operands` is the value, after the comparand if there is one.
Scalar emit_atomic(Emitter& emitter, spv::Op op, const Reference& destination, std::span<const Scalar> operands);
Scalars lower_atomic(const IntrinsicCall& call, TypedOpcodes opcodes);

Scalars lower_barrier(const IntrinsicCall& call, uint32_t memory_semantics, bool synchronizes_group);

// `operands` follow the scope.
Scalar emit_wave_operation(Builder& builder, spv::Op op, ScalarType result_type, Words operands);
Scalar emit_wave_reduction(TypedOpcodes opcodes, spv::GroupOperation operation, Scalar x);
Scalar emit_lane_read(spv::Op op, Scalar x, Scalar lane);
Scalars lower_ballot(const IntrinsicCall& call);
Scalars lower_ballot_count(const IntrinsicCall& call, spv::GroupOperation operation);
Scalars lower_quad_vote(const IntrinsicCall& call, std::string_view spelling);
Scalars lower_wave_input(const IntrinsicCall& call, spv::BuiltIn builtin);

Scalars lower_derivative(const IntrinsicCall& call, spv::Op op);
Scalars lower_evaluate_snapped(const IntrinsicCall& call);
Scalars lower_clip(const IntrinsicCall& call);
Scalars lower_is_helper_lane(const IntrinsicCall& call);

}
