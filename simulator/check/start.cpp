#include "simulator/check/start.hpp"

#include "simulator/engine/kernel.hpp"

#include <algorithm>

namespace lanewise::sim {
namespace {

void restart(MemoryShadow& memory, size_t bytes, unsigned unit_bits, size_t given_bytes = 0) {
    const size_t given = (given_bytes + (1U << unit_bits) - 1) >> unit_bits;
    memory.defined.assign((bytes >> unit_bits) / 64 + 1, 0);
    std::fill_n(memory.defined.begin(), given / 64, ~UnitMask{0});
    memory.defined[given / 64] = (UnitMask{1} << given % 64) - 1;
    memory.origins.clear();
    memory.defined_bytes = 0;
}

}

WaveShadow first_shadow(const Kernel& kernel, LaneMask launched) {
    const Translation& translation = kernel.translation;
    if (!translation.checks.tracks_values)
        return {};
    WaveShadow shadow{std::vector<LaneMask>(translation.rows.size()),
                      std::vector<uint32_t>(translation.scalars.size())};
    shadow.proofs.each.resize(translation.checks.summaries);
    shadow.latest.resize(translation.checks.tracks_writes ? translation.rows.size() : 0);
    std::fill_n(shadow.lanes.begin(), translation.register_rows, all_lanes);
    const auto define = [&](uint32_t number, LaneMask lanes) {
        if (const uint32_t row = translation.row_of_register[number]; row != Translation::no_row)
            shadow.lanes[row] &= ~lanes;
    };
    for (uint32_t axis = 0; axis < kernel.launch.groups.size() && kernel.program.header.stage == Stage::compute;
         ++axis) {
        define(axis, launched);
        if (translation.group_id_register)
            define(*translation.group_id_register + axis, launched);
    }
    for (const VectorStart& start : kernel.launch.vectors)
        define(start.index, all_lanes);
    if (translation.slot_of_register.empty())
        return shadow;
    std::fill_n(shadow.scalars.begin(), slots::exec, UINT32_MAX);
    shadow.scalars[slots::scc] = !kernel.launch.scc;
    for (const ScalarStart& start : kernel.launch.scalars)
        shadow.scalars[translation.slot_of_register[start.index]] = 0;
    return shadow;
}

void restart_shadow(WaveShadow& shadow, const WaveShadow& first) {
    std::ranges::copy(first.lanes, shadow.lanes.begin());
    std::memmove(shadow.scalars.data(), first.scalars.data(), slots::reset_count * sizeof(uint32_t));
    ++shadow.proofs.era;
    shadow.origins.clear();
    shadow.partial.clear();
    std::ranges::fill(shadow.latest, WaveShadow::Write{});
}

// What the rasteriser leaves in a pixel wave's shared memory is read by other means.
void restart_shadow(const Kernel& kernel, GroupShadow& shadow) {
    const CheckSetup& setup = kernel.translation.checks;
    if (const uint32_t bytes = kernel.translation.lds_bytes; setup.tracks_values && bytes != 0)
        restart(shadow.shared, bytes, setup.shared_unit_bits, std::min<size_t>(kernel.launch.lds.size(), bytes));
    if (setup.tracks_values && kernel.program.header.scratch_bytes != 0) {
        shadow.scratch.resize(kernel.launch.waves_per_group());
        for (MemoryShadow& scratch : shadow.scratch)
            restart(scratch, kernel.wave_scratch_bytes, setup.buffer_unit_bits);
    }
    shadow.shared_log.clear();
    shadow.time = shadow.passed_barrier = 0;
    shadow.unwaited.clear();
    shadow.heard.clear();
    shadow.arrivals = shadow.ended = 0;
    shadow.has_diverged = false;
}

}
