#pragma once

#include <array>
#include <string_view>

// The words of the text form that its printer and parser share. Each list follows the order of its enum.
namespace lanewise::ir::spelling {

inline constexpr std::array<std::string_view, 10> atomics{"add", "imin", "imax", "umin",     "umax",
                                                          "and", "or",   "xor",  "exchange", "compare_exchange"};
inline constexpr std::array<std::string_view, 3> hints{"", "expand", "keep"};
inline constexpr std::array<std::string_view, 3> stages{"", "vertex", "fragment"};
inline constexpr std::array<std::string_view, 4> image_kinds{"combined", "texture", "sampler", "storage"};
inline constexpr std::array<std::string_view, 5> dimensions{"1d", "2d", "3d", "cube", "rectangle"};
inline constexpr std::array<std::string_view, 3> block_kinds{"storage", "uniform", "push_constant"};

}
