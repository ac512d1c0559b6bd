// All operators work component by component, on matrices too.
//
// In Shader Model 5, && || and ?: evaluate all their operands. An operand without side effects is skipped here all the
// same, so that `i < count && data[i] > 0` makes no access out of range.
#include "compiler/frontend/hlsl/semantic/operators.hpp"

#include "compiler/frontend/hlsl/emit/conversions.hpp"
#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/library/intrinsics.hpp"
#include "compiler/frontend/hlsl/semantic/expressions.hpp"
#include "compiler/frontend/hlsl/semantic/names.hpp"

#include <ranges>

namespace lanewise::compiler::hlsl {
namespace {

bool is_logical_operator(std::string_view spelling) { return spelling == "&&" || spelling == "||"; }
bool is_shift_operator(std::string_view spelling) { return spelling == "<<" || spelling == ">>"; }
bool is_bitwise_operator(std::string_view spelling) {
    return is_shift_operator(spelling) || spelling == "&" || spelling == "|" || spelling == "^" || spelling == "~";
}

ScalarKind promote_boolean(ScalarKind kind) { return kind == ScalarKind::boolean ? ScalarKind::i32 : kind; }

ScalarKind get_operand_kind(std::string_view spelling, const Type& left, const Type& right) {
    const ScalarKind common = get_common_kind(left.scalar, right.scalar);
    if (is_logical_operator(spelling))
        return ScalarKind::boolean;
    if (spelling == "==" || spelling == "!=")
        return common;
    const bool takes_left =
        is_shift_operator(spelling) && (left.scalar != ScalarKind::literal_int || common < ScalarKind::i64);
    return promote_boolean(takes_left ? left.scalar : common);
}

Scalar apply_component_operator(std::string_view spelling, Scalar x, Scalar y) {
    // Shader Model 5 defines an unsigned division by zero.
    if ((spelling == "/" || spelling == "%") && x.type() == ScalarType::u32 && y.get_bits() == 0) {
        const Scalar result = apply_operator(spelling, x, y);
        return select(0 < y, result, x.make_constant(UINT32_MAX));
    }
    // The hardware multiplies by a reciprocal, which may make 41.0f / 41.0f less than 1. Constants are divided exactly.
    if (spelling == "/" && x.type() == ScalarType::f32 && x.is_constant() && y.is_constant())
        return convert_scalar(convert_scalar(x, ScalarType::f64) / convert_scalar(y, ScalarType::f64), ScalarType::f32);
    return apply_operator(spelling, x, y);
}

Value apply_binary_operator(Context& context, std::string_view spelling, const Value& left, const Value& right) {
    const std::optional<Type> common = get_common_type(left.type, right.type);
    if (!common || (is_bitwise_operator(spelling) && is_floating(common->scalar)))
        fail(context.location(), "the operator '{}' does not take '{}' and '{}'", spelling, to_string(left.type),
             to_string(right.type));
    const Type type = common->with_scalar(get_operand_kind(spelling, left.type, right.type));
    const Value x = convert_implicitly(context, left, type), y = convert_implicitly(context, right, type);
    Value result{type};
    for (size_t i = 0; i < x.components.size(); ++i)
        result.components.push_back(apply_component_operator(spelling, x.components[i], y.components[i]));
    if (result.components[0].type() == ScalarType::boolean)
        result.type.scalar = ScalarKind::boolean;
    return result.is_constant() ? result : make_concrete(context, result);
}

Value apply_unary_operator(Context& context, std::string_view spelling, const Value& operand) {
    if (!operand.type.is_numeric() || (spelling == "~" && is_floating(operand.type.scalar)))
        fail(context.location(), "the operator '{}' does not take '{}'", spelling, to_string(operand.type));
    const ScalarKind kind = spelling == "!" ? ScalarKind::boolean : promote_boolean(operand.type.scalar);
    Value result = convert_implicitly(context, operand, operand.type.with_scalar(kind));
    for (Scalar& x : result.components)
        x = spelling == "!" ? !x : spelling == "~" ? ~x : spelling == "-" ? -x : x;
    return result;
}

// After the branch in evaluate_if(), `x` is itself if the branch was taken, and otherwise any value.
Scalar merge_component(Context& context, Scalar x, const Type& type, Id taken_block, Id skipping_block) {
    if (x.is_constant())
        return x;
    Builder& builder = context.builder;
    const Id type_id = context.types.get(type).id;
    const Id otherwise = type.is_numeric() ? x.make_constant(0).get_id() : builder.declare(spv::OpUndef, type_id, {});
    return Scalar::from_id(builder, x.type(),
                           builder.emit(spv::OpPhi, type_id, {x.get_id(), taken_block, otherwise, skipping_block}));
}

Value evaluate_if(Context& context, Scalar condition, const Expression& expression) {
    Builder& builder = context.builder;
    const Id skipping_block = builder.get_current_block(), then_block = builder.allocate_id(),
             merge_block = builder.allocate_id();
    builder.declare_selection(merge_block);
    builder.branch_if(condition.get_id(), then_block, merge_block);
    builder.begin_block(then_block);
    Value value = evaluate_value(context, expression);
    const Id taken_block = builder.get_current_block();
    builder.begin_block(merge_block);
    if (value.components.empty())
        return value;
    const std::vector<Type> types = value.buffer != nullptr ? std::vector{make_scalar_type(ScalarKind::u32)}
                                                            : get_component_types(value.type, context.location());
    for (size_t i = 0; i < types.size(); ++i)
        value.components[i] = merge_component(context, value.components[i], types[i], taken_block, skipping_block);
    return value;
}

// Evaluates an operand whose value matters only if `selector` equals `needed_if`.
Value evaluate_optional_operand(Context& context, const Value& selector, bool needed_if, const Expression& expression) {
    if (!selector.type.is_numeric() || selector.components.size() != 1)
        return evaluate_value(context, expression);
    const Effects effects = find_effects(context, expression);
    if (effects.has_side_effects ? !context.is_hlsl_2021 : !effects.may_read_out_of_range)
        return evaluate_value(context, expression);
    const Scalar is_true = convert_scalar(selector.components[0], ScalarType::boolean);
    return evaluate_if(context, needed_if ? is_true : !is_true, expression);
}

Value select_numbers(Context& context, const Value& condition, const Value& if_true, const Value& if_false,
                     const Type& common) {
    const std::optional<Type> shape = get_common_type(common, condition.type);
    if (!shape)
        fail(context.location(), "the condition '{}' does not match the operands '{}'", to_string(condition.type),
             to_string(common));
    const Type type = shape->with_scalar(condition.is_constant() ? common.scalar : get_concrete_kind(common.scalar));
    const Value conditions = convert_implicitly(context, condition, type.with_scalar(ScalarKind::boolean));
    Value result = convert_implicitly(context, if_true, type);
    const Value alternative = convert_implicitly(context, if_false, type);
    for (size_t i = 0; i < result.components.size(); ++i)
        result.components[i] = select(conditions.components[i], result.components[i], alternative.components[i]);
    return result;
}

// SPIR-V cannot select textures and samplers, so they go through a variable.
Value select_objects(Context& context, Scalar condition, const Value& if_true, const Value& if_false) {
    Builder& builder = context.builder;
    const Reference result = spill(context, if_false);
    const Id then_block = builder.allocate_id(), merge_block = builder.allocate_id();
    builder.declare_selection(merge_block);
    builder.branch_if(condition.get_id(), then_block, merge_block);
    builder.begin_block(then_block);
    store(context, result, if_true);
    builder.begin_block(merge_block);
    return load(context, result);
}

Value select_aggregates(Context& context, Scalar condition, Value if_true, const Value& if_false) {
    if (condition.is_constant())
        return condition.get_bits() != 0 ? if_true : if_false;
    if (if_true.buffer != if_false.buffer)
        fail_unsupported(context.location(),
                         "choosing between two buffers at run time is not supported, except in an array");
    if (if_true.buffer == nullptr && if_true.type.contains_objects())
        return select_objects(context, condition, if_true, if_false);
    for (size_t i = 0; i < if_true.components.size(); ++i)
        if_true.components[i] = select(condition, if_true.components[i], if_false.components[i]);
    return if_true;
}

bool has_own_side_effects(Context& context, const Expression& expression) {
    const std::string_view name = expression.name.text;
    switch (expression.kind) {
    case Expression::Kind::assignment:
    case Expression::Kind::postfix: return true;
    case Expression::Kind::unary: return name == "++" || name == "--";
    case Expression::Kind::call: return !is_pure_intrinsic(name) || !find_functions(context, expression.name).empty();
    case Expression::Kind::method_call: return !name.starts_with("Load") || expression.operands.size() != 2;
    default: return false;
    }
}

}

Effects find_effects(Context& context, const Expression& expression) {
    Effects effects;
    for (Expressions worklist{&expression}; !worklist.empty() && !effects.has_side_effects;) {
        const Expression& node = *worklist.back();
        worklist.pop_back();
        worklist.insert(worklist.end(), node.operands.begin(), node.operands.end());
        context.builder.count_operations(1);
        effects.has_side_effects = has_own_side_effects(context, node);
        effects.may_read_out_of_range |=
            node.kind == Expression::Kind::method_call ||
            (node.kind == Expression::Kind::index && node.operands[1]->kind != Expression::Kind::literal);
    }
    return effects;
}

Value evaluate_unary(Context& context, const Expression& expression) {
    const std::string_view spelling = expression.name.text;
    // 2147483648 alone does not fit an int.
    if (spelling == "-" && expression.operands[0]->name.text == "2147483648")
        return make_value(ScalarKind::literal_int, Scalar::from_number(context.builder, ScalarType::i32, INT32_MIN));
    const Operand operand = evaluate(context, *expression.operands[0]);
    context.builder.location = expression.location();
    const Value old_value = load(context, operand);
    if (spelling != "++" && spelling != "--")
        return apply_unary_operator(context, spelling, old_value);
    const Value one = make_value(ScalarKind::literal_int, Scalar::from_bits(context.builder, ScalarType::i32, 1));
    const Value new_value = store(context, operand, apply_binary_operator(context, spelling.substr(1), old_value, one));
    return expression.kind == Expression::Kind::postfix ? old_value : new_value;
}

// A long sum is a deep tree, so its left side is walked without recursion.
Value evaluate_binary(Context& context, const Expression& expression) {
    Expressions chain{&expression};
    while (chain.back()->operands[0]->kind == Expression::Kind::binary)
        chain.push_back(chain.back()->operands[0]);
    Value left = evaluate_value(context, *chain.back()->operands[0]);
    for (const Expression* node : chain | std::views::reverse) {
        const std::string_view spelling = node->name.text;
        const Value right = is_logical_operator(spelling)
                                ? evaluate_optional_operand(context, left, spelling == "&&", *node->operands[1])
                                : evaluate_value(context, *node->operands[1]);
        context.builder.location = node->location();
        left = apply_binary_operator(context, spelling, left, right);
    }
    return left;
}

// A compound assignment computes in the common type, and only then converts to that of the destination.
Value evaluate_assignment(Context& context, const Expression& expression) {
    Value value = evaluate_value(context, *expression.operands[1]);
    const Operand destination = evaluate(context, *expression.operands[0]);
    context.builder.location = expression.location();
    if (const std::string_view spelling = expression.name.text; spelling != "=")
        value =
            apply_binary_operator(context, spelling.substr(0, spelling.size() - 1), load(context, destination), value);
    return store(context, destination, value);
}

Value evaluate_conditional(Context& context, const Expression& expression) {
    const Value condition = evaluate_value(context, *expression.operands[0]);
    const Value if_true = evaluate_optional_operand(context, condition, true, *expression.operands[1]);
    const Value if_false = evaluate_optional_operand(context, condition, false, *expression.operands[2]);
    context.builder.location = expression.location();
    if (const std::optional<Type> common = get_common_type(if_true.type, if_false.type))
        return select_numbers(context, condition, if_true, if_false, *common);
    if (if_true.type != if_false.type || !condition.type.is_numeric() || condition.components.size() != 1)
        fail(expression.location(), "the operator '?:' does not take '{}', '{}' and '{}'", to_string(condition.type),
             to_string(if_true.type), to_string(if_false.type));
    return select_aggregates(context, convert_scalar(condition.components[0], ScalarType::boolean), if_true, if_false);
}

}
