// Moving by cycles. The profile says which step a wave has come to in each, and the timeline gives its state there.

#include "driver/debugger/session.hpp"

#include <algorithm>

namespace lanewise::debugger {
namespace {

std::string describe(const WaveTrace& wave, Cycle cycle) {
    const std::string where = std::format("In cycle {} the wave", cycle);
    if (cycle == wave.end)
        return where + (wave.has_ended ? " has left the chip." : " goes on, but the trace is full.");
    const sim::timing::Stretch stretch = wave.stretch_at(cycle);
    return std::format("{} {}: {} of {} cycles.", where, debugger::describe(stretch.activity),
                       cycle - stretch.start + 1, stretch.end - stretch.start);
}

}

void Session::set_profile(std::shared_ptr<const Profile> profile) {
    profile_ = std::move(profile);
    heats_.clear();
    publish(*view_);
}

// After any other move, the cycle is the one in which the wave comes to its next instruction.
void Session::add_timing(View& view) {
    const bool is_timed = profile_ && view.edit_count == 0;
    if (is_timed && !heats_.contains(&view.code()))
        heats_[&view.code()] = profile_->heat_of(view.code());
    view.heat = is_timed ? heats_[&view.code()] : nullptr;
    view.profile = view.heat ? profile_ : nullptr;
    view.was_given_profile = profile_ != nullptr;
    view.clock.reset();
    const Moment moment = view.now->moment;
    const WaveTrace* wave = view.profile ? profile_->wave_of(moment.group, moment.wave) : nullptr;
    if (!wave || moment.step > wave->steps)
        return;
    const Cycle cycle = cycle_.value_or(view.now->has_ended() ? wave->end : wave->at_step(moment.step)->start);
    view.clock = {wave, cycle, cycle < wave->end ? std::optional(wave->stretch_at(cycle)) : std::nullopt,
                  profile_->in_flight(*wave, cycle, moment.step)};
}

const Clock& Session::clock() const {
    if (!view_->clock)
        throw InputError({}, "this moment has not been timed");
    return *view_->clock;
}

void Session::go_to_cycle(uint64_t group, uint32_t wave, Cycle cycle) {
    const WaveTrace* traced = view_->profile ? profile_->wave_of(group, wave) : nullptr;
    if (!traced)
        throw InputError({}, "that wave has not been timed");
    cycle = std::clamp(cycle, traced->start, traced->end);
    const Moment moment{group, wave, cycle == traced->end ? traced->steps : traced->at(cycle)->step};
    View view = *view_;
    if (moment != now().moment) {
        timeline_.seek(moment);
        view = view_at({timeline_.time(), wave}, nullptr);
    }
    view.stop = {describe(*traced, cycle)};
    view.arrival = view_->arrival + 1;
    cycle_ = cycle;
    publish(std::move(view));
}

void Session::step_cycle(Direction direction) {
    const auto& [wave, cycle, stretch, in_flight] = clock();
    if (cycle == (direction == Direction::forward ? wave->end : wave->start))
        throw InputError({}, "this wave is {} the chip here",
                         direction == Direction::forward ? "leaving" : "coming to");
    go_to_cycle(wave->group, wave->seat.wave, direction == Direction::forward ? cycle + 1 : cycle - 1);
}

void Session::step_event(Direction direction) {
    const auto& [wave, cycle, stretch, in_flight] = clock();
    if (cycle == (direction == Direction::forward ? wave->end : wave->start))
        return step_cycle(direction);
    const sim::timing::Stretch around = wave->stretch_at(direction == Direction::forward ? cycle : cycle - 1);
    Cycle nearest = direction == Direction::forward ? around.end : around.start;
    for (const Flight& flight : profile_->in_flight(*wave, around.start, around.step)) {
        if (std::min(cycle, nearest) < flight.done && flight.done < std::max(cycle, nearest))
            nearest = flight.done;
    }
    go_to_cycle(wave->group, wave->seat.wave, nearest);
}

}
