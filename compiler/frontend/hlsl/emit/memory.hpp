#pragma once

#include "compiler/frontend/hlsl/emit/value.hpp"

// Variables, and access to their parts.
namespace lanewise::compiler::hlsl {

// Between a flat list of components and one SPIR-V value. Constant components give a constant.
Id compose(Builder& builder, const StorageType& storage, std::span<const Scalar> components);
Scalars decompose(Builder& builder, const StorageType& storage, Id composite);

Reference create_variable(Emitter& emitter, const Type& type, spv::StorageClass storage_class, std::string_view name,
                          Id initializer = 0);

// An unnamed local variable that holds `value`.
Reference spill(Emitter& emitter, const Value& value);

const Reference& get_builtin_input(Emitter& emitter, spv::BuiltIn builtin, const Type& type);

Id get_pointer(Emitter& emitter, const Reference& reference);
Value load(Emitter& emitter, const Operand& operand);
Value load_as(Emitter& emitter, const Operand& operand, const Type& type);

// Converts `value` to the type of `destination`, and returns the result.
Value store(Emitter& emitter, const Operand& destination, const Value& value);

Operand select_member(Emitter& emitter, const Operand& structure, uint32_t index);
Operand select_components(const Operand& numeric, std::vector<uint32_t> indices, const Type& result_type);
Operand select_element(Emitter& emitter, const Operand& operand, Scalar index); // of an array, a matrix or a vector

}
