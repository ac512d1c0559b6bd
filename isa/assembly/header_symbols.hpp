#pragma once

#include "isa/program.hpp"

#include <span>

// Assembly gives a program's header by setting symbols, as in `.set lanewise.vgprs, 8`, which any assembler accepts.
namespace lanewise::assembly {

inline constexpr std::string_view header_prefix = "lanewise.";

struct HeaderSymbol {
    std::string_view name;
    std::optional<uint32_t> (*get)(const ProgramHeader&); // nothing if there is no need to state it
    void (*set)(ProgramHeader&, uint32_t);
};

std::span<const HeaderSymbol> header_symbols();

}
