#pragma once

#include "driver/prepare/preparation.hpp"

// Which of a job's images and samplers each of a shader's gets.
namespace lanewise::driver {

// Whether a job's image of this name and place is meant for the binding. `renames` is a step's `bind`.
bool is_meant_for(const ImageSpec& spec, const ImageBinding& binding, const Node& renames);

// One for each of the interface's images.
std::vector<SampledImage> bind_images(const ShaderInterface& interface, const Step& step, Preparation& preparation);

// The image of that name. Throws at the node if there is none.
const Buffer& image_named(const Node& name, const PreparedJob& job);
const sim::Sampler& sampler_named(const Node& name, const PreparedJob& job);

}
