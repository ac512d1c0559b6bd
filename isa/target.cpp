#include "isa/target.hpp"

#include "support/text.hpp"

#include <array>

namespace lanewise {
namespace {

constexpr std::array targets{
    Target{"tahiti", "si", Generation::gfx6, 0x20},  Target{"pitcairn", "", Generation::gfx6, 0x21},
    Target{"verde", "", Generation::gfx6, 0x21},     Target{"r600", "", Generation::r600, 0x01},
    Target{"rv770", "r700", Generation::r700, 0x07}, Target{"cypress", "evergreen", Generation::evergreen, 0x09},
    Target{"cayman", "", Generation::cayman, 0x0f},
};

}

std::span<const Target> all_targets() { return targets; }

const Target& default_target() { return targets.front(); }

const Target& find_target(std::string_view name, const Location& where) {
    const std::string wanted = lower_case(name);
    std::string names;
    for (const Target& target : targets) {
        if (wanted == target.name || (!wanted.empty() && wanted == target.alias))
            return target;
        names += std::format("{}{}", names.empty() ? "" : ", ", target.name);
    }
    throw InputError(where, "unknown target '{}'; the targets are {}", name, names);
}

}
