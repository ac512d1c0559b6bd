#pragma once

#include "compiler/frontend/frontend.hpp"
#include "compiler/helper/client.hpp"

namespace lanewise::compiler {

// Whatever glslang did not just write is validated, so the translator may rely on SPIR-V's rules: operand counts,
// types, dominance and structured control flow.
std::optional<InputError> find_fault(const SpirvModule& module);

// A damaged module can crash the validator, so only the helper process may call this for a user's words.
std::optional<ValidationError> run_validator_in_process(std::span<const uint32_t> words);

// Validates what the HLSL front end wrote. A fault there is Lanewise's own, and so a std::logic_error.
void validate_generated(const SpirvModule& module);

}
