#pragma once

#include "isa/program.hpp"

// The chip's registers in which a driver states a compute program's header.
namespace lanewise {

struct LaunchRegister {
    std::string_view name; // as a job calls it
    Generation first;      // that has it at this address
    Generation last;
    uint32_t address;
    void (*apply)(uint32_t value, ProgramHeader& header);
};

std::span<const LaunchRegister> launch_registers();

void apply_pgm_rsrc1(uint32_t value, ProgramHeader& header);

// COMPUTE_PGM_RSRC2 also says which SGPRs the dispatcher writes. They follow the user SGPRs in this order.
struct PgmRsrc2 {
    uint32_t bits;

    uint32_t user_sgprs() const { return bits >> 1 & 31; }
    bool has_group_id(unsigned axis) const { return (bits >> (7 + axis) & 1) != 0; }
    bool has_group_info() const { return (bits >> 10 & 1) != 0; }
    bool has_scratch_offset() const { return (bits & 1) != 0; }
    uint32_t lds_bytes() const { return 256 * (bits >> 15 & 511); }
};

}
