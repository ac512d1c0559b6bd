// Arguments are copied into variables before a call, and outputs copied back after it. Buffers cannot be copied, so a
// function is specialized for them instead.
#include "compiler/frontend/hlsl/semantic/calls.hpp"

#include "compiler/frontend/hlsl/emit/conversions.hpp"
#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/library/intrinsics.hpp"
#include "compiler/frontend/hlsl/library/methods.hpp"
#include "compiler/frontend/hlsl/semantic/expressions.hpp"
#include "compiler/frontend/hlsl/semantic/functions.hpp"
#include "compiler/frontend/hlsl/semantic/names.hpp"
#include "compiler/frontend/hlsl/semantic/operators.hpp"
#include "compiler/frontend/hlsl/semantic/types.hpp"
#include "compiler/frontend/translate/variables.hpp"
#include "support/text.hpp"

namespace lanewise::compiler::hlsl {
namespace {

// Arguments are evaluated from left to right, so f(i, i++) passes the old i twice.
Operands evaluate_arguments(Context& context, std::span<const Expression* const> expressions) {
    Operands arguments;
    size_t snapshot_count = 0;
    for (const Expression* expression : expressions) {
        const bool has_side_effects = !arguments.empty() && find_effects(context, *expression).has_side_effects;
        for (; has_side_effects && snapshot_count < arguments.size(); ++snapshot_count) {
            auto* reference = std::get_if<Reference>(&arguments[snapshot_count]);
            if (reference != nullptr && reference->is_writable && reference->type.is_numeric())
                reference->snapshot = load(context, *reference);
        }
        arguments.push_back(evaluate(context, *expression));
    }
    return arguments;
}

// A parameter ConstantBuffer<T> takes the T that such a buffer is used as.
const Type& get_passed_type(const Parameter& parameter) {
    return parameter.type.is_object(ObjectInfo::Category::constant_buffer) ? *parameter.type.element : parameter.type;
}

std::optional<uint64_t> get_call_cost(const Function& function, const Operands& arguments) {
    const std::vector<Parameter>& parameters = function.parameters;
    if (arguments.size() > parameters.size() ||
        (arguments.size() < parameters.size() && parameters[arguments.size()].default_value == nullptr))
        return std::nullopt;
    uint64_t total = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const Type &argument = arguments[i].type(), &parameter = get_passed_type(parameters[i]);
        const auto input_cost = parameters[i].is_input() ? get_conversion_cost(argument, parameter) : 0;
        const auto output_cost = parameters[i].is_output() ? get_conversion_cost(parameter, argument) : 0;
        if (!input_cost || !output_cost)
            return std::nullopt;
        total += *input_cost + *output_cost;
    }
    return total;
}

// The viable candidates with the lowest cost.
std::vector<Function*> find_best_overloads(Context& context, const std::vector<Function*>& candidates,
                                           const Operands& arguments) {
    std::vector<Function*> best;
    uint64_t best_cost = UINT64_MAX;
    context.builder.count_operations(candidates.size());
    for (Function* candidate : candidates) {
        const std::optional<uint64_t> cost = get_call_cost(*candidate, arguments);
        if (!cost || *cost > best_cost)
            continue;
        if (std::exchange(best_cost, *cost) != *cost)
            best.clear();
        best.push_back(candidate);
    }
    return best;
}

Function& resolve_overload(Context& context, const Name& name, const std::vector<Function*>& candidates,
                           const Operands& arguments) {
    constexpr size_t max_listed = 8;
    const std::vector<Function*> best = find_best_overloads(context, candidates, arguments);
    if (best.size() == 1)
        return *best[0];
    std::vector<std::string> types, signatures;
    for (const Operand& argument : arguments)
        types.push_back(to_string(argument.type()));
    for (const Function* function : best.empty() ? candidates : best)
        if (signatures.size() < max_listed)
            signatures.push_back(describe_function(*function));
    fail(name.location, "the call '{}({})' {} {}", name.text, join(types, ", "),
         best.empty() ? "does not match" : "is ambiguous between", join(signatures, best.empty() ? " or " : " and "));
}

// A variable that holds a copy of the argument, or else the buffer itself.
Operand pass_argument(Context& context, const Parameter& parameter, const Operand& argument) {
    Type type = get_passed_type(parameter);
    if (type.get_innermost_element().is_buffer()) {
        if (parameter.is_output())
            fail_unsupported(context.location(), "a buffer cannot be copied out of a function");
        return load_as(context, argument, type);
    }
    type.format = argument.type().format;
    const Reference copy = create_variable(context, type, spv::StorageClassFunction, spirv::argument_copy);
    if (parameter.is_input())
        store(context, copy, load(context, argument));
    return copy;
}

// `this` is passed by reference, so that a method on an element of a buffer accesses only what it uses.
Reference pass_object(Context& context, const Operand& object) {
    const Reference* reference = object.get_reference();
    if (reference != nullptr && !reference->texel)
        return *reference;
    const Reference copy = create_variable(context, object.type(), spv::StorageClassFunction, "");
    store(context, copy, load(context, object));
    return copy;
}

Operand get_implicit_object(const Context& context, const Function& method, const Name& name) {
    const std::optional<Reference>& object = context.function.this_reference;
    if (!object || !object->type.structure->derives_from(method.scope->structure))
        fail(name.location, "the method '{}' needs an object", name.text);
    return *object;
}

}

Value call_function(Context& context, Function& function, Operands arguments, std::optional<Operand> object) {
    Builder& builder = context.builder;
    const SourceLocation location = builder.location;
    for (const Parameter& parameter : std::span(function.parameters).subspan(arguments.size())) {
        const ScopeGuard guard(context, *function.scope);
        arguments.push_back(evaluate_initializer(context, *parameter.default_value, parameter.type));
    }
    builder.location = location;
    Operands passed;
    for (size_t i = 0; i < arguments.size(); ++i)
        passed.push_back(pass_argument(context, function.parameters[i], arguments[i]));
    if (function.is_method)
        passed.push_back(pass_object(context, object.value()));

    Words operands{request_instance(context, function, passed)};
    for (const Operand& operand : passed) {
        if (const Reference* reference = operand.get_reference())
            operands.push_back(get_pointer(context, *reference));
        else if (!operand.get_value()->components.empty())
            operands.push_back(operand.get_value()->components[0].get_id());
    }
    const StorageType& return_type = context.types.get(function.return_type);
    Value result{function.return_type,
                 decompose(builder, return_type, builder.emit(spv::OpFunctionCall, return_type.id, operands))};
    for (size_t i = 0; i < arguments.size(); ++i)
        if (function.parameters[i].is_output())
            store(context, arguments[i], load(context, passed[i]));
    return result;
}

// A function of the shader's own takes precedence over an intrinsic if the arguments fit it.
Value evaluate_call(Context& context, const Expression& expression) {
    const Name& name = expression.name;
    const std::vector<Function*> candidates = find_functions(context, name);
    if (candidates.empty() && !is_intrinsic(name.text))
        fail_undeclared(context, name, "function");
    if (name.text == "clip" && context.function.is_in_continue_block)
        fail_unsupported(name.location, "'clip' is not supported in a loop's increment or in the condition of a 'do'");
    const Operands arguments = evaluate_arguments(context, expression.operands);
    context.builder.location = name.location;
    if (candidates.empty() ||
        (accepts_arguments(name.text, arguments) && find_best_overloads(context, candidates, arguments).empty()))
        return call_intrinsic(context, name.text, arguments);
    Function& function = resolve_overload(context, name, candidates, arguments);
    if (function.is_method)
        return call_function(context, function, arguments, get_implicit_object(context, function, name));
    return call_function(context, function, arguments);
}

Value evaluate_method_call(Context& context, const Expression& expression) {
    const Name& name = expression.name;
    const Operand object = evaluate(context, *expression.operands[0]);
    const Operands arguments = evaluate_arguments(context, std::span(expression.operands).subspan(1));
    const auto template_argument =
        expression.type != nullptr ? std::optional(resolve_type(context, *expression.type)) : std::nullopt;
    context.builder.location = name.location;
    if (!object.type().is_structure())
        return call_method({context, load(context, object), name.text, template_argument, arguments});
    const std::vector<Function*> methods = find_methods(context, *object.type().structure, name);
    if (methods.empty())
        fail(name.location, "'{}' has no method '{}'", to_string(object.type()), name.text);
    return call_function(context, resolve_overload(context, name, methods, arguments), arguments, object);
}

}
