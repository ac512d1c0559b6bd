#pragma once

#include "simulator/r600/emitter.hpp"

// The ops that work a wave's ControlStack. `lanes` are those that pass the instruction's condition: all the active
// ones, or none. A wave stops if it overflows the stack, or pops what it has not pushed.
namespace lanewise::sim::r600::stack {

void push(Emitter& emitter, ScalarSlot lanes);
void pop(Emitter& emitter, unsigned levels);
void switch_lanes(Emitter& emitter); // to those that the last push saved and that are not active

// Does nothing if `lanes` is empty.
void start_loop(Emitter& emitter, ScalarSlot lanes);

// These leave in spare_slot whether the wave goes to the instruction's target. When no lane is left in the trip,
// `leave_trip` pops all above the loop if it `may_jump`.
void end_trip(Emitter& emitter, bool may_repeat);
void leave_trip(Emitter& emitter, ScalarSlot lanes, bool breaks, bool may_jump);

void call(Emitter& emitter, uint32_t return_position);
void return_from_call(Emitter& emitter); // leaves the position in spare_slot

}
