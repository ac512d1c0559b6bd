#pragma once

#include "support/format.hpp"

namespace lanewise {

// Appends ".0" to the text of a real number that would otherwise read as an integer.
inline std::string add_decimal_point(std::string text) {
    return text.find_first_of(".en") == text.npos ? text + ".0" : std::move(text);
}

std::string format_real_literal(std::floating_point auto value) { return add_decimal_point(format_real(value)); }

}
