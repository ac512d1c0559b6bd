#pragma once

#include "simulator/check/races.hpp"
#include "simulator/check/tracker.hpp"
#include "simulator/engine/ops.hpp"

// The checks before an access to memory. Each of the first three emits them, if any is on.
namespace lanewise::sim {

void watch_shared(Builder& builder, const SharedOperands& operands);
void watch_buffer(Builder& builder, const BufferOperands& operands);
void watch_typed(Builder& builder, const TypedOperands& operands);

inline uint32_t stored_bits(const Access& access) {
    return access.bytes < 4 ? (1U << 8 * access.bytes) - 1 : UINT32_MAX;
}

// These two follow undefined values through shared or scratch memory. `lanes` may include some that are out of range.
void follow_load(const Tracker& tracker, const MemoryShadow& memory, const LaneAccess& access,
                 const Footprint& footprint, RowSlot result, LaneMask lanes);
void follow_store(const Tracker& tracker, MemoryShadow& memory, const LaneAccess& access, const Footprint& footprint,
                  bool replaces);

}
