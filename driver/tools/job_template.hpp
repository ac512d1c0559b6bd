#pragma once

#include "compiler/compiler.hpp"

#include <span>

namespace lanewise::driver {

struct NamedProgram {
    std::string path;
    Program program;
};

// A job that runs these shaders in turn, on zeros, for a user to fill in.
std::string job_template(std::span<const NamedProgram> shaders, const compiler::FrontendOptions& options,
                         std::string_view target);

}
