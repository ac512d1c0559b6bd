// The mask plan's cost model. An `if` whose arms only compute can run both in every lane and blend the results.
// That wastes the work of an arm which no lane wanted, and saves the branches and the changes of mask.
#include "compiler/mask_plan/mask_plan.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

constexpr unsigned slow_op_cost = 4;

class Flattener {
public:
    Flattener(Shader& shader, const BranchCosts& costs) : shader_(shader), costs_(costs), substitution_(shader) {}

    bool run() {
        visit(shader_.body);
        substitution_.apply(shader_.body);
        return changed_;
    }

private:
    void visit(Block& block) {
        for (auto place = block.instructions.begin(); place != block.instructions.end();) {
            for (Block& inner : place->blocks)
                visit(inner);
            place = place->op == Op::if_ && is_worth_flattening(*place) ? flatten(block, place) : std::next(place);
        }
    }

    // Nothing if the arm must not run in lanes that did not take it.
    std::optional<unsigned> cost_of(const Block& arm) const {
        unsigned cost = 0;
        for (const Instruction& each : arm.instructions) {
            if (each.op == Op::yield)
                break;
            if (!can_speculate(shader_, each) && each.op != Op::demote)
                return std::nullopt;
            cost += has(each.op, trait::slow) ? slow_op_cost : 1;
        }
        return cost;
    }

    bool is_worth_flattening(const Instruction& branch) {
        const auto then = cost_of(branch.blocks[0]), otherwise = cost_of(branch.blocks[1]);
        if (!then || !otherwise)
            return false;
        // A uniform branch runs one arm. A masked one skips an arm only when all 64 lanes agree: say half the time.
        const size_t both = *then + *otherwise, flat = both + branch.results.size();
        if (!divergent_)
            divergent_ = find_divergence(shader_);
        if (branch.hint != Hint::none)
            return branch.hint == Hint::expand;
        return (*divergent_)[branch.operands[0]] ? flat <= costs_.masked + both * 3 / 4
                                                 : flat <= costs_.uniform_branch + both / 2;
    }

    // A demotion has a condition of its own, which can take in the branch's.
    void limit_demotions(Block& arm, Value condition, bool inverted) {
        for (auto place = arm.instructions.begin(); place != arm.instructions.end(); ++place) {
            Builder b(shader_, arm, place);
            b.line = place->line;
            if (place->op == Op::demote)
                place->operands[0] = b(Op::band, place->operands[0], inverted ? b(Op::bnot, condition) : condition);
        }
    }

    Builder::Position flatten(Block& block, Builder::Position branch) {
        for (Block& arm : branch->blocks) {
            limit_demotions(arm, branch->operands[0], &arm == &branch->blocks[1]);
            move_contents(arm, block, branch);
        }
        Builder b(shader_, block, branch);
        b.line = branch->line;
        const auto &then = terminator(branch->blocks[0]).operands, &otherwise = terminator(branch->blocks[1]).operands;
        for (size_t i = 0; i < branch->results.size(); ++i)
            substitution_.replace(branch->results[i], b(Op::select, branch->operands[0], then[i], otherwise[i]));
        changed_ = true;
        return block.instructions.erase(branch);
    }

    Shader& shader_;
    const BranchCosts costs_;
    std::optional<Divergence> divergent_; // found before the first change, if it is needed at all
    Substitution substitution_;
    bool changed_ = false;
};

}

bool flatten(Shader& shader, const BranchCosts& costs) { return Flattener(shader, costs).run(); }

}
