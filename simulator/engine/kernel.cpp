#include "simulator/engine/kernel.hpp"

#include "simulator/check/start.hpp"
#include "simulator/dispatch.hpp"

#include <algorithm>

namespace lanewise::sim {
namespace {

using Source = ScalarStart::Source;

constexpr uint32_t axes = std::tuple_size_v<Extent>;

Row local_ids(const Extent& size, uint32_t axis, uint32_t first_invocation) {
    const uint32_t lanes = std::min(wave_size, size[0] * size[1] * size[2] - first_invocation);
    Extent id = group_id(size, first_invocation);
    Row ids{};
    for (uint32_t lane = 0; lane < lanes; ++lane, increment(id, size))
        ids[lane] = id[axis];
    return ids;
}

void clear(std::vector<char>& bytes, size_t size) { bytes.assign(size == 0 ? 0 : size + Region::slack, 0); }

}

Kernel::Kernel(const Program& given_program, const Launch& given_launch, const Options& given_options,
               Translation translated)
    : program(given_program), launch(given_launch), options(given_options), translation(std::move(translated)),
      wave_scratch_bytes(scratch_allocation(program.header) + translation.extra_scratch_bytes) {
    check_start_values();
    find_group_id_places();
    for (uint32_t index = 0; index < translation.row_of_register.size(); ++index) {
        const uint32_t row = translation.row_of_register[index];
        if (row != Translation::no_row &&
            (index < axes || std::ranges::contains(launch.vectors, index, &VectorStart::index)))
            preset_rows_ = row + 1;
    }
    for (uint32_t index = 0; index < launch.waves_per_group(); ++index)
        first_waves_.push_back(first_state(index));
}

void Kernel::check_start_values() const {
    for (const ScalarStart& start : launch.scalars) {
        if (start.index >= translation.slot_of_register.size())
            throw InputError({}, "there is no scalar register {} to give a start value", start.index);
    }
    for (const VectorStart& start : launch.vectors) {
        if (start.index >= translation.row_of_register.size())
            throw InputError({}, "vector register {} has a start value, but the wave has only {}", start.index,
                             translation.row_of_register.size());
    }
}

void Kernel::find_group_id_places() {
    for (const ScalarStart& start : launch.scalars) {
        if (const uint32_t axis = uint32_t(start.source) - uint32_t(Source::group_id_x); axis < axes)
            group_id_scalars_.push_back({translation.slot_of_register[start.index], axis});
    }
    for (uint32_t axis = 0; translation.group_id_register && axis < axes; ++axis) {
        const uint32_t index = *translation.group_id_register + axis;
        if (translation.row_of_register[index] != Translation::no_row &&
            !std::ranges::contains(launch.vectors, index, &VectorStart::index))
            group_id_rows_.push_back({translation.row_of_register[index], axis});
    }
}

Row Kernel::start_row(uint32_t register_index, uint32_t wave_index) const {
    const bool is_local_id = register_index < axes && program.header.stage == Stage::compute;
    Row row = is_local_id ? local_ids(launch.group_size, register_index, wave_index * wave_size) : Row{};
    for (const VectorStart& start : launch.vectors) {
        for (uint32_t lane = 0; start.index == register_index && !start.values.empty() && lane < wave_size; ++lane)
            row[lane] = start.values[(wave_index * wave_size + lane) % start.values.size()];
    }
    return row;
}

Wave Kernel::first_state(uint32_t wave_index) const {
    Wave wave{.scalars = translation.scalars, .vectors = std::vector<Row>(translation.rows.size())};
    for (size_t row = translation.register_rows; row < translation.rows.size(); ++row)
        wave.vectors[row].fill(translation.rows[row]);
    for (uint32_t index = 0; index < translation.row_of_register.size(); ++index) {
        if (const uint32_t row = translation.row_of_register[index]; row < preset_rows_)
            wave.vectors[row] = start_row(index, wave_index);
    }
    const Files files{wave.scalars.data()};
    const uint32_t lanes = std::min(wave_size, launch.invocations_per_group() - wave_index * wave_size);
    files.set_pair(slots::exec, lowest_lanes(lanes));
    files.set_pair(slots::valid_pixels, files.exec());
    files[slots::mode] = program.header.mode;
    files[slots::wave_index] = wave_index;
    files[slots::scratch_offset] = wave_index * wave_scratch_bytes;
    files[slots::scc] = launch.scc.value_or(false);
    const uint32_t group_info = launch.waves_per_group() | wave_index << 6 | (wave_index == 0 ? 1U << 31 : 0);
    for (const ScalarStart& start : launch.scalars) {
        files[translation.slot_of_register[start.index]] = start.source == Source::scratch_offset
                                                               ? files[slots::scratch_offset]
                                                           : start.source == Source::group_info ? group_info
                                                                                                : start.value;
    }
    wave.shadow = first_shadow(*this, files.exec());
    return wave;
}

void Kernel::start(Workgroup& group, const Extent& id) const {
    if (group.waves.empty())
        group.waves = first_waves_;
    for (size_t index = 0; index < group.waves.size(); ++index)
        restart(group.waves[index], first_waves_[index], id);
    clear(group.lds, translation.lds_bytes);
    std::copy_n(launch.lds.data(), std::min<size_t>(launch.lds.size(), translation.lds_bytes), group.lds.data());
    clear(group.scratch, group.waves.size() * wave_scratch_bytes);
    restart_shadow(*this, group.shadow);
    group.id = id;
    group.status = GroupStatus::running;
    group.current = 0;
    group.quantum_left = quantum;
}

void Kernel::restart(Wave& wave, const Wave& first, const Extent& id) const {
    wave.position = translation.first_position;
    wave.status = WaveStatus::ready;
    wave.steps = 0;
    wave.exports.clear();
    if (translation.checks.tracks_values)
        restart_shadow(wave.shadow, first.shadow);
    if (wave.scoreboard != first.scoreboard)
        wave.scoreboard = first.scoreboard;
    if (!wave.stack.levels.empty())
        wave.stack = {};
    // The C library's copy and fill use the widest vectors that the host has.
    std::memmove(wave.scalars.data(), first.scalars.data(), slots::reset_count * sizeof(uint32_t));
    std::copy_n(first.vectors.data(), preset_rows_, wave.vectors.data());
    std::memset(wave.vectors.data() + preset_rows_, 0, (translation.register_rows - preset_rows_) * sizeof(Row));
    for (const GroupIdPlace& place : group_id_scalars_)
        wave.scalars[place.index] = id[place.axis];
    for (const GroupIdPlace& place : group_id_rows_)
        wave.vectors[place.index].fill(id[place.axis]);
}

Row* Kernel::start_row_of(Wave& wave, uint32_t number, LaneMask lanes) const {
    const std::vector<uint32_t>& rows = translation.row_of_register;
    if (number >= rows.size() || rows[number] == Translation::no_row)
        return nullptr;
    if (translation.checks.tracks_values)
        wave.shadow.lanes[rows[number]] &= ~lanes;
    return &wave.vectors[rows[number]];
}

Registers Kernel::registers_of(const Wave& wave) const {
    Registers registers;
    for (const ScalarSlot slot : translation.slot_of_register)
        registers.scalars.push_back(wave.scalars[slot]);
    registers.scc = wave.scalars[slots::scc] != 0;
    for (uint32_t index = 0; index < translation.row_of_register.size(); ++index) {
        const uint32_t row = translation.row_of_register[index];
        registers.vectors.push_back(row == Translation::no_row ? start_row(index, 0) : wave.vectors[row]);
    }
    return registers;
}

}
