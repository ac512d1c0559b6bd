#pragma once

#include "driver/graphics/formats.hpp"

namespace lanewise::driver {

// An image before it has an address.
struct ImageData {
    sim::Image image;
    sim::Sampler sampler;
    std::string bytes;
    std::vector<std::string> files; // that it came from
};

sim::Image::Dimension dimension_of(const ImageBinding& binding);

// Such as "2D array".
std::string kind_name(sim::Image::Dimension dimension, bool is_array);

// An entry of a job's `images`. What it leaves unsaid is as `declared` has it, if a shader declares the image.
ImageData read_image(const Node& node, const ImageBinding* declared, Api api);

// One texel for every place of every level.
ImageData filled_image(const sim::Image& image, const sim::Element& colour);

}
