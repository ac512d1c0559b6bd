#include "support/format.hpp"

#include <array>
#include <charconv>
#include <cmath>

#ifdef LANEWISE_FORMAT_ENGINE
template LANEWISE_FORMAT_ENGINE;
#endif

namespace lanewise {
namespace {

template <class Real>
std::string format_shortest(Real value) {
    const bool is_fixed = value == 0 || (std::abs(value) >= Real(1e-4) && std::abs(value) < Real(1e16));
    std::array<char, 32> text;
    const auto notation = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, notation).ptr};
}

}

std::string format_real(float value) { return format_shortest(value); }
std::string format_real(double value) { return format_shortest(value); }

}
