// Turns SPIR-V's graph of blocks into a tree.
//
// Structured SPIR-V announces every block that several paths reach: a merge block, a continue target, a loop header or
// a case. Each is a *label*: the code before it is walked as a region, and a branch to it is a jump to the end of that
// region. Most such jumps are at the end already, or can be brought there, and vanish. Only for the rest does the
// region stay as a scope, which costs a one-trip loop in the IR.
#include "compiler/frontend/spirv/structure.hpp"

#include "compiler/frontend/limits.hpp"

#include <algorithm>

namespace lanewise::compiler::spirv {
namespace {

using Kind = Node::Kind;

// Each early exit that becomes an else nests the code after it one deeper. A long run of them is better left flat.
constexpr unsigned longest_else_chain = 16;

bool jumps_to(const Node& node, Id label) {
    if (node.kind == Kind::jump)
        return node.label == label;
    for (const Region& region : node.regions)
        for (const Node& inner : region)
            if (jumps_to(inner, label))
                return true;
    return false;
}

void retarget(Node& node, Id from, Id to) {
    if (node.kind == Kind::jump && node.label == from)
        node.label = to;
    for (Region& region : node.regions)
        for (Node& inner : region)
            retarget(inner, from, to);
}

bool reaches_end(const Region& region) {
    if (region.empty())
        return true;
    const Node& last = region.back();
    return last.kind == Kind::choice ? std::ranges::any_of(last.regions, reaches_end) : last.kind != Kind::jump;
}

// If one arm of the choice always jumps, what follows the choice can be part of the other.
void absorb_rest(Region& region, Region::iterator choice) {
    for (const size_t arm : {0, 1}) {
        if (!reaches_end(choice->regions[arm]) && reaches_end(choice->regions[1 - arm])) {
            Region& other = choice->regions[1 - arm];
            other.splice(other.end(), region, std::next(choice), region.end());
            return;
        }
    }
}

// Makes the jumps to `label` go to the end of `region`, with scopes that are as few and as small as can be.
void place_label(Region& region, Id label, unsigned chain = 0) {
    if (!region.empty() && region.back().kind == Kind::jump && region.back().label == label)
        region.pop_back();
    const auto first = std::ranges::find_if(region, [&](const Node& node) { return jumps_to(node, label); });
    if (first == region.end())
        return;
    if (first->kind == Kind::choice && chain < longest_else_chain)
        absorb_rest(region, first);

    if (std::next(first) != region.end()) {
        Node scope{.kind = Kind::scope, .block = first->block, .label = label, .regions = {Region()}};
        scope.regions[0].splice(scope.regions[0].end(), region, first, region.end());
        region.push_back(std::move(scope));
    } else if (first->kind == Kind::choice) {
        for (Region& arm : first->regions)
            place_label(arm, label, chain + 1);
    } else {
        retarget(*first, label, first->label);
    }
}

void append(Region& region, Region more) { region.splice(region.end(), more); }

Node choice(const BasicBlock& block, Condition condition, Region if_true, Region if_false) {
    Node node{.kind = Kind::choice, .block = &block, .condition = std::move(condition)};
    node.regions.push_back(std::move(if_true));
    node.regions.push_back(std::move(if_false));
    return node;
}

// The values of a switch that lead to one block.
struct Case {
    Id target = 0;
    std::vector<uint64_t> values;
    Region body;
    Case* falls_into = nullptr;
    bool is_fallen_into = false;
};

// The default comes first.
std::vector<Case> cases_of(const BasicBlock& header) {
    const Instruction& branch = header.terminator;
    const uint32_t words = header.case_words;
    std::vector<Case> cases(1, {.target = branch[1]});
    std::unordered_map<Id, size_t> indices{{branch[1], 0}};
    for (size_t i = 2; i + words < branch.operands.size(); i += words + 1) {
        const auto [place, is_new] = indices.try_emplace(branch[i + words], cases.size());
        if (is_new)
            cases.push_back({.target = branch[i + words]});
        cases[place->second].values.push_back(branch.literal(i, words));
    }
    return cases;
}

// The values of `first` and the cases that it falls through, up to but not including `end`.
std::vector<uint64_t> values_from(const Case* first, const Case* end = nullptr) {
    std::vector<uint64_t> values;
    for (const Case* each = first; each != end; each = each->falls_into)
        values.insert(values.end(), each->values.begin(), each->values.end());
    return values;
}

// Joins cases that fall into one another, for lanes known to enter at one of them. Each runs for the lanes that enter
// at or before it. The default's values cannot be listed, so from there on those lanes are "all but the later ones".
Region join_cases(const BasicBlock& header, Case& first, const Case& default_case) {
    const Id selector = header.terminator[0];
    Region joined;
    bool passed_default = false;
    Case* each = &first;
    for (; each->falls_into != nullptr; each = each->falls_into) {
        Case* const next = each->falls_into;
        passed_default |= each == &default_case;
        place_label(each->body, next->target);
        joined.push_back(passed_default
                             ? choice(header, {selector, values_from(next)}, {}, std::move(each->body))
                             : choice(header, {selector, values_from(&first, next)}, std::move(each->body), {}));
    }
    append(joined, std::move(each->body));
    return joined;
}

// Paths may also meet inside a selection, at a block that nothing announces. These are such blocks, in order, by the
// selection's header.
using Joins = std::unordered_map<Id, std::vector<Id>>;

// Thrown when another is found. The walk starts again, and treats it as a label.
struct FoundJoin : std::exception {};

class Walker {
public:
    Walker(const Module& module, const Function& function, Joins& joins)
        : module_(module), function_(function), joins_(joins) {}

    Region run() {
        Region body;
        up_to(function_.definition.result, body, [&](Region& inner) { walk(function_.first_block, inner); });
        return body;
    }

private:
    [[noreturn]] void refuse_unstructured(const BasicBlock& block) const {
        throw InputError(module_.location(block.terminator.line), "unstructured control flow is not supported");
    }

    // Appends what `fill` makes while `label` marks its end. Returns the block to go on with, if any path gets there.
    template <class Fill>
    Id up_to(Id label, Region& region, Fill fill) {
        // A merge block may be the continue target of the loop around it too, and then that loop goes on with it.
        const bool is_ours = label_is_used_.try_emplace(label, false).second;
        Region inner;
        fill(inner);
        if (is_ours)
            place_label(inner, label);
        append(region, std::move(inner));
        return is_ours && label_is_used_.extract(label).mapped() ? label : 0;
    }

    void jump(Id label, const BasicBlock* from, Region& region) {
        label_is_used_.at(label) = true;
        jumps_.push_back(label);
        region.push_back({.kind = Kind::jump, .block = from, .label = label});
    }

    void walk(Id id, Region& region) {
        while (id != 0 && !label_is_used_.contains(id))
            id = walk_block(module_.blocks.at(id), region);
        if (id != 0)
            jump(id, current_, region);
    }

    Region walk_arm(const BasicBlock& from, Id id) {
        Region arm;
        current_ = &from;
        walk(id, arm);
        return arm;
    }

    // These return the block that comes next in `region`, or 0 if none does.
    Id walk_block(const BasicBlock& block, Region& region) {
        current_ = &block;
        if (!visit_order_.try_emplace(block.label, visit_order_.size()).second)
            note_join(block);
        if (++depth_ > limits::nesting)
            throw InputError(module_.location(block.terminator.line),
                             "control flow is nested deeper than the limit of {}", limits::nesting);
        const Id next = block.merge.op == spv::OpLoopMerge ? walk_loop(block, region) : walk_code(block, region);
        --depth_;
        return next;
    }

    bool has_effect(const BasicBlock& block) const {
        const auto has_phis = [&](Id successor) {
            const auto place = module_.blocks.find(successor);
            return place != module_.blocks.end() && !place->second.phis.empty();
        };
        return !only_jumps(block.terminator.op) || !block.phis.empty() || !block.body.empty() ||
               std::ranges::any_of(block.successors(), has_phis);
    }

    Id walk_code(const BasicBlock& block, Region& region) {
        if (has_effect(block))
            region.push_back({.kind = Kind::code, .block = &block});
        const Instruction& branch = block.terminator;
        if (branch.op == spv::OpBranch)
            return branch[0];
        // A discarded lane goes on as a helper, with whatever comes next.
        if (discards(branch.op))
            return 0;
        if (branch.op != spv::OpBranchConditional && branch.op != spv::OpSwitch)
            return function_.definition.result;
        if (block.merge.op != spv::OpSelectionMerge)
            return walk_branch(block, region);
        return up_to(block.merge[0], region, [&](Region& inner) {
            selections_.push_back({block.label});
            walk_selection(block, joins_[block.label].size(), inner);
            selections_.pop_back();
        });
    }

    // Up to and with the first `count` of its joins.
    void walk_selection(const BasicBlock& header, size_t count, Region& region) {
        if (count == 0)
            return walk(walk_branch(header, region), region);
        const Id next = up_to(joins_[header.label][count - 1], region,
                              [&](Region& inner) { walk_selection(header, count - 1, inner); });
        selections_.back().joins_begun = count;
        walk(next, region);
    }

    // It belongs to the innermost selection that holds both visits, after whatever part of that has just led to it.
    [[noreturn]] void note_join(const BasicBlock& block) {
        while (!selections_.empty() && visit_order_.at(selections_.back().header) >= visit_order_.at(block.label))
            selections_.pop_back();
        if (selections_.empty())
            refuse_unstructured(block);
        std::vector<Id>& joins = joins_[selections_.back().header];
        std::ranges::replace(joins, block.label, 0U);
        joins.insert(joins.begin() + ptrdiff_t(selections_.back().joins_begun), block.label);
        std::erase(joins, 0U);
        throw FoundJoin();
    }

    Id walk_branch(const BasicBlock& block, Region& region) {
        const Instruction& branch = block.terminator;
        if (branch.op == spv::OpSwitch)
            return walk_switch(block, region);
        if (branch[1] == branch[2])
            return branch[1];
        // With no merge block this is a conditional break or continue, and the code goes on beside it.
        const bool is_exit = block.merge.op != spv::OpSelectionMerge;
        const Id next = !is_exit                             ? 0
                        : label_is_used_.contains(branch[1]) ? branch[2]
                        : label_is_used_.contains(branch[2]) ? branch[1]
                                                             : 0;
        Region if_true = walk_arm(block, branch[1] == next ? 0 : branch[1]);
        Region if_false = walk_arm(block, branch[2] == next ? 0 : branch[2]);
        region.push_back(choice(block, {branch[0]}, std::move(if_true), std::move(if_false)));
        return next;
    }

    Id walk_loop(const BasicBlock& header, Region& region) {
        const auto fill_trip = [&](Region& trip) {
            const auto fill_body = [&](Region& body) { walk(walk_code(header, body), body); };
            walk(up_to(header.merge[1], trip, fill_body), trip);
        };
        return up_to(header.merge[0], region, [&](Region& inner) {
            Region trip;
            if (up_to(header.label, trip, fill_trip) == 0)
                return append(inner, std::move(trip));
            // The header's id labels the end of a trip, so the loop takes a number that no id has.
            inner.push_back({.kind = Kind::loop, .block = &header, .label = ~header.label});
            inner.back().regions.push_back(std::move(trip));
        });
    }

    void walk_cases(const BasicBlock& header, std::vector<Case>& cases) {
        std::unordered_map<Id, Case*> own; // the others lead straight out of the switch
        for (Case& each : cases)
            if (label_is_used_.try_emplace(each.target, false).second)
                own[each.target] = &each;
        for (Case& each : cases) {
            const size_t first_jump = jumps_.size();
            if (own.contains(each.target))
                label_is_used_.erase(each.target);
            each.body = walk_arm(header, each.target);
            label_is_used_.try_emplace(each.target, false);
            for (size_t i = first_jump; i < jumps_.size(); ++i)
                if (const auto next = own.find(jumps_[i]); next != own.end())
                    link_cases(header, each, *next->second);
        }
        for (const auto& [target, each] : own)
            label_is_used_.erase(target);
    }

    void link_cases(const BasicBlock& header, Case& from, Case& into) const {
        if (from.falls_into == &into || &from == &into)
            return;
        if (from.falls_into != nullptr || into.is_fallen_into)
            refuse_unstructured(header);
        from.falls_into = &into;
        into.is_fallen_into = true;
    }

    // A switch is a test for each run of cases, and then the default's run for the lanes that are left.
    Id walk_switch(const BasicBlock& header, Region& region) {
        std::vector<Case> cases = cases_of(header);
        const Location where = module_.location(header.terminator.line);

        if (cases.size() > limits::switch_cases)
            throw InputError(where, "the switch has more cases than the limit of {}", limits::switch_cases);
        walk_cases(header, cases);
        Region otherwise;
        for (Case& first : cases) {
            if (first.is_fallen_into)
                continue;
            const Case* each = &first;
            while (each != nullptr && each != cases.data())
                each = each->falls_into;
            Region run = join_cases(header, first, cases[0]);
            if (each != nullptr)
                otherwise = std::move(run);
            else
                region.push_back(choice(header, {header.terminator[0], values_from(&first)}, std::move(run), {}));
        }
        append(region, std::move(otherwise));
        return 0;
    }

    const Module& module_;
    const Function& function_;
    Joins& joins_;
    struct OpenSelection {
        Id header;
        size_t joins_begun = 0;
    };
    std::vector<OpenSelection> selections_;
    std::unordered_map<Id, bool> label_is_used_; // for the labels of the regions being walked
    std::unordered_map<Id, size_t> visit_order_;
    std::vector<Id> jumps_; // the label of each jump so far
    const BasicBlock* current_ = nullptr;
    unsigned depth_ = 0;
};

}

Region structure(const Module& module, const Function& function) {
    Joins joins;
    for (unsigned attempt = 0; attempt < limits::unannounced_joins; ++attempt) {
        try {
            return Walker(module, function, joins).run();
        } catch (const FoundJoin&) {
            continue;
        }
    }
    throw InputError(module.location(function.definition.line), "unstructured control flow is not supported");
}

}
