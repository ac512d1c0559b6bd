#pragma once

#include "simulator/engine/runner.hpp"

namespace lanewise::sim {

// Runner::advance, which also prints each instruction of the waves that Options::log chooses.
GroupStatus advance_with_log(const Kernel& kernel, Runner& runner, uint64_t budget);

}
