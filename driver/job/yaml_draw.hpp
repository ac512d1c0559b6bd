#pragma once

#include "driver/job/yaml_job.hpp"

// The parts of a YAML job that are about draws and images.
namespace lanewise::driver {

// Gives a step that has its shaders its action.
void read_draw(const StepKeys& keys, Step& step);

ImageSpec read_image_spec(const Node::Entry& entry);

}
