#include "driver/timing/bottleneck.hpp"

#include "driver/wording.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::driver {
namespace {

using namespace sim::timing;

// Launches start and end with the chip part empty, so even a unit that sets the pace is seldom busy all the time.
constexpr double saturated = 0.6;

// Such as ", most at line 7".
std::string worst_place(const ShaderTiming& shader, auto measure) {
    const auto& rows = shader.lines.empty() ? shader.instructions : shader.lines;
    const ProfileRow& row =
        *std::ranges::max_element(rows, {}, [&](const ProfileRow& each) { return measure(each.counters); });
    return row.where.line == 0 ? std::format(", most at address {:#x}", row.address)
                               : std::format(", most at line {}", row.where.line);
}

Bottleneck alu_bottleneck(const ShaderTiming& shader, const std::string& busy) {
    const double lanes = shader.statistics.lane_use(), slots = value_of(shader.figures, "slot_use");
    const std::string text = "arithmetic: the ALUs are " + busy;
    if (lanes < saturated)
        return {"divergence", std::format("{}, but with only {} of their lanes active", text, percent(lanes))};
    if (slots != 0 && slots < saturated)
        return {"alu", std::format("{}, but groups fill only {} of their slots", text, percent(slots))};
    return {"alu", text};
}

Bottleneck lds_bottleneck(const ShaderTiming& shader, const std::string& busy) {
    const Per<Event>& events = shader.counters.events;
    const double conflicts = share(double(events[Event::conflict_cycles]), double(events[Event::lds_cycles]));
    if (conflicts < 0.25)
        return {"lds", "shared memory: the LDS is " + busy};
    return {"bank_conflicts",
            std::format("bank conflicts: the LDS is {}, and conflicts take {} of that{}", busy, percent(conflicts),
                        worst_place(shader, [](const auto& each) { return each.conflict_cycles; }))};
}

Bottleneck saturation(const ShaderTiming& shader, Resource resource, double use) {
    const std::string busy = std::format("busy {} of the time", percent(use));
    const std::string lines = worst_place(shader, [](const auto& each) { return each.lines; });
    switch (resource) {
    case Resource::alu: return alu_bottleneck(shader, busy);
    case Resource::lds: return lds_bottleneck(shader, busy);
    case Resource::scalar: return {"scalar", "scalar instructions: the scalar units are " + busy};
    case Resource::texture: return {"texture", "loads, stores and samples: the texture units are " + busy + lines};
    case Resource::scalar_cache: return {"scalar_cache", "scalar loads: their cache is " + busy};
    case Resource::l2:
        return {"l2", "the memory channels, with L1 misses, writes or atomics: they are " + busy + lines};
    case Resource::dram: return {"dram", "memory bandwidth: DRAM is " + busy};
    case Resource::busiest_channel:
        return {"channel_conflicts", "addresses that crowd one memory channel or bank: it is " + busy};
    case Resource::exports: return {"exports", "exports and writes: their buses are " + busy};
    case Resource::render: return {"render", "fill rate: the render back ends are " + busy};
    default: return {"launch", "waves that are too short: what launches them is " + busy};
    }
}

Bottleneck latency(const ShaderTiming& shader, const Chip& chip) {
    const Per<Activity>& spent = shader.activities;
    const auto most = static_cast<Activity>(std::ranges::max_element(spent) - spent.begin());
    const std::string waits = std::format(
        "waves spend {} of their time on {}{}", percent(share(double(spent[most]), double(spent.sum()))),
        activity_names[size_t(most)], worst_place(shader, [&](const auto& each) { return each.cycles[most]; }));
    const auto room =
        uint64_t(std::lround(shader.occupancy.waves_per_simd * chip.simds_per_unit() * chip.compute_units));
    const Per<Event>& events = shader.counters.events;
    const uint64_t waves = events[Event::waves] / shader.launches;
    const double resident = share(double(events[Event::wave_cycles]), double(events[Event::cycles]));
    if (resident < 0.4 * double(std::min(waves, room)) && value_of(shader.figures, "launch_use") < 0.1)
        return {"uneven_work",
                std::format("uneven work: of {}, only {:.0f} are running on average while the longest finish",
                            counted(waves, "wave"), resident)};
    if (waves < room)
        return {"too_few_waves", std::format("too little work: {} for the chip's {}; {}", counted(waves, "wave"),
                                             counted(room, "place"), waits)};
    const bool is_limited = shader.occupancy.limit != Occupancy::Limit::wave_slots;
    return {"latency", std::format("latency: {}{}", waits,
                                   is_limited ? std::format("; the limit on {} keeps out waves that could hide it",
                                                            limit_names[size_t(shader.occupancy.limit)])
                                              : "")};
}

// Machine code does not say which scratch accesses are spills, so the text names both causes.
std::string describe_scratch_traffic(const ShaderTiming& shader) {
    constexpr double significant_fraction = 0.25;
    InstructionCounters total;
    for (const ProfileRow& row : shader.instructions)
        total += row.counters;
    const double fraction = share(double(total.scratch_lines), double(total.lines));
    if (fraction < significant_fraction)
        return "";
    return std::format("; register spills or private arrays in scratch are {} of the memory traffic{}",
                       percent(fraction),
                       worst_place(shader, [](const auto& counters) { return counters.scratch_lines; }));
}

// The others are not caused by vector memory accesses.
bool is_memory_bound(const Bottleneck& bottleneck) {
    constexpr std::array kinds{"texture", "l2", "dram", "channel_conflicts", "latency", "too_few_waves"};
    return std::ranges::contains(kinds, bottleneck.kind);
}

}

// The busiest channel is at least as busy as the average one, so it is blamed only when it stands out.
Bottleneck find_bottleneck(const ShaderTiming& shader, const Chip& chip) {
    if (shader.counters.events[Event::waves] == 0)
        return {"none", "none: no wave ran"};
    Per<Resource, double> busy = shader.counters.busy;
    if (busy[Resource::busiest_channel] < 1.5 * std::max(busy[Resource::l2], busy[Resource::dram]))
        busy[Resource::busiest_channel] = 0;
    const auto busiest = static_cast<Resource>(std::ranges::max_element(busy) - busy.begin());
    const double use = share(busy[busiest], double(shader.counters.events[Event::cycles]));
    Bottleneck bottleneck = use >= saturated ? saturation(shader, busiest, use) : latency(shader, chip);
    if (is_memory_bound(bottleneck))
        bottleneck.text += describe_scratch_traffic(shader);
    return bottleneck;
}

}
