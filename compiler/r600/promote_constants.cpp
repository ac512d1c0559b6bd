// A group has twelve GPR ports, but only four literals and two constant ports. When a block keeps coming back to more
// constants than that, the rest are better off in GPRs.
#include "compiler/r600/passes.hpp"

#include <algorithm>
#include <map>

namespace lanewise::r600::codegen {
namespace {

// A move costs one slot, and a constant that does not fit its group can cost up to four.
constexpr unsigned uses_worth_a_move = 8;

// Both ports to the constant cache read two neighbouring dwords.
using ConstantKey = std::tuple<Operand::Kind, uint8_t, uint32_t>;
ConstantKey port_of(const Operand& constant) {
    return {constant.kind, constant.bank,
            constant.kind == Operand::Kind::uniform ? constant.number / 2 : constant.number};
}

// The much-used constants beyond the number that one group can read.
std::vector<ConstantKey> surplus_constants(const MachineBlock& block) {
    std::map<ConstantKey, unsigned> uses;
    for (const Node& node : block.nodes)
        for (const Operand& source : node.src)
            if (source.is_literal() || source.kind == Operand::Kind::uniform)
                ++uses[port_of(source)];
    std::vector<ConstantKey> surplus;
    unsigned literals = 0, halves = 0;
    for (const auto& [key, count] : uses)
        if (count >= uses_worth_a_move &&
            (std::get<0>(key) == Operand::Kind::constant ? ++literals > max_literals : ++halves > 2))
            surplus.push_back(key);
    return surplus;
}

}

void promote_constants(MachineFunction& function) {
    constexpr size_t most_promoted = 16;
    for (MachineBlock& block : function.blocks) {
        const std::vector<ConstantKey> surplus = surplus_constants(block);
        if (surplus.empty())
            continue;
        std::map<ConstantKey, Operand> promoted;
        std::vector<Node> nodes;
        nodes.reserve(block.nodes.size() + most_promoted);
        for (Node& node : block.nodes) {
            for (Operand& source : node.src) {
                const ConstantKey key{source.kind, source.bank, source.number};
                if (!std::ranges::binary_search(surplus, port_of(source)) || node.spans_doubles() ||
                    (promoted.size() == most_promoted && !promoted.contains(key)))
                    continue;
                const auto [entry, is_new] = promoted.try_emplace(key);
                if (is_new) {
                    entry->second = function.make_temp();
                    nodes.push_back({.op = AluOp::mov,
                                     .dst = entry->second,
                                     .src = {{{.kind = source.kind, .number = source.number, .bank = source.bank}}},
                                     .line = node.line});
                }
                source = {.kind = Operand::Kind::temp,
                          .cell = entry->second.cell,
                          .negate = source.negate,
                          .absolute = source.absolute};
            }
            nodes.push_back(node);
        }
        block.nodes = std::move(nodes);
    }
}

}
