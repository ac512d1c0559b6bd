// A loop that tests at its bottom needs no `if` around its `break`. ALU_BREAK takes the lanes whose predicate fails out
// of the loop, in place of a push, a jump, a break and a pop.
//
// It does not jump when no lane is left, so a `break` with work after it keeps its `if`.
#include "compiler/r600/passes.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

using enum AluOp;
using Ending = MachineBlock::Ending;

// Neither a > b nor b >= a is true of a NaN, so those two have no opposite.
bool invert(Node& test) {
    constexpr std::array<std::pair<AluOp, AluOp>, 4> opposites{{{pred_sete, pred_setne},
                                                                {pred_sete_int, pred_setne_int},
                                                                {pred_setgt_int, pred_setge_int},
                                                                {pred_setgt_uint, pred_setge_uint}}};
    const auto* pair = std::ranges::find_if(
        opposites, [&](const auto& each) { return each.first == test.op || each.second == test.op; });
    if (pair == opposites.end())
        return false;
    test.op = test.op == pair->first ? pair->second : pair->first;
    std::swap(test.src[0], test.src[1]);
    return true;
}

// The blocks of the `if` after `blocks[0]`, and the one that ends the loop.
constexpr size_t pattern_length = 5;

bool try_fuse(std::span<MachineBlock> blocks) {
    const std::optional<size_t> exit = bottom_exit(blocks, 0);
    return exit && blocks[*exit].nodes.empty() && (*exit == 2 || invert(blocks[0].nodes.back()));
}

}

std::optional<size_t> bottom_exit(std::span<const MachineBlock> all, size_t test) {
    const std::span<const MachineBlock> blocks = all.subspan(test);
    if (blocks.size() < pattern_length || blocks[0].ending != Ending::if_ || blocks[3].ending != Ending::endif ||
        blocks[4].ending != Ending::endloop)
        return std::nullopt;
    const size_t exit = blocks[1].ending == Ending::break_ ? 1 : 2, other = 3 - exit;
    const bool matches = blocks[exit].ending == Ending::break_ && blocks[other].ending == Ending::else_ &&
                         blocks[other].nodes.empty() && blocks[3].nodes.empty() &&
                         std::ranges::all_of(blocks[4].nodes, [](const Node& each) { return each.op == mov; });
    return matches ? std::optional(test + exit) : std::nullopt;
}

void fuse_breaks(MachineFunction& function) {
    if (!info(CfOp::alu_break).exists_on(function.generation))
        return;
    std::vector<MachineBlock> kept;
    for (std::span<MachineBlock> rest = function.blocks; !rest.empty();) {
        const bool fuses = try_fuse(rest);
        kept.push_back(std::move(rest[0]));
        kept.back().ending = fuses ? Ending::break_unless : kept.back().ending;
        rest = rest.subspan(fuses ? pattern_length - 1 : 1);
    }
    function.blocks = std::move(kept);
}

}
