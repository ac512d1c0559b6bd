#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <span>
#include <string_view>

namespace lanewise {

inline constexpr unsigned wave_size = 64;

// One bit for each lane of a wave, lane 0 lowest.
using LaneMask = uint64_t;

// Which instruction set a chip runs. Each is a column of its table.
enum class Generation : uint8_t { gfx6, r600, r700, evergreen, cayman };

struct Target {
    std::string_view name;
    std::string_view alias;
    Generation generation;
    uint32_t elf_machine; // EF_AMDGPU_MACH, as LLVM writes it in an object's flags

    bool operator==(const Target&) const = default;
};

std::span<const Target> all_targets();
const Target& default_target();

// Looks up a name or alias in any letter case. `where` is blamed if there is none.
const Target& find_target(std::string_view name, const Location& where = {});

}
