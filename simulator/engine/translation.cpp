#include "simulator/engine/translation.hpp"

namespace lanewise::sim {

std::string name_instruction(std::string_view text, const Program& program, uint32_t address) {
    const unsigned line = program.debug.location_of(address).line;
    return std::format("`{}` ({}address {:#x})", text, line != 0 ? std::format("line {}, ", line) : "", address);
}

void Translation::place_vector_registers(const std::vector<bool>& reached) {
    for (const bool is_reached : reached)
        row_of_register.push_back(is_reached ? register_rows++ : no_row);
    rows.resize(register_rows);
}

uint32_t scratch_allocation(const ProgramHeader& header) { return (header.scratch_bytes + 3) / 4 * 4 * wave_size; }

uint32_t lds_allocation(const ProgramHeader& header) {
    constexpr uint32_t granule = 256;
    return (header.lds_bytes.value_or(header.stage == Stage::compute ? max_lds_bytes : 0) + granule - 1) / granule *
           granule;
}

}
