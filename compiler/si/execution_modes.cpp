// Chooses the mode of each instruction, from two facts about it.
//
// It may *need* a mode. A derivative reads all four lanes of a quad, so it needs whole quads, and so does whatever
// computed its operand, and each branch that decides whether it runs. A reduction needs the whole wave in the same way,
// though not for its branches: EXEC is all ones only for the moment.
//
// It may *disable* a mode. That belongs to it alone and stops nothing else. A store that can be seen from outside
// disables whole quads. set_inactive disables the whole wave, since it is what tells the active lanes from the others,
// and a need for whole quads goes straight through it.
//
// What neither fact constrains takes the mode of the next instruction that is constrained. That switches modes only
// where it cannot be avoided, and sends the helper lanes home at the first chance.
#include "compiler/si/execution_modes.hpp"

#include "compiler/ir/editing.hpp"
#include "compiler/ir/text.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using ir::Op;
using ir::Value;

bool disables_quads(const ir::Instruction& each) { return has(each.op, ir::trait::visible); }

class Planner {
public:
    Planner(const ir::Shader& shader, const ir::Divergence& divergent, bool honour_needs)
        : shader_(shader), divergent_(divergent), honour_needs_(honour_needs),
          variable_needed_(shader.variables.size()) {}

    ModePlan run() {
        if (shader_.stage == Stage::fragment) {
            do {
                changed_ = false;
                spread(shader_.body, nullptr, nullptr);
                place(shader_.body, Mode::exact);
            } while (changed_);
        }
        if (honour_needs_)
            spread_whole_wave(shader_.body);
        return std::move(plan_);
    }

private:
    bool is_needed(const ir::Instruction& each) const { return plan_.needs_quads.contains(&each); }
    void need(Value value) { changed_ |= shader_.values.is_computed(value) && !std::exchange(needed_[value], true); }

    void need(const ir::Instruction& each) {
        changed_ |= plan_.needs_quads.insert(&each).second;
        if (each.op == Op::load_variable && !variable_needed_[each.slot])
            changed_ = variable_needed_[each.slot] = true;
        // What a loop or a terminator passes on is needed only if what receives it is.
        if (each.op != Op::loop && !has(each.op, ir::trait::ends_block))
            std::ranges::for_each(each.operands, [&](Value operand) { need(operand); });
    }

    void need_passed(const ir::Values& operands, const ir::Values& receivers) {
        for (size_t i = 0; i < operands.size(); ++i)
            if (needed_[receivers[i]])
                need(operands[i]);
    }

    bool wants_quads(const ir::Instruction& each) {
        const bool reads_quad = honour_needs_ && has(each.op, ir::trait::needs_quads);
        plan_.wakes_helpers |= reads_quad;
        return reads_quad || is_needed(each) || (each.op == Op::store_variable && variable_needed_[each.slot]) ||
               std::ranges::any_of(each.results, [&](Value result) { return needed_[result]; });
    }

    // Returns whether the structure around the block has to keep its masks in whole quads. It does if it holds a
    // demotion too, since its saved masks would bring the demoted lanes back.
    bool spread(const ir::Block& block, const ir::Instruction* owner, const ir::Instruction* loop) {
        if (owner != nullptr)
            need_passed(terminator(block).operands, receivers_of(block, *owner, loop));
        bool holds_need = false;
        for (auto each = block.instructions.rbegin(); each != block.instructions.rend(); ++each) {
            bool wanted = wants_quads(*each) && !disables_quads(*each);
            for (const ir::Block& inner : each->blocks)
                wanted |= spread(inner, &*each, each->op == Op::loop ? &*each : loop);
            // Only single instructions leave whole-quad mode inside a structure, where that may leave no lane at all.
            if (wanted || (!each->blocks.empty() && owner != nullptr && is_needed(*owner)))
                need(*each);
            if (each->op == Op::loop)
                need_passed(each->operands, each->blocks[0].parameters);
            holds_need |= wanted || each->op == Op::demote;
        }
        return holds_need;
    }

    // Garbage in a helper lane does no harm to arithmetic on that lane alone. But it would as an address or a branch's
    // condition, or if a uniform value were read from there.
    bool minds_garbage(const ir::Instruction& each) const {
        if (can_speculate(shader_, each))
            return !divergent_[each.results[0]];
        return each.op != Op::demote && !has(each.op, ir::trait::ends_block);
    }

    void place(const ir::Block& block, Mode next) {
        for (auto each = block.instructions.rbegin(); each != block.instructions.rend(); ++each) {
            if (is_needed(*each))
                next = Mode::whole_quads;
            else if (any_within(*each, disables_quads))
                next = Mode::exact;
            else if (next == Mode::whole_quads && minds_garbage(*each))
                need(*each);

            plan_.modes[&*each] = next;
            for (const ir::Block& inner : each->blocks)
                place(inner, next);
        }
    }

    // The front end keeps each such computation within one block. A mask is the scalar unit's work, in any mode.
    void spread_whole_wave(const ir::Block& block) {
        for (auto each = block.instructions.rbegin(); each != block.instructions.rend(); ++each) {
            const bool needed =
                each->op != Op::set_inactive && each->op != Op::in_mask &&
                std::ranges::any_of(each->results, [&](Value result) { return in_whole_wave_[result]; });
            if (needed) {
                plan_.needs_wave.insert(&*each);
                plan_.modes[&*each] = Mode::whole_wave;
            }
            if (needed || each->op == Op::whole_wave)
                for (const Value operand : each->operands)
                    in_whole_wave_[operand] = true;
            for (const ir::Block& inner : each->blocks)
                spread_whole_wave(inner);
        }
        for (auto each = block.instructions.rbegin(); each != block.instructions.rend(); ++each)
            if (each->op == Op::in_mask && (plan_[*std::prev(each)] == Mode::whole_wave))
                plan_.modes[&*each] = Mode::whole_wave;
    }

    const ir::Shader& shader_;
    const ir::Divergence& divergent_;
    const bool honour_needs_;
    ModePlan plan_;
    ir::ValueMap<bool> needed_, in_whole_wave_;
    std::vector<bool> variable_needed_;
    bool changed_ = false;
};

}

ModePlan plan_modes(const ir::Shader& shader, const ir::Divergence& divergent, bool honour_needs) {
    return Planner(shader, divergent, honour_needs).run();
}

std::string print(const ir::Shader& shader, const ModePlan& plan) {
    return print(shader, [&](const ir::Instruction& each) {
        return std::format("{}{}{}{}", std::array{"Exact", "WQM", "WWM"}[size_t(plan[each])],
                           plan.needs_quads.contains(&each) ? ", needs WQM" : "",
                           plan.needs_wave.contains(&each) ? ", needs WWM" : "",
                           disables_quads(each)          ? ", disables WQM"
                           : each.op == Op::set_inactive ? ", disables WWM"
                                                         : "");
    });
}

}
