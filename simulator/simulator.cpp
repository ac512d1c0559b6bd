#include "simulator/simulator.hpp"

#include "simulator/dispatch.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/translate.hpp"

#include <algorithm>
#include <thread>

namespace lanewise::sim {
namespace {

void check_launch(const Program& program, const Launch& launch) {
    const auto product = [](const Extent& extent) { return double(extent[0]) * extent[1] * extent[2]; };
    const auto& [x, y, z] = launch.group_size;
    if (product(launch.group_size) < 1 || product(launch.group_size) > max_group_size)
        throw InputError({}, "a workgroup must have 1 to {} invocations, not {} x {} x {}", max_group_size, x, y, z);
    if (product(launch.groups) > 0x1p48)
        throw InputError({}, "a launch may have at most 2^48 workgroups");
    if (program.header.lds_bytes > max_lds_bytes)
        throw InputError({}, "the program asks for {} bytes of shared memory, but a workgroup can have at most {}",
                         *program.header.lds_bytes, max_lds_bytes);
    if (launch.lds.size() > lds_allocation(program.header))
        throw InputError({}, "shared memory starts with {} bytes, but the workgroup has only {}", launch.lds.size(),
                         lds_allocation(program.header));
    if (program.header.scratch_bytes > max_scratch_bytes)
        throw InputError({}, "the program asks for {} bytes of scratch for each lane, but can have at most {}",
                         program.header.scratch_bytes, max_scratch_bytes);
    if (program.code.size() > max_code_words)
        throw InputError({}, "the program has more than {} bytes of code", max_code_words * 4);
}

}

bool Options::reports(Rule rule) const { return std::ranges::find(allowed, rule) == allowed.end(); }

unsigned Options::thread_count() const {
    return threads != 0 ? threads : std::max(std::thread::hardware_concurrency(), 1U);
}

Statistics& Statistics::operator+=(const Statistics& other) {
    waves += other.waves;
    instructions += other.instructions;
    vector_instructions += other.vector_instructions;
    active_lanes += other.active_lanes;
    return *this;
}

Coverage& Coverage::operator|=(const Coverage& other) {
    if (addresses.empty())
        return *this = other;
    for (size_t i = 0; other.addresses.size() == addresses.size() && i < addresses.size(); ++i)
        executed[i] = executed[i] || other.executed[i];
    return *this;
}

Translation translate(const Program& program, const Launch& launch, Memory& memory, const Options& options,
                      Fidelity fidelity) {
    check_launch(program, launch);
    fidelity = options.log.choices.empty() ? fidelity : Fidelity::every_step;
    if (program.target.generation == Generation::gfx6)
        return si::translate(program, launch, memory, options, fidelity);
    return r600::translate(program, launch, memory, options, fidelity);
}

Result simulate(const Program& program, const Launch& launch, Memory& memory, const Options& options) {
    return dispatch(Kernel(program, launch, options, translate(program, launch, memory, options)), memory);
}

}
