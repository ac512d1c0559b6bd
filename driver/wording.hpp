#pragma once

#include "isa/target.hpp"

#include <string>
#include <vector>

// How reports, messages and the debugger write numbers and words.
namespace lanewise::driver {

std::string format_seconds(double seconds);
std::string grouped(uint64_t count);                        // such as "2,048"
std::string counted(uint64_t count, std::string_view noun); // "1 wave" or "2,048 waves"
std::string percent(double share);                          // "25%"
std::vector<std::string> lane_ranges(LaneMask lanes);       // "0-3" and "8"

// For a command that is printed for the user to copy.
std::string quoted_for_shell(std::string_view word);

}
