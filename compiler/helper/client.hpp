#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace lanewise::compiler {

struct ValidationError {
    size_t instruction_number = 0; // from 1, or 0 if it is not known
    std::string message;
};

// Runs SPIRV-Tools' validator in the helper process. If that crashes or exceeds a limit, the error is at `location`.
std::optional<ValidationError> run_validator(std::vector<uint32_t> words, const Location& location);

}
