#pragma once

#include "compiler/r600/machine_ir.hpp"
#include "isa/r600/read_ports.hpp"

#include <functional>

// R600 code after scheduling: clauses and groups, on temps that have their channels but not yet their GPRs.
namespace lanewise::r600::codegen {

struct Member {
    Node node;
    Slot slot = Slot::x;
    uint8_t channel = 0;                          // of its destination, even if it writes none
    std::array<std::optional<Slot>, 3> forwarded; // for a source that is the result of that slot of the group before
    bool sets_predicate = false;                  // for later groups, rather than for a branch
};

struct PackedGroup {
    std::vector<Member> members; // by slot
    std::string_view why_no_more;
    std::vector<Node> defined; // the `define` nodes that come before it
};

using Locks = FixedList<KcacheLock, kcache_sets>;

// What one control-flow instruction runs: groups, fetches, or a single store or fence.
struct Clause {
    std::vector<Node> defined;
    std::vector<PackedGroup> groups;
    Locks locks;
    std::vector<Node> nodes;
};

struct Schedule {
    std::vector<backend::TempShape> temps;
    std::vector<std::vector<Clause>> blocks;

    unsigned channel_of(Cell cell) const {
        const backend::TempShape& shape = temps[index(cell.temp)];
        return (shape.phase + cell.part * shape.stride) % channels;
    }
};

// The lock that makes a uniform readable.
KcacheLock lock_for(const Operand& uniform);

// The machine's form of a group, given each cell's GPR and channel. Its swizzles are left at 0.
Group to_machine(std::span<const Member> members, const Locks& locks, const std::function<Source(Cell)>& register_of);

std::string print(const MachineFunction& function, const Schedule& schedule);

}
