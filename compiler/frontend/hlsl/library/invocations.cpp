#include "compiler/frontend/hlsl/library/invocations.hpp"

#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/library/math.hpp"

namespace lanewise::compiler::hlsl {
namespace {

ScalarType get_stored_leaf_type(const StorageType& storage) {
    return storage.is_leaf ? storage.stored_type : get_stored_leaf_type(storage.get_child(0));
}

Id emit_ballot(Scalar condition) {
    Builder& builder = condition.builder();
    return builder.emit(spv::OpGroupNonUniformBallot, builder.get_vector_type(ScalarType::u32, 4),
                        {builder.get_uint(spv::ScopeSubgroup), condition.get_id()});
}

}

Scalar emit_atomic(Emitter& emitter, spv::Op op, const Reference& destination, std::span<const Scalar> operands) {
    Builder& builder = emitter.builder;
    const bool is_shared = destination.storage_class == spv::StorageClassWorkgroup;
    if (!destination.is_writable ||
        (!is_shared && !destination.texel && destination.storage_class != spv::StorageClassStorageBuffer))
        fail(emitter.location(),
             "an atomic needs a groupshared variable, or an element of a writable buffer or texture");
    const ScalarType type = operands[0].type();
    if (bytes_in(type) != 4)
        fail_unsupported(emitter.location(), "atomics on {}-bit numbers are not supported", 8 * bytes_in(type));
    if (!destination.texel && get_stored_leaf_type(*destination.storage) != type)
        fail_unsupported(emitter.location(), "atomics on the components of a matrix in a buffer are not supported");
    const Id relaxed = builder.get_uint(spv::MemorySemanticsMaskNone);
    Words words{get_pointer(emitter, destination), builder.get_uint(is_shared ? spv::ScopeWorkgroup : spv::ScopeDevice),
                relaxed};
    if (op == spv::OpAtomicCompareExchange)
        words.insert(words.end(), {relaxed, operands[1].get_id()});
    words.push_back(operands[0].get_id());
    return Scalar::from_id(builder, type, builder.emit(op, builder.get_scalar_type(type), words));
}

Scalars lower_atomic(const IntrinsicCall& call, TypedOpcodes opcodes) {
    const Type& type = call.reference->type;
    const spv::Op op = opcodes.select_for(get_representation(type.scalar));
    if (op == spv::OpNop || type.count_components() != 1)
        fail(call.emitter.location(), "this atomic takes an int or a uint, not '{}'", to_string(type));
    Scalars operands;
    for (const Value& argument : call.arguments)
        operands.push_back(argument.components[0]);
    return {emit_atomic(call.emitter, op, *call.reference, operands)};
}

Scalars lower_barrier(const IntrinsicCall& call, uint32_t memory_semantics, bool synchronizes_group) {
    Builder& builder = call.emitter.builder;
    if (synchronizes_group && call.emitter.stage != Stage::compute)
        fail_unsupported(builder.location, "a barrier with group synchronization is supported only in compute shaders");
    const bool is_group_memory =
        memory_semantics == spv::MemorySemanticsWorkgroupMemoryMask && call.emitter.stage == Stage::compute;
    const Id scope = builder.get_uint(is_group_memory ? spv::ScopeWorkgroup : spv::ScopeDevice);
    const Id semantics = builder.get_uint(memory_semantics | spv::MemorySemanticsAcquireReleaseMask);
    if (synchronizes_group)
        builder.emit_void(spv::OpControlBarrier, {builder.get_uint(spv::ScopeWorkgroup), scope, semantics});
    else
        builder.emit_void(spv::OpMemoryBarrier, {scope, semantics});
    return {};
}

Scalar emit_wave_operation(Builder& builder, spv::Op op, ScalarType result_type, Words operands) {
    operands.insert(operands.begin(), builder.get_uint(spv::ScopeSubgroup));
    return Scalar::from_id(builder, result_type, builder.emit(op, builder.get_scalar_type(result_type), operands));
}

Scalar emit_wave_reduction(TypedOpcodes opcodes, spv::GroupOperation operation, Scalar x) {
    return emit_wave_operation(x.builder(), opcodes.select_for(x.type()), x.type(), {operation, x.get_id()});
}

Scalar emit_lane_read(spv::Op op, Scalar x, Scalar lane) {
    // A broadcast is one instruction, but all lanes must name the same lane.
    if (op == spv::OpGroupNonUniformShuffle && lane.is_constant())
        op = spv::OpGroupNonUniformBroadcast;
    return emit_wave_operation(x.builder(), op, x.type(), {x.get_id(), lane.get_id()});
}

Scalars lower_ballot(const IntrinsicCall& call) {
    return extract_components(call.emitter.builder, emit_ballot(call[0][0]), ScalarType::u32, 4);
}

Scalars lower_ballot_count(const IntrinsicCall& call, spv::GroupOperation operation) {
    return {emit_wave_operation(call.emitter.builder, spv::OpGroupNonUniformBallotBitCount, ScalarType::u32,
                                {operation, emit_ballot(call[0][0])})};
}

// Combines each lane with its horizontal neighbor, and that pair with the other pair.
Scalars lower_quad_vote(const IntrinsicCall& call, std::string_view spelling) {
    Scalar vote = call[0][0];
    for (const uint32_t direction : {0, 1})
        vote = apply_operator(
            spelling, vote, emit_lane_read(spv::OpGroupNonUniformQuadSwap, vote, make_uint(vote.builder(), direction)));
    return {vote};
}

Scalars lower_wave_input(const IntrinsicCall& call, spv::BuiltIn builtin) {
    return load(call.emitter, get_builtin_input(call.emitter, builtin, make_scalar_type(ScalarKind::u32))).components;
}

Scalars lower_derivative(const IntrinsicCall& call, spv::Op op) {
    Builder& builder = call.emitter.builder;
    call.emitter.require_pixel_stage("ddx, ddy or fwidth");
    Scalars result;
    for (const Scalar& x : call[0]) {
        const Id derivative =
            builder.emit(op, builder.get_scalar_type(ScalarType::f32), {convert_scalar(x, ScalarType::f32).get_id()});
        result.push_back(convert_scalar(Scalar::from_id(builder, ScalarType::f32, derivative), x.type()));
    }
    return result;
}

// Only the low four bits of each offset count, as a signed number.
Scalars lower_evaluate_snapped(const IntrinsicCall& call) {
    Scalars result = call[0];
    for (const size_t axis : {0, 1}) {
        const Scalars slopes = lower_derivative(call, axis == 0 ? spv::OpDPdxFine : spv::OpDPdyFine);
        const Scalar offset = convert_scalar(call[1][axis] << 28 >> 28, result[0].type()) * (1.0 / 16);
        for (size_t i = 0; i < result.size(); ++i)
            result[i] = result[i] + slopes[i] * offset;
    }
    return result;
}

Scalars lower_clip(const IntrinsicCall& call) {
    Builder& builder = call.emitter.builder;
    call.emitter.require_pixel_stage("clip");
    Scalars are_negative;
    for (const Scalar& x : call[0])
        are_negative.push_back(x < 0);
    const Id condition = emit_reduction("||", are_negative).get_id();
    const Id discard_block = builder.allocate_id(), merge_block = builder.allocate_id();
    builder.declare_selection(merge_block);
    builder.branch_if(condition, discard_block, merge_block);
    builder.begin_block(discard_block);
    builder.terminate_block(spv::OpKill);
    builder.begin_block(merge_block);
    return {};
}

Scalars lower_is_helper_lane(const IntrinsicCall& call) {
    Builder& builder = call.emitter.builder;
    if (call.emitter.stage != Stage::fragment)
        return {Scalar::from_bits(builder, ScalarType::boolean, 0)};
    const Id is_helper = builder.emit(spv::OpIsHelperInvocationEXT, builder.get_scalar_type(ScalarType::boolean), {});
    return {Scalar::from_id(builder, ScalarType::boolean, is_helper)};
}

}
