#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// The compiler under test. A formula is in reverse Polish notation, over the digits, x and + - * & ^, as in "xx*3+".
namespace formula {

// What a formula means.
uint32_t evaluate(std::string_view formula, uint32_t x);

// Southern Islands code that applies it to each number of the buffer whose descriptor is in s[0:3], and stores the
// results through s[4:7]. s8 holds the workgroup's number.
std::string compile(std::string_view formula);

}
