#pragma once

#include "compiler/ir/ir.hpp"

namespace lanewise::ir {

// One side of a Rewrite, parsed.
struct Pattern {
    enum class Kind : uint8_t { operation, any_value, any_constant, literal };

    Kind kind;
    Op op = {};
    std::vector<Pattern> operands;
    uint32_t letter = 0; // 0 for a, and so on
    uint32_t bits = 0;   // of a literal
    Type type = Type::word;
};

Pattern parse_pattern(std::string_view text);

}
