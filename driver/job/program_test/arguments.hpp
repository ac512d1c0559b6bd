#pragma once

#include "driver/job/job.hpp"
#include "driver/opencl/arguments.hpp"

namespace lanewise::driver {

// Reads the arg_in and arg_out lines of a [test] section. Its buffers go to the job, and its expectations to the job's
// last step.
std::vector<Argument> read_test_arguments(const Node& test, Job& job);

}
