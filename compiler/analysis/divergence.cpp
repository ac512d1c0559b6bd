// Divergence starts at the values that are per lane by nature, and spreads in three ways:
//  - from an operand to the result;
//  - from the condition of an `if` to its results, since lanes take them from different arms;
//  - from a break that only some lanes take to all the loop's results. A counter is uniform inside such a loop, but
//    each lane leaves with the value that it had on that lane's last trip.
#include "compiler/analysis/divergence.hpp"

#include "compiler/ir/text.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

class Analysis {
public:
    Divergence run(const Shader& shader) {
        // Everything starts uniform. A loop's parameters learn of their later values one walk late.
        do {
            parameter_changed_ = false;
            visit(shader.body, nullptr, nullptr, false);
        } while (parameter_changed_);
        return std::move(divergent_);
    }

private:
    // Returns whether any receiver was uniform until now.
    bool pass(const Values& operands, const Values& receivers, bool lanes_part) {
        bool changed = false;
        for (size_t i = 0; i < operands.size(); ++i)
            if (lanes_part || divergent_[operands[i]])
                changed |= !std::exchange(divergent_[receivers[i]], true);
        return changed;
    }

    // `parted` says that some lanes of the innermost loop's trip may be elsewhere.
    void visit(const Block& block, const Instruction* owner, const Instruction* loop, bool parted) {
        for (const Instruction& each : block.instructions) {
            if (each.op == Op::if_) {
                const bool lanes_part = divergent_[each.operands[0]];
                for (const Value result : each.results)
                    divergent_[result] |= lanes_part;
                for (const Block& arm : each.blocks)
                    visit(arm, &each, loop, parted || lanes_part);
            } else if (each.op == Op::loop) {
                pass(each.operands, each.blocks[0].parameters, false);
                visit(each.blocks[0], &each, &each, false);
            } else if (each.op == Op::break_) {
                pass(each.operands, loop->results, parted);
            } else if (each.op == Op::continue_) {
                parameter_changed_ |= pass(each.operands, block.parameters, false);
            } else if (each.op == Op::yield) {
                if (owner != nullptr)
                    pass(each.operands, owner->results, false);
            } else if (differs_by_lane(each)) {
                for (const Value result : each.results)
                    divergent_[result] = true;
            }
        }
    }

    bool differs_by_lane(const Instruction& instruction) const {
        return has(instruction.op, trait::per_lane) ||
               (!has(instruction.op, trait::uniform) &&
                std::ranges::any_of(instruction.operands, [&](Value operand) { return divergent_[operand]; }));
    }

    Divergence divergent_;
    bool parameter_changed_ = false;
};

}

Divergence find_divergence(const Shader& shader) { return Analysis().run(shader); }

std::string print(const Shader& shader, const Divergence& divergent) {
    const auto describe = [&](const Values& values) {
        std::string text;
        for (const Value value : values)
            text += std::format("{}{}", text.empty() ? "" : ", ", divergent[value] ? "divergent" : "uniform");
        return text;
    };
    return print(shader, [&](const Instruction& instruction) {
        std::string results = describe(instruction.results);
        if (instruction.blocks.empty())
            return results;
        const bool is_loop = instruction.op == Op::loop;
        const std::string head = describe(is_loop ? instruction.blocks[0].parameters : instruction.operands);
        return std::format("{}: {}{}{}", is_loop ? "parameters" : "condition", head.empty() ? "none" : head,
                           results.empty() ? "" : "; results: ", results);
    });
}

}
