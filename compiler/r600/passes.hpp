#pragma once

#include "compiler/pipeline.hpp"
#include "compiler/r600/listing.hpp"
#include "compiler/r600/schedule.hpp"

// The R600 back end's passes, in the order in which they run. Each is described at the top of its file.
namespace lanewise::r600::codegen {

MachineFunction select_instructions(const compiler::PlannedShader& planned, const Target& target, bool optimise);
void remove_unused(MachineFunction& function);
void pair_lds(MachineFunction& function);
void promote_constants(MachineFunction& function);
void coalesce_copies(MachineFunction& function);
void hoist_moves(MachineFunction& function);
void fuse_breaks(MachineFunction& function);
// If block `test` decides whether to leave a loop, and only moves follow in the loop, the block that breaks.
std::optional<size_t> bottom_exit(std::span<const MachineBlock> blocks, size_t test);
void separate_lines(MachineFunction& function);

struct PackingOptions {

    size_t window = 256;  // how far past the oldest node that is left it may look
    unsigned budget = 48; // of live cells, past which it keeps near to program order
    size_t most_members = slot_count;
    bool forward = true;
    bool explains = false; // the allocation is to say what is live
};

Schedule pack_groups(const MachineFunction& function, const PackingOptions& options);

struct Allocated {
    Schedule schedule;
    backend::Allocation allocation;
    std::vector<bool> is_read; // by temp: from its GPR, rather than only from PV or PS

    // An instruction with three sources has no write mask.
    bool writes_gpr(const Node& node) const {
        return node.dst.is_temp() &&
               (is_read[index(node.dst.cell.temp)] || node.assignment || info(node.op).form == AluForm::op3);
    }
};

// Packs and allocates, and packs again with less ambition or with spills until it fits. Nothing if it cannot.
std::optional<Allocated> allocate_registers(MachineFunction& function, PackingOptions options, bool check);
void spill(MachineFunction& function, std::span<const Temp> temps);

Listing emit(const MachineFunction& function, const Allocated& allocated);
void choose_bank_swizzles(Code& code, Generation generation);

}
