#include "driver/debugger/view/wave_state.hpp"

#include "simulator/graphics/rasteriser.hpp"

#include <algorithm>

namespace lanewise::debugger {
namespace {

// The load that has yet to fill a register.
const sim::InFlight* load_into(Place place, const sim::WaveDetails& details) {
    if (details.in_flight.empty())
        return nullptr;
    const auto number = unsigned(place.number);
    const si::RegisterRange range{place.has_lanes() ? si::vgpr(number) : si::Operand(number), 1};
    const auto found = std::ranges::find_if(details.in_flight, [&](const sim::InFlight& operation) {
        return counter_of(operation.event) != si::Counter::exp && overlaps(operation.guarded, range);
    });
    return found == details.in_flight.end() ? nullptr : &*found;
}

// The two words of a 64-bit number make one row.
void add_variables(WaveState& state, const WaveNotes& notes, const Code& code) {
    for (size_t index = 0; index < notes.variables.size(); ++index) {
        const TrackedValue& tracked = notes.variables[index];
        const bool is_loading =
            std::ranges::contains(state.details.in_flight, tracked.last_address, &sim::InFlight::address);
        if (tracked.known != 0)
            state.rows.push_back({{Place::Kind::variable, index},
                                  tracked.values,
                                  tracked.known,
                                  is_loading ? tracked.last_lanes : 0,
                                  {},
                                  tracked.undefined});
        if (!is_wide_number(code.variables[index].type))
            continue;
        const TrackedValue& high = notes.variables[++index];
        if (tracked.known != 0) {
            state.rows.back().high_words.assign(high.values.begin(), high.values.end());
            state.rows.back().known &= high.known;
        }
    }
}

void add_register(WaveState& state, const Execution& execution, Place place) {
    const std::optional<LaneValues> values = execution.wave(state.moment.wave).row(place);
    if (!values || !execution.code().has_register(place))
        return;
    LaneRow& row = state.rows.emplace_back(
        LaneRow{.place = place, .values = *values, .undefined = execution.wave(state.moment.wave).undefined(place)});
    const std::map<Place, OldValue>& before_loads = execution.notes(state.moment.wave).before_loads;
    if (const auto old = before_loads.find(place); old != before_loads.end() && load_into(place, state.details)) {
        row.in_flight = old->second.lanes;
        row.old_values = old->second.values;
    }
}

}

WaveState::WaveState(Timeline& timeline, uint32_t wave)
    : time(timeline.time()), moment(timeline.moment_of(wave)), memory(timeline.snapshot()),
      is_ahead(timeline.is_ahead()) {
    const Execution& execution = timeline.execution();
    const sim::Stepper& stepper = execution.stepper();
    for (uint32_t index = 0; index < execution.wave_count(); ++index)
        waves.push_back({stepper.progress(index), stepper.exec(index)});
    running_wave = stepper.current_wave();
    exec_mask = stepper.exec(wave);
    predicate_mask = stepper.predicate(wave);
    details = stepper.details(wave);
    visits = execution.notes(wave).visits;
    line_visits = execution.notes(wave).line_visits;
    lds = stepper.lds();
    if (const std::span<const sim::Quad> quads = timeline.debuggee()->quads_of(time.group); !quads.empty()) {
        const LaneMask covered = covered_lanes(quads), valid = execution.valid_pixels(wave);
        pixels = {covered & valid, all_lanes >> (wave_size - 4 * quads.size()) & ~covered, covered & ~valid};
    }
    rows.reserve(execution.code().variables.size() + execution.code().scalar_registers.size() + sim::rows::ar / 2);
    add_variables(*this, execution.notes(wave), execution.code());
    for (uint32_t number = 0; number <= sim::rows::ar; ++number)
        add_register(*this, execution, Place::vector(number));
    for (const Place place : execution.code().scalar_registers)
        add_register(*this, execution, place);
}

const LaneRow* WaveState::find(Place place) const {
    const auto found = std::ranges::lower_bound(rows, place, {}, &LaneRow::place);
    return found != rows.end() && found->place == place ? &*found : nullptr;
}

uint32_t WaveState::read(Place place, unsigned lane) const {
    const LaneRow* row = find(place);
    return row ? row->values[lane] : 0;
}

uint64_t WaveState::read_memory(Place place) const {
    if (place.kind == Place::Kind::memory)
        return memory->read(place.number, place.bytes);
    return place.number + place.bytes <= lds.size() ? driver::load(lds, place.number, {.bytes = place.bytes}) : 0;
}

bool WaveState::operator==(const WaveState& other) const {
    const auto parts = [](const WaveState& s) {
        return std::tie(s.time, s.moment, s.waves, s.running_wave, s.exec_mask, s.predicate_mask, s.details, s.rows,
                        s.visits, s.line_visits, s.lds, s.pixels);
    };
    return parts(*this) == parts(other) && (is_ahead || other.is_ahead || *memory == *other.memory);
}

LaneMask changed_lanes(const LaneRow& row, const WaveState& before) {
    const LaneRow* old = before.find(row.place);
    LaneMask lanes = old ? (row.known & ~old->known) | (old->undefined & ~row.undefined) | old->in_flight : row.known;
    const bool differs = old && (old->values != row.values || old->high_words != row.high_words);
    for (unsigned lane = 0; differs && lane < wave_size; ++lane)
        lanes |= row.bits_in(lane) != old->bits_in(lane) ? lane_bit(lane) : 0;
    return lanes & ~row.in_flight;
}

}
