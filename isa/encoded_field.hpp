#pragma once

#include <cstdint>
#include <string_view>

namespace lanewise {

// One bit field of an encoded instruction, for people.
struct EncodedField {
    std::string_view name;
    unsigned first_bit; // counted through all its words
    unsigned bits;
    uint32_t value;

    bool fits() const { return value >> bits == 0; }
};

}
