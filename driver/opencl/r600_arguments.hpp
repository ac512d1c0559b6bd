#pragma once

#include <string>
#include <string_view>

namespace lanewise::driver {

// Rewrites unoptimized LLVM IR so that kernels take their structure arguments by value, not by reference.
std::string pass_structures_by_value(std::string_view ir);

}
