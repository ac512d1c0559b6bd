#pragma once

#include "isa/target.hpp"

#include <array>

// How the family's generations differ, beyond the columns of the opcode tables. The values are those of Mesa's driver.
namespace lanewise::r600 {

inline constexpr size_t generation_count = 4;

constexpr size_t column_of(Generation generation) {
    return static_cast<size_t>(generation) - static_cast<size_t>(Generation::r600);
}

struct Traits {
    unsigned slots = 5;
    unsigned kcache_sets = 4;
    unsigned constant_ports = 2;
    unsigned port_channels = 2; // the neighbouring channels of a constant that one port reads
    unsigned fetch_clause = 16; // its most instructions

    // Quarters of a stack entry that the hardware takes for itself.
    unsigned reserve_for_pushes = 0;
    unsigned reserve_for_any_use = 0;

    bool has_old_encoding = false;     // of control flow and fetches, and selectors from 256 name the constant file
    bool has_vertex_clauses = false;   // a TEX clause cannot fetch from a buffer
    bool has_address_channels = false; // each vector slot loads its own channel of AR
    bool has_9_bit_address = false;    // a value outside -256 to 255 loads -256
    bool takes_radians = false;        // in SIN and COS, rather than whole turns
    bool loses_nested_pushes = false;  // ALU_PUSH_BEFORE can fail inside two loops

    constexpr bool has_trans_slot() const { return slots == 5; }
};

inline constexpr std::array<Traits, generation_count> all_traits{{
    {.kcache_sets = 2,
     .constant_ports = 4,
     .port_channels = 1,
     .fetch_clause = 8,
     .reserve_for_pushes = 2,
     .has_old_encoding = true,
     .has_vertex_clauses = true,
     .has_address_channels = true,
     .has_9_bit_address = true,
     .takes_radians = true},
    {.kcache_sets = 2,
     .reserve_for_pushes = 2,
     .has_old_encoding = true,
     .has_vertex_clauses = true,
     .has_address_channels = true,
     .has_9_bit_address = true},
    {.reserve_for_pushes = 1},
    {.slots = 4, .reserve_for_any_use = 2, .loses_nested_pushes = true},
}};

constexpr const Traits& traits_of(Generation generation) { return all_traits[column_of(generation)]; }

}
