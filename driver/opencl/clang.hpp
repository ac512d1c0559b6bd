#pragma once

#include "driver/shaders/shader.hpp"

// OpenCL C is compiled by clang, with libclc as its library, for Mesa's conventions.
namespace lanewise::driver {

// clang ran, and made nothing of the source.
class BuildFailure : public InputError {
public:
    using InputError::InputError;
};

// A job may come from anyone, so it gets only options that cannot make clang write files or run programs.
bool is_safe_clang_option(std::string_view option);

// The program has a kernel, with its signature, for each one in the source.
Program compile_opencl(const ShaderSpec& shader, const compiler::Options& options);

// What clang makes with `-c`, or with `-S`.
enum class ClangOutput : uint8_t { object, assembly };
std::string clang_output(const ShaderSpec& shader, const compiler::Options& options, ClangOutput output);

}
