#pragma once

#include <format>
#include <string>

// libstdc++ 16 precompiles its formatting engine for C++20 only. In C++23, each translation unit that formats anything
// would compile it again, at 3 s each, so format.cpp holds the one instantiation.
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE == 16
#define LANEWISE_FORMAT_ENGINE                                                                                         \
    std::format_context::iterator std::__format::__do_vformat_to<char, 1>(std::format_context::iterator,               \
                                                                          std::string_view, std::format_context&)
extern template LANEWISE_FORMAT_ENGINE;
#endif

namespace lanewise {

// std::format with a format string that is known only at run time.
std::string format_dynamic(std::string_view format, const auto&... arguments) {
    return std::vformat(format, std::make_format_args(arguments...));
}

// The shortest text that reads back as `value`. Unlike "{}", which gives 1e+05 for 100000, it has no exponent for
// magnitudes from 0.0001 up to 1e16.
std::string format_real(float value);
std::string format_real(double value);

}
