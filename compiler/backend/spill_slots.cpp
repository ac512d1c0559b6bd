// A linear scan, in which a temp holds its slot from the first time that any part of it is live until the last.
#include "compiler/backend/spill_slots.hpp"

#include <algorithm>

namespace lanewise::backend {

SpillSlots assign_spill_slots(std::span<const Temp> temps, std::span<const TempShape> shapes,
                              const Liveness& liveness) {
    std::vector<std::pair<Interval, Temp>> lives;
    for (const Temp temp : temps) {
        Interval life{UINT32_MAX, 0};
        for (uint32_t part = 0; part < shapes[index(temp)].size; ++part)
            for (const Interval interval : liveness[{temp, part}])
                life = {std::min(life.start, interval.start), std::max(life.end, interval.end)};
        lives.emplace_back(life, temp);
    }
    std::ranges::sort(lives);

    SpillSlots slots;
    std::map<uint32_t, std::multimap<uint32_t, uint32_t>> taken; // by size, then by when the slot is free again
    for (const auto& [life, temp] : lives) {
        const uint32_t size = shapes[index(temp)].size;
        auto& of_size = taken[size];
        const bool reuses = !of_size.empty() && of_size.begin()->first <= life.start;
        const uint32_t first = reuses ? of_size.extract(of_size.begin()).mapped() : slots.dwords;
        slots.dwords += reuses ? 0 : size;
        slots.first_dword[temp] = first;
        of_size.emplace(life.end, first);
    }
    return slots;
}

}
