#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace lanewise::ir {

// The bits of the constants that a pattern's #a to #d matched.
struct MatchedConstants {
    uint32_t a, b, c, d;
};

// Patterns are prefix expressions over the IR's operations. A letter from a to d matches any value, the same one each
// time it appears, and after a # only a constant. Commutative operations match in either order.
struct Rewrite {
    enum Exactness : uint8_t { exact, inexact }; // an inexact one leaves `precise` arithmetic alone

    std::string_view pattern;
    std::string_view replacement;
    bool (*condition)(MatchedConstants) = nullptr;
    Exactness exactness = exact;
};

std::span<const Rewrite> all_rewrites();

}
