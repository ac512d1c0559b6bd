// Makes one temp of the two sides of a copy where their lifetimes allow. Done any later, the copy would already have
// taken a slot, and its sides might be in different channels.
#include "compiler/backend/bundles.hpp"
#include "compiler/r600/passes.hpp"

namespace lanewise::r600::codegen {

void coalesce_copies(MachineFunction& function) {
    const backend::RegisterProblem problem = problem_of(function);
    const backend::Bundles bundles = coalesce(problem, backend::Liveness(problem));

    for (MachineBlock& block : function.blocks) {
        for (Node& node : block.nodes) {
            for_each_operand(node, [&](Operand& operand) {
                if (!operand.is_temp())
                    return;
                const auto [bundle, first_cell] = bundles.of_temp[index(operand.cell.temp)];
                operand.cell = {bundles.all[bundle].temps[0], first_cell + operand.cell.part};
            });
        }
        std::erase_if(block.nodes, [](const Node& node) { return node.is_copy() && node.dst == node.src[0]; });
    }
}

}
