#pragma once

#include "driver/prepare/prepared_job.hpp"

// A shader that is run without a job file.
namespace lanewise::driver {

Job bare_job(const std::string& path, ShaderKind kind);

// Once the shader is compiled, gives the job what it asks for: zeros in its buffers, and a picture to draw.
void invent_resources(Job& job, const Program& program, std::optional<Extent> size);

}
