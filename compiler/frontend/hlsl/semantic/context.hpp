#pragma once

#include "compiler/frontend/hlsl/emit/value.hpp"

// The state of semantic analysis, which checks the syntax tree and emits SPIR-V in one pass.
namespace lanewise::compiler::hlsl {

struct Scope;

struct Symbol {
    Operand operand;
    uint32_t token_index = 0;              // of its declaration; it is not visible before that
    std::optional<UnsupportedError> error; // thrown if the symbol is used
    bool is_loop_variable = false;         // left behind by a `for`, and hidden by any other declaration
};

struct Parameter {
    Type type;
    const Declaration* declaration;
    const Expression* default_value;

    bool is_output() const { return declaration->type->modifiers.has(Modifier::out); }
    bool is_input() const { return !is_output() || declaration->type->modifiers.has(Modifier::in); }
};

struct Function {
    const Declaration* declaration; // the definition, once there is one
    Scope* scope;                   // that it is declared in
    Type return_type;
    std::vector<Parameter> parameters;
    uint32_t token_index = 0;
    bool is_method = false; // has a `this`
    bool is_instantiated = false;
};

struct Scope {
    Scope* parent = nullptr;
    Id function = 0;                      // whose local variables it holds
    const Structure* structure = nullptr; // whose methods and static members it holds
    std::map<std::string_view, Symbol> variables;
    std::map<std::string_view, Type> types;
    std::map<std::string_view, std::vector<Function*>> functions;
    std::map<std::string_view, Scope*> children; // namespaces, structures and enumerations
    std::vector<Scope*> imports;                 // a structure's base, and the namespaces in `using namespace`
};

// A function is emitted once for each combination of the buffers that it is passed and the storage of its `this`.
struct FunctionInstance {
    Function* function;
    Id id = 0;
    Operands parameters; // as the first call passed them, followed by `this`
};

// A cbuffer, a tbuffer, or the block of the loose uniforms, while its members are declared.
struct UniformBlock {
    std::string_view name;
    Id variable;
    spv::StorageClass storage_class;
    Layout layout;
    std::vector<BlockMember> members;
    std::map<size_t, Value> defaults; // by the index of the member
};

struct Context : Emitter {
    Scope& create_scope(Scope* parent) { return scopes.emplace_back(parent); }

    bool uses_dx_layout = false;
    bool links_by_semantic = true; // the source has no [[vk::location]]

    std::deque<Scope> scopes{1};
    Scope* scope = &scopes[0];
    std::deque<Structure> structures;
    std::map<const Structure*, Scope*> structure_scopes;
    std::deque<Function> functions;
    std::deque<BufferResource> buffers;
    UniformBlock* block = nullptr; // that takes the uniforms which are declared now
    std::map<const Declarator*, std::pair<Reference, Reference>> static_locals; // each with its "is initialized" flag

    std::map<std::vector<uintptr_t>, Id> instance_ids;
    std::deque<FunctionInstance> pending_instances;

    // Of the function that is being emitted.
    struct FunctionState {
        Id id = 0;
        Type return_type;
        std::optional<Reference> this_reference;
        Id break_target = 0;
        Id continue_target = 0;
        bool has_return = false;
        bool is_in_continue_block = false; // which SPIR-V does not let a discard leave
    } function;

    unsigned depth = 0;
};

// Makes `scope` the current one for as long as it lives.
class ScopeGuard {
public:
    ScopeGuard(Context& context, Scope& scope) : context_(context), outer_(std::exchange(context.scope, &scope)) {}
    ~ScopeGuard() { context_.scope = outer_; }
    ScopeGuard(const ScopeGuard&) = delete;

private:
    Context& context_;
    Scope* outer_;
};

// A new scope for local variables, inside the current one.
inline ScopeGuard enter_local_scope(Context& context) {
    return {context, context.scopes.emplace_back(context.scope, context.function.id)};
}

}
