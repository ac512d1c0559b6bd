#pragma once

#include "isa/target.hpp"

#include <string>

namespace lanewise::sim::timing {

using Cycle = uint64_t;

inline constexpr Cycle never = UINT64_MAX / 2;
inline constexpr unsigned cadence = 4; // a SIMD has 16 lanes, so a wave passes through it in four cycles
inline constexpr unsigned line_bytes = 64;

// What the timing model knows of a chip. The files in chips/ say what each value means and where it is from.
struct Chip {
    std::string name;
    Generation generation = Generation::gfx6;

    double clock_mhz = 0;
    uint32_t compute_units = 0;
    double launch_cycles = 0;

    uint32_t waves_per_simd = 0;
    uint32_t waves_per_chip = 0;
    uint32_t groups_per_unit = 0;
    uint32_t vgprs = 0;
    uint32_t sgprs = 0;
    uint32_t gprs = 0;
    uint32_t stack_entries = 0;

    uint32_t issue_width = 0;
    uint32_t convert_cycles = 0;
    uint32_t fma_cycles = 0;
    uint32_t quarter_rate_cycles = 0;
    uint32_t double_add_cycles = 0;
    uint32_t double_multiply_cycles = 0;
    uint32_t slow_scalar_cycles = 0;
    uint32_t taken_branch_cycles = 0;
    uint32_t carry_delay_cycles = 0;
    uint32_t branch_delay_cycles = 0;
    uint32_t alignment_cycles = 0;
    uint32_t clause_switch_cycles = 0;

    uint32_t lds_bytes = 0;
    uint32_t lds_banks = 0;
    uint32_t lds_latency = 0;
    uint32_t lds_write_b64_cycles = 0;

    uint32_t units_per_shared_cache = 0;
    uint32_t instruction_cache_bytes = 0;
    uint32_t instruction_cache_ways = 0;
    uint32_t code_starts_cached = 0;
    uint32_t scalar_cache_bytes = 0;
    uint32_t scalar_cache_ways = 0;
    uint32_t scalar_cache_bytes_per_cycle = 0;
    uint32_t scalar_cache_latency = 0;
    uint32_t constant_cache_bytes = 0;
    uint32_t constant_cache_ways = 0;

    uint32_t memory_issue_cycles = 0;
    uint32_t memory_queue_cycles = 0;
    uint32_t coalesced_load_cycles = 0;
    uint32_t load_cycles = 0;
    uint32_t split_load_cycles = 0;
    uint32_t coalesced_store_cycles = 0;
    uint32_t store_cycles = 0;
    uint32_t texel_dwords_per_cycle = 0;
    uint32_t l1_bytes = 0;
    uint32_t l1_ways = 0;
    uint32_t l1_latency = 0;

    uint32_t channels = 0;
    uint32_t l2_channel_bytes = 0;
    uint32_t l2_ways = 0;
    uint32_t l2_latency = 0;
    uint32_t write_cache_channel_bytes = 0; // if 0, L2 takes the writes
    double complete_path_cycles = 0;

    double dram_gb_per_s = 0;
    double dram_efficiency = 0;
    double dram_write_cost = 0;
    double dram_latency_ns = 0;
    uint32_t dram_banks = 0;
    uint32_t dram_row_bytes = 0;
    double dram_row_cycle_ns = 0;

    double triangles_per_cycle = 0;
    double pixels_per_cycle = 0;
    uint32_t export_cycles = 0;

    unsigned simds_per_unit() const { return generation == Generation::gfx6 ? 4 : 1; }
    double cycles_in(double nanoseconds) const { return nanoseconds * clock_mhz / 1000; }
};

}
