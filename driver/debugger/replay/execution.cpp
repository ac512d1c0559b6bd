#include "driver/debugger/replay/execution.hpp"

#include <bit>

namespace lanewise::debugger {
namespace {

LaneValues filled(uint32_t value) {
    LaneValues values;
    values.fill(value);
    return values;
}

Place place_of(DebugInfo::Place place) {
    return place.kind == DebugInfo::Place::Kind::vector ? Place::vector(place.number) : Place::scalar(place.number);
}

WaveNotes first_notes(const Code& code) {
    return {std::vector<TrackedValue>(code.variables.size()), std::vector<uint32_t>(code.instructions.size()),
            std::vector<uint32_t>(code.lines.size())};
}

LaneMask lanes_like(const LaneValues& values, unsigned lane) {
    LaneMask lanes = 0;
    for (unsigned other = 0; other < wave_size; ++other)
        lanes |= LaneMask{values[other] == values[lane]} << other;
    return lanes;
}

LaneMask undefined_in(DebugInfo::Place place, const sim::Stepper& stepper, uint32_t wave) {
    if (place.kind != DebugInfo::Place::Kind::lane_mask)
        return LiveWave(stepper, wave).undefined(place_of(place));
    return stepper.undefined_bits(wave, place.number) | LaneMask{stepper.undefined_bits(wave, place.number + 1)} << 32;
}

LaneValues values_in(DebugInfo::Place place, const LiveWave& wave) {
    if (place.kind != DebugInfo::Place::Kind::lane_mask)
        return wave.row(place_of(place)).value_or(LaneValues{});
    const LaneMask mask = wave.read_as(place_of(place), 0, ValueType::mask);
    LaneValues values;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        values[lane] = has_lane(mask, lane) ? 1 : 0;
    return values;
}

}

LaneMask LiveWave::undefined(Place place) const {
    if (place.kind == Place::Kind::vector)
        return stepper_.undefined_lanes(wave_, uint32_t(place.number));
    return stepper_.undefined_bits(wave_, uint32_t(place.number)) != 0 ? all_lanes : 0;
}

uint32_t LiveWave::read(Place place, unsigned lane) const {
    if (place.kind == Place::Kind::vector) {
        const sim::Row* values = stepper_.vector(wave_, uint32_t(place.number));
        return values ? (*values)[lane] : 0;
    }
    const uint32_t* value = stepper_.scalar(wave_, uint32_t(place.number));
    return value ? *value : 0;
}

std::optional<LaneValues> LiveWave::row(Place place) const {
    if (place.kind == Place::Kind::vector) {
        const sim::Row* values = stepper_.vector(wave_, uint32_t(place.number));
        return values ? std::optional<LaneValues>(*values) : std::nullopt;
    }
    const uint32_t* value = stepper_.scalar(wave_, uint32_t(place.number));
    return value ? std::optional(filled(*value)) : std::nullopt;
}

Execution::Execution(const Code& code, std::unique_ptr<sim::Stepper> started, uint32_t waves)
    : code_(code), stepper_(std::move(started)), notes_(waves, first_notes(code)) {}

Execution::Execution(const Execution& other)
    : code_(other.code_), stepper_(other.stepper_->clone()), notes_(other.notes_) {}

void Execution::forget() { std::ranges::fill(notes_, first_notes(code_)); }

const Instruction& Execution::step() {
    const uint32_t current = stepper_->current_wave();
    const Instruction& instruction = next(current);
    WaveNotes& notes = notes_[current];
    ++notes.visits[instruction.index];
    if (starts_line(current)) {
        ++notes.line_visits[instruction.line];
        notes.line = instruction.line;
    }
    if (instruction.loads_late)
        keep_old_values(current, instruction);
    plan_assignments(current, instruction);
    stepper_->advance(1);
    finish_assignments(current, instruction);
    if (instruction.explanation && instruction.explanation->predication.discards)
        notes.discarded = ~wave(current).read_as(std::ranges::find(instruction.accesses, true, &Access::writes)->first,
                                                 0, ValueType::mask);
    if (instruction.target && next(current).index <= instruction.index &&
        (instruction.repeats_line || instruction.own_line() != next(current).line))
        notes.line = 0;
    return instruction;
}

bool Execution::starts_line(uint32_t wave) const {
    const uint32_t line = next(wave).own_line();
    return line != 0 && line != notes_[wave].line;
}

size_t Execution::bytes() const {
    const size_t counts = code_.instructions.size() + code_.lines.size();
    return stepper_->bytes() +
           notes_.size() * (code_.variables.size() * sizeof(TrackedValue) + counts * sizeof(uint32_t) +
                            notes_[0].before_loads.size() * sizeof(OldValue));
}

LaneValues Execution::row(uint32_t index, Place place) const {
    if (place.kind == Place::Kind::variable)
        return notes_[index].variables[place.number].values;
    return wave(index).row(place).value_or(LaneValues{});
}

WideLaneValues Execution::whole_row(uint32_t index, Place place) const {
    const bool is_wide = place.kind == Place::Kind::variable && is_wide_number(code_.variables[place.number].type);
    const LaneValues low = row(index, place), high = is_wide ? row(index, place + 1) : LaneValues{};
    WideLaneValues values;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        values[lane] = low[lane] | uint64_t{high[lane]} << 32;
    return values;
}

std::optional<Place> Execution::assigned(const DebugInfo::Assignment& assignment, uint32_t index, unsigned lane) const {
    const uint32_t scalar =
        assignment.scalar + (assignment.index ? wave(index).read(place_of(*assignment.index), lane) : 0);
    if (scalar >= code_.scalars_of(assignment.variable).size())
        return std::nullopt;
    return Place{Place::Kind::variable, code_.first_scalar_of(assignment.variable) + uint64_t{scalar}};
}

void Execution::keep_old_values(uint32_t index, const Instruction& load) {
    for (const Access& access : load.accesses) {
        for (unsigned i = 0; access.writes && i < access.count; ++i)
            notes_[index].before_loads[access.first + i] = {
                row(index, access.first + i), access.first.has_lanes() ? stepper_->exec(index) : all_lanes};
    }
}

void Execution::plan_assignments(uint32_t index, const Instruction& instruction) {
    planned_.clear();
    for (const DebugInfo::Assignment& assignment : instruction.assignments) {
        for (LaneMask rest = stepper_->exec(index); rest != 0;) {
            const auto lane = unsigned(std::countr_zero(rest));
            const LaneMask lanes =
                assignment.index ? rest & lanes_like(values_in(*assignment.index, wave(index)), lane) : rest;
            if (const std::optional<Place> place = assigned(assignment, index, lane))
                planned_.push_back({assignment.value, place->number, lanes});
            rest &= ~lanes;
        }
    }
}

void Execution::finish_assignments(uint32_t index, const Instruction& instruction) {
    for (const PlannedWrite& write : planned_) {
        TrackedValue& tracked = notes_[index].variables[write.scalar];
        const LaneValues values = values_in(write.value, wave(index));
        if (write.lanes == all_lanes)
            tracked.values = values;
        for (LaneMask rest = write.lanes == all_lanes ? 0 : write.lanes; rest != 0; rest &= rest - 1)
            tracked.values[std::countr_zero(rest)] = values[std::countr_zero(rest)];
        const uint64_t step = stepper_->progress(index).steps;
        tracked.known |= write.lanes;
        tracked.undefined =
            (tracked.undefined & ~write.lanes) | (undefined_in(write.value, *stepper_, index) & write.lanes);
        tracked.last_lanes = write.lanes | (tracked.last_step == step ? tracked.last_lanes : 0);
        tracked.last_address = instruction.address;
        tracked.last_step = step;
    }
}

}
