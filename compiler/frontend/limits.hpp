#pragma once

#include <cstdint>

// Input past one of these is refused. docs/shaders.md states them for users.
namespace lanewise::compiler::limits {

// The hardware's.
inline constexpr uint32_t group_invocations = 1024;
inline constexpr uint32_t shared_bytes = 32 * 1024;

// These bound recursion, in glslang and in every pass.
inline constexpr unsigned include_depth = 64;
inline constexpr unsigned type_depth = 64;
inline constexpr unsigned nesting = 500; // of branches, loops and calls together

// These bound time and memory, which inlining and flattening can multiply without end.
inline constexpr unsigned includes = 10'000;
inline constexpr uint32_t blocks = 256;
inline constexpr uint32_t images = 256;
inline constexpr uint32_t switch_cases = 4096;
inline constexpr uint32_t function_blocks = 32'768; // the validator's time is quadratic, and a few seconds at this
inline constexpr unsigned unannounced_joins = 200;  // in one function
inline constexpr uint32_t variable_scalars = 65'536;
inline constexpr uint32_t type_parts = 65'536; // members at all depths
inline constexpr uint32_t operations = 1'000'000;

// The HLSL front end runs in the caller's process, so these bound its stack, time and memory.
inline constexpr unsigned hlsl_nesting = 1024; // of statements and expressions together
inline constexpr unsigned hlsl_parameters = 254;
inline constexpr uint32_t hlsl_tokens = 4'000'000;
inline constexpr uint32_t hlsl_operations = 2'000'000;

}
