#pragma once

#include "driver/debugger/stops/search.hpp"
#include "driver/debugger/stops/traps.hpp"

namespace lanewise::debugger {

// Stops where the wave starts a source line, and where it ends.
std::unique_ptr<Probe> line_probe(uint32_t wave);

// Stops before the wave writes one lane of a register or variable, or before any wave changes LDS or memory.
std::unique_ptr<Probe> writer_probe(uint32_t wave, Place place, unsigned lane);

// Stops before the instruction that discards the lane's pixel.
std::unique_ptr<Probe> discard_probe(unsigned lane);

// Stops before each export.
std::unique_ptr<Probe> export_probe();

// The traps must outlive it. With `only_wave`, the others pass them.
std::unique_ptr<Probe> trap_probe(const Traps& traps, std::optional<uint32_t> only_wave = std::nullopt);

Stop stop_at(const sim::Finding& finding);

}
