#pragma once

#include "driver/job/job.hpp"

// piglit's OpenCL program tests: a .program_test file, or a .cl file with the same text between "/*!" and "!*/".
namespace lanewise::driver {

Job read_program_test(const std::string& path, const std::optional<Target>& target);

// Whether a .cl file has such a comment.
bool has_program_test(const std::string& path);

}
