// A discarded pixel's lane goes on as a helper, so that its neighbours' derivatives stay right. But the source has said
// that it stops, so it may be in a loop that would never end for it: `while (true) if (c) discard;`.
//
// Each loop that a discarded lane can reach therefore gets one more way out. A machine that can vote takes it when only
// such lanes are left in the loop. On any other, each takes it for itself.
//
// A loop that all lanes go through together ends as it does for a pixel that is left, so it needs a way out only if
// none is. A machine that can vote has ended the wave by then. On any other, a quad takes it if all four lanes are
// helpers. R600 and R700 cannot see all four, so there the loop has no such exit if derivatives need the helpers.

#include "compiler/analysis/ranges.hpp"
#include "compiler/mask_plan/mask_plan.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

bool holds_discard(const Instruction& outer) {
    return any_within(outer, [](const Instruction& each) { return each.op == Op::discard; });
}

class Lowerer {
public:
    Lowerer(Shader& shader, LaneAbilities can)
        : shader_(shader), has_votes_(can.vote), sees_quad_(can.see_whole_quad), divergent_(find_divergence(shader)),
          masks_(plan_masks(shader, divergent_)), ranges_(shader),
          flag_(static_cast<uint32_t>(shader.variables.size())) {
        shader.variables.push_back({.name = "discarded", .type = Type::boolean});
        for_each_instruction(shader.body,
                             [&](const Instruction& each) { takes_differences_ |= has(each.op, trait::needs_quads); });
    }

    void run() {
        Builder start(shader_, shader_.body, shader_.body.instructions.begin());
        set_flag(start, false);
        visit(shader_.body);
    }

private:
    void set_flag(Builder& b, bool truth) const {
        b.insert({.op = Op::store_variable, .operands = {b.word(0), b.boolean(truth)}, .slot = flag_});
    }

    Value own_flag(Builder& b) const {
        return b.compute({.op = Op::load_variable, .operands = {b.word(0)}, .slot = flag_});
    }

    Value is_discarded(Builder& b) const {
        const Value own = own_flag(b);
        return has_votes_ ? b(Op::bnot, b(Op::any, b(Op::bnot, own))) : own;
    }

    // A difference across the row, and then down the column, spreads a lane that is not zero to its whole quad.
    static Value is_quad_dead(Builder& b) {
        Value alive = b(Op::select, b(Op::is_helper), b.real(0), b.real(1));
        for (const Derivative along : {Derivative::x_fine, Derivative::y_fine}) {
            const Value difference = b.compute({.op = Op::derivative, .operands = {alive}, .slot = uint32_t(along)});
            alive = b(Op::fadd, alive, b(Op::fabs, difference));
        }
        return b(Op::feq, alive, b.real(0));
    }

    void add_exit(Instruction& loop, std::optional<Value> condition) {
        Block& body = loop.blocks[0];
        Builder b(shader_, body, std::prev(body.instructions.end()));
        b.line = loop.line;
        const Value leaves = condition ? *condition : is_discarded(b);

        Values zeros;
        for (const Value result : loop.results)
            zeros.push_back(shader_.values.constant(0, shader_.values.type(result)));
        b.break_if(leaves, std::move(zeros));
    }

    bool is_shared(const Instruction& loop, const Block& around) const {
        return &around == &shader_.body && masks_.regions.at(&loop).strategy == Strategy::uniform_branch &&
               !holds_discard(loop);
    }

    bool needs_exit(const Instruction& loop, const Block& around) const {
        const bool ends_anyway = has_votes_ || (!sees_quad_ && takes_differences_);
        return terminator(loop.blocks[0]).op == Op::continue_ &&
               (holds_discard(loop) || (after_discard_ && !(ends_anyway && is_shared(loop, around))));
    }

    // The discard may be all that keeps an index in range. On SI, a uniform one is also that of a pixel that is left.
    void confine_index(Builder& b, Instruction& access) const {
        const Value index = access.operands[0];
        const uint32_t size = shader_.variables[access.slot].size;
        if (!shader_.values.is_computed(index) || (has_votes_ && !divergent_[index]) || access.offset >= size)
            return;
        const uint32_t last = (size - 1 - access.offset) & ~0U << ranges_[index].low_zeros;
        b.line = access.line;
        access.operands[0] = b(Op::select, own_flag(b), b(Op::umin, index, b.word(last)), index);
    }

    void visit(Block& block) {
        for (auto place = block.instructions.begin(); place != block.instructions.end(); ++place) {
            const bool gets_exit = place->op == Op::loop && needs_exit(*place, block);
            std::optional<Value> condition;
            if (Builder before(shader_, block, place); gets_exit && sees_quad_ && is_shared(*place, block))
                condition = is_quad_dead(before);
            else if (after_discard_ && is_variable_access(place->op))
                confine_index(before, *place);
            after_discard_ |= gets_exit || place->op == Op::discard;
            for (Block& inner : place->blocks)
                visit(inner);
            if (gets_exit)
                add_exit(*place, condition);
            if (place->op == Op::discard) {
                Builder b(shader_, block, place);
                set_flag(b, true);
                place->op = Op::demote;
                place->operands = {b.boolean(true)};
            }
        }
    }

    Shader& shader_;
    const bool has_votes_;
    const bool sees_quad_;
    const Divergence divergent_;
    const MaskPlan masks_;
    const Ranges ranges_;
    bool takes_differences_ = false;
    const uint32_t flag_;
    bool after_discard_ = false;
};

}

bool lower_discard(Shader& shader, LaneAbilities can) {
    if (shader.stage != Stage::fragment || std::ranges::none_of(shader.body.instructions, holds_discard))
        return false;
    Lowerer(shader, can).run();
    return true;
}

}
