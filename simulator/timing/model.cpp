#include "simulator/timing/model.hpp"

#include "simulator/engine/kernel.hpp"

#include <cmath>

namespace lanewise::sim::timing {
namespace {

using Limit = Occupancy::Limit;

constexpr size_t most_reused_bytes = 64 << 10; // of a recording. Only short waves spend much of their time allocating

std::vector<uint32_t> following_positions(const Translation& translation) {
    std::vector<uint32_t> following;
    for (const Entry& entry : translation.entries)
        following.push_back(entry.next);
    return following;
}

}

Model::Model(const Chip& chip, const Kernel& kernel, Surroundings surroundings, std::initializer_list<Demand> demands)
    : around(std::move(surroundings)), instructions(kernel.translation.entries.size()), chip_(chip),
      is_observed_(around.keeps_spans || around.trace), stage_(kernel.program.header.stage),
      simds_per_unit_(chip.simds_per_unit()),
      scratch_lines_(uint64_t{kernel.wave_scratch_bytes} * kernel.launch.waves_per_group() / line_bytes),
      following_(following_positions(kernel.translation)), start_(around.now = rounded(around.now)),
      units_(chip.compute_units) {
    find_occupancy(kernel, demands);
    waves_.resize(units_.size() * occupancy.waves);
}

void Model::find_occupancy(const Kernel& kernel, std::initializer_list<Demand> demands) {
    const ProgramHeader& header = kernel.program.header;
    const uint32_t group_waves = kernel.launch.waves_per_group();
    occupancy = {.waves = chip_.waves_per_simd * simds_per_unit_, .demand = group_waves};
    for (const Demand& demand : demands) {
        if (const uint32_t waves = demand.pool / std::max(demand.amount, 1U) * simds_per_unit_; waves < occupancy.waves)
            occupancy = {.waves = waves, .limit = demand.limit, .demand = demand.amount};
    }
    occupancy.groups = occupancy.waves;
    const auto limit_groups = [&](uint32_t groups, Limit limit, uint32_t demand) {
        if (groups < std::min(occupancy.groups, occupancy.waves / group_waves))
            occupancy = {.waves = occupancy.waves, .groups = groups, .limit = limit, .demand = demand};
        occupancy.groups = std::min(occupancy.groups, groups);
    };
    // On SI, what workgroups run out of is barriers, and a lone wave needs none.
    if (stage_ == Stage::compute && (group_waves > 1 || chip_.generation != Generation::gfx6))
        limit_groups(chip_.groups_per_unit, Limit::workgroups, group_waves);
    const uint32_t lds_bytes = header.lds_bytes ? lds_allocation(header) : kernel.translation.lds_bytes;
    if (stage_ == Stage::compute && lds_bytes != 0)
        limit_groups(chip_.lds_bytes / lds_bytes, Limit::lds, lds_bytes);

    double waves = std::min(occupancy.groups, occupancy.waves / group_waves) * group_waves;
    if (const uint32_t on_chip = chip_.waves_per_chip / group_waves * group_waves;
        on_chip < waves * chip_.compute_units) {
        waves = double(on_chip) / chip_.compute_units;
        occupancy.limit = Limit::wave_slots;
        occupancy.demand = group_waves;
    }
    occupancy.waves_per_simd = waves / simds_per_unit_;
    if (waves == 0)
        throw InputError({},
                         "{} cannot launch a workgroup of {} wave{}: a compute unit has too little of '{}' for {} each",
                         chip_.name, group_waves, group_waves == 1 ? "" : "s", limit_names[size_t(occupancy.limit)],
                         occupancy.limit == Limit::wave_slots ? 1 : occupancy.demand);
}

void Model::submit(std::unique_ptr<GroupRecording> recording) {
    recorded_bytes_ += recording->bytes;
    queued_ = std::move(recording);
    launch_wake_ = std::max(around.now, Cycle(dispatcher_.free));
}

std::unique_ptr<GroupRecording> Model::take_spent() {
    if (spent_.empty())
        return nullptr;
    std::unique_ptr<GroupRecording> recording = std::move(spent_.back());
    spent_.pop_back();
    return recording;
}

Cycle Model::next_event() const {
    return std::min(launch_wake_,
                    std::min(std::min(first_wakes_[0], first_wakes_[1]), std::min(first_wakes_[2], first_wakes_[3])));
}

void Model::run_until(Cycle limit) {
    while (!wants_group() && !is_done()) {
        const Cycle now = next_event();
        if (now >= never)
            throw std::logic_error("the timing model has waves, but none can go on");
        if (now >= limit) {
            around.now = std::max(around.now, limit);
            return;
        }
        around.now = now;
        if (now == launch_wake_) {
            try_launch(now);
        } else {
            step_simds(now);
            around.now = now + 1;
        }
    }
}

// A step may wake its own SIMD, or another.
void Model::step_simds(Cycle now) {
    const uint32_t phase = now % cadence;
    std::vector<Cycle>& wakes = wakes_[phase];
    first_wakes_[phase] = never;
    for (size_t first = 0; first < wakes.size(); first += 64) {
        uint64_t due = 0;
        Cycle soonest = never;
        for (size_t index = std::min(first + 64, wakes.size()); index-- > first;) {
            due = 2 * due + (wakes[index] == now);
            soonest = std::min(soonest, wakes[index] - now - 1); // which wraps round for those that are due
        }
        for (const unsigned bit : EachLane{due}) {
            const size_t index = first + bit;
            wakes[index] = never;
            const Cycle wait = rounded(std::max(step(uint32_t(index * cadence + phase), now), now + 1) - now);
            wakes[index] = std::min(wakes[index], now + wait);
            soonest = std::min(soonest, wait - 1);
        }
        first_wakes_[phase] = std::min(first_wakes_[phase], now + 1 + soonest);
    }
}

void Model::wake(const TimedWave& wave) {
    const uint32_t simd = simd_of(wave);
    std::vector<Cycle>& wakes = wakes_[simd % cadence];
    if (wakes.size() <= simd / cadence)
        wakes.resize(simd / cadence + 1, never);
    wakes[simd / cadence] = std::min(wakes[simd / cadence], wave.ready);
    first_wakes_[simd % cadence] = std::min(first_wakes_[simd % cadence], wave.ready);
}

// Vertex and pixel waves come no faster than the fixed-function stages can fill them.
double Model::launch_cycles(const GroupRecording& recording) const {
    const PixelWork& pixels = recording.pixels;
    if (stage_ == Stage::compute)
        return chip_.launch_cycles * double(recording.waves.size());
    if (stage_ == Stage::vertex)
        return wave_size / chip_.triangles_per_cycle;
    return std::max(4 * double(pixels.quads.size()) / chip_.pixels_per_cycle,
                    pixels.triangles / chip_.triangles_per_cycle);
}

// The units are offered workgroups in turn. If none has room, the next wave to retire wakes the dispatcher.
void Model::try_launch(Cycle now) {
    const auto count = uint32_t(queued_->waves.size());
    const auto has_room = [&](const Unit& unit) {
        return unit.waves + count <= occupancy.waves && unit.groups < occupancy.groups;
    };
    launch_wake_ = never;
    if (resident_waves_ + count > chip_.waves_per_chip || std::ranges::none_of(units_, has_room))
        return;
    uint32_t unit = next_unit_;
    while (!has_room(units_[unit]))
        unit = (unit + 1) % units_.size();
    next_unit_ = (unit + 1) % units_.size();

    if (free_groups_.empty()) {
        free_groups_.push_back(uint32_t(groups_.size()));
        groups_.emplace_back();
    }
    const uint32_t group = free_groups_.back();
    free_groups_.pop_back();
    dispatcher_.book(now, launch_cycles(*queued_));
    groups_[group] = {std::move(queued_), count};
    ++units_[unit].groups;
    for (uint32_t number = 0; number < count; ++number)
        launch_wave(unit, group, number, now);
}

// It goes to the SIMD that has the fewest waves, and among equals to the next in turn.
void Model::launch_wave(uint32_t unit, uint32_t group, uint32_t number, Cycle now) {
    Unit& state = units_[unit];
    uint32_t simd = state.next_simd;
    for (uint32_t i = 1; i < simds_per_unit_; ++i) {
        if (const uint32_t other = (state.next_simd + i) % simds_per_unit_;
            state.waves_by_simd[other] < state.waves_by_simd[simd])
            simd = other;
    }
    state.next_simd = (simd + 1) % simds_per_unit_;
    ++state.waves_by_simd[simd];
    ++state.waves;
    ++resident_waves_;

    uint32_t slot = simd;
    while (waves_[unit * occupancy.waves + slot].is_resident)
        slot += simds_per_unit_;
    const WaveRecording& recording = groups_[group].recording->waves[number];
    TimedWave& wave = waves_[unit * occupancy.waves + slot];
    wave = {.next_run = recording.runs.data(),
            .end_of_runs = recording.runs.data() + recording.runs.size(),
            .index = unit * occupancy.waves + slot,
            .group = group,
            .unit = uint16_t(unit),
            .slot = uint8_t(slot),
            .number = uint8_t(number),
            .is_resident = true,
            .next_footprint = recording.footprints.data(),
            .end_of_footprints = recording.footprints.data() + recording.footprints.size(),
            .next_lines = recording.lines.data()};
    wave.launched = wave.ready = now + (simd_of(wave) - now) % cadence;
    if (around.trace)
        wave.trace =
            around.trace->add_wave({around.shader, wave.unit, wave.slot, wave.number}, wave.launched, recording.runs);
    take_run(wave);
    admit(wave, true);
    wake(wave);
}

Model::Reach Model::reach_of(TimedWave& wave) {
    while (wave.next_footprint != wave.end_of_footprints && int32_t(wave.next_footprint->step - wave.steps) <= 0) {
        const Footprint& footprint = *wave.next_footprint++;
        const LineList lines{{wave.next_lines, footprint.spans}, wave.group * scratch_lines_};
        wave.next_lines += footprint.spans;
        if (footprint.step == uint32_t(wave.steps)) {
            const unsigned line_count = lines.count();
            instructions[wave.position].lines += line_count;
            if (line_count != 0 && LineList::is_scratch(lines.spans[0]))
                instructions[wave.position].scratch_lines += line_count;
            return {footprint, lines};
        }
    }
    return {};
}

void Model::count_lds(const TimedWave& wave, unsigned cycles, unsigned conflict_cycles) {
    counters.events[Event::lds_cycles] += cycles;
    counters.events[Event::conflict_cycles] += conflict_cycles;
    instructions[wave.position].conflict_cycles += conflict_cycles;
}

// Colours have to wait for room in the render back ends' queue.
Cycle Model::export_rows(Port& bus, Cycle now, unsigned cycles, bool is_colour) {
    counters.busy[Resource::exports] += cycles;
    const Cycle read = bus.book(now, cycles) + cycles;
    return is_colour ? Cycle(std::max(double(read), render_.free - chip_.memory_queue_cycles)) : read;
}

void Model::wait_at_barrier(TimedWave& wave, uint32_t position) {
    Group& group = groups_[wave.group];
    wave.is_at_barrier = true;
    group.barrier = position;
    if (++group.waiting == group.living)
        pass_barrier(wave.group, wave.unit, wave.ready);
}

void Model::pass_barrier(uint32_t group, uint32_t unit, Cycle when) {
    groups_[group].waiting = 0;
    for (TimedWave& wave : std::span(waves_).subspan(size_t{unit} * occupancy.waves, occupancy.waves)) {
        if (!wave.is_at_barrier || wave.group != group)
            continue;
        wave.is_at_barrier = false;
        spend(wave, Activity::barrier, when, groups_[group].barrier);
        admit(wave, false);
        wake(wave);
    }
}

void Model::retire(TimedWave& wave) {
    Group& group = groups_[wave.group];
    Unit& unit = units_[wave.unit];
    ++counters.events[Event::waves];
    counters.events[Event::wave_cycles] += wave.ready - wave.launched;
    if (around.keeps_spans)
        add_span(wave, Activity::issue, wave.launched, wave.ready, 0);
    if (wave.trace)
        around.trace->end_wave(*wave.trace, wave.steps);
    if (stage_ == Stage::fragment)
        render(group.recording->pixels, wave.work);
    wave.is_resident = false;
    --unit.waves_by_simd[wave.slot % simds_per_unit_];
    --unit.waves;
    --resident_waves_;
    if (--group.living == 0) {
        recorded_bytes_ -= group.recording->bytes;
        if (group.recording->bytes <= most_reused_bytes)
            spent_.push_back(std::move(group.recording));
        group.recording.reset();
        free_groups_.push_back(wave.group);
        --unit.groups;
    } else if (group.waiting == group.living) {
        pass_barrier(wave.group, wave.unit, around.now + 1);
    }
    if (queued_)
        launch_wake_ = std::max(around.now + 1, Cycle(dispatcher_.free));
}

void Model::render(const PixelWork& pixels, uint32_t work) {
    const Cycle now = around.now;
    const Cycle start = render_.book(now, pixels.target_pixels / chip_.pixels_per_cycle);
    Cycle done = start;
    LineList{pixels.read}.each([&](uint64_t line) { done = std::max(done, around.memory.read(line, now, start)); });
    LineList{pixels.written}.each([&](uint64_t line) { done = std::max(done, around.memory.write(line, now, start)); });
    // The back ends keep working through memory's latency, but not through a backlog there.
    render_.free = std::max(render_.free, double(done) - chip_.l2_latency - chip_.cycles_in(chip_.dram_latency_ns));

    PixelCosts& costs = around.pixel_costs;
    if (costs.cycles.empty())
        return;
    int covered = 0;
    for (const PixelWork::Quad& quad : pixels.quads)
        covered += std::popcount(quad.covered);
    for (const PixelWork::Quad& quad : pixels.quads) {
        for (const unsigned pixel : EachLane{quad.covered})
            costs.cycles[(quad.first_row + pixel / 2) * size_t{costs.width} + quad.left + pixel % 2] +=
                float(work) / float(covered);
    }
}

void Model::tell_observers(const TimedWave& wave, Activity activity, Cycle cycles, uint32_t position) {
    if (cycles != 0 && around.keeps_spans && activity >= Activity::instruction_fetch)
        add_span(wave, activity, wave.ready, wave.ready + cycles, position);
    if (cycles != 0 && wave.trace)
        around.trace->add_stretch(*wave.trace, activity, cycles, wave.steps);
}

void Model::add_span(const TimedWave& wave, Activity activity, Cycle start, Cycle end, uint32_t position) {
    if (around.spans.size() < most_spans)
        around.spans.push_back({start, end, groups_[wave.group].recording->id, position, around.shader, wave.unit,
                                wave.slot, wave.number, activity});
}

void Model::finish() {
    count_executions();
    for (const TimedWave& wave : waves_)
        around.now = std::max(around.now, wave.ready);
    around.now = rounded(std::max({around.now, around.memory.drained(), Cycle(std::ceil(render_.free))}));
    counters.events[Event::cycles] = around.now - start_;
    counters.busy[Resource::lds] = double(counters.events[Event::lds_cycles]);
    for (const Resource each : {Resource::alu, Resource::scalar})
        counters.busy[each] /= simds_per_unit_ * chip_.compute_units;
    for (const Resource each : {Resource::lds, Resource::texture, Resource::exports})
        counters.busy[each] /= chip_.compute_units;
    counters.busy[Resource::scalar_cache] /=
        std::ceil(double(chip_.compute_units) / std::max(chip_.units_per_shared_cache, 1U));
    counters.busy[Resource::launch] = std::min(dispatcher_.busy, double(around.now - start_));
    counters.busy[Resource::render] = render_.busy;
    around.memory.hand_over(counters);
}

}
