#pragma once

#include "compiler/frontend/hlsl/emit/value.hpp"

// Access to a texture without a sampler.
namespace lanewise::compiler::hlsl {

// Without the array layer.
uint32_t count_axes(const ObjectInfo& texture);
uint32_t count_coordinates(const ObjectInfo& texture);
bool has_mip_levels(const ObjectInfo& texture);

// Emits an image instruction that gives four components, and converts the leading ones to `result_type`.
Value emit_image_read(Emitter& emitter, spv::Op op, const Type& texture, const Words& operands,
                      const Type& result_type);

Value read_texel(Emitter& emitter, const Texel& texel);
void write_texel(Emitter& emitter, const Texel& texel, const Scalars& components);
Id get_texel_pointer(Emitter& emitter, const Texel& texel); // for an atomic

}
