#pragma once

#include "driver/opencl/arguments.hpp"
#include "driver/prepare/prepared_job.hpp"

// The step that runs one compute shader over a grid of workgroups.
namespace lanewise::driver {

struct DispatchSpec : Action {
    Extent groups{1, 1, 1};
    Node group_size;
    Node resources;

    // The start state of machine code.
    Node registers;
    Node lds;
    std::optional<uint64_t> code_address;

    // A kernel's.
    std::vector<Argument> arguments;
    Extent global_offset{};
    unsigned dimensions = 1;

    std::shared_ptr<const Command> prepare(Preparation& preparation, size_t step) const override;
};

struct Dispatch : Command {
    std::shared_ptr<const Program> program;
    sim::Launch launch;
    std::vector<sim::Region> blocks; // of a compiled shader, by slot: only their addresses and sizes

    std::vector<std::shared_ptr<const Program>> programs() const override { return {program}; }
    Outcome run(sim::Memory& memory, const sim::Options& options) const override;
};

// Where code that has no kernels starts: `entry` is a label, or an offset in bytes.
uint32_t entry_offset(const Program& program, const std::string& entry, const Location& where);

// Null for a step of another kind.
const Dispatch* dispatch_of(const PreparedStep& step);

// How many lanes a step has, if it is a dispatch of a single wave. Only then are its final registers kept.
std::optional<unsigned> lanes_of_only_wave(const PreparedStep& step);

}
