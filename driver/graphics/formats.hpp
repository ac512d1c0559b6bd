#pragma once

#include "driver/data/numbers.hpp"
#include "simulator/graphics/image.hpp"

// Formats of texels and vertices, by the names that GLSL gives them: rgba8, r32f, rg16ui and so on.
namespace lanewise::driver {

inline constexpr sim::ElementFormat rgba8{{8, 8, 8, 8}, sim::NumberFormat::unorm};
inline constexpr sim::ElementFormat four_floats{{32, 32, 32, 32}, sim::NumberFormat::floating};
inline constexpr sim::ElementFormat depth_format{{32}, sim::NumberFormat::floating};

std::optional<sim::ElementFormat> find_format(std::string_view name);
sim::ElementFormat read_format(const Node& node);
std::string name_of(const sim::ElementFormat& format);

// Integers are normalised unless a shader takes them as they are. Nothing for numbers of 64 bits.
std::optional<sim::ElementFormat> format_holding(NumberType type, unsigned components, bool as_integers);

// For a colour target that no job describes.
sim::ElementFormat target_format_for(ScalarType output);

// What memory holds for each component, or bytes if the components differ.
NumberType stored_type(const sim::ElementFormat& format);

// What a shader gets for each component.
NumberType value_type(const sim::ElementFormat& format);

// One number for every component, or a list of up to four. Absent ones are as in (0, 0, 0, 1).
sim::Element read_colour(const Node& node, const sim::ElementFormat& format);

std::string encode_texel(const sim::ElementFormat& format, const sim::Element& values);

sim::Comparison read_comparison(const Node& node);

inline constexpr std::array<std::string_view, 10> sampler_keys{
    "filter", "magnify", "minify", "mip_filter", "wrap", "border", "compare", "lod_bias", "min_lod", "max_lod"};

// From a map with sampler_keys, whose other keys are left alone.
sim::Sampler read_sampler(const Node& node);

}
