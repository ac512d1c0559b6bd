// Builds the IR's ifs and loops from a function's tree. Phis and return values go through variables, which leaves all
// SSA construction to promote-variables.
#include "compiler/frontend/translate/control_flow.hpp"

#include "compiler/frontend/instructions/componentwise.hpp"
#include "compiler/frontend/instructions/memory.hpp"
#include "compiler/frontend/interface/varyings.hpp"
#include "compiler/frontend/limits.hpp"
#include "compiler/frontend/spirv/structure.hpp"
#include "compiler/frontend/translate/constants.hpp"
#include "compiler/frontend/translate/variables.hpp"

#include <algorithm>
#include <unordered_set>

namespace lanewise::compiler::spirv {
namespace {

ir::Hint hint_of(const Node& node) {
    // Flatten and Unroll are the same bit, as are their opposites.
    const Instruction& merge = node.block->merge;
    const bool is_selection = node.kind == Node::Kind::choice && merge.op == spv::OpSelectionMerge;
    const uint32_t control = is_selection ? merge[1] : node.kind == Node::Kind::loop ? merge[2] : 0;
    return (control & spv::SelectionControlFlattenMask) != 0       ? ir::Hint::expand
           : (control & spv::SelectionControlDontFlattenMask) != 0 ? ir::Hint::keep
                                                                   : ir::Hint::none;
}

class Emitter {
public:
    explicit Emitter(Translation& translation) : t_(translation), b_(translation.build) {}

    // Returns the variable that holds the result.
    std::optional<Pointer> inline_function(Id id) {
        const Function& function = t_.module.functions.at(id);
        if (function.first_block == 0)
            t_.refuse("the function '{}' has no body", t_.module.name(id));
        if (!active_functions_.insert(id).second)
            t_.refuse("the function '{}' calls itself, and shaders cannot recurse", t_.module.name(id));
        if (!trees_.contains(id))
            trees_[id] = structure(t_.module, function);

        Call call;
        if (const Type& type = t_.type(function.definition.type);
            type.scalars != 0 || type.images != 0 || !type.refusal.empty()) {
            call.result = new_variable(t_, type);
            // Otherwise the last call's result would seem to live on, round any loop that this one is in.
            store(t_, *call.result, blank_value(t_, type, true));
        }
        emit(trees_[id], call);
        active_functions_.erase(id);
        return call.result;
    }

private:
    struct Loop {
        Id label;
        std::optional<Temporary> leaves_outer; // set by lanes that are on their way out of the next loop too
    };

    // One inlined copy of a function.
    struct Call {
        std::optional<Pointer> result;
        std::unordered_map<Id, Pointer> phis;
        std::vector<Loop> loops; // the outermost first
    };

    void emit(const Region& region, Call& call) {
        if (++depth_ > limits::nesting)
            t_.refuse("branches, loops and calls are nested deeper than the limit of {}", limits::nesting);
        for (const Node& node : region) {
            t_.spend(1);
            b_.line = node.block->terminator.line;
            switch (node.kind) {
            case Node::Kind::code: emit_code(*node.block, call); break;
            case Node::Kind::choice: emit_choice(node, call); break;
            case Node::Kind::loop:
            case Node::Kind::scope: emit_loop(node, call); break;
            case Node::Kind::jump: emit_jump(node.label, call); break;
            }
        }
        --depth_;
    }

    void emit_block(ir::Block& block, const Region& region, Call& call, Op ending) {
        t_.build_in(block, [&] {
            emit(region, call);
            if (region.empty() || region.back().kind != Node::Kind::jump)
                b_.insert({.op = ending});
        });
    }

    Value test(const Condition& condition) {
        if (!condition.cases)
            return t_.scalar(condition.value);
        // The literals of a narrow type that has a sign are extended.
        const bool is_signed = is_signed_integer(t_.type_of(condition.value).scalar);
        const Number value =
            numbers_of(t_, condition.value, is_signed ? Reading::signed_integers : Reading::unsigned_integers).at(0);
        const Calculator b = b_;
        std::optional<Value> any;
        for (const uint64_t each : *condition.cases) {
            const Value matches = b(Op::ieq, value, value.is_wide() ? b.pair(each) : b.word(uint32_t(each))).low;
            any = any ? b_(Op::bor, *any, matches) : matches;
        }
        return any.value_or(b_.boolean(false));
    }

    void emit_choice(const Node& node, Call& call) {
        ir::Instruction& choice =
            b_.insert({.op = Op::if_, .operands = {test(node.condition)}, .hint = hint_of(node), .blocks = {{}, {}}});
        for (const size_t arm : {0, 1})
            emit_block(choice.blocks[arm], node.regions[arm], call, Op::yield);
    }

    void emit_loop(const Node& node, Call& call) {
        ir::Instruction loop{.op = Op::loop, .hint = hint_of(node), .blocks = {ir::Block()}};
        call.loops.push_back({node.label});
        const uint32_t outer = t_.outermost_loop;
        if (outer == 0 && node.kind == Node::Kind::loop)
            t_.outermost_loop = ++loop_count_;
        emit_block(loop.blocks[0], node.regions[0], call, node.kind == Node::Kind::loop ? Op::continue_ : Op::break_);
        const std::optional<Temporary> flag = call.loops.back().leaves_outer;
        call.loops.pop_back();
        t_.outermost_loop = outer;
        if (flag)
            flag->store(b_, b_.boolean(false));
        b_.insert(std::move(loop));
        if (flag)
            t_.build_if(flag->load(b_), [&] { b_.insert({.op = Op::break_}); });
    }

    // A break leaves one loop. To go further, it sets a flag for each loop on the way, which is tested after that loop.
    void emit_jump(Id label, Call& call) {
        for (size_t i = call.loops.size() - 1; call.loops.at(i).label != label; --i) {
            Loop& loop = call.loops[i];
            if (!loop.leaves_outer)
                loop.leaves_outer.emplace(t_.shader, ir::Type::boolean);
            loop.leaves_outer->store(b_, b_.boolean(true));
            t_.spend(1);
        }
        b_.insert({.op = Op::break_});
    }

    const Pointer& variable_of(const Instruction& phi, Call& call) {
        if (!call.phis.contains(phi.result)) {
            call.phis[phi.result] = new_variable(t_, t_.type(phi.type));
            t_.shader.variables.back().name = t_.module.name(phi.result);
        }
        return call.phis[phi.result];
    }

    // It does no harm to store for a branch that is not taken: every way into a block stores all of its phis again.
    void store_phi_operands(const BasicBlock& block, Call& call) {
        std::vector<Id> successors = block.successors();
        std::ranges::sort(successors);
        successors.erase(std::unique(successors.begin(), successors.end()), successors.end());
        for (const Id successor : successors)
            for (const Instruction& phi : t_.module.blocks.at(successor).phis)
                for (size_t i = 0; i + 1 < phi.operands.size(); i += 2)
                    if (phi[i + 1] == block.label)
                        store_value(t_, variable_of(phi, call), phi[i]);
    }

    void emit_code(const BasicBlock& block, Call& call) {
        for (const Instruction& phi : block.phis) {
            b_.line = phi.line;
            define_loaded(t_, phi, variable_of(phi, call));
        }
        for (const Instruction& in : block.body) {
            b_.line = in.line;
            t_.spend(in.type == 0 || t_.type(in.type).scalars == 0 ? 1 : 0);
            if (in.op == spv::OpFunctionCall)
                emit_call(in);
            else
                translate_instruction(t_, in);
        }
        b_.line = block.terminator.line;
        store_phi_operands(block, call);
        if (block.terminator.op == spv::OpReturnValue && call.result)
            store_value(t_, *call.result, block.terminator[0]);
        else if (block.terminator.op != spv::OpReturnValue && !only_jumps(block.terminator.op))
            translate_instruction(t_, block.terminator);
    }

    void pass_argument(Id function, const Instruction& parameter, Id argument) {
        if (t_.handles.contains(argument))
            t_.handles[parameter.result] = t_.handles[argument];

        if (t_.type(parameter.type).pointee == nullptr)
            return t_.define(parameter, t_.value(argument));
        const Pointer pointer = t_.pointer(argument);
        t_.define(parameter.result, pointer);
        if (t_.module.name(argument) == argument_copy && pointer.space == Pointer::Space::variable &&
            t_.shader.variables[pointer.slot].size == pointer.type->scalars)
            name_variable(t_, pointer, parameter.result, t_.function_name(function));
    }

    void emit_call(const Instruction& in) {
        for (size_t i = 1; const Instruction& parameter : t_.module.functions.at(in[0]).parameters)
            pass_argument(in[0], parameter, in[i++]);
        const Id caller = std::exchange(t_.function, in[0]);
        const std::optional<Pointer> result = inline_function(in[0]);
        t_.function = caller;
        b_.line = in.line;
        if (result)
            define_loaded(t_, in, *result);
        else
            t_.define(in, {});
    }

    Translation& t_;
    ir::Builder& b_;
    std::unordered_map<Id, Region> trees_;
    std::unordered_set<Id> active_functions_;
    unsigned depth_ = 0;
    uint32_t loop_count_ = 0;
};

}

void translate_entry_point(Translation& t, Id function) {
    t.function = function;
    Emitter(t).inline_function(function);
    export_outputs(t);
    t.build.insert({.op = Op::yield});
    t.shader.body.instructions.splice(t.shader.body.instructions.begin(), t.prologue.instructions);
}

}
