// Decides how each array that is indexed at run time is reached. From cheapest to dearest:
//  - in registers, with the index in the machine's index register;
//  - for an index that differs by lane, a compare and a select for each element that it can reach;
//  - in registers, with whatever the machine needs for an index that differs by lane (on SI, the waterfall loop);
//  - in scratch memory, when registers do not allow.
#include "compiler/passes/indirect_addressing.hpp"

#include "compiler/analysis/divergence.hpp"
#include "compiler/analysis/ranges.hpp"
#include "compiler/ir/text.hpp"

#include <algorithm>
#include <numeric>

namespace lanewise::ir {
namespace {

bool is_indexed(const Shader& shader, const Instruction& each) {
    return is_variable_access(each.op) && shader.values.is_computed(each.operands[0]);
}

// For each variable, how many different indices the lanes of one access may have.
std::vector<uint32_t> find_divergent_reach(const Shader& shader) {
    std::vector<uint32_t> reach(shader.variables.size());
    if (reach.empty())
        return reach;
    const Divergence divergent = find_divergence(shader);
    const Ranges ranges(shader);
    for_each_instruction(shader.body, [&](const Instruction& each) {
        if (!is_indexed(shader, each) || !divergent[each.operands[0]])
            return;
        const Range range = ranges[each.operands[0]].as_unsigned();
        const int64_t last = std::min<int64_t>(range.most, shader.variables[each.slot].size - 1);
        reach[each.slot] = std::max(reach[each.slot], uint32_t(last >> range.low_zeros) + 1);
    });
    return reach;
}

class Expander {
public:
    Expander(Shader& shader, uint32_t limit)
        : shader_(shader), limit_(limit), divergent_(find_divergence(shader)), ranges_(shader), substitution_(shader) {}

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
            Builder builder(shader_, block, place);
            builder.line = place->line;
            const bool expanded =
                is_indexed(shader_, *place) && divergent_[place->operands[0]] && expand(builder, *place);
            place = expanded ? block.instructions.erase(place) : std::next(place);
            changed_ |= expanded;
        }
    }

    // An index into an array of vec4, say, is a multiple of four, and reaches only a quarter of the elements.
    std::vector<uint32_t> reachable_indices(const Instruction& access) const {
        const Range range = ranges_[access.operands[0]].as_unsigned();
        const uint32_t size = shader_.variables[access.slot].size;
        std::vector<uint32_t> indices;
        for (int64_t i = 0; i <= range.most && i + access.offset < size && indices.size() <= limit_;
             i += int64_t{1} << range.low_zeros)
            indices.push_back(static_cast<uint32_t>(i));
        return indices;
    }

    bool expand(Builder& b, const Instruction& access) {
        const std::vector<uint32_t> indices = reachable_indices(access);
        if (indices.empty() || indices.size() > limit_)
            return false;
        std::optional<Value> loaded;
        for (const uint32_t i : indices) {
            Instruction fixed{
                .op = Op::load_variable, .operands = {b.word(0)}, .slot = access.slot, .offset = access.offset + i};
            const Value element = b.compute(fixed);
            const Value chosen = b(Op::ieq, access.operands[0], b.word(i));
            if (access.op == Op::load_variable) {
                loaded = loaded ? b(Op::select, chosen, element, *loaded) : element;
            } else {
                fixed.op = Op::store_variable;
                fixed.operands.push_back(b(Op::select, chosen, access.operands[1], element));
                b.insert(fixed);
            }
        }
        if (loaded)
            substitution_.replace(access.result(), *loaded);
        return true;
    }

    Shader& shader_;
    const uint32_t limit_;
    const Divergence divergent_;
    const Ranges ranges_;
    Substitution substitution_;
    bool changed_ = false;
};

}

bool expand_small_indexing(Shader& shader, const ArrayLimits& limits) {
    return !shader.variables.empty() && Expander(shader, limits.selects).run();
}

ArrayPlan place_arrays(const Shader& shader, const ArrayLimits& limits) {
    const auto size_of = [&](size_t slot) { return shader.variables[slot].size; };
    std::vector<size_t> slots(shader.variables.size());
    std::iota(slots.begin(), slots.end(), 0);
    std::ranges::stable_sort(slots, {}, size_of);

    const std::vector<uint32_t> reach = find_divergent_reach(shader);
    ArrayPlan plan{.scratch_offsets = std::vector<std::optional<uint32_t>>(slots.size())};
    uint32_t registers = 0;
    for (const size_t slot : slots) {
        if (size_of(slot) <= limits.one_array && registers + size_of(slot) <= limits.all_arrays &&
            reach[slot] <= limits.divergent_reach)
            registers += size_of(slot);
        else
            plan.scratch_offsets[slot] = std::exchange(plan.scratch_bytes, plan.scratch_bytes + 4 * size_of(slot));
    }
    return plan;
}

std::string print(const Shader& shader, const ArrayPlan& plan) {
    const Divergence divergent = find_divergence(shader);
    return print(shader, [&](const Instruction& each) -> std::string {
        if (!is_indexed(shader, each))
            return "";
        return std::format("in {}, {} index", plan.scratch_offsets[each.slot] ? "scratch" : "registers",
                           divergent[each.operands[0]] ? "divergent" : "uniform");
    });
}

}
