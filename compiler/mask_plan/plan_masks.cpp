// Gives every block and edge its mask in one walk, simplifying each mask as it is made. Simplifying is what tells the
// back end that an `if` ends with the mask it began with, or that a loop never loses a lane.
#include "compiler/mask_plan/mask_plan.hpp"

namespace lanewise::ir {
namespace {

using enum Mask::Kind;

class Planner {
public:
    explicit Planner(const Divergence& divergent) : divergent_(divergent) { plan_.masks = {{launched}, {none}}; }

    MaskPlan run(const Shader& shader) {
        plan_block(shader.body, MaskId::launched, false);
        return std::move(plan_);
    }

private:
    Mask& at(MaskId id) { return plan_.masks[static_cast<size_t>(id)]; }

    void link(MaskId operand, MaskId user) {
        if (operand != MaskId::none)
            at(operand).users.push_back(user);
    }

    MaskId make(const Mask& mask) {
        const auto id = static_cast<MaskId>(plan_.masks.size());
        plan_.masks.emplace_back(mask).line = line_;
        link(mask.a, id);
        link(mask.b, id);
        return id;
    }

    MaskId join(Mask::Kind kind, MaskId a, MaskId b) {
        if (a == b || b == MaskId::none)
            return a;
        if (a == MaskId::none)
            return b;
        // (m and c) or (m and not c) is m.
        if (at(a).kind == and_ && at(b).kind == and_not && at(a).a == at(b).a && at(a).condition == at(b).condition)
            return at(a).a;
        return make({kind, a, b});
    }

    // Returns the mask of the lanes that reach the block's end and do not break there. `parted` says that some
    // lanes of the innermost loop's trip may be elsewhere.
    MaskId plan_block(const Block& block, MaskId mask, bool parted) {
        for (const Instruction& each : block.instructions) {
            if (each.blocks.empty())
                continue;
            Region region = each.op == Op::if_ ? plan_if(each, mask, parted) : plan_loop(each, mask);
            mask = region.after;
            plan_.regions.emplace(&each, std::move(region));
        }
        return terminator(block).op == Op::break_ ? MaskId::none : mask;
    }

    Region plan_if(const Instruction& branch, MaskId before, bool parted) {
        const Value condition = branch.operands[0];
        const bool is_masked = divergent_[condition];
        Region region{is_masked ? Strategy::masked : Strategy::uniform_branch, before};
        for (const size_t arm : {0, 1}) {
            line_ = branch.line;
            const MaskId in = is_masked ? make({arm == 0 ? and_ : and_not, before, MaskId::none, condition}) : before;
            region.blocks.push_back({in, plan_block(branch.blocks[arm], in, parted || is_masked)});
        }
        line_ = branch.line;
        const MaskId first = region.blocks[0].out, second = region.blocks[1].out;
        // Inside a masked arm the wave goes on even if it took a uniform break, so "no lane" stays a possibility.
        const bool may_empty = parted && !is_masked && first != second;
        region.after = may_empty ? make({either, first, second}) : join(is_masked ? or_ : either, first, second);
        return region;
    }

    bool has_divergent_break(const Block& block, bool parted) const {
        for (const Instruction& each : block.instructions)
            if (each.op == Op::if_)
                for (const Block& arm : each.blocks)
                    if (has_divergent_break(arm, parted || divergent_[each.operands[0]]))
                        return true;
        return parted && terminator(block).op == Op::break_;
    }

    // Every lane that enters a loop leaves by one of its breaks, so the or of all their masks is the mask before it.
    Region plan_loop(const Instruction& loop, MaskId before) {
        const Block& body = loop.blocks[0];
        const bool is_masked = has_divergent_break(body, false);
        const bool shrinks = is_masked && terminator(body).op == Op::continue_;
        line_ = loop.line;
        const MaskId in = shrinks ? make({trip, before}) : before;
        const MaskId out = plan_block(body, in, false);
        if (shrinks) {
            at(in).b = out;
            link(out, in);
        }
        return {is_masked ? Strategy::masked : Strategy::uniform_branch, before, {{in, out}}, before};
    }

    const Divergence& divergent_;
    MaskPlan plan_;
    SourceLine line_; // for the next mask
};

}

MaskPlan plan_masks(const Shader& shader, const Divergence& divergent) { return Planner(divergent).run(shader); }

}
