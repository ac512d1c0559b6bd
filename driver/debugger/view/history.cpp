#include "driver/debugger/view/history.hpp"

namespace lanewise::debugger {
namespace {

// Recording twice this many ticks has to fit in the time that one step may take.
constexpr uint64_t reach = 3 * uint64_t{sim::quantum};

}

History::History(Timeline& timeline, Time centre) : centre_(centre) {
    timeline.seek(Time{centre.group, centre.tick - std::min(centre.tick, reach)});
    for (uint32_t wave = 0; wave < timeline.execution().wave_count(); ++wave)
        waves_.push_back({timeline.moment_of(wave).step});
    while (timeline.time().tick < centre.tick + reach && !timeline.group_is_over()) {
        const Execution& execution = timeline.execution();
        const uint32_t wave = execution.stepper().current_wave();
        waves_[wave].samples.push_back({execution.next(wave).index, execution.stepper().exec(wave)});
        timeline.step();
        timeline.prepare_to_step_back_from(centre);
    }
    is_whole_ = centre.tick <= reach && timeline.group_is_over();
    for (uint32_t wave = 0; wave < waves_.size(); ++wave)
        waves_[wave].reaches_end = timeline.group_is_over() || timeline.execution().has_ended(wave);
}

bool History::suits(Time time) const {
    const uint64_t distance = std::max(time.tick, centre_.tick) - std::min(time.tick, centre_.tick);
    return time.group == centre_.group && (is_whole_ || distance <= reach * 3 / 4);
}

}
