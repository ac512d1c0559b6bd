// Reading any lane of a uniform value gives that value, so the read can go.
//
// This holds only in SSA form. Once registers are allocated, a copy of a scalar into a VGPR reaches the active lanes
// alone, and v_readlane may pick an inactive one that still holds whatever lived in the register before.
#include "compiler/analysis/divergence.hpp"
#include "compiler/passes/passes.hpp"

namespace lanewise::ir {

bool fold_lane_reads(Shader& shader) {
    std::optional<Divergence> divergent; // most shaders read no lanes
    return replace_instructions(shader, [&](Builder&, const Instruction& read) -> std::optional<Value> {
        if (read.op != Op::read_first_lane && read.op != Op::read_lane)
            return std::nullopt;
        if (!divergent)
            divergent = find_divergence(shader);
        return (*divergent)[read.operands[0]] ? std::nullopt : std::optional(read.operands[0]);
    });
}

}
