#include "compiler/frontend/hlsl/semantic/selectors.hpp"

#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/emit/texels.hpp"
#include "compiler/frontend/hlsl/library/methods.hpp"
#include "compiler/frontend/hlsl/semantic/expressions.hpp"
#include "compiler/frontend/hlsl/semantic/names.hpp"

namespace lanewise::compiler::hlsl {
namespace {

using ComponentIndices = std::vector<uint32_t>;

// A ConstantBuffer<T> is used as a T.
Operand unwrap_constant_buffer(Operand operand) {
    if (operand.type().is_object(ObjectInfo::Category::constant_buffer) && operand.get_value() != nullptr)
        return get_buffer_contents(*operand.get_value());
    return operand;
}

// Both parsers give an empty list for an invalid swizzle.
ComponentIndices parse_vector_swizzle(std::string_view text, const Type& type) {
    const std::string_view letters = std::string_view("xyzw").contains(text[0]) ? "xyzw" : "rgba";
    ComponentIndices indices;
    for (const char letter : text) {
        if (letters.find(letter) >= type.columns)
            return {};
        indices.push_back(uint32_t(letters.find(letter)));
    }
    return indices;
}

// _m00 counts from 0, and _11 from 1.
ComponentIndices parse_matrix_swizzle(std::string_view text, const Type& type) {
    const std::string_view prefix = text.starts_with("_m") ? "_m" : "_";
    const char first_digit = prefix == "_m" ? '0' : '1';
    ComponentIndices indices;
    for (; !text.empty(); text.remove_prefix(prefix.size() + 2)) {
        if (!text.starts_with(prefix) || text.size() < prefix.size() + 2)
            return {};
        const auto row = uint32_t(text[prefix.size()] - first_digit),
                   column = uint32_t(text[prefix.size() + 1] - first_digit);
        if (row >= type.rows || column >= type.columns)
            return {};
        indices.push_back(row * type.columns + column);
    }
    return indices;
}

Operand select_swizzle(const Operand& operand, const Name& swizzle) {
    const Type& type = operand.type();
    const ComponentIndices indices =
        type.is_matrix() ? parse_matrix_swizzle(swizzle.text, type) : parse_vector_swizzle(swizzle.text, type);
    if (indices.empty() || indices.size() > 4)
        fail(swizzle.location, "'{}' is not a valid swizzle of '{}'", swizzle.text, to_string(type));
    return select_components(operand, indices, make_scalar_or_vector_type(type.scalar, indices.size()));
}

Scalar convert_to_index(const Value& value, const Expression& expression) {
    if (!value.type.is_numeric() || value.components.size() != 1)
        fail(expression.location(), "an index must be a scalar, not '{}'", to_string(value.type));
    const Scalar index = value.components[0];
    return convert_scalar(is_float(index.type()) ? convert_scalar(index, ScalarType::i32) : index, ScalarType::u32);
}

// Whether `inner` has the form of texture.mips[level] or texture.sample[index]. In a structure these are ordinary
// members.
bool has_two_level_subscript(const Expression& inner) {
    return inner.kind == Expression::Kind::index && inner.operands[0]->kind == Expression::Kind::member &&
           (inner.operands[0]->name.text == "mips" || inner.operands[0]->name.text == "sample");
}

Operand select_named_member(Context& context, const Operand& operand, const Name& name) {
    const Type& type = operand.type();
    if (type.is_numeric())
        return select_swizzle(operand, name);
    if (type.is_array() && type.length != 0 && name.text == "Length")
        return make_value(ScalarKind::u32, make_uint(context.builder, type.length));
    // A member hides a base's member of the same name.
    for (size_t index = type.is_structure() ? type.structure->members.size() : 0; index-- > 0;)
        if (type.structure->members[index].name() == name.text)
            return select_member(context, operand, uint32_t(index));
    fail(name.location, "'{}' has no member '{}'", to_string(type), name.text);
}

Operand apply_subscript(Context& context, const Operand& operand, const Expression& subscript, const Value& value) {
    const Type& type = operand.type();
    if (type.is_object(ObjectInfo::Category::texture))
        return index_texture(context, load(context, operand), value, std::nullopt);
    const Scalar index = convert_to_index(value, subscript);
    if (type.is_buffer())
        return index_buffer(context, load(context, operand), index);
    if (!type.is_array() && !type.is_vector() && !type.is_matrix())
        fail(subscript.location(), "'{}' cannot be indexed", to_string(type));
    if (index.is_constant() && type.get_index_count() != 0 && index.get_bits() >= type.get_index_count())
        fail(subscript.location(), "the index {} is out of range for '{}'", int32_t(index.get_bits()), to_string(type));
    if (const Value* array = operand.get_value(); array != nullptr && array->buffer != nullptr)
        return unwrap_constant_buffer(Value{*type.element, {index}, array->buffer});
    return select_element(context, operand, index);
}

Operand evaluate_two_level_subscript(Context& context, const Expression& expression) {
    const Expression &inner = *expression.operands[0], &member = *inner.operands[0];
    const Value second = evaluate_value(context, *expression.operands[1]),
                first = evaluate_value(context, *inner.operands[1]);
    const Operand object = evaluate(context, *member.operands[0]);
    const ObjectInfo* info = object.type().is_object(ObjectInfo::Category::texture) ? object.type().object : nullptr;
    if (info != nullptr && (member.name.text == "mips" ? has_mip_levels(*info) : info->has(ObjectInfo::multisampled)))
        return index_texture(context, load(context, object), second, convert_to_index(first, *inner.operands[1]));
    const Operand row =
        apply_subscript(context, select_named_member(context, object, member.name), *inner.operands[1], first);
    return apply_subscript(context, row, *expression.operands[1], second);
}

}

Operand evaluate_name(Context& context, const Name& name) {
    if (name.text == "this" && context.function.this_reference)
        return *context.function.this_reference;
    return unwrap_constant_buffer(resolve_variable(context, name));
}

Operand evaluate_member(Context& context, const Expression& expression) {
    return select_named_member(context, evaluate(context, *expression.operands[0]), expression.name);
}

Operand evaluate_index(Context& context, const Expression& expression) {
    if (has_two_level_subscript(*expression.operands[0]))
        return evaluate_two_level_subscript(context, expression);
    // As in Microsoft's compilers, the subscript is evaluated first.
    const Value index = evaluate_value(context, *expression.operands[1]);
    return apply_subscript(context, evaluate(context, *expression.operands[0]), *expression.operands[1], index);
}

}
