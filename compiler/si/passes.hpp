#pragma once

#include "compiler/backend/liveness.hpp"
#include "compiler/pipeline.hpp"
#include "compiler/si/execution_modes.hpp"
#include "compiler/si/listing.hpp"
#include "compiler/si/machine_ir.hpp"

// The SI back end's passes, in the order in which they run. Each is described at the top of its file.
namespace lanewise::si::codegen {

void schedule(compiler::PlannedShader& planned);
MachineFunction select_instructions(const compiler::PlannedShader& planned, const ModePlan& modes, bool optimise);
void remove_unused(MachineFunction& function);

// Spills as needed. Nothing if the registers that cannot be spilled do not fit.
std::optional<backend::Allocation> allocate_registers(MachineFunction& function, const compiler::Options& options);
void spill(MachineFunction& function, std::span<const Temp> temps, const backend::Liveness& liveness);
Listing assign_registers(const MachineFunction& function, const backend::Allocation& allocation);

void simplify_branches(Listing& listing);
void insert_waits(Listing& listing);
void insert_wait_states(Listing& listing);
void extend_branches(Listing& listing);

}
