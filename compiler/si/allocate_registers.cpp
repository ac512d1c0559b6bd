// Describes SI code to the shared allocator, and spills until it fits.
#include "compiler/backend/liveness.hpp"
#include "compiler/si/passes.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using backend::Cell;

// A scan, which needs the most, has five numbers at once, of two words at most.
constexpr uint32_t whole_wave_vgprs = 16;

void add_cells(backend::Cells& cells, Ref ref) {
    for (uint32_t part = 0; part < ref.size; ++part)
        cells.push_back({ref.temp, ref.first + part});
}

void add_pair(backend::CellPairs& pairs, Ref to, Ref from) {
    if (to.is_temp() && from.is_temp())
        pairs.push_back({{to.temp, to.first}, {from.temp, from.first}});
}

backend::Step describe(const MachineInstruction& each) {
    backend::Step step;
    for_each_read(each, [&](Ref ref) { add_cells(step.reads, ref); });
    for_each_write(each, [&](Ref ref) { add_cells(step.writes, ref); });
    if (each.pseudo == Pseudo::copy)
        add_pair(step.copies, each[Slot::dst], each[Slot::src0]);
    // In its addend's register, it can be the short v_mac_f32.
    if (each.base.opcode == Opcode::v_mad_f32)
        add_pair(step.hints, each[Slot::dst], each[Slot::src2]);
    return step;
}

backend::RegisterProblem describe(const MachineFunction& function, uint32_t most) {

    const bool has_whole_wave = std::ranges::contains(function.temps, whole_wave_file, &backend::TempShape::file);
    const uint32_t set_aside = has_whole_wave ? whole_wave_vgprs : 0;
    backend::RegisterProblem problem{
        {std::min<uint32_t>(max_sgprs, most) - vcc_dwords, std::min<uint32_t>(max_vgprs, most) - set_aside, set_aside},
        function.temps};
    problem.blocks.resize(function.blocks.size());
    for (uint32_t number = 0; const MachineBlock& block : function.blocks) {
        backend::FlowBlock& flow = problem.blocks[number];
        flow.logical_predecessors = block.logical_predecessors;
        flow.loop_depth = block.loop_depth;
        flow.steps.reserve(block.instructions.size());
        for (const MachineInstruction& each : block.instructions)
            flow.steps.push_back(describe(each));

        const MachineInstruction* last = block.instructions.empty() ? nullptr : &block.instructions.back();
        if (last != nullptr && last->is_branch())
            problem.blocks[last->target].linear_predecessors.push_back(number);
        if (number + 1 < problem.blocks.size() && (last == nullptr || !info(last->base).has(Flag::stops)))
            problem.blocks[number + 1].linear_predecessors.push_back(number);
        ++number;
    }
    return problem;
}

}

std::optional<backend::Allocation> allocate_registers(MachineFunction& function, const compiler::Options& options) {
    while (true) {
        const backend::RegisterProblem problem = describe(function, options.max_registers);
        backend::Allocation allocation = backend::allocate_registers(problem);
        if (!allocation.must_spill.empty()) {
            spill(function, allocation.must_spill, backend::Liveness(problem));
            continue;
        }
        if (allocation.impossible)
            return std::nullopt;
        if (options.validate)
            check_allocation(problem, allocation);
        if (options.explains)
            allocation.live = live_cells(problem);
        return allocation;
    }
}

}
