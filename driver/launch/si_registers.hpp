#pragma once

#include "driver/prepare/prepared_job.hpp"
#include "isa/launch_registers.hpp"

// Start values for Southern Islands' scalar registers.
namespace lanewise::driver {

void set_words(sim::Launch& launch, uint32_t first, std::span<const uint32_t> words);
void set_number(sim::Launch& launch, uint32_t first, uint32_t dwords, uint64_t bits);

// Those that the dispatcher writes after the user SGPRs.
void start_system_sgprs(sim::Launch& launch, PgmRsrc2 rsrc2);

// From an entry of a job's `registers`.
void start_scalars(sim::Launch& launch, RegisterName registers, const Node& value, const PreparedJob& job);

}
