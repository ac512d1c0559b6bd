#pragma once

#include "compiler/ir/ir.hpp"

#include <utility>

// The operands of an operation on an image. As on both machines, a cube map's direction has already become a place on
// a face, and a layer to sample has been rounded.
namespace lanewise::ir {

// Those along which it is filtered.
inline unsigned axes_of(const ImageBinding& image) {
    using enum ImageBinding::Dimension;
    return image.dimension == one ? 1 : image.dimension == three ? 3 : 2;
}

inline bool has_layers(const ImageBinding& image) {
    return image.arrayed || image.dimension == ImageBinding::Dimension::cube;
}

// In the order in which they stand.
struct ImageOperands {
    std::span<const Value> coordinates; // one for each axis, then any layer
    std::span<const Value> reference;   // the depth to compare with, if any
    std::span<const Value> offsets;     // in texels, one for each axis, if any
    std::span<const Value> rest;        // a bias, a level, the gradients across and then down, or data to store

    ImageOperands(const Shader& shader, const Instruction& access) : rest(access.operands) {
        const ImageBinding& image = shader.interface.images[access.slot];
        if (access.op != Op::image_size)
            coordinates = take(axes_of(image) + (has_layers(image) ? 1 : 0));
        reference = take(access.sampling.compares ? 1 : 0);
        offsets = take(access.sampling.has_offset ? axes_of(image) : 0);
    }

private:
    std::span<const Value> take(size_t count) { return std::exchange(rest, rest.subspan(count)).first(count); }
};

inline bool is_image_operation(Op op) { return has(op, trait::fetches) && op != Op::load_vertex; }

inline bool uses_sampler(Op op) { return is_image_operation(op) && info(op).operands.starts_with('f'); }

}
