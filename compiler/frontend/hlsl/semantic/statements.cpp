// Statements become SPIR-V's structured control flow.
#include "compiler/frontend/hlsl/semantic/statements.hpp"

#include "compiler/frontend/hlsl/emit/conversions.hpp"
#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/semantic/declarations.hpp"
#include "compiler/frontend/hlsl/semantic/expressions.hpp"
#include "compiler/frontend/limits.hpp"

namespace lanewise::compiler::hlsl {
namespace {

void emit_in_own_scope(Context& context, const Statement& statement) {
    const ScopeGuard scope = enter_local_scope(context);
    emit_statement(context, statement);
}

void emit_block(Context& context, const Statement& block) {
    const ScopeGuard scope = enter_local_scope(context);
    for (const Statement* child : block.children)
        emit_statement(context, *child);
}

spv::SelectionControlMask get_selection_control(const Attributes& attributes) {
    return find_attribute(attributes, "flatten") != nullptr  ? spv::SelectionControlFlattenMask
           : find_attribute(attributes, "branch") != nullptr ? spv::SelectionControlDontFlattenMask
                                                             : spv::SelectionControlMaskNone;
}

spv::LoopControlMask get_loop_control(const Statement& loop) {
    const bool unrolls = find_attribute(loop.attributes, "unroll") != nullptr;
    const bool stays_a_loop =
        find_attribute(loop.attributes, "loop") != nullptr || find_attribute(loop.attributes, "fastopt") != nullptr;
    if (unrolls && stays_a_loop)
        fail(loop.location, "a loop cannot have both [unroll] and [loop] or [fastopt]");
    return unrolls        ? spv::LoopControlUnrollMask
           : stays_a_loop ? spv::LoopControlDontUnrollMask
                          : spv::LoopControlMaskNone;
}

void emit_if(Context& context, const Statement& statement) {
    Builder& builder = context.builder;
    const Id condition = evaluate_condition(context, *statement.expression).get_id();
    const Id merge_block = builder.allocate_id();
    const std::array blocks{builder.allocate_id(), statement.children.size() > 1 ? builder.allocate_id() : merge_block};
    builder.location = statement.location;
    builder.declare_selection(merge_block, get_selection_control(statement.attributes));
    builder.branch_if(condition, blocks[0], blocks[1]);
    for (size_t i = 0; i < statement.children.size(); ++i) {
        builder.begin_block(blocks[i]);
        emit_in_own_scope(context, *statement.children[i]);
        builder.branch(merge_block);
    }
    builder.begin_block(merge_block);
}

// [unroll(n)] is more than a hint: the loop ends after n iterations.
class IterationLimit {
public:
    IterationLimit(Context& context, const Statement& loop) : context_(context) {
        const Attribute* unroll = find_attribute(loop.attributes, "unroll");
        const uint32_t limit =
            unroll != nullptr && !unroll->arguments.empty() ? evaluate_attribute(context, *unroll, 0) : 0;
        if (limit == 0)
            return;
        remaining_ = create_variable(context, make_scalar_type(ScalarKind::u32), spv::StorageClassFunction, "");
        store(context, *remaining_, make_value(ScalarKind::u32, make_uint(context.builder, limit)));
    }

    void begin_iteration(Id merge_block) const {
        if (!remaining_)
            return;
        Builder& builder = context_.builder;
        const Scalar remaining = load(context_, *remaining_).components[0];
        const Id body = builder.allocate_id();
        builder.branch_if((0 < remaining).get_id(), body, merge_block);
        builder.begin_block(body);
        store(context_, *remaining_, make_value(ScalarKind::u32, remaining + -1.0));
    }

private:
    Context& context_;
    std::optional<Reference> remaining_;
};

// A `for` or `while` tests its condition before the body, and a `do` in the continue block.
void emit_loop(Context& context, const Statement& loop) {
    Builder& builder = context.builder;
    const Id header = builder.allocate_id(), first_block = builder.allocate_id();
    const Id continue_block = builder.allocate_id(), merge_block = builder.allocate_id();
    const auto branch_on_condition = [&](Id target) {
        builder.branch_if(evaluate_condition(context, *loop.expression).get_id(), target, merge_block);
    };
    const IterationLimit limit(context, loop);
    builder.location = loop.location;
    builder.begin_block(header);
    builder.declare_loop(merge_block, continue_block, get_loop_control(loop));
    builder.begin_block(first_block);
    limit.begin_iteration(merge_block);
    if (loop.kind == Statement::Kind::for_ && loop.expression != nullptr) {
        const Id body = builder.allocate_id();
        branch_on_condition(body);
        builder.begin_block(body);
    }
    const Id outer_break = std::exchange(context.function.break_target, merge_block);
    const Id outer_continue = std::exchange(context.function.continue_target, continue_block);
    emit_in_own_scope(context, *loop.children[0]);
    context.function.break_target = outer_break;
    context.function.continue_target = outer_continue;

    builder.begin_block(continue_block);
    context.function.is_in_continue_block = true;
    builder.location = loop.location;
    if (loop.increment != nullptr)
        evaluate(context, *loop.increment);
    if (loop.kind == Statement::Kind::do_while)
        branch_on_condition(header);
    else
        builder.branch(header);
    context.function.is_in_continue_block = false;
    builder.begin_block(merge_block);
}

// In Shader Model 5 a loop's variable outlives the loop.
void emit_for(Context& context, const Statement& loop) {
    Scope& outer = *context.scope;
    const ScopeGuard scope = enter_local_scope(context);
    if (loop.initializer != nullptr)
        emit_statement(context, *loop.initializer);
    emit_loop(context, loop);
    for (auto [name, symbol] : context.scope->variables) {
        symbol.is_loop_variable = true;
        if (!outer.variables.contains(name) || outer.variables.at(name).is_loop_variable)
            outer.variables.insert_or_assign(name, symbol);
    }
}

struct SwitchTargets {
    std::map<const Statement*, Id> blocks; // by the first of the labels that lead to it
    Id default_block = 0;
    std::vector<std::pair<uint64_t, Id>> cases;
};

SwitchTargets collect_switch_targets(Context& context, const Statement& body, ScalarType selector_type) {
    SwitchTargets targets;
    for (Id block = 0; const Statement* child : body.children) {
        if (child->kind != Statement::Kind::case_label) {
            block = 0;
            continue;
        }
        if (block == 0)
            block = targets.blocks[child] = context.builder.allocate_id();
        if (child->expression == nullptr) {
            if (std::exchange(targets.default_block, block) != 0)
                fail(child->location, "the switch already has a default label");
            continue;
        }
        const int64_t value = evaluate_integer_constant(context, *child->expression, "a case label");
        const uint64_t bits = Scalar::from_bits(context.builder, selector_type, value).get_bits();
        if (std::ranges::contains(targets.cases, bits, &std::pair<uint64_t, Id>::first))
            fail(child->location, "the switch already has a case {}", value);
        if (targets.cases.size() == limits::switch_cases)
            fail(child->location, "a switch has more cases than the limit of {}", limits::switch_cases);
        targets.cases.emplace_back(bits, block);
    }
    return targets;
}

Scalar evaluate_selector(Context& context, const Expression& expression) {
    const Value value = make_concrete(context, evaluate_value(context, expression));
    if (!value.type.is_numeric() || value.components.size() != 1)
        fail(expression.location(), "a switch takes a scalar, not '{}'", to_string(value.type));
    const Scalar selector = value.components[0];
    return convert_scalar(selector, bytes_in(selector.type()) == 8 ? ScalarType::i64 : ScalarType::i32);
}

void emit_switch(Context& context, const Statement& statement) {
    Builder& builder = context.builder;
    const Statement& body = *statement.children[0];
    if (body.kind != Statement::Kind::block)
        fail(body.location, "expected '{{' after 'switch'");
    const Scalar selector = evaluate_selector(context, *statement.expression);
    const SwitchTargets targets = collect_switch_targets(context, body, selector.type());
    const Id merge_block = builder.allocate_id();
    Words successors{targets.default_block != 0 ? targets.default_block : merge_block};
    Words operands{selector.get_id(), successors[0]};
    for (const auto& [bits, block] : targets.cases) {
        operands.push_back(uint32_t(bits));
        if (selector.type() == ScalarType::i64)
            operands.push_back(uint32_t(bits >> 32));
        operands.push_back(successors.emplace_back(block));
    }
    builder.location = statement.location;
    builder.declare_selection(merge_block, get_selection_control(statement.attributes));
    builder.terminate_block(spv::OpSwitch, operands, successors);

    const ScopeGuard scope = enter_local_scope(context);
    const Id outer_break = std::exchange(context.function.break_target, merge_block);
    for (const Statement* child : body.children) {
        if (child->kind != Statement::Kind::case_label)
            emit_statement(context, *child);
        else if (targets.blocks.contains(child))
            builder.begin_block(targets.blocks.at(child));
    }
    context.function.break_target = outer_break;
    builder.begin_block(merge_block);
}

void emit_jump(Context& context, const Statement& statement) {
    const bool is_break = statement.kind == Statement::Kind::break_;
    const Id target = is_break ? context.function.break_target : context.function.continue_target;
    if (target == 0)
        fail(statement.location, "{}",
             is_break ? "'break' is outside a loop or switch" : "'continue' is outside a loop");
    context.builder.branch(target);
}

void emit_return(Context& context, const Statement& statement) {
    Builder& builder = context.builder;
    const Type& type = context.function.return_type;
    const Value value = statement.expression != nullptr ? evaluate_value(context, *statement.expression) : Value();
    builder.location = statement.location;
    context.function.has_return = true;
    if (type.is_void() != value.type.is_void())
        fail(statement.location, "the function returns '{}', not '{}'", to_string(type), to_string(value.type));
    if (type.is_void())
        return builder.terminate_block(spv::OpReturn);
    const Value result = convert_implicitly(context, value, type);
    builder.terminate_block(spv::OpReturnValue, {compose(builder, context.types.get(type), result.components)});
}

void emit_discard(Context& context) {
    context.require_pixel_stage("discard");
    context.function.has_return = true;
    context.builder.terminate_block(spv::OpKill);
}

}

void emit_statement(Context& context, const Statement& statement) {
    using Kind = Statement::Kind;
    context.builder.location = statement.location;
    context.builder.count_operations(1);
    switch (statement.kind) {
    case Kind::block: return emit_block(context, statement);
    case Kind::declaration: return declare_local(context, *statement.declaration);
    case Kind::if_: return emit_if(context, statement);
    case Kind::for_: return emit_for(context, statement);
    case Kind::do_while: return emit_loop(context, statement);
    case Kind::switch_: return emit_switch(context, statement);
    case Kind::break_:
    case Kind::continue_: return emit_jump(context, statement);
    case Kind::return_: return emit_return(context, statement);
    case Kind::discard: return emit_discard(context);
    case Kind::case_label: fail(statement.location, "a case label must be directly inside a switch");
    case Kind::expression: break;
    }
    if (statement.expression != nullptr)
        evaluate(context, *statement.expression);
}

}
