#pragma once

#include "simulator/graphics/image.hpp"

#include <expected>

// SI's image resource and sampler, as the dwords that a shader loads into SGPRs.
namespace lanewise::sim::si {

using ImageDescriptor = std::array<uint32_t, 8>;
using SamplerDescriptor = std::array<uint32_t, 4>;

// Why a descriptor cannot be used.
struct Unusable {
    const char* feature = nullptr; // that is not simulated, or null if the descriptor is simply invalid
};

// Each field is decoded, rejected by name, or has no effect on a result.
std::expected<Image, Unusable> decode_image(const ImageDescriptor& words);
std::expected<Sampler, Unusable> decode_sampler(const SamplerDescriptor& words);

// These throw an InputError for a format that SI lacks. An image's address is a multiple of 256.
ImageDescriptor encode_image(const Image& image);
SamplerDescriptor encode_sampler(const Sampler& sampler);

// A typed buffer, whose absent components read as (0, 0, 0, 1).
std::array<uint32_t, 4> encode_vertex_buffer(uint64_t address, uint32_t bytes, uint32_t stride,
                                             const ElementFormat& format);

}
