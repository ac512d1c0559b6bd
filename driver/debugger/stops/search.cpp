#include "driver/debugger/stops/search.hpp"

namespace lanewise::debugger {
namespace {

// Gives each hit to `take`, until that returns false.
template <class Take>
void scan(Timeline& timeline, Probe& probe, Time from, Time until, Take take) {
    timeline.seek(from);
    while (timeline.time() < until) {
        const Time time = timeline.time();
        if (timeline.group_is_over()) {
            if (time.group == until.group || !timeline.next_group())
                return;
            continue;
        }
        const uint32_t wave = timeline.execution().stepper().current_wave();
        if (std::optional<Stop> stop = probe.before(timeline, wave); stop && !take({time, wave, std::move(*stop)}))
            return;
        std::optional<Stop> stop = timeline.step() ? probe.after(timeline, wave) : std::nullopt;
        if (stop && !take({stop->is_past ? timeline.time() : time, wave, std::move(*stop)}))
            return;
    }
}

std::optional<Hit> search_forward(Timeline& timeline, Probe& probe, Time from, uint32_t wave, Time end) {
    std::optional<Hit> first;
    scan(timeline, probe, from, end, [&](Hit hit) {
        if (hit.time > from || hit.wave != wave)
            first = std::move(hit);
        return !first;
    });
    return first;
}

// Nothing runs backwards. The stretches between checkpoints are replayed, the latest first.
std::optional<Hit> search_backward(Timeline& timeline, Probe& probe, Time from, Time start) {
    std::optional<Hit> last;
    for (Time until = from; until > start && !last;) {
        const Time earlier = std::max(start, timeline.checkpoint_before(until));
        scan(timeline, probe, earlier, until, [&](Hit hit) {
            if (hit.time < from)
                last = std::move(hit);
            return true;
        });
        until = earlier;
    }
    return last;
}

}

std::optional<Hit> search(Timeline& timeline, Probe& probe, Time from, uint32_t wave, Direction direction,
                          Reach reach) {
    if (direction == Direction::forward)
        return search_forward(timeline, probe, from, wave, {reach == Reach::job ? Time::last : from.group, Time::last});
    return search_backward(timeline, probe, from, {reach == Reach::job ? 0 : from.group, 0});
}

}
