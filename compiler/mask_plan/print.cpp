#include "compiler/ir/text.hpp"
#include "compiler/mask_plan/mask_plan.hpp"

namespace lanewise::ir {
namespace {

std::string name(MaskId id) {
    return id == MaskId::launched ? "all" : id == MaskId::none ? "none" : std::format("m{}", uint32_t(id) - 1);
}

class Describer {
public:
    Describer(const Shader& shader, const MaskPlan& plan) : shader_(shader), plan_(plan) {}

    std::string run() {
        describe(shader_.body, MaskId::launched);
        std::string text;
        for (size_t id = size_t(MaskId::none) + 1; id < plan_.masks.size(); ++id)
            text += definition(MaskId(id));
        return text + (text.empty() ? "" : "\n") +
               print(shader_, [&](const Instruction& each) { return notes_[&each]; });
    }

    std::string formula(const Mask& mask) const {
        switch (mask.kind) {
        case Mask::Kind::and_: return std::format("{} and {}", name(mask.a), print(shader_, mask.condition));
        case Mask::Kind::and_not: return std::format("{} and not {}", name(mask.a), print(shader_, mask.condition));
        case Mask::Kind::or_: return std::format("{} or {}", name(mask.a), name(mask.b));
        case Mask::Kind::either: return std::format("either {} or {}", name(mask.a), name(mask.b));
        case Mask::Kind::trip: return std::format("{} at first, then {}", name(mask.a), name(mask.b));
        default: return "";
        }
    }

private:
    std::string definition(MaskId id) const {
        std::string users;
        for (const MaskId user : plan_[id].users)
            users += std::format("{} {}", users.empty() ? "  used by" : ",", name(user));
        return std::format("; {} = {:{}}{}\n", name(id), formula(plan_[id]), users.empty() ? 1 : 32, users);
    }

    std::string summary(const Instruction& structure, const Region& region) const {
        std::string text = region.strategy == Strategy::masked ? "masked" : "uniform branch";
        if (structure.op == Op::loop)
            text += ": trips run under " + name(region.blocks[0].in);
        else if (region.strategy == Strategy::masked)
            text += std::format(": then {}, else {}", name(region.blocks[0].in), name(region.blocks[1].in));
        return text + "; afterwards " + name(region.after);
    }

    void describe(const Block& block, MaskId mask, bool blends = false) {
        for (const Instruction& each : block.instructions) {
            if (!each.blocks.empty()) {
                const Region& region = plan_.regions.at(&each);
                notes_[&each] = summary(each, region);
                for (size_t i = 0; i < each.blocks.size(); ++i)
                    describe(each.blocks[i], region.blocks[i].in, region.strategy == Strategy::masked);
                mask = region.after;
            } else if (each.op == Op::break_) {
                notes_[&each] = name(mask) + " leaves";
            } else if (each.op == Op::yield && blends) {
                notes_[&each] = "blends under " + name(mask);
            } else if (is_access(each.op) || has(each.op, trait::cross_lane)) {
                notes_[&each] = "under " + name(mask);
            }
        }
    }

    const Shader& shader_;
    const MaskPlan& plan_;
    std::unordered_map<const Instruction*, std::string> notes_;
};

}

std::string print(const Shader& shader, const MaskPlan& plan) { return Describer(shader, plan).run(); }

std::vector<DebugInfo::Mask> describe_masks(const Shader& shader, const MaskPlan& plan) {
    const Describer describer(shader, plan);
    std::vector<DebugInfo::Mask> masks;
    for (const Mask& mask : plan.masks)
        masks.push_back({mask.kind, uint32_t(mask.a), uint32_t(mask.b), name(MaskId(masks.size())),
                         describer.formula(mask), mask.line});
    return masks;
}

}
