// For debugging: puts a marker between source lines, which the packer moves nothing past. A group then holds the work
// of only one line.
#include "compiler/r600/passes.hpp"

namespace lanewise::r600::codegen {

void separate_lines(MachineFunction& function) {
    for (MachineBlock& block : function.blocks) {
        std::vector<Node> nodes;
        for (const Node& node : block.nodes) {
            if (!nodes.empty() && nodes.back().line != node.line)
                nodes.push_back({.kind = Node::Kind::new_line, .line = node.line});
            nodes.push_back(node);
        }
        block.nodes = std::move(nodes);
    }
}

}
