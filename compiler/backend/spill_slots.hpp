#pragma once

#include "compiler/backend/liveness.hpp"

#include <map>

namespace lanewise::backend {

// Where spilled temps are kept, in dwords from the start of an area. Those that are never live together share a place.
struct SpillSlots {
    std::map<Temp, uint32_t> first_dword;
    uint32_t dwords = 0;
};

SpillSlots assign_spill_slots(std::span<const Temp> temps, std::span<const TempShape> shapes, const Liveness& liveness);

}
