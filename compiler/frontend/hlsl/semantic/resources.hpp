#pragma once

#include "compiler/frontend/hlsl/semantic/declarations.hpp"

// What a job gives data for: uniforms, buffers, textures and samplers. All of them are in the module, used or not.
namespace lanewise::compiler::hlsl {

// A global variable that is not static, or a uniform parameter of the entry point.
Operand declare_resource(Context& context, const Variable& variable);

// A cbuffer or a tbuffer.
void declare_uniform_block(Context& context, const Declaration& declaration);

// The block of the uniforms outside any cbuffer.
UniformBlock create_loose_block(Context& context);
bool is_loose_block(const UniformBlock& block);

// Defines the variable of `block`, once all its members are known.
void finish_block(Context& context, UniformBlock& block);

BufferResource& create_buffer(Context& context, std::string_view name, const Type& type,
                              spv::StorageClass storage_class);

}
