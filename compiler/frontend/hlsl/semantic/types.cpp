#include "compiler/frontend/hlsl/semantic/types.hpp"

#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/semantic/declarations.hpp"
#include "compiler/frontend/hlsl/semantic/expressions.hpp"
#include "compiler/frontend/hlsl/semantic/names.hpp"
#include "compiler/frontend/limits.hpp"

#include <ranges>

namespace lanewise::compiler::hlsl {
namespace {

// An interface has no members. Using a variable of one needs dynamic linkage.
constexpr ObjectInfo interface_info{"interface", ObjectInfo::Category::unsupported};

void check_type_depth(const Type& type, const SourceLocation& location) {
    if (type.get_depth() > limits::type_depth)
        fail(location, "a type is nested deeper than the limit of {} levels", limits::type_depth);
}

void declare_type(Context& context, const Name& name, const Type& type) {
    if (name.text.empty())
        return;
    const auto [entry, is_new] = context.scope->types.try_emplace(name.text, type);
    if (!is_new && entry->second != type)
        fail(name.location, "the type '{}' is already declared in this scope", name.text);
    if (type.is_structure() && context.structure_scopes.contains(type.structure))
        context.scope->children[name.text] = context.structure_scopes.at(type.structure);
}

void add_members(Context& context, Structure& structure, const Declaration& declaration) {
    constexpr size_t max_members = 16383; // SPIR-V's limit
    const Type base_type = resolve_type(context, *declaration.type);
    if (const Attribute* offset = find_attribute(declaration.attributes, "vk::offset"))
        context.types.explicit_offsets[&declaration] = evaluate_attribute(context, *offset, 0);
    for (const Declarator& declarator : declaration.declarators) {
        const Member member{apply_dimensions(context, base_type, declarator.dimensions), &declaration, &declarator};
        const SourceLocation& location = declarator.name.location;
        if (member.type.count_leaves() == 0 || declarator.initializer != nullptr)
            fail(location, "the member '{}' must have a size, and no initializer", member.name());
        const auto own_members =
            std::span(structure.members).subspan(structure.base ? structure.base->members.size() : 0);
        if (std::ranges::contains(own_members, member.name(), &Member::name))
            fail(location, "'{}' already has a member '{}'", structure.name, member.name());
        if (structure.members.size() == max_members)
            fail(location, "a structure has more members than the limit of {}", max_members);
        context.builder.count_operations(1 + own_members.size() / 64);
        structure.add_member(member);
    }
}

void inherit_members(Context& context, Structure& structure, Scope& scope, const TypeSyntax& base_syntax) {
    const Type base = resolve_type(context, base_syntax);
    if (base.object == &interface_info)
        return;
    if (!base.is_structure())
        fail(base_syntax.name.location, "a structure cannot inherit from '{}'", to_string(base));
    structure.base = base.structure;
    structure.depth = base.structure->depth + 1;
    context.builder.count_operations(base.structure->members.size());
    for (const Member& member : base.structure->members)
        structure.add_member(member);
    scope.imports.push_back(context.structure_scopes.at(base.structure));
}

// The name is declared after the data members, so that a structure cannot contain itself, and before the methods.
Type define_structure(Context& context, const Declaration& definition) {
    Structure& structure = context.structures.emplace_back(definition.name().text);
    const Type type{.kind = Type::Kind::structure, .structure = &structure};
    Scope& scope = context.create_scope(context.scope);
    scope.structure = &structure;
    context.structure_scopes[&structure] = &scope;
    if (definition.type != nullptr)
        inherit_members(context, structure, scope, *definition.type);
    for (const Declaration* child : definition.children) {
        const ScopeGuard guard(context, scope);
        if (child->kind == Declaration::Kind::variables && !child->type->modifiers.has(Modifier::static_))
            add_members(context, structure, *child);
        else if (child->kind != Declaration::Kind::function)
            declare(context, *child);
    }
    check_type_depth(type, definition.name().location);
    declare_type(context, definition.name(), type);
    const ScopeGuard guard(context, scope);
    for (const Declaration* child : definition.children)
        if (child->kind == Declaration::Kind::function)
            declare(context, *child);
    return type;
}

// An enumeration is an integer type with constants, which are visible with and without its name.
Type define_enumeration(Context& context, const Declaration& definition) {
    const Type type =
        definition.type != nullptr ? resolve_type(context, *definition.type) : make_scalar_type(ScalarKind::i32);
    if (!type.is_scalar() || is_floating(type.scalar))
        fail(definition.name().location, "an enumeration cannot be based on '{}'", to_string(type));
    declare_type(context, definition.name(), type);
    Scope& scope = context.create_scope(context.scope);
    context.scope->children[definition.name().text] = &scope;
    context.scope->imports.push_back(&scope);
    const ScopeGuard guard(context, scope);
    uint64_t next_value = 0;
    for (const Declarator& enumerator : std::span(definition.declarators).subspan(1)) {
        if (enumerator.initializer != nullptr)
            next_value = evaluate_integer_constant(context, *enumerator.initializer, "an enumerator");
        const Scalar value = Scalar::from_bits(context.builder, get_representation(type.scalar), next_value++);
        declare_symbol(context, enumerator.name, {make_value(type.scalar, value)});
    }
    return type;
}

Type define_type(Context& context, const Declaration& definition) {
    if (definition.kind == Declaration::Kind::structure)
        return define_structure(context, definition);
    if (definition.kind == Declaration::Kind::enumeration)
        return define_enumeration(context, definition);
    const Type type{.kind = Type::Kind::object, .object = &interface_info};
    declare_type(context, definition.name(), type);
    return type;
}

// vector<T, N> and matrix<T, R, C>
Type instantiate_numeric_template(Context& context, Type type, const TypeSyntax& syntax) {
    const Type element = resolve_type(context, *syntax.element);
    if (!element.is_scalar() || syntax.arguments.size() > (type.is_matrix() ? 2 : 1))
        fail(syntax.name.location, "expected vector<scalar type, size> or matrix<scalar type, rows, columns>");
    for (size_t i = 0; i < syntax.arguments.size(); ++i) {
        const int64_t size = evaluate_integer_constant(context, *syntax.arguments[i], "a dimension");
        if (size < 1 || size > 4)
            fail(syntax.name.location, "a dimension of a {} must be from 1 to 4, not {}", syntax.name.text, size);
        (type.is_matrix() && i == 0 ? type.rows : type.columns) = uint8_t(size);
    }
    return type.with_scalar(element.scalar);
}

bool is_valid_element(const Type& object, const Type& element) {
    if (object.is_object(ObjectInfo::Category::texture))
        return element.count_components() >= 1 && element.count_components() <= 4 && element.count_leaves() <= 4 &&
               !element.contains_objects();
    return object.is_object(ObjectInfo::Category::constant_buffer) ? element.is_structure()
                                                                   : element.count_leaves() != 0;
}

Type instantiate_object(Context& context, Type type, const TypeSyntax& syntax) {
    const ObjectInfo::Category category = type.object->category;
    if (category == ObjectInfo::Category::unsupported)
        return type;
    if (category == ObjectInfo::Category::sampler || category == ObjectInfo::Category::byte_buffer) {
        if (syntax.element != nullptr)
            fail(syntax.name.location, "'{}' takes no template argument", syntax.name.text);
        return type;
    }
    if (syntax.element == nullptr && category != ObjectInfo::Category::texture)
        fail(syntax.name.location, "'{}' needs an element type, as in {}<T>", syntax.name.text, syntax.name.text);
    type.element = std::make_shared<Type>(syntax.element != nullptr ? resolve_type(context, *syntax.element)
                                                                    : make_vector_type(ScalarKind::f32, 4));
    if (!is_valid_element(type, *type.element))
        fail(syntax.name.location, "'{}' is not a valid element type for '{}'", to_string(*type.element),
             syntax.name.text);
    check_type_depth(type, syntax.name.location);
    return type;
}

Type resolve_type_name(Context& context, const TypeSyntax& syntax) {
    const Type* declared = find_declared_type(context, syntax.name);
    const std::optional<Type> type = declared != nullptr ? *declared : find_builtin_type(syntax.name.text);
    if (!type)
        fail_undeclared(context, syntax.name, "type");
    if (declared == nullptr && type->object != nullptr)
        return instantiate_object(context, *type, syntax);
    if (syntax.element == nullptr)
        return *type;
    if (syntax.name.text != "vector" && syntax.name.text != "matrix")
        fail(syntax.name.location, "'{}' takes no template argument", syntax.name.text);
    return instantiate_numeric_template(context, *type, syntax);
}

Type set_matrix_order(Type type, bool is_row_major) {
    if (type.is_array())
        return make_array_type(set_matrix_order(*type.element, is_row_major), type.length);
    type.is_row_major = is_row_major && type.is_matrix();
    type.has_explicit_order = true;
    return type;
}

// A keyword always decides. #pragma pack_matrix applies only to a matrix whose typedef has not given it an order.
Type apply_matrix_order(const Type& type, const TypeSyntax& syntax) {
    const bool is_row_major = syntax.modifiers.has(Modifier::row_major);
    const bool is_column_major = syntax.modifiers.has(Modifier::column_major);
    if (is_row_major && is_column_major)
        fail(syntax.name.location, "a matrix cannot be both row_major and column_major");
    if (is_row_major || is_column_major)
        return set_matrix_order(type, is_row_major);
    const bool follows_pragma = syntax.packs_row_major.has_value() && type.is_matrix() && !type.has_explicit_order;
    return follows_pragma ? set_matrix_order(type, *syntax.packs_row_major) : type;
}

Type make_unsigned(const Type& type, const SourceLocation& location) {
    if (!type.is_numeric() || is_floating(type.scalar) || type.scalar == ScalarKind::boolean)
        fail(location, "'{}' cannot be unsigned", to_string(type));
    // Each unsigned kind follows the signed one.
    return is_signed_integer(get_representation(type.scalar)) ? type.with_scalar(ScalarKind(uint8_t(type.scalar) + 1))
                                                              : type;
}

}

Type resolve_type(Context& context, const TypeSyntax& syntax) {
    Type type =
        syntax.definition != nullptr ? define_type(context, *syntax.definition) : resolve_type_name(context, syntax);
    if (syntax.modifiers.has(Modifier::unsigned_))
        type = make_unsigned(type, syntax.name.location);
    return apply_dimensions(context, apply_matrix_order(type, syntax), syntax.dimensions);
}

Type apply_dimensions(Context& context, Type type, const Expressions& dimensions) {
    for (const Expression* dimension : dimensions | std::views::reverse) {
        const int64_t length =
            dimension != nullptr ? evaluate_integer_constant(context, *dimension, "an array size") : 0;
        if (dimension != nullptr && (length <= 0 || length > INT32_MAX))
            fail(dimension->location(), "an array size must be from 1 to {}, not {}", INT32_MAX, length);
        if (type.count_leaves() == 0)
            fail(context.location(), "the elements of an array cannot have the type '{}'", to_string(type));
        type = make_array_type(std::move(type), uint32_t(length));
        check_type_depth(type, context.location());
    }
    return type;
}

void declare_type_aliases(Context& context, const Declaration& declaration) {
    const Type type = resolve_type(context, *declaration.type);
    for (const Declarator& declarator : declaration.declarators)
        declare_type(context, declarator.name, apply_dimensions(context, type, declarator.dimensions));
}

}
