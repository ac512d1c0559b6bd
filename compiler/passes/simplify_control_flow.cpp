// Brings control flow into the few shapes that later passes look for:
//  - An `if` on a constant is replaced by the arm taken, and code that cannot be reached goes.
//  - When one arm breaks, the other arm's code follows the `if`. An `if` with one arm has it first.
//  - A one-trip loop whose breaks only skip the rest of its block becomes nested ifs.
//  - An arm whose result is sure to make the next guard break, as in `while (a && b)`, breaks for itself.
//  - A result or parameter that can have only one value is replaced by it.
#include "compiler/analysis/loops.hpp"
#include "compiler/ir/editing.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

using Position = Builder::Position;

// Each level of divergent nesting holds a mask or a stack entry, which a long run of early exits should not pile up.
constexpr unsigned most_added_nesting = 3;

bool breaks(const Block& block) { return terminator(block).op == Op::break_; }

bool is_empty(const Block& block) { return block.instructions.size() == 1 && !breaks(block); }

// Whether the block is made of plain code and guards, `if c { ...; break }`, and the same holds inside the guards.
bool only_skips_ahead(const Block& block, unsigned depth) {
    return std::ranges::all_of(block.instructions, [&](const Instruction& each) {
        return !holds_break(each) ||
               (++depth <= most_added_nesting && breaks(each.blocks[0]) && is_empty(each.blocks[1]) &&
                each.results.empty() && only_skips_ahead(each.blocks[0], depth));
    });
}

class Simplifier {
public:
    explicit Simplifier(Shader& shader) : shader_(shader), substitution_(shader) {}

    bool run() {
        simplify(shader_.body);
        substitution_.apply(shader_.body);
        return changed_ || !substitution_.empty();
    }

private:
    void simplify(Block& block) {
        for (auto place = block.instructions.begin(); place != block.instructions.end();) {
            substitution_.apply(*place);
            for (Block& inner : place->blocks)
                simplify(inner);
            if (place->op == Op::if_)
                place = simplify_if(block, place);
            else if (place->op == Op::loop)
                place = simplify_loop(block, place);
            else
                ++place;
        }
    }

    // Moves the code of one arm to after the `if`, which no longer needs results. If that arm breaks, so does the
    // block.
    Position move_out(Block& block, Position branch, Block& arm) {
        const Position next = std::next(branch);
        move_contents(arm, block, next);
        Instruction jump = terminator(arm);
        terminator(arm).op = Op::yield;
        terminator(arm).operands.clear();
        changed_ = true;
        if (jump.op == Op::yield) {
            substitution_.replace(std::exchange(branch->results, {}), jump.operands);
            return next;
        }
        branch->results.clear();
        block.instructions.erase(next, block.instructions.end());
        block.instructions.push_back(std::move(jump));
        return block.instructions.end();
    }

    // If the `if` only computes, it is better left to be flattened.
    void thread_break(Position branch) {
        if (branch->results.size() != 1 || breaks(branch->blocks[0]) || breaks(branch->blocks[1]))
            return;
        const Position next = std::next(branch);
        const bool inverts = next->op == Op::bnot && next->operands[0] == branch->result();
        const Instruction& guard = inverts ? *std::next(next) : *next;
        if (!is_guard(guard) || guard.operands[0] != (inverts ? next : branch)->result() ||
            guard.blocks[0].instructions.size() != 1)
            return;
        const Instruction& exit = terminator(guard.blocks[0]);
        const auto is_later = [&](Value value) { return value == branch->result() || value == guard.operands[0]; };
        const auto only_computes = [&](const Instruction& each) {
            return each.op == Op::yield || can_speculate(shader_, each);
        };
        for (size_t arm = 0; arm < 2 && std::ranges::none_of(exit.operands, is_later); ++arm) {
            // An arm knows the condition that led to it.
            const Value given = substitution_(terminator(branch->blocks[arm]).operands[0]);
            const auto truth = given == branch->operands[0] ? uint32_t(arm == 0) : shader_.values.constant_bits(given);
            if (truth == uint32_t(!inverts) &&
                !std::ranges::all_of(branch->blocks[1 - arm].instructions, only_computes)) {
                terminator(branch->blocks[arm]) = exit;
                changed_ = true;
                return;
            }
        }
    }

    Position simplify_if(Block& block, Position branch) {
        Block &then = branch->blocks[0], &otherwise = branch->blocks[1];
        const Value condition = branch->operands[0];
        if (!shader_.values.is_computed(condition)) {
            const auto next = move_out(block, branch, shader_.values.constant_bits(condition) == 1U ? then : otherwise);
            block.instructions.erase(branch);
            return next;
        }
        thread_break(branch);
        Builder builder(shader_, block, branch);
        builder.line = branch->line;
        if (!breaks(then) && (breaks(otherwise) || (is_empty(then) && !is_empty(otherwise)))) {
            std::swap(then, otherwise);
            branch->operands[0] = builder(Op::bnot, condition);
            changed_ = true;
        }
        if (breaks(then) && (!is_empty(otherwise) || !branch->results.empty()))
            return move_out(block, branch, otherwise);
        drop_fixed_results(*branch, [&](Value when_true, Value when_false) -> std::optional<Value> {
            if (when_true == builder.boolean(true) && when_false == builder.boolean(false))
                return branch->operands[0];
            if (when_true == builder.boolean(false) && when_false == builder.boolean(true))
                return builder(Op::bnot, branch->operands[0]);
            return when_true == when_false ? std::optional(when_true) : std::nullopt;
        });
        return std::next(branch);
    }

    // Replaces each of `receivers` for which `fixed` gives a value, given what the two senders pass for it.
    template <class Rule>
    void drop_fixed(Values& receivers, Instruction& first, Instruction& second, Rule fixed) {
        std::vector<bool> dropped;
        for (size_t i = 0; i < receivers.size(); ++i) {
            const auto value = fixed(receivers[i], substitution_(first.operands[i]), substitution_(second.operands[i]));
            dropped.push_back(value.has_value());
            if (value)
                substitution_.replace(receivers[i], *value);
        }
        for (Values* values : {&receivers, &first.operands, &second.operands})
            erase_where(*values, dropped);
    }

    template <class Rule>
    void drop_fixed_results(Instruction& branch, Rule fixed) {
        if (!branch.results.empty())
            drop_fixed(branch.results, terminator(branch.blocks[0]), terminator(branch.blocks[1]),
                       [&](Value, Value when_true, Value when_false) { return fixed(when_true, when_false); });
    }

    // A loop's result is fixed if every break passes the same value, and that was made before the loop.
    void drop_fixed_results(Instruction& loop) {
        const std::vector<Instruction*> exits = exits_of(loop);
        if (exits.empty() || loop.results.empty())
            return;
        std::optional<LoopValues> inside;
        std::vector<bool> dropped;
        for (size_t i = 0; i < loop.results.size(); ++i) {
            const Value first = substitution_(exits[0]->operands[i]);
            const auto agrees = [&](const Instruction* exit) { return substitution_(exit->operands[i]) == first; };
            dropped.push_back(std::ranges::all_of(exits, agrees) &&
                              !(inside ? *inside : inside.emplace(loop)).contains(first));
            if (dropped.back())
                substitution_.replace(loop.results[i], first);
        }
        erase_where(loop.results, dropped);
        for (Instruction* exit : exits)
            erase_where(exit->operands, dropped);
    }

    Position simplify_loop(Block& block, Position loop) {
        Block& body = loop->blocks[0];
        if (breaks(body))
            substitution_.replace(std::exchange(body.parameters, {}), std::exchange(loop->operands, {}));
        else
            drop_fixed(body.parameters, *loop, terminator(body), [](Value parameter, Value first, Value later) {
                return later == parameter || later == first ? std::optional(first) : std::nullopt;
            });
        if (!breaks(body) || !only_skips_ahead(body, 0)) {
            drop_fixed_results(*loop);
            return std::next(loop);
        }
        nest_guards(body, loop->results);
        const Position next = move_out(block, loop, body);
        block.instructions.erase(loop);
        return next;
    }

    // Makes a block that only_skips_ahead yield what it would have passed to its breaks.
    void nest_guards(Block& block, const Values& results) {
        const Position guard = std::ranges::find_if(block.instructions, holds_break);
        if (guard == block.instructions.end()) {
            terminator(block).op = Op::yield;
            return;
        }
        auto& rest = guard->blocks[1].instructions;
        rest.clear();
        rest.splice(rest.end(), block.instructions, std::next(guard), block.instructions.end());
        for (Block& arm : guard->blocks)
            nest_guards(arm, results);
        for (const Value result : results)
            guard->results.push_back(shader_.values.make(shader_.values.type(result)));
        block.instructions.push_back({.op = Op::yield, .operands = guard->results, .line = guard->line});
    }

    Shader& shader_;
    Substitution substitution_;
    bool changed_ = false;
};

}

bool simplify_control_flow(Shader& shader) { return Simplifier(shader).run(); }

}
