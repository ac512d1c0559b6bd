// Removes what no store depends on. Everything starts dead and is marked live from the stores backwards, so a value
// that only feeds itself round a loop goes too, as does an `if` or loop left with nothing to do.
#include "compiler/ir/editing.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>
#include <unordered_set>

namespace lanewise::ir {
namespace {

class Sweeper {
public:
    Sweeper(Shader& shader, bool keeps_loops)
        : shader_(shader), keeps_loops_(keeps_loops), variable_read_(shader.variables.size()) {}

    bool run() {
        // A walk backwards meets each use before its definition, but for those that go round a loop.
        do {
            marked_more_ = false;
            mark(shader_.body, nullptr, nullptr);
        } while (marked_more_);
        sweep(shader_.body);
        return changed_;
    }

private:
    bool any_live(const Values& values) const {
        return std::ranges::any_of(values, [&](Value value) { return live_[value]; });
    }

    void mark(Value value) { live_[value] = true; }

    void mark_passed(const Values& operands, const Values& receivers) {
        for (size_t i = 0; i < operands.size(); ++i)
            if (live_[receivers[i]])
                mark(operands[i]);
    }

    bool has_effect(const Instruction& instruction) const {
        if (instruction.op == Op::store_variable)
            return variable_read_[instruction.slot];
        return has(instruction.op, trait::writes_memory | trait::observed) || instruction.coherent;
    }

    bool mark_plain(const Instruction& instruction) {
        if (!has_effect(instruction) && !any_live(instruction.results))
            return false;
        for (const Value operand : instruction.operands)
            mark(operand);
        if (instruction.op == Op::load_variable && !variable_read_[instruction.slot])
            marked_more_ = variable_read_[instruction.slot] = true;
        return true;
    }

    bool mark_structure(const Instruction& structure, const Instruction* loop) {
        const bool is_loop = structure.op == Op::loop;
        bool needed = any_live(structure.results);
        if (needed)
            needed_.insert(&structure);
        for (const Block& inner : structure.blocks)
            needed |= mark(inner, &structure, is_loop ? &structure : loop);
        if (!needed)
            return false;
        // A loop's breaks, and what its parameters get from the trip before, lay on the way here.
        marked_more_ |= needed_.insert(&structure).second && is_loop;
        if (!is_loop) {
            mark(structure.operands[0]);
            return true;
        }
        const Block& body = structure.blocks[0];
        mark_passed(structure.operands, body.parameters);
        for (size_t i = 0; i < body.parameters.size() && terminator(body).op == Op::continue_; ++i)
            marked_more_ |= live_[body.parameters[i]] && !live_[terminator(body).operands[i]];
        return true;
    }

    // Returns whether the block holds anything that is needed.
    bool mark(const Block& block, const Instruction* owner, const Instruction* loop) {
        const Instruction& jump = terminator(block);
        if (owner != nullptr)
            mark_passed(jump.operands, receivers_of(block, *owner, loop));
        bool needed = jump.op == Op::break_ && needed_.contains(loop);
        for (auto place = std::next(block.instructions.rbegin()); place != block.instructions.rend(); ++place)
            needed |= place->blocks.empty() ? mark_plain(*place) : mark_structure(*place, loop);
        return needed || (jump.op == Op::continue_ && (keeps_loops_ || never_ends(*owner) || may_wait(*owner)));
    }

    // Dropping such a loop would hide a hang that the hardware has.
    static bool never_ends(const Instruction& loop) { return exits_of(loop).empty(); }

    // It may be spinning until another wave stores something.
    bool may_wait(const Instruction& loop) const {
        return any_within(loop, [&](const Instruction& each) {
            return each.op == Op::load_shared || (each.op == Op::load_buffer && !is_constant_load(shader_, each));
        });
    }

    // Removes the dead ones among `receivers`, and what `senders` pass for them.
    void prune(Values& receivers, const std::vector<Instruction*>& senders) {
        if (std::ranges::all_of(receivers, [&](Value value) { return live_[value]; }))
            return;
        std::vector<bool> dead;
        for (const Value receiver : receivers)
            dead.push_back(!live_[receiver]);
        erase_where(receivers, dead);
        for (Instruction* sender : senders)
            erase_where(sender->operands, dead);
        changed_ = true;
    }

    void sweep(Block& block) {
        changed_ |= 0 != block.instructions.remove_if([&](const Instruction& instruction) {
            if (!instruction.blocks.empty())
                return !needed_.contains(&instruction);
            return !has(instruction.op, trait::ends_block) && !has_effect(instruction) &&
                   !any_live(instruction.results);
        });
        for (Instruction& instruction : block.instructions) {
            for (Block& inner : instruction.blocks)
                sweep(inner);
            if (!instruction.blocks.empty())
                prune(instruction.results, exits_of(instruction));
            if (instruction.op == Op::loop) {
                Block& body = instruction.blocks[0];
                std::vector senders{&instruction};
                if (terminator(body).op == Op::continue_)
                    senders.push_back(&terminator(body));
                prune(body.parameters, senders);
            }
        }
    }

    Shader& shader_;
    const bool keeps_loops_;
    ValueMap<bool> live_;
    std::vector<bool> variable_read_;
    std::unordered_set<const Instruction*> needed_; // ifs and loops
    bool marked_more_ = false;
    bool changed_ = false;
};

}

bool remove_dead_code(Shader& shader) { return Sweeper(shader, false).run(); }
bool remove_dead_code_but_loops(Shader& shader) { return Sweeper(shader, true).run(); }

}
