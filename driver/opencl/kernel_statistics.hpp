#pragma once

#include "compiler/compiler.hpp"

namespace lanewise::driver {

// What `compile --stats` prints of clang's code: totals of instructions, and the most that any kernel needs.
std::vector<compiler::Statistic> kernel_statistics(const Program& program);

}
