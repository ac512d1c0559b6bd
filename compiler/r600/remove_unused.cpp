// Drops the nodes whose results selection went on to read past. One walk backwards meets each read first.
#include "compiler/r600/passes.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

bool has_effect(const Node& node) {
    return !node.dst.is_temp() || node.assignment || (node.is_lds() && node.op != AluOp::lds_read_ret);
}

}

void remove_unused(MachineFunction& function) {
    std::vector<uint32_t> reads = count_reads(function);
    for (auto block = function.blocks.rbegin(); block != function.blocks.rend(); ++block) {
        const auto is_unused = [&](const Node& node) {
            if (has_effect(node) || reads[index(node.dst.cell.temp)] != 0)
                return false;
            for_each_read(function, node, [&](Cell cell) { --reads[index(cell.temp)]; });
            return true;
        };
        std::vector<Node>& nodes = block->nodes;
        nodes.erase(nodes.begin(), std::remove_if(nodes.rbegin(), nodes.rend(), is_unused).base());
    }
}

}
