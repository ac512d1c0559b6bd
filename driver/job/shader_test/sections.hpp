#pragma once

#include "driver/graphics/draw.hpp"
#include "driver/job/shader_test/words.hpp"

// All that a test says before its commands run.
namespace lanewise::driver::shader_test {

struct Sections {
    Extent window{250, 250, 1};
    std::vector<ShaderSpec> graphics; // a vertex and a fragment shader, or none
    std::vector<ShaderSpec> compute;
    std::vector<VertexInput> vertex_data;
    std::vector<Words> commands;
};

// The result refers to `text`.
Sections read_sections(const std::string& path, std::string_view text);

}
