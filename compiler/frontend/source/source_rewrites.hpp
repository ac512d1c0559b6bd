#pragma once

#include <optional>
#include <string>
#include <string_view>

// Source-to-source rewrites of preprocessed GLSL, for semantics that glslang's SPIR-V output would lose.
namespace lanewise::compiler {

// The name prefix of the variables that RewriteOptions::zero_initialize adds. The debugger does not list them.
inline constexpr std::string_view zero_variable_prefix = "lanewise_zero_";

struct RewriteOptions {
    // Resets a local variable at each execution of its declaration, and an `out` parameter at each call, as WebGL does.
    // Requires SpirvModule::zeroes_variables.
    bool zero_initialize = false;

    // Drops `const` from variables whose initializer calls a built-in function that glslang cannot fold.
    bool demote_unfoldable_constants = false;
};

// Keeps every token on its line. Returns nothing if no rewrite applies.
std::optional<std::string> rewrite_source(std::string_view preprocessed, RewriteOptions options);

}
