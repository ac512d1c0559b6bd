#include "compiler/frontend/hlsl/emit/conversions.hpp"

#include "compiler/frontend/limits.hpp"

#include <bit>

namespace lanewise::compiler::hlsl {
namespace {

bool is_single_number(const Type& type) { return type.is_numeric() && type.count_components() == 1; }

bool is_one_dimensional(const Type& type) { return type.rows == 1 || type.columns == 1; }

// One number fills any shape, and otherwise a shape can only be truncated.
bool is_shape_convertible(const Type& from, const Type& to) {
    const uint32_t from_count = from.count_components(), to_count = to.count_components();
    if (from_count == 1 || to_count == 1)
        return true;
    if (from.is_matrix() && to.is_matrix())
        return from.rows >= to.rows && from.columns >= to.columns;
    return from_count == to_count || (is_one_dimensional(from) && is_one_dimensional(to) && from_count > to_count);
}

bool is_aggregate(const Type& type) { return type.is_array() || type.is_structure(); }

bool are_objects_compatible(const Type& from, const Type& to) {
    if (from.is_object(ObjectInfo::Category::texture) && to.is_object(ObjectInfo::Category::texture))
        return from.object->flags == to.object->flags && from.object->dimension == to.object->dimension &&
               from.element->with_scalar(ScalarKind::f32) == to.element->with_scalar(ScalarKind::f32) &&
               get_representation(from.element->scalar) == get_representation(to.element->scalar);
    return from == to;
}

bool is_aggregate_convertible(const Type& from, const Type& to) {
    if (from.is_structure() && to.is_structure() && from.structure->derives_from(to.structure))
        return true;
    if (from.count_components() != to.count_components() || from.count_components() == 0 ||
        std::max(from.count_leaves(), to.count_leaves()) > limits::variable_scalars)
        return false;
    return (from.get_innermost_element().is_numeric() && to.get_innermost_element().is_numeric()) ||
           get_component_types(from, {}) == get_component_types(to, {});
}

// A cost is a sum of these. Each outweighs all those below it, over as many arguments as a call is likely to have.
enum ConversionCost : uint64_t {
    cost_of_reshaping = 1,
    cost_of_broadcast = 1 << 4,
    cost_of_other_kind = 1 << 8,
    cost_of_narrowing = 1 << 12,
    cost_of_other_class = 1 << 20,
    cost_of_truncation = 1 << 28,
};

uint64_t get_scalar_cost(ScalarKind from, ScalarKind to) {
    from = get_concrete_kind(from);
    if (from == to)
        return 0;
    const bool is_other_class =
        is_floating(from) != is_floating(to) || (from == ScalarKind::boolean) != (to == ScalarKind::boolean);
    const bool only_changes_sign = from == ScalarKind::u32 && to == ScalarKind::i32;
    // Of several integer or floating-point candidates, the 32-bit one is the nearest to a number of the other class.
    if (is_other_class)
        return cost_of_other_class +
               (to == ScalarKind::i32 || to == ScalarKind::f32 ? 0U : uint64_t{cost_of_other_kind});
    if (to < from && !only_changes_sign)
        return cost_of_narrowing;
    return cost_of_other_kind + (to == ScalarKind::f32 ? 0U : uint64_t{cost_of_reshaping});
}

Scalar convert_component(Scalar component, ScalarKind from, ScalarKind to) {
    // A literal is rounded once, and keeps a denormal that the hardware's conversion would flush.
    if (from == ScalarKind::literal_float && get_representation(to) == ScalarType::f32 && component.is_constant())
        return Scalar::from_number(component.builder(), ScalarType::f32, std::bit_cast<double>(component.get_bits()));
    return convert_scalar(component, get_representation(to));
}

Value convert_numeric(const Value& value, const Type& type) {
    Value result{type};
    const uint32_t count = type.count_components();
    if (value.components.size() == 1) {
        result.components.assign(count, convert_component(value.components[0], value.type.scalar, type.scalar));
        return result;
    }
    const bool keeps_rows = value.type.is_matrix() && type.is_matrix();
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t index = keeps_rows ? i / type.columns * value.type.columns + i % type.columns : i;
        result.components.push_back(convert_component(value.components[index], value.type.scalar, type.scalar));
    }
    return result;
}

// Converts the leading `components`, whose types are `sources`, or broadcasts the only one.
Value convert_components(Emitter& emitter, const Scalars& components, const std::vector<Type>& sources,
                         const Type& type) {
    Value result{type};
    for (const Type& target : get_component_types(type, emitter.location())) {
        const size_t index = components.size() == 1 ? 0 : result.components.size();
        const Type& source = sources[index];
        if (source.is_numeric() && target.is_numeric())
            result.components.push_back(convert_component(components[index], source.scalar, target.scalar));
        else if (are_objects_compatible(source, target) && emitter.types.get(source).id == emitter.types.get(target).id)
            result.components.push_back(components[index]);
        else
            fail(emitter.location(), "cannot convert '{}' to '{}', which is component {} of '{}'", to_string(source),
                 to_string(target), result.components.size(), to_string(type));
    }
    emitter.builder.count_operations(result.components.size());
    return result;
}

bool is_explicitly_convertible(const Type& from, const Type& to) {
    if (!is_aggregate(from) && !is_aggregate(to))
        return false;
    return !from.is_void() && (is_single_number(from) || from.count_components() >= to.count_components());
}

}

ScalarKind get_common_kind(ScalarKind a, ScalarKind b) {
    const auto [low, high] = std::minmax(a, b);
    const bool are_both_literals = low == ScalarKind::literal_int || low == ScalarKind::literal_float;
    return are_both_literals ? high : get_concrete_kind(high);
}

std::optional<Type> get_common_type(const Type& a, const Type& b) {
    if (!a.is_numeric() || !b.is_numeric())
        return std::nullopt;
    const ScalarKind scalar = get_common_kind(a.scalar, b.scalar);
    if (is_single_number(a) || is_single_number(b))
        return (is_single_number(b) && !a.is_scalar() ? a : b).with_scalar(scalar);
    if (is_shape_convertible(b, a))
        return a.with_scalar(scalar);
    return is_shape_convertible(a, b) ? std::optional(b.with_scalar(scalar)) : std::nullopt;
}

std::optional<uint64_t> get_conversion_cost(const Type& from, const Type& to) {
    if (from == to)
        return 0;
    if (is_aggregate(from) && is_aggregate(to) && is_aggregate_convertible(from, to))
        return cost_of_other_class;
    if (are_objects_compatible(from, to))
        return cost_of_other_kind;
    if (!from.is_numeric() || !to.is_numeric() || !is_shape_convertible(from, to))
        return std::nullopt;
    const uint32_t from_count = from.count_components(), to_count = to.count_components();
    const uint64_t shape_cost = from_count > to_count   ? uint64_t{cost_of_truncation}
                                : from_count < to_count ? uint64_t{cost_of_broadcast}
                                : from.kind != to.kind  ? uint64_t{cost_of_reshaping}
                                                        : 0;
    return shape_cost + get_scalar_cost(from.scalar, to.scalar);
}

Value convert_implicitly(Emitter& emitter, const Value& value, const Type& type) {
    if (!get_conversion_cost(value.type, type))
        fail(emitter.location(), "cannot implicitly convert '{}' to '{}'", to_string(value.type), to_string(type));
    if (value.type.is_numeric())
        return convert_numeric(value, type);
    if (value.buffer != nullptr && value.type != type)
        fail(emitter.location(), "cannot convert '{}' to '{}'", to_string(value.type), to_string(type));
    if (value.type == type && (value.buffer != nullptr || !type.contains_objects()))
        return value;
    return convert_components(emitter, value.components, get_component_types(value.type, emitter.location()), type);
}

Value convert_explicitly(Emitter& emitter, const Value& value, const Type& type) {
    if (type.is_void())
        return {};
    if (get_conversion_cost(value.type, type))
        return convert_implicitly(emitter, value, type);
    if (value.buffer != nullptr || !is_explicitly_convertible(value.type, type))
        fail(emitter.location(), "cannot cast '{}' to '{}'", to_string(value.type), to_string(type));
    return convert_components(emitter, value.components, get_component_types(value.type, emitter.location()), type);
}

Value construct_value(Emitter& emitter, Type type, std::span<const Value> values) {
    Scalars components;
    std::vector<Type> sources;
    for (const Value& value : values) {
        if (value.buffer != nullptr)
            fail_unsupported(emitter.location(), "a buffer cannot be copied into a structure or an array");
        std::ranges::copy(get_component_types(value.type, emitter.location()), std::back_inserter(sources));
        std::ranges::copy(value.components, std::back_inserter(components));
    }
    if (type.is_array() && type.length == 0)
        type.length = std::max(uint32_t(components.size()) / std::max(type.element->count_components(), 1U), 1U);
    if (components.size() != type.count_components())
        fail(emitter.location(), "'{}' needs {} components, but {} are given", to_string(type), type.count_components(),
             components.size());
    return convert_components(emitter, components, sources, type);
}

Value make_concrete(Emitter& emitter, const Value& value) {
    if (!value.type.is_numeric())
        return value;
    return convert_implicitly(emitter, value, value.type.with_scalar(get_concrete_kind(value.type.scalar)));
}

}
