#pragma once

#include "driver/graphics/fill.hpp"
#include "simulator/graphics/pipeline.hpp"

// The step that runs a vertex shader, a fragment shader, or both with the rasteriser between them.
namespace lanewise::driver {

inline constexpr uint32_t max_draw_vertices = 1 << 24; // in all instances together

// Shadertoy and the editors like it tell a shader its picture's size, in a uniform with one of these names.
inline constexpr std::array picture_size_names{"iResolution", "resolution", "u_resolution"};

struct VertexInput {
    std::string name; // of the shader's input, or its location. If empty, that of its only input
    Location where;
    std::string buffer;
    std::string bytes; // if there is no buffer
    std::optional<sim::ElementFormat> format;
    uint32_t offset = 0;
    std::optional<uint32_t> stride;
    bool per_instance = false;
};

struct DrawSpec : Action {
    // That of the first of these keys that the job gives, or else of the draw.
    Location where(std::initializer_list<std::string_view> names, const Step& step) const;

    std::vector<Node> keys; // as the job has them, after the draw's own
    sim::Geometry geometry; // it has indices only if the draw states them itself
    Node index_buffer;
    uint32_t first = 0;
    std::optional<uint32_t> count;
    std::vector<VertexInput> inputs;

    std::vector<Node> colours; // the images' names; a null one takes no output
    Node depth;
    Node clear;
    std::optional<float> clear_depth;
    std::optional<Extent> size; // if there are no targets

    sim::Pipeline pipeline; // the parts that depend on neither shaders nor targets
    std::optional<sim::Rectangle> viewport;
    std::optional<sim::Rectangle> scissor;
    std::optional<bool> last_vertex_provokes;
    std::vector<std::string> flat; // inputs, by name or number, that are flat whatever the shader says

    Node interpolants; // for a fragment shader on its own
    Node exports;      // from a vertex shader's outputs to the buffers that keep them

    // For machine code.
    std::optional<Stage> stage;
    std::optional<uint32_t> pixel_inputs;
    std::vector<std::string> linear; // attributes, by number, that the rasteriser interpolates without perspective
    Node input_gprs;                 // what each GPR of a pixel wave starts with
    std::optional<ShaderSpec> fetch_shader;
    std::vector<uint8_t> semantics;
    Node registers;
    Node resources;

    std::shared_ptr<const Command> prepare(Preparation& preparation, size_t step) const override;
    std::vector<std::string> resources_named() const override;
    std::vector<UniformWords> implied_uniforms(const PreparedJob& job) const override;
    bool draws() const override { return true; }
};

struct Draw : Command {
    struct Shader {
        std::shared_ptr<const Program> program;
        sim::Launch launch{.groups = {}};
    };

    struct Indices {
        uint64_t address = 0; // of the buffer
        NumberType type;
        bool is_big_endian = false;
    };

    // A buffer that gets one of each vertex's exports.
    struct Capture {
        uint8_t target = 0;
        Buffer buffer;
    };

    std::vector<Shader> shaders; // as the step lists them
    std::vector<Fill> clears;
    sim::Vertices vertices; // whole only if there is no vertex shader
    std::optional<Indices> indices;
    uint32_t first = 0;
    uint32_t count = 0;
    std::vector<Capture> captures;
    sim::Pipeline pipeline;

    const Shader* shader_of(Stage stage) const;

    std::vector<std::shared_ptr<const Program>> programs() const override;
    Outcome run(sim::Memory& memory, const sim::Options& options) const override;

    // The parts of run() before the pixel stage, in order. `shaded` starts as `vertices`.
    void clear(sim::Memory& memory) const;
    sim::Result shade(sim::Vertices& shaded, sim::Memory& memory, const sim::Options& options) const;
    void capture(const sim::Vertices& shaded, sim::Memory& memory) const;
};

}
