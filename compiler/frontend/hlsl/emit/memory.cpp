#include "compiler/frontend/hlsl/emit/memory.hpp"

#include "compiler/frontend/hlsl/emit/conversions.hpp"
#include "compiler/frontend/hlsl/emit/texels.hpp"
#include "compiler/frontend/translate/variables.hpp"

#include <numeric>

namespace lanewise::compiler::hlsl {
namespace {

// Takes its components from the front of `rest`.
Id compose_part(Builder& builder, const StorageType& storage, std::span<const Scalar>& rest) {
    const std::span<const Scalar> all = rest;
    if (storage.is_leaf) {
        rest = rest.subspan(1);
        const bool widens = storage.value_type == ScalarType::boolean && storage.stored_type != ScalarType::boolean;
        return bitcast(widens ? convert_scalar(all[0], ScalarType::u32) : all[0], storage.stored_type).get_id();
    }
    Words parts;
    for (uint32_t i = 0; i < storage.child_count; ++i)
        parts.push_back(compose_part(builder, storage.get_child(i), rest));
    if (parts.empty())
        return builder.declare(spv::OpConstantNull, storage.id, {});
    return std::ranges::all_of(all.first(all.size() - rest.size()), &Scalar::is_constant)
               ? builder.declare(spv::OpConstantComposite, storage.id, parts)
               : builder.emit(spv::OpCompositeConstruct, storage.id, parts);
}

// `path` is the composite followed by the indices of the part.
void decompose_part(Builder& builder, const StorageType& storage, Words& path, Scalars& components) {
    if (storage.is_leaf) {
        const Id id = path.size() == 1 ? path[0] : builder.emit(spv::OpCompositeExtract, storage.id, path);
        const Scalar stored = Scalar::from_id(builder, storage.stored_type, id);
        const bool narrows = storage.value_type == ScalarType::boolean && storage.stored_type != ScalarType::boolean;
        components.push_back(narrows ? convert_scalar(bitcast(stored, ScalarType::u32), ScalarType::boolean)
                                     : bitcast(stored, storage.value_type));
    }
    for (uint32_t i = 0; i < storage.child_count; ++i) {
        path.push_back(i);
        decompose_part(builder, storage.get_child(i), path, components);
        path.pop_back();
    }
}

// The scalar at position `index` of the swizzle of `reference`.
Reference get_swizzled_component(Builder& builder, const Reference& reference, size_t index) {
    Reference component = reference;
    component.swizzle.clear();
    for (uint32_t rest = reference.swizzle[index]; !component.storage->is_leaf;) {
        component.storage = &component.storage->get_child(0);
        const uint32_t child_size = std::max(component.storage->child_count, 1U);
        component.indices.push_back(builder.get_uint(rest / child_size));
        rest %= child_size;
    }
    return component;
}

Scalars load_components(Emitter& emitter, const Reference& reference) {
    Builder& builder = emitter.builder;
    if (!reference.texel && reference.swizzle.empty())
        return decompose(builder, *reference.storage,
                         builder.emit(spv::OpLoad, reference.storage->id, {get_pointer(emitter, reference)}));
    const Scalars texel = reference.texel ? read_texel(emitter, *reference.texel).components : Scalars();
    Scalars components;
    for (size_t i = 0; i < reference.swizzle.size(); ++i)
        components.push_back(reference.texel
                                 ? texel[reference.swizzle[i]]
                                 : load_components(emitter, get_swizzled_component(builder, reference, i))[0]);
    return reference.swizzle.empty() ? texel : components;
}

// A swizzle is stored component by component, so that it cannot race with stores to the other components.
void store_components(Emitter& emitter, const Reference& reference, const Scalars& components) {
    Builder& builder = emitter.builder;
    if (reference.texel) {
        Scalars texel = reference.swizzle.empty() ? components : read_texel(emitter, *reference.texel).components;
        for (size_t i = 0; i < reference.swizzle.size(); ++i)
            texel[reference.swizzle[i]] = components[i];
        return write_texel(emitter, *reference.texel, texel);
    }
    for (size_t i = 0; i < reference.swizzle.size(); ++i)
        store_components(emitter, get_swizzled_component(builder, reference, i), {components[i]});
    if (reference.swizzle.empty())
        builder.emit_void(spv::OpStore,
                          {get_pointer(emitter, reference), compose(builder, *reference.storage, components)});
}

std::vector<uint32_t> make_index_range(uint32_t first, uint32_t count) {
    std::vector<uint32_t> indices(count);
    std::iota(indices.begin(), indices.end(), first);
    return indices;
}

Reference step_into(Reference reference, const Type& part_type, uint32_t child, Id index) {
    reference.type = part_type;
    if (reference.storage->is_leaf)
        return reference;
    reference.storage = &reference.storage->get_child(child);
    reference.indices.push_back(index);
    return reference;
}

bool is_addressable(const Operand& operand) {
    const Reference* reference = operand.get_reference();
    return reference != nullptr && !reference->texel && reference->swizzle.empty();
}

}

Id compose(Builder& builder, const StorageType& storage, std::span<const Scalar> components) {
    builder.count_operations(components.size() / 4);
    return compose_part(builder, storage, components);
}

Scalars decompose(Builder& builder, const StorageType& storage, Id composite) {
    Words path{composite};
    Scalars components;
    decompose_part(builder, storage, path, components);
    return components;
}

Reference create_variable(Emitter& emitter, const Type& type, spv::StorageClass storage_class, std::string_view name,
                          Id initializer) {
    if (storage_class != spv::StorageClassUniformConstant)
        require_value_type(type, emitter.location());
    const StorageType& storage = emitter.types.get(type);
    const Id variable = emitter.builder.allocate_id();
    emitter.builder.define_variable(variable, storage_class, storage.id, name, initializer);
    const bool is_writable =
        storage_class != spv::StorageClassInput && storage_class != spv::StorageClassUniformConstant;
    return {type, is_writable, variable, storage_class, &storage};
}

Reference spill(Emitter& emitter, const Value& value) {
    if (!value.is_constant()) {
        const Reference variable = create_variable(emitter, value.type, spv::StorageClassFunction, "");
        store_components(emitter, variable, value.components);
        return variable;
    }
    // The translator fills a large read-only table only once, however many functions index it.
    const Id table = compose(emitter.builder, emitter.types.get(value.type), value.components);
    const Reference variable =
        create_variable(emitter, value.type, spv::StorageClassFunction, spirv::indexed_copy, table);
    emitter.builder.decorate(variable.variable, spv::DecorationNonWritable);
    return variable;
}

const Reference& get_builtin_input(Emitter& emitter, spv::BuiltIn builtin, const Type& type) {
    const auto [entry, is_new] = emitter.builtin_inputs.try_emplace(builtin);
    if (is_new) {
        entry->second = create_variable(emitter, type, spv::StorageClassInput, "");
        emitter.builder.decorate(entry->second.variable, spv::DecorationBuiltIn, builtin);
    }
    return entry->second;
}

Id get_pointer(Emitter& emitter, const Reference& reference) {
    if (!reference.swizzle.empty() && !reference.texel)
        return get_pointer(emitter, get_swizzled_component(emitter.builder, reference, 0));
    if (reference.texel)
        return get_texel_pointer(emitter, *reference.texel);
    if (reference.indices.empty())
        return reference.variable;
    Words operands{reference.variable};
    operands.insert(operands.end(), reference.indices.begin(), reference.indices.end());
    return emitter.builder.emit(
        spv::OpAccessChain, emitter.builder.get_pointer_type(reference.storage_class, reference.storage->id), operands);
}

Value load(Emitter& emitter, const Operand& operand) {
    if (const Value* value = operand.get_value())
        return *value;
    const Reference& reference = *operand.get_reference();
    require_value_type(reference.type, emitter.location());
    return reference.snapshot ? *reference.snapshot : Value{reference.type, load_components(emitter, reference)};
}

Value load_as(Emitter& emitter, const Operand& operand, const Type& type) {
    return convert_implicitly(emitter, load(emitter, operand), type);
}

Value store(Emitter& emitter, const Operand& destination, const Value& value) {
    const Reference* reference = destination.get_reference();
    if (reference == nullptr && destination.get_value()->buffer != nullptr)
        fail_unsupported(emitter.location(),
                         "a buffer cannot be copied by assignment; initialize a new variable with it instead");
    if (reference == nullptr || !reference->is_writable)
        fail(emitter.location(), "cannot assign to this '{}', which is {}", to_string(destination.type()),
             reference == nullptr ? "a constant or a temporary value"
                                  : "const, uniform, or a swizzle that repeats a component");
    Value converted = convert_implicitly(emitter, value, reference->type);
    store_components(emitter, *reference, converted.components);
    return converted;
}

Operand select_components(const Operand& numeric, std::vector<uint32_t> indices, const Type& result_type) {
    if (const Value* value = numeric.get_value()) {
        Value result{result_type};
        for (const uint32_t index : indices)
            result.components.push_back(value->components[index]);
        return result;
    }
    Reference reference = *numeric.get_reference();
    for (uint32_t& index : indices)
        index = reference.swizzle.empty() ? index : reference.swizzle[index];
    for (const uint32_t index : indices)
        reference.is_writable &= std::ranges::count(indices, index) == 1;
    reference.type = result_type;
    reference.swizzle = std::move(indices);
    return reference;
}

Operand select_member(Emitter& emitter, const Operand& structure, uint32_t index) {
    const std::vector<Member>& members = structure.type().structure->members;
    const Type& type = members[index].type;
    if (is_addressable(structure))
        return step_into(*structure.get_reference(), type, index, emitter.builder.get_uint(index));
    uint32_t first = 0;
    for (const Member& member : std::span(members).first(index))
        first += member.type.count_components();
    return select_components(structure, make_index_range(first, type.count_components()), type);
}

Operand select_element(Emitter& emitter, const Operand& operand, Scalar index) {
    const Type type = operand.type().get_indexed_type();
    if (is_addressable(operand))
        return step_into(*operand.get_reference(), type, 0, index.get_id());
    const uint32_t size = type.count_components();
    if (index.is_constant() && index.get_bits() < operand.type().get_index_count())
        return select_components(operand, make_index_range(uint32_t(index.get_bits()) * size, size), type);
    Reference copy = spill(emitter, make_concrete(emitter, load(emitter, operand)));
    copy.is_writable = false;
    return select_element(emitter, copy, index);
}

}
