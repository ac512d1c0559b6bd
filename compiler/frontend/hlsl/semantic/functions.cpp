#include "compiler/frontend/hlsl/semantic/functions.hpp"

#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/semantic/names.hpp"
#include "compiler/frontend/hlsl/semantic/resources.hpp"
#include "compiler/frontend/hlsl/semantic/statements.hpp"
#include "compiler/frontend/hlsl/semantic/types.hpp"
#include "support/text.hpp"

namespace lanewise::compiler::hlsl {
namespace {

std::vector<Parameter> resolve_parameters(Context& context, const Declaration& function) {
    std::vector<Parameter> parameters;
    for (const Declaration* declaration : function.children) {
        const Declarator& declarator = declaration->declarators[0];
        const SourceLocation& location = context.builder.location = declarator.name.location;
        const Parameter parameter{
            apply_dimensions(context, resolve_type(context, *declaration->type), declarator.dimensions), declaration,
            declarator.initializer};
        const Modifiers modifiers = declaration->type->modifiers;
        if (parameter.type.count_leaves() == 0 && !parameter.type.contains_objects())
            fail(location, "a parameter cannot have the type '{}'", to_string(parameter.type));
        if (parameter.is_output() &&
            (parameter.default_value != nullptr || modifiers.has(Modifier::uniform) || modifiers.has(Modifier::const_)))
            fail(location, "an output parameter cannot be const or uniform, or have a default value");
        if (parameter.default_value == nullptr && !parameters.empty() && parameters.back().default_value != nullptr)
            fail(location, "a parameter after one with a default value needs one too");
        parameters.push_back(parameter);
    }
    return parameters;
}

bool has_same_parameters(const Function& a, const Function& b) {
    return std::ranges::equal(a.parameters, b.parameters, [](const Parameter& x, const Parameter& y) {
        return x.type == y.type && x.is_input() == y.is_input() && x.is_output() == y.is_output();
    });
}

// A definition keeps the default values of its prototype.
void merge_declarations(Function& previous, Function function) {
    const Name& name = function.declaration->name();
    if (previous.return_type != function.return_type)
        fail(name.location, "'{}' was declared to return '{}'", describe_function(function),
             to_string(previous.return_type));
    if (function.declaration->body == nullptr)
        return;
    if (previous.declaration->body != nullptr)
        fail(name.location, "'{}' is already defined", describe_function(function));
    for (size_t i = 0; i < function.parameters.size(); ++i)
        if (previous.parameters[i].default_value != nullptr)
            function.parameters[i].default_value = previous.parameters[i].default_value;
    previous.declaration = function.declaration;
    previous.parameters = std::move(function.parameters);
}

// Begins the SPIR-V function, and points the instance's parameters at its own.
void begin_instance(Context& context, FunctionInstance& instance) {
    Builder& builder = context.builder;
    Words types;
    for (const Operand& parameter : instance.parameters) {
        if (const Reference* reference = parameter.get_reference())
            types.push_back(builder.get_pointer_type(reference->storage_class, reference->storage->id));
        else if (!parameter.get_value()->components.empty())
            types.push_back(builder.get_scalar_type(ScalarType::u32));
    }
    const Words ids = builder.begin_function(instance.id, context.types.get(instance.function->return_type).id, types);
    builder.set_name(instance.id, instance.function->declaration->name().text);
    for (auto id = ids.begin(); Operand& parameter : instance.parameters) {
        if (const Reference* reference = parameter.get_reference())
            parameter =
                Reference{reference->type, reference->is_writable, *id++, reference->storage_class, reference->storage};
        else if (Scalars& index = std::get<Value>(parameter).components; !index.empty())
            index = {Scalar::from_id(builder, ScalarType::u32, *id++)};
    }
}

void declare_members(Context& context, Reference object, const Structure& structure) {
    // A derived structure starts with the members of its base, so their indices are the same in both.
    object.type.structure = &structure;
    context.builder.count_operations(structure.members.size());
    for (uint32_t i = 0; i < structure.members.size(); ++i)
        context.scope->variables.insert_or_assign(structure.members[i].name(),
                                                  Symbol{select_member(context, object, i)});
}

void declare_parameters(Context& context, const FunctionInstance& instance) {
    for (size_t i = 0; const Parameter& parameter : instance.function->parameters) {
        Operand operand = instance.parameters[i++];
        if (auto* reference = std::get_if<Reference>(&operand)) {
            reference->is_writable = !parameter.declaration->type->modifiers.has(Modifier::const_);
            context.builder.set_name(reference->variable, parameter.declaration->name().text);
        }
        declare_symbol(context, parameter.declaration->name(), {operand});
    }
}

void finish_function(Context& context, const Function& function) {
    Builder& builder = context.builder;
    builder.location = function.declaration->body->end_location;
    if (function.return_type.is_void())
        builder.terminate_block(spv::OpReturn);
    else if (context.function.has_return)
        builder.terminate_block(spv::OpReturnValue,
                                {builder.declare(spv::OpUndef, context.types.get(function.return_type).id, {})});
    else
        fail(builder.location, "'{}' must return a '{}'", function.declaration->name().text,
             to_string(function.return_type));
    builder.end_function();
}

void emit_instance(Context& context, FunctionInstance instance) {
    const Function& function = *instance.function;
    const Name& name = function.declaration->name();
    if (function.declaration->body == nullptr)
        fail_unsupported(name.location, "'{}' is called, but has no definition", describe_function(function));
    context.builder.location = name.location;
    context.function = {instance.id, function.return_type};
    begin_instance(context, instance);

    const ScopeGuard declaring_scope(context, *function.scope);
    const ScopeGuard member_scope = enter_local_scope(context);
    if (function.is_method) {
        context.function.this_reference = *instance.parameters.back().get_reference();
        declare_members(context, *context.function.this_reference, *function.scope->structure);
    }
    const ScopeGuard parameter_scope = enter_local_scope(context);
    declare_parameters(context, instance);
    emit_statement(context, *function.declaration->body);
    finish_function(context, function);
}

Operand make_placeholder(Context& context, const Type& type) {
    if (type.is_object(ObjectInfo::Category::constant_buffer))
        return make_placeholder(context, *type.element);
    if (type.get_innermost_element().is_buffer())
        return Value{type, {}, &create_buffer(context, "", type, spv::StorageClassStorageBuffer)};
    return Reference{type, true, 0, spv::StorageClassFunction, &context.types.get(type)};
}

void check_function(Context& context, Function& function) {
    context.builder.location = function.declaration->name().location;
    Operands parameters;
    for (const Parameter& parameter : function.parameters)
        parameters.push_back(make_placeholder(context, parameter.type));
    if (function.is_method)
        parameters.push_back(
            make_placeholder(context, {.kind = Type::Kind::structure, .structure = function.scope->structure}));
    emit_instance(context, {&function, context.builder.allocate_id(), parameters});
}

}

std::string describe_function(const Function& function) {
    std::vector<std::string> types;
    for (const Parameter& parameter : function.parameters)
        types.push_back((!parameter.is_output() ? ""
                         : parameter.is_input() ? "inout "
                                                : "out ") +
                        to_string(parameter.type));
    return std::format("{}({})", function.declaration->name().text, join(types, ", "));
}

void declare_function(Context& context, const Declaration& declaration) {
    const Name& name = declaration.name();
    Scope& scope = resolve_qualifiers(context, name);
    const ScopeGuard guard(context, scope);
    Function function{.declaration = &declaration,
                      .scope = &scope,
                      .return_type = resolve_type(context, *declaration.type),
                      .parameters = resolve_parameters(context, declaration),
                      .token_index = name.location.token_index,
                      .is_method = scope.structure != nullptr && !declaration.type->modifiers.has(Modifier::static_)};
    if (!function.return_type.is_void())
        require_value_type(function.return_type, name.location);
    else if (!declaration.declarators[0].semantic.empty())
        fail(name.location, "'{}' returns void, so it cannot have a semantic", name.text);
    std::vector<Function*>& overloads = scope.functions[name.text];
    context.builder.count_operations(overloads.size());
    for (Function* previous : overloads)
        if (has_same_parameters(*previous, function))
            return merge_declarations(*previous, std::move(function));
    overloads.push_back(&context.functions.emplace_back(std::move(function)));
}

Id request_instance(Context& context, Function& function, const Operands& parameters) {
    std::vector<uintptr_t> key{uintptr_t(&function)};
    for (const Operand& parameter : parameters) {
        if (const Reference* reference = parameter.get_reference())
            key.insert(key.end(), {reference->storage->id, reference->storage_class, reference->is_writable});
        else
            key.push_back(uintptr_t(parameter.get_value()->buffer));
    }
    Id& id = context.instance_ids[key];
    if (id == 0) {
        id = context.builder.allocate_id();
        context.pending_instances.push_back({&function, id, parameters});
    }
    return id;
}

void emit_pending_instances(Context& context) {
    for (; !context.pending_instances.empty(); context.pending_instances.pop_front()) {
        context.pending_instances.front().function->is_instantiated = true;
        emit_instance(context, context.pending_instances.front());
    }
}

void check_unused_functions(Context& context) {
    // A local structure adds its methods to the list while it is walked.
    for (size_t i = 0; i < context.functions.size(); ++i) {
        context.builder.forget_blocks();
        try {
            if (!context.functions[i].is_instantiated)
                check_function(context, context.functions[i]);
        } catch (const UnsupportedError&) {
            // The function is for another stage, or for another compiler.
        }
    }
}

}
