#include "driver/debugger/stops/traps.hpp"

#include "driver/paths.hpp"

#include <algorithm>

namespace lanewise::debugger {

const Trap* Traps::find(const TrapSite& site) const {
    const auto found = std::ranges::find(list, site, &Trap::site);
    return found == list.end() ? nullptr : &*found;
}

std::string describe(const TrapSite& site) {
    if (const auto* at = std::get_if<AtLine>(&site))
        return std::format("{}:{}", driver::name_in_folder(at->path), at->line);
    if (const auto* at = std::get_if<AtInstruction>(&site))
        return std::format("address {:04x}", at->address);
    const auto& watch = std::get<OnChange>(site);
    if (!watch.place.belongs_to_wave())
        return watch.name;
    return std::format("{}{} of wave {}", watch.name, watch.place.has_lanes() ? " in " + format_lanes(watch.lanes) : "",
                       watch.wave);
}

TrapSite site_of(const Code& code, const Instruction& instruction) {
    if (instruction.line == 0)
        return AtInstruction{&code, instruction.address};
    const SourceLine line = code.lines[instruction.line];
    return AtLine{code.files[line.file].path, line.line};
}

}
