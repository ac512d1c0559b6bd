#include "simulator/timing/trace.hpp"

#include <algorithm>

namespace lanewise::sim::timing {

WaveTrace::Cursor WaveTrace::from_mark(std::vector<Mark>::const_iterator later) const {
    Cursor cursor;
    cursor.stretch_ = {start, start};
    if (marks_.empty())
        return cursor;
    const size_t mark = later == marks_.begin() ? 0 : size_t(later - marks_.begin()) - 1;
    cursor.entry_ = &entries_[mark * entries_between_marks];
    cursor.end_ = entries_.data() + entries_.size();
    cursor.stretch_ = {.end = marks_[mark].cycle, .step = marks_[mark].step};
    cursor.next();
    return cursor;
}

WaveTrace::Cursor WaveTrace::at(Cycle cycle) const {
    Cursor cursor = from_mark(std::ranges::upper_bound(marks_, cycle, {}, &Mark::cycle));
    while (cursor->end <= cycle && cursor.next()) {
    }
    return cursor;
}

WaveTrace::Cursor WaveTrace::at_step(uint64_t step) const {
    Cursor cursor = from_mark(std::ranges::lower_bound(marks_, step, {}, &Mark::step));
    while ((cursor->step < step || cursor->start == cursor->end) && cursor.next()) {
    }
    return cursor;
}

Stretch WaveTrace::stretch_at(Cycle cycle) const {
    Cursor cursor = at(cycle);
    Stretch whole = *cursor;
    const auto is_part = [&](const Stretch& other) {
        return other.step == whole.step && other.activity == whole.activity;
    };
    while (cursor.next() && is_part(*cursor))
        whole.end = cursor->end;
    while (whole.start > start && is_part(*at(whole.start - 1)))
        whole.start = at(whole.start - 1)->start;
    return whole;
}

WaveTrace* Trace::add_wave(WaveTrace::Seat seat, Cycle start, const std::vector<Run>& runs) {
    room_ -= int64_t(sizeof(WaveTrace) + runs.size() * sizeof(Run));
    if (is_full())
        return nullptr;
    const uint64_t group = waves_.empty() ? 0 : waves_.back().group + (seat.wave == 0 ? 1 : 0);
    WaveTrace& wave = waves_.emplace_back();
    wave.seat = seat;
    wave.group = group;
    wave.start = wave.end = start;
    wave.runs = runs;
    return &wave;
}

void Trace::add_stretch(WaveTrace& wave, Activity activity, Cycle cycles, uint64_t step) {
    constexpr uint64_t most_steps = 3, most_turns = 1023;
    for (const Cycle end = wave.end + cycles; wave.end < end && !is_full();) {
        if (wave.entries_.size() % WaveTrace::entries_between_marks == 0) {
            wave.marks_.push_back({wave.end, wave.steps});
            room_ -= int64_t(sizeof(WaveTrace::Mark) + WaveTrace::entries_between_marks * sizeof wave.entries_[0]);
        }
        const uint64_t steps = std::min(step - wave.steps, most_steps);
        wave.steps += steps;
        const uint64_t turns = wave.steps == step ? std::min((end - wave.end) / cadence, most_turns) : 0;
        wave.end += turns * cadence;
        wave.entries_.push_back({uint16_t(activity), uint16_t(steps), uint16_t(turns)});
    }
}

void Trace::add_operation(WaveTrace& wave, const Operation& operation) {
    room_ -= int64_t(sizeof operation);
    if (!is_full())
        wave.operations.push_back(operation);
}

void Trace::end_wave(WaveTrace& wave, uint64_t steps) const {
    wave.has_ended = !is_full();
    wave.steps = wave.has_ended ? steps : wave.steps;
    wave.entries_.shrink_to_fit();
    wave.marks_.shrink_to_fit();
    wave.operations.shrink_to_fit();
}

}
