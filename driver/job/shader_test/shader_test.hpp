#pragma once

#include "driver/job/job.hpp"

namespace lanewise::driver {

// Reads one of piglit's .shader_test files. Throws Skipped for one that needs more of OpenGL than there is.
Job read_shader_test(const std::string& path, const std::optional<Target>& target);

}
