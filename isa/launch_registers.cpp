#include "isa/launch_registers.hpp"

#include "isa/si/operand.hpp"

#include <algorithm>

namespace lanewise {
namespace {

void apply_pgm_rsrc2(uint32_t value, ProgramHeader& header) { header.lds_bytes = PgmRsrc2{value}.lds_bytes(); }

// It counts 256 dwords for a wave.
void apply_tmpring_size(uint32_t value, ProgramHeader& header) {
    header.scratch_bytes = (value >> 12 & 0x1fff) * 1024 / wave_size;
}

void apply_pgm_resources(uint32_t value, ProgramHeader& header) {
    header.gprs = value & 0xff;
    header.stack_entries = value >> 8 & 0xff;
}

void apply_lds_alloc(uint32_t value, ProgramHeader& header) { header.lds_bytes = 4 * (value & 0x3fff); }

void apply_pixel_inputs(uint32_t value, ProgramHeader& header) { header.pixel_inputs = value & 0xffff; }

// Each stage has its own copy of a register, so the one that is written tells the stage.
template <Stage Owner, void (*Apply)(uint32_t, ProgramHeader&)>
void apply_for(uint32_t value, ProgramHeader& header) {
    header.stage = Owner;
    Apply(value, header);
}

}

std::span<const LaunchRegister> launch_registers() {
    using enum Generation;
    static constexpr LaunchRegister registers[] = {
        {"pgm_rsrc1", gfx6, gfx6, 0xb848, apply_pgm_rsrc1},
        {"pgm_rsrc2", gfx6, gfx6, 0xb84c, apply_pgm_rsrc2},
        {"tmpring_size", gfx6, gfx6, 0xb860, apply_tmpring_size},
        {"pgm_resources", evergreen, cayman, 0x288d4, apply_pgm_resources},
        {"lds_alloc", evergreen, cayman, 0x288e8, apply_lds_alloc},
        {"pgm_rsrc1_ps", gfx6, gfx6, 0xb028, apply_for<Stage::fragment, apply_pgm_rsrc1>},
        {"pgm_rsrc1_vs", gfx6, gfx6, 0xb128, apply_for<Stage::vertex, apply_pgm_rsrc1>},
        {"ps_input_addr", gfx6, gfx6, 0x286d0, apply_pixel_inputs},
        {"spi_tmpring_size", gfx6, gfx6, 0x286e8, apply_tmpring_size},
        {"pgm_resources_ps", evergreen, cayman, 0x28844, apply_for<Stage::fragment, apply_pgm_resources>},
        {"pgm_resources_vs", evergreen, cayman, 0x28860, apply_for<Stage::vertex, apply_pgm_resources>},
        {"pgm_resources_ps", r600, r700, 0x28850, apply_for<Stage::fragment, apply_pgm_resources>},
        {"pgm_resources_vs", r600, r700, 0x28868, apply_for<Stage::vertex, apply_pgm_resources>},
    };
    return registers;
}

void apply_pgm_rsrc1(uint32_t value, ProgramHeader& header) {
    const uint32_t float_mode = value >> 12 & 0xff, dx10_clamp = value >> 21 & 1, ieee = value >> 23 & 1;
    header.vgprs = 4 * ((value & 63) + 1);
    header.sgprs = std::min(8 * ((value >> 6 & 15) + 1), si::max_sgprs);
    header.mode = float_mode | dx10_clamp << 8 | ieee << 9;
}

}
