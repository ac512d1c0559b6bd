#include "compiler/frontend/hlsl/semantic/expressions.hpp"

#include "compiler/frontend/hlsl/emit/conversions.hpp"
#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/semantic/calls.hpp"
#include "compiler/frontend/hlsl/semantic/operators.hpp"
#include "compiler/frontend/hlsl/semantic/selectors.hpp"
#include "compiler/frontend/hlsl/semantic/types.hpp"
#include "compiler/frontend/hlsl/syntax/lexer.hpp"
#include "compiler/frontend/limits.hpp"
#include "support/text.hpp"

#include <charconv>

namespace lanewise::compiler::hlsl {
namespace {

Value evaluate_float_literal(Context& context, std::string_view text) {
    const char* const end = text.data() + text.size();
    double number = 0;
    const auto result = std::from_chars(text.data(), end, number);
    std::string suffix = lower_case({result.ptr, end});
    if (suffix.starts_with("#inf") || (result.ec == std::errc::result_out_of_range && !text.contains('-')))
        number = std::numeric_limits<double>::infinity();
    suffix.erase(0, suffix.starts_with("#inf") ? 4 : 0);
    constexpr std::pair<std::string_view, ScalarKind> suffixes[] = {{"", ScalarKind::literal_float},
                                                                    {"f", ScalarKind::f32},
                                                                    {"h", ScalarKind::half},
                                                                    {"l", ScalarKind::f64},
                                                                    {"lf", ScalarKind::f64}};
    for (const auto& [candidate, kind] : suffixes)
        if (suffix == candidate)
            return make_value(kind, Scalar::from_number(context.builder, get_representation(kind), number));
    fail(context.location(), "invalid floating-point literal '{}'", text);
}

Value evaluate_literal(Context& context, std::string_view text) {
    if (text == "true" || text == "false")
        return make_value(ScalarKind::boolean, Scalar::from_bits(context.builder, ScalarType::boolean, text == "true"));
    if (text[0] == '"')
        fail_unsupported(context.location(), "strings are not supported in expressions");
    if (is_float_literal(text))
        return evaluate_float_literal(context, text);
    const IntegerLiteral literal = parse_integer_literal(text, context.location());
    const bool is_64_bit = literal.is_64_bit || literal.value > UINT32_MAX;
    const bool is_unsigned = literal.is_unsigned || literal.value > (is_64_bit ? INT64_MAX : INT32_MAX);
    const ScalarKind kind = is_64_bit     ? (is_unsigned ? ScalarKind::u64 : ScalarKind::i64)
                            : is_unsigned ? ScalarKind::u32
                                          : ScalarKind::literal_int;
    return make_value(kind, Scalar::from_bits(context.builder, get_representation(kind), literal.value));
}

// Nested braces have no meaning: all that is inside makes one flat list.
void collect_values(Context& context, const Expression& list, std::vector<Value>& values) {
    for (const Expression* element : list.operands) {
        if (element->kind == Expression::Kind::initializer_list)
            collect_values(context, *element, values);
        else
            values.push_back(evaluate_value(context, *element));
    }
}

Value evaluate_list(Context& context, const Expression& list, const Type& type) {
    std::vector<Value> values;
    collect_values(context, list, values);
    context.builder.location = list.location();
    // As in C++, a constructor with one number is a cast.
    if (list.kind == Expression::Kind::constructor && values.size() == 1 && values[0].components.size() == 1)
        return convert_explicitly(context, values[0], type);
    return construct_value(context, type, values);
}

Operand evaluate_cast(Context& context, const Expression& cast) {
    const Type type = resolve_type(context, *cast.type);
    Operand operand = evaluate(context, *cast.operands[0]);
    context.builder.location = cast.location();
    if (operand.type() == type)
        return operand;
    // A cast that only truncates can be assigned to.
    const Type& source = operand.type();
    if (source.is_numeric() && type.is_numeric() && source.scalar == type.scalar &&
        source.is_matrix() == type.is_matrix() && source.rows >= type.rows && source.columns >= type.columns) {
        std::vector<uint32_t> indices;
        for (uint32_t i = 0; i < type.count_components(); ++i)
            indices.push_back(i / type.columns * source.columns + i % type.columns);
        return select_components(operand, std::move(indices), type);
    }
    return convert_explicitly(context, load(context, operand), type);
}

Value evaluate_size(Context& context, const Expression& expression) {
    const Type type = expression.type != nullptr ? resolve_type(context, *expression.type)
                                                 : evaluate(context, *expression.operands[0]).type();
    const Type concrete = type.with_scalar(get_concrete_kind(type.scalar));
    return make_value(
        ScalarKind::u32,
        make_uint(context.builder, uint32_t(context.types.get(concrete, Layout::direct3d_storage).footprint.size)));
}

Operand evaluate_sequence(Context& context, const Expression& sequence) {
    for (const Expression* operand : std::span(sequence.operands).first(sequence.operands.size() - 1))
        evaluate(context, *operand);
    return evaluate(context, *sequence.operands.back());
}

Operand dispatch_expression(Context& context, const Expression& expression) {
    using Kind = Expression::Kind;
    switch (expression.kind) {
    case Kind::literal: return evaluate_literal(context, expression.name.text);
    case Kind::name: return evaluate_name(context, expression.name);
    case Kind::unary:
    case Kind::postfix: return evaluate_unary(context, expression);
    case Kind::binary: return evaluate_binary(context, expression);
    case Kind::assignment: return evaluate_assignment(context, expression);
    case Kind::conditional: return evaluate_conditional(context, expression);
    case Kind::comma: return evaluate_sequence(context, expression);
    case Kind::index: return evaluate_index(context, expression);
    case Kind::member: return evaluate_member(context, expression);
    case Kind::call: return evaluate_call(context, expression);
    case Kind::method_call: return evaluate_method_call(context, expression);
    case Kind::cast: return evaluate_cast(context, expression);
    case Kind::constructor: return evaluate_list(context, expression, resolve_type(context, *expression.type));
    case Kind::size_of: return evaluate_size(context, expression);
    case Kind::initializer_list: break;
    }
    fail(expression.location(), "an initializer list is not allowed here");
}

}

Operand evaluate(Context& context, const Expression& expression) {
    const DepthGuard guard(context.depth, limits::hlsl_nesting, expression.location());
    context.builder.location = expression.location();
    context.builder.count_operations(1);
    Operand result = dispatch_expression(context, expression);
    context.builder.location = expression.location();
    return result;
}

Value evaluate_value(Context& context, const Expression& expression) {
    return load(context, evaluate(context, expression));
}

Value evaluate_initializer(Context& context, const Expression& initializer, const Type& type) {
    if (initializer.kind == Expression::Kind::initializer_list)
        return evaluate_list(context, initializer, type);
    const Value value = evaluate_value(context, initializer);
    if (type.is_array() && type.length == 0 && value.type.is_array() && value.buffer == nullptr)
        return construct_value(context, type, std::span(&value, 1));
    Type target = type;
    target.format = value.type.format;
    return convert_implicitly(context, value, target);
}

Scalar evaluate_condition(Context& context, const Expression& expression) {
    const Value value = evaluate_value(context, expression);
    if (!value.type.is_numeric() || value.components.size() != 1)
        fail(expression.location(), "a condition must be a scalar, not '{}'{}", to_string(value.type),
             value.type.is_numeric() ? "; use any() or all()" : "");
    return convert_scalar(value.components[0], ScalarType::boolean);
}

int64_t evaluate_integer_constant(Context& context, const Expression& expression, std::string_view purpose) {
    const Value value = evaluate_value(context, expression);
    if (!value.type.is_numeric() || value.components.size() != 1 || !value.is_constant())
        fail(expression.location(), "{} must be a constant integer, but this is {}'{}'", purpose,
             value.is_constant() ? "" : "a non-constant ", to_string(value.type));
    const Scalar number = value.components[0];
    return (is_float(number.type()) ? convert_scalar(number, ScalarType::i32) : number).get_integer();
}

uint32_t evaluate_attribute(Context& context, const Attribute& attribute, size_t index) {
    if (index >= attribute.arguments.size())
        fail(attribute.location, "too few arguments for the attribute '{}'", attribute.name);
    const int64_t value = evaluate_integer_constant(context, *attribute.arguments[index], "an attribute's argument");
    if (value < 0 || value > INT32_MAX)
        fail(attribute.location, "an argument of '{}' must be from 0 to {}, not {}", attribute.name, INT32_MAX, value);
    return uint32_t(value);
}

std::string_view get_attribute_string(const Attribute& attribute) {
    if (attribute.arguments.size() != 1 || !attribute.arguments[0]->name.text.starts_with('"'))
        fail(attribute.location, "the attribute '{}' takes one string", attribute.name);
    const std::string_view literal = attribute.arguments[0]->name.text;
    return literal.substr(1, literal.size() - 2);
}

}
