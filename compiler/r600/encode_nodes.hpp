#pragma once

#include "compiler/r600/passes.hpp"

// The machine's form of each kind of node, once it has its GPRs.
namespace lanewise::r600::codegen {

Listing::Origin origin_of(const Node& node, const Allocated& allocated);
Group encode_group(const PackedGroup& packed, const Locks& locks, const Allocated& allocated);
std::vector<FetchInstruction> encode_fetches(const Node& node, const MachineFunction& function,
                                             const Allocated& allocated);
CfInstruction encode_export(const Node& node, const Allocated& allocated);
CfInstruction encode_memory_access(const Node& node, const MachineFunction& function, const Allocated& allocated);

}
