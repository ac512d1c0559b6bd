#pragma once

#include "simulator/engine/builder.hpp"

// Finds barriers that not all lanes reach, and tells the race finder when a workgroup has passed one.
namespace lanewise::sim {

// Each emits the op that comes just before the wave leaves.
void watch_barrier(Builder& builder, uint32_t next);
void watch_end(Builder& builder);

}
