#pragma once

#include "driver/prepare/prepared_job.hpp"

namespace lanewise::driver {

// Makes the job read as if it had itself given the macros, constants, entry, uniforms and images of the command line.
void apply_overrides(Job& job, const PrepareOptions& options);

}
