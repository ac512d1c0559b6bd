#include "isa/program.hpp"

#include <algorithm>

namespace lanewise {

SourceLine DebugInfo::source_of(uint32_t address) const {
    const auto next = std::ranges::upper_bound(lines, address, {}, &Line::address);
    return next == lines.begin() ? SourceLine{} : std::prev(next)->source;
}

Location DebugInfo::location_of(uint32_t address) const {
    const SourceLine source = source_of(address);
    return source.file < files.size() ? Location{files[source.file], source.line} : Location{};
}

}
