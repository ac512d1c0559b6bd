// Variables that belong to the shader itself. Those that a job gives data for are in resources.cpp.
#include "compiler/frontend/hlsl/semantic/declarations.hpp"

#include "compiler/frontend/hlsl/emit/conversions.hpp"
#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/semantic/expressions.hpp"
#include "compiler/frontend/hlsl/semantic/functions.hpp"
#include "compiler/frontend/hlsl/semantic/names.hpp"
#include "compiler/frontend/hlsl/semantic/resources.hpp"
#include "compiler/frontend/hlsl/semantic/types.hpp"

namespace lanewise::compiler::hlsl {
namespace {

std::optional<Value> evaluate_initial_value(Context& context, const Variable& variable) {
    if (variable.declarator.initializer == nullptr)
        return std::nullopt;
    Value value = evaluate_initializer(context, *variable.declarator.initializer, variable.type);
    context.builder.location = variable.name().location;
    return value;
}

// A constant needs no storage, and a variable of a buffer type is another name for the buffer.
bool needs_no_storage(const Variable& variable, const std::optional<Value>& value) {
    if (value && value->buffer != nullptr)
        return !variable.has(Modifier::static_) || std::ranges::all_of(value->components, &Scalar::is_constant);
    return value && variable.has(Modifier::const_) && value->is_constant();
}

// A static variable starts as zero.
Reference create_static_variable(Context& context, const Type& type, std::string_view name) {
    require_value_type(type, context.location());
    const Id zero =
        type.contains_objects() ? 0 : context.builder.declare(spv::OpConstantNull, context.types.get(type).id, {});
    return create_variable(context, type, spv::StorageClassPrivate, name, zero);
}

Operand define_variable(Context& context, const Variable& variable, bool is_static) {
    const std::optional<Value> value = evaluate_initial_value(context, variable);
    if (needs_no_storage(variable, value))
        return *value;
    if (variable.has(Modifier::const_) && !value && !is_static)
        fail(variable.name().location, "the constant '{}' needs an initializer", variable.name().text);
    const Type& type = value ? value->type : variable.type;
    Reference reference =
        is_static && !value
            ? create_static_variable(context, type, variable.name().text)
            : create_variable(context, type, is_static ? spv::StorageClassPrivate : spv::StorageClassFunction,
                              variable.name().text);
    if (value)
        store(context, reference, *value);
    reference.is_writable = !variable.has(Modifier::const_);
    return reference;
}

// It is initialized when control first reaches it, and all instances of its function share it.
Operand define_static_local(Context& context, const Variable& variable) {
    Builder& builder = context.builder;
    const bool is_new = !context.static_locals.contains(&variable.declarator);
    auto& [reference, is_initialized] = context.static_locals[&variable.declarator];
    if (is_new)
        is_initialized = create_static_variable(context, make_scalar_type(ScalarKind::boolean), "");
    const Id condition = load(context, is_initialized).components[0].get_id();
    const Id initializing_block = builder.allocate_id(), merge_block = builder.allocate_id();
    builder.declare_selection(merge_block);
    builder.branch_if(condition, merge_block, initializing_block);
    builder.begin_block(initializing_block);
    const std::optional<Value> value = evaluate_initial_value(context, variable);
    const bool has_storage = !needs_no_storage(variable, value);
    if (has_storage && reference.variable == 0)
        reference = create_static_variable(context, value ? value->type : variable.type, variable.name().text);
    if (has_storage && value) {
        store(context, reference, *value);
        store(context, is_initialized,
              make_value(ScalarKind::boolean, Scalar::from_bits(builder, ScalarType::boolean, 1)));
    }
    builder.begin_block(merge_block);
    Reference result = reference;
    result.is_writable = !variable.has(Modifier::const_);
    return has_storage ? Operand(result) : *value;
}

Operand define_shared_variable(Context& context, const Variable& variable) {
    if (variable.declarator.initializer != nullptr || variable.type.contains_objects())
        fail(variable.name().location, "the groupshared variable '{}' cannot have an initializer, or hold a resource",
             variable.name().text);
    return create_variable(context, variable.type, spv::StorageClassWorkgroup, variable.name().text);
}

Operand define_specialization_constant(Context& context, const Variable& variable, const Attribute& attribute) {
    Builder& builder = context.builder;
    const std::optional<Value> value = evaluate_initial_value(context, variable);
    if (!value || !value->is_constant() || !value->type.is_scalar())
        fail(variable.name().location, "the specialization constant '{}' must be a scalar with a constant initializer",
             variable.name().text);
    const Scalar initial = value->components[0];
    const Id id = builder.declare_specialization_constant(initial.type(), initial.get_bits());
    builder.decorate(id, spv::DecorationSpecId, evaluate_attribute(context, attribute, 0));
    builder.set_name(id, variable.name().text);
    return make_value(value->type.scalar, Scalar::from_id(builder, initial.type(), id));
}

Symbol define_global(Context& context, const Variable& variable) {
    if (variable.has(Modifier::static_) && (variable.has(Modifier::uniform) || variable.has(Modifier::extern_)))
        fail(variable.name().location, "'{}' cannot be both static and uniform or extern", variable.name().text);
    if (variable.has(Modifier::groupshared))
        return {define_shared_variable(context, variable)};
    if (const Attribute* attribute = variable.find_attribute("vk::constant_id"))
        return {define_specialization_constant(context, variable, *attribute)};
    const bool is_constant = variable.has(Modifier::const_) && variable.declarator.initializer != nullptr &&
                             !variable.has(Modifier::uniform) && !variable.has(Modifier::extern_) &&
                             is_loose_block(*context.block);
    if (variable.has(Modifier::static_) || is_constant)
        return {define_variable(context, variable, true)};
    try {
        return {declare_resource(context, variable)};
    } catch (const UnsupportedError& error) {
        return {.error = error};
    }
}

Symbol define_local(Context& context, const Variable& variable) {
    for (const Modifier modifier :
         {Modifier::groupshared, Modifier::uniform, Modifier::extern_, Modifier::in, Modifier::out})
        if (variable.has(modifier))
            fail(variable.name().location, "the local variable '{}' cannot be groupshared, uniform, extern, in or out",
                 variable.name().text);
    return {variable.has(Modifier::static_) ? define_static_local(context, variable)
                                            : define_variable(context, variable, false)};
}

void declare_variables(Context& context, const Declaration& declaration, Symbol (*define)(Context&, const Variable&)) {
    context.builder.location = declaration.type->name.location;
    // `struct S;` only announces a name.
    if (declaration.declarators.empty() && declaration.type->definition == nullptr)
        return;
    const Type type = resolve_type(context, *declaration.type);
    for (const Declarator& declarator : declaration.declarators) {
        context.builder.location = declarator.name.location;
        const Variable variable{apply_dimensions(context, type, declarator.dimensions), declaration, declarator};
        context.builder.location = declarator.name.location;
        if (variable.type.is_void())
            fail(declarator.name.location, "the variable '{}' cannot be void", declarator.name.text);
        declare_symbol(context, declarator.name, define(context, variable));
    }
}

void declare_namespace(Context& context, const Declaration& declaration) {
    const std::string_view name = declaration.name().text;
    Scope*& scope = context.scope->children[name];
    if (scope == nullptr)
        scope = name.empty() ? context.scope : &context.create_scope(context.scope);
    const ScopeGuard guard(context, *scope);
    for (const Declaration* child : declaration.children)
        declare(context, *child);
}

}

void declare(Context& context, const Declaration& declaration) {
    using Kind = Declaration::Kind;
    if (declaration.kind == Kind::variables)
        return declare_variables(context, declaration, define_global);
    if (declaration.kind == Kind::type_alias)
        return declare_type_aliases(context, declaration);
    context.builder.location = declaration.name().location;
    if (declaration.kind == Kind::function)
        declare_function(context, declaration);
    else if (declaration.kind == Kind::namespace_)
        declare_namespace(context, declaration);
    else if (declaration.kind == Kind::using_namespace)
        context.scope->imports.push_back(&resolve_namespace(context, declaration.name()));
    else
        declare_uniform_block(context, declaration);
}

void declare_local(Context& context, const Declaration& declaration) {
    using Kind = Declaration::Kind;
    if (declaration.kind == Kind::variables)
        declare_variables(context, declaration, define_local);
    else if (declaration.kind == Kind::type_alias || declaration.kind == Kind::using_namespace)
        declare(context, declaration);
    else
        fail(declaration.name().location, "'{}' cannot be declared inside a function", declaration.name().text);
}

}
