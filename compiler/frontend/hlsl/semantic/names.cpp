#include "compiler/frontend/hlsl/semantic/names.hpp"

#include "compiler/frontend/hlsl/library/intrinsics.hpp"
#include "support/text.hpp"

#include <ranges>

namespace lanewise::compiler::hlsl {
namespace {

struct UnsupportedFeature {
    std::string_view description;
    std::string_view name_prefixes; // separated by spaces
};

constexpr UnsupportedFeature unsupported_features[] = {
    {"ray tracing",
     "TraceRay ReportHit CallShader IgnoreHit AcceptHit DispatchRays WorldRay ObjectRay RayT RayFlags "
     "InstanceID InstanceIndex PrimitiveIndex GeometryIndex HitKind ObjectToWorld WorldToObject RAY_FLAG_ "
     "HIT_KIND_ COMMITTED_ CANDIDATE_ RaytracingShaderConfig RaytracingPipelineConfig"},
    {"mesh shading", "SetMeshOutputCounts DispatchMesh"},
    {"tessellation", "ProcessIsolineTess ProcessQuadTess ProcessTriTess Process2DQuadTess"},
    {"Direct3D 9's texture functions", "tex1D tex2D tex3D texCUBE"},
    {"Shader Model 6.1 and later", "GetAttributeAtVertex WaveMatch WaveMultiPrefix ResourceDescriptorHeap "
                                   "SamplerDescriptorHeap pack_ unpack_ int8_t4_packed uint8_t4_packed "
                                   "InterlockedCompareStoreFloat InterlockedCompareExchangeFloat"},
    {"Direct3D's debugging and texture shader functions", "printf errorf abort noise"},
};

// Calls `visit` for `scope` and all that it imports, until it returns true.
template <class Visitor>
bool visit_with_imports(Scope& scope, const Visitor& visit) {
    if (visit(scope))
        return true;
    std::vector<Scope*> imports = scope.imports;
    for (size_t i = 0; i < imports.size(); ++i) {
        if (visit(*imports[i]))
            return true;
        for (Scope* import : imports[i]->imports)
            if (!std::ranges::contains(imports, import))
                imports.push_back(import);
    }
    return false;
}

// The same for each scope that `name` may be declared in, from the innermost.
template <class Visitor>
void visit_candidate_scopes(Context& context, const Name& name, const Visitor& visit) {
    Scope* scope = &resolve_qualifiers(context, name);
    while (scope != nullptr && !visit_with_imports(*scope, visit))
        scope = name.qualifiers.empty() ? scope->parent : nullptr;
}

Scope& resolve_child(Scope& start, bool searches_parents, std::string_view name, const SourceLocation& location) {
    Scope* child = nullptr;
    const auto find_child = [&](Scope& scope) {
        child = scope.children.contains(name) ? scope.children.at(name) : nullptr;
        return child != nullptr;
    };
    for (Scope* scope = &start; scope != nullptr; scope = searches_parents ? scope->parent : nullptr)
        if (visit_with_imports(*scope, find_child))
            return *child;
    if (name == "vk")
        fail_unsupported(location, "the functions and types in the namespace 'vk' are not supported");
    fail(location, "'{}' is not a namespace or a structure", name);
}

// Methods are visible in their whole structure, and other functions from their first declaration on.
bool collect_functions(const Scope& scope, const Name& name, std::vector<Function*>& functions) {
    if (const auto entry = scope.functions.find(name.text); entry != scope.functions.end())
        for (Function* function : entry->second)
            if (scope.structure != nullptr || function->token_index <= name.location.token_index)
                functions.push_back(function);
    return !functions.empty();
}

std::string suggest_name(const Context& context, std::string_view name) {
    constexpr size_t max_name_length = 64;
    std::vector<std::string_view> names;
    for (const Scope* scope = context.scope; scope != nullptr; scope = scope->parent) {
        std::ranges::copy(scope->variables | std::views::keys, std::back_inserter(names));
        std::ranges::copy(scope->functions | std::views::keys, std::back_inserter(names));
        std::ranges::copy(scope->types | std::views::keys, std::back_inserter(names));
    }
    std::ranges::transform(get_intrinsics(), std::back_inserter(names), &Intrinsic::name);
    // Only a name that differs in letter case, or is about as long and starts alike, is likely to be the intended one.
    std::erase_if(names, [&](std::string_view candidate) {
        return name.size() > max_name_length || candidate == name || candidate.size() < 3 ||
               std::max(candidate.size(), name.size()) - std::min(candidate.size(), name.size()) > 1 ||
               lower_case(candidate.substr(0, 2)) != lower_case(name.substr(0, 2));
    });
    return names.empty() ? "" : std::format("; did you mean '{}'?", nearest_name(name, names));
}

}

Scope& resolve_qualifiers(Context& context, const Name& name) {
    Scope* scope = context.scope;
    for (bool is_first = true; const std::string_view qualifier : name.qualifiers) {
        scope = qualifier.empty() ? &context.scopes[0] : &resolve_child(*scope, is_first, qualifier, name.location);
        is_first = false;
    }
    return *scope;
}

Scope& resolve_namespace(Context& context, const Name& name) {
    return resolve_child(resolve_qualifiers(context, name), name.qualifiers.empty(), name.text, name.location);
}

void declare_symbol(Context& context, const Name& name, Symbol symbol) {
    Scope& scope = resolve_qualifiers(context, name);
    const auto previous = scope.variables.find(name.text);
    // A qualified name defines a static member that its structure has declared.
    if (previous != scope.variables.end() && !previous->second.is_loop_variable && name.qualifiers.empty())
        fail(name.location, "'{}' is already declared in this scope", name.text);
    symbol.token_index = scope.structure != nullptr ? 0 : name.location.token_index;
    if (!name.text.empty())
        scope.variables.insert_or_assign(name.text, std::move(symbol));
}

Operand resolve_variable(Context& context, const Name& name) {
    const Symbol* symbol = nullptr;
    Id owner = 0;
    visit_candidate_scopes(context, name, [&](const Scope& scope) {
        const auto entry = scope.variables.find(name.text);
        if (entry == scope.variables.end() || entry->second.token_index > name.location.token_index)
            return false;
        if (symbol == nullptr || !entry->second.is_loop_variable)
            std::tie(symbol, owner) = std::pair(&entry->second, scope.function);
        return !symbol->is_loop_variable;
    });
    if (symbol == nullptr)
        fail_undeclared(context, name, "variable");
    if (symbol->error)
        throw UnsupportedError(name.location.resolve(), "'{}' cannot be used: {}", name.text, symbol->error->what());
    const Value* value = symbol->operand.get_value();
    if (owner != 0 && owner != context.function.id && (value == nullptr || !value->is_constant()))
        fail(name.location, "'{}' is a local variable of another function", name.text);
    context.builder.count_operations(value != nullptr ? value->components.size() / 16 : 0);
    return symbol->operand;
}

const Type* find_declared_type(Context& context, const Name& name) {
    const Type* type = nullptr;
    visit_candidate_scopes(context, name, [&](const Scope& scope) {
        const auto entry = scope.types.find(name.text);
        type = entry != scope.types.end() ? &entry->second : nullptr;
        return type != nullptr;
    });
    return type;
}

std::vector<Function*> find_functions(Context& context, const Name& name) {
    std::vector<Function*> functions;
    visit_candidate_scopes(context, name,
                           [&](const Scope& scope) { return collect_functions(scope, name, functions); });
    return functions;
}

std::vector<Function*> find_methods(Context& context, const Structure& structure, const Name& name) {
    std::vector<Function*> methods;
    visit_with_imports(*context.structure_scopes.at(&structure),
                       [&](const Scope& scope) { return collect_functions(scope, name, methods); });
    return methods;
}

void fail_undeclared(Context& context, const Name& name, std::string_view kind) {
    for (const auto& [description, name_prefixes] : unsupported_features)
        for (const auto prefix : std::views::split(name_prefixes, ' '))
            if (name.text.starts_with(std::string_view(prefix)) &&
                (kind == "function" || std::isupper(name.text[0]) != 0 || kind == "type"))
                fail_unsupported(name.location, "'{}' is not supported; it is part of {}", name.text, description);
    fail(name.location, "undeclared {} '{}'{}", kind, name.text, suggest_name(context, name.text));
}

}
