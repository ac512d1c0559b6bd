#pragma once

#include "compiler/frontend/translate/handles.hpp"

namespace lanewise::compiler::spirv {

// Coordinates and their like may have 16 bits, and the texture unit takes 32.
Scalars operand_words(Translation& t, Id operand);

// The optional operands at the end of an image instruction, each empty if it is absent.
struct ImageOptions {
    Scalars bias, level, gradients, offset, least_level;
    Scalars four_offsets;     // of a gather, one for each texel
    bool is_coherent = false; // the Vulkan memory model's form of the Coherent and Volatile decorations

    ImageOptions(Translation& t, const Instruction& in, size_t first);
};

// Any image that a handle may stand for has this one's shape.
inline const ImageBinding& shape_of(const Translation& t, const Handle& handle) {
    return t.shader.interface.images.at(handle.image.slot);
}

// Builds `access` on the handle's image and sampler, and notes their use. An instruction names both, so a dynamic index
// into an array of them is a test for each.
Scalars access_image(Translation& t, const Handle& handle, const ir::Instruction& access);

// Everything that goes through a sampler.
std::optional<Scalars> sample(Translation& t, const Instruction& in);

}
