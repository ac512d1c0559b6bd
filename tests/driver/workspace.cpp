#include "tests/driver/workspace.hpp"

#include "driver/job/load.hpp"

namespace lanewise::test {

Workspace::Workspace() {
    write("idle.s", "s_endpgm\n");
    write("scale.comp", R"(#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(set = 1, binding = 3) buffer Result { float values[]; } result;
layout(push_constant) uniform Parameters { float factor; uint unused; };
layout(constant_id = 7) const int bias = 0;
#ifndef EXTRA
#define EXTRA 0
#endif
void main() {
    uint i = gl_GlobalInvocationID.x;
    result.values[i] = source[i] * factor + bias + EXTRA;
}
)");
    write("particles.comp", R"(#version 450
layout(local_size_x = 2) in;
struct Particle { vec3 position; bool alive; ivec2 cell; };
struct Wind { vec3 direction; float gusts[2]; };
layout(std430, binding = 0) buffer World { uint moved; Particle particles[]; };
layout(std140, binding = 1) uniform Scene { Wind wind; layout(row_major) mat2 turn; } scene;
void main() {
    uint i = gl_LocalInvocationID.x;
    if (particles[i].alive) {
        particles[i].position += scene.wind.direction * scene.wind.gusts[1];
        particles[i].cell = ivec2(scene.turn * vec2(particles[i].cell));
        atomicAdd(moved, 1);
    }
}
)");
}

driver::PreparedJob Workspace::prepare(std::string_view job) const {
    return driver::prepare(driver::load_job(write("job.yaml", job)));
}

driver::Report Workspace::run(std::string_view job, const driver::RunOptions& options) const {
    return driver::run_file(write("job.yaml", job), {}, options);
}

std::string Workspace::problems(std::string_view job) const {
    const driver::Report report = run(job);
    return report.status == driver::Status::pass ? "" : driver::format_problems(report);
}

std::string Workspace::error(std::string_view job) const {
    const InputError error = input_error_of([&] { run(job); });
    return std::format("{}:{}: {}", error.where().line, error.where().column, error.what());
}

}
