#pragma once

#include "driver/prepare/binding.hpp"

// The compiler takes a block that a shader only reads for constant. But a job may bind that block's buffer to a second
// one, which the shader writes. The shader is then compiled again, with an interface that has both as written.
namespace lanewise::driver {

// The slots of the blocks that the shader only reads, but whose buffers it writes through others.
std::vector<size_t> find_aliases(const ShaderInterface& interface, const Bindings& bindings);

// `first` is what the shader compiled to. Throws an InputError if it has no source.
Program compile_with_aliases(const ShaderSpec& shader, const Program& first, std::span<const size_t> slots,
                             compiler::Options options);

// The shader as IR, with the blocks as written that `bound` has so.
ir::Shader translate_as_bound(const ShaderSpec& shader, const ShaderInterface& bound);

// For any kind of shader. `bound` is the program that the job runs.
compiler::Compiled compile_as_bound(const ShaderSpec& shader, const Program& bound, const compiler::Options& options);

}
