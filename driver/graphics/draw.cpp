// Runs a draw that is ready.

#include "driver/graphics/draw.hpp"

#include <bit>
#include <cstring>

namespace lanewise::driver {
namespace {

// Indices are read only now, since an earlier step may have written them. The highest of their type restarts.
void add_indices(const Draw& draw, const sim::Memory& memory, std::vector<uint32_t>& indices) {
    const std::string_view bytes = draw.indices ? memory.view(draw.indices->address) : "";
    for (uint32_t n = draw.first; n < draw.first + draw.count; ++n) {
        if (!draw.indices) {
            indices.push_back(n);
            continue;
        }
        const NumberType type = draw.indices->type;
        auto index = static_cast<uint32_t>(load(bytes, size_t{n} * type.bytes, type));
        if (draw.indices->is_big_endian)
            index = std::byteswap(index) >> (32 - 8 * type.bytes);
        indices.push_back(index == UINT32_MAX >> (32 - 8 * type.bytes) ? sim::Geometry::restart : index);
    }
}

void capture_one(const Draw::Capture& wanted, const sim::Vertices& vertices, sim::Memory& memory) {
    const size_t count = vertices.count();
    if (wanted.buffer.size < count * sizeof(sim::Element))
        throw InputError({}, "'{}' needs four 32-bit values for each of {} vertices, but has only {} bytes",
                         wanted.buffer.name, count, wanted.buffer.size);
    char* bytes = memory.bytes(wanted.buffer.address).data();
    for (size_t vertex = 0; vertex < count; ++vertex)
        std::memcpy(bytes + vertex * sizeof(sim::Element), &vertices.at(vertex, wanted.target), sizeof(sim::Element));
}

// Makes a stage's progress run from `first` to `end` of the draw's, in hundredths.
sim::Options with_share_of_progress(sim::Options options, uint64_t first, uint64_t end) {
    if (options.progress) {
        options.progress = [whole = options.progress, first, end](uint64_t done, uint64_t total) {
            return whole(first * total + (end - first) * done, 100 * total);
        };
    }
    return options;
}

}

const Draw::Shader* Draw::shader_of(Stage stage) const {
    const auto found = std::ranges::find(shaders, stage, [](const Shader& each) { return each.program->header.stage; });
    return found == shaders.end() ? nullptr : &*found;
}

std::vector<std::shared_ptr<const Program>> Draw::programs() const {
    std::vector<std::shared_ptr<const Program>> all;
    for (const Shader& shader : shaders)
        all.push_back(shader.program);
    return all;
}

void Draw::clear(sim::Memory& memory) const {
    for (const Fill& each : clears)
        each.run(memory, {});
}

sim::Result Draw::shade(sim::Vertices& shaded, sim::Memory& memory, const sim::Options& options) const {
    const Shader& shader = *shader_of(Stage::vertex);
    add_indices(*this, memory, shaded.geometry.indices);
    return sim::shade_vertices(*shader.program, shader.launch, shaded, memory, options);
}

void Draw::capture(const sim::Vertices& shaded, sim::Memory& memory) const {
    for (const Capture& each : captures)
        capture_one(each, shaded, memory);
}

Command::Outcome Draw::run(sim::Memory& memory, const sim::Options& options) const {
    clear(memory);
    Outcome outcome{std::vector<sim::Result>(shaders.size())};
    sim::Vertices shaded = vertices;
    const uint64_t vertex_share = shaders.size() == 2 ? 10 : shader_of(Stage::vertex) ? 100 : 0;
    if (const Shader* shader = shader_of(Stage::vertex)) {
        sim::Result& result = outcome.results[shader - shaders.data()];
        result = shade(shaded, memory, with_share_of_progress(options, 0, vertex_share));
        if (result.ending != sim::Ending::finished)
            return outcome;
        capture(shaded, memory);
    }
    if (const Shader* shader = shader_of(Stage::fragment))
        outcome.results[shader - shaders.data()] =
            sim::draw_primitives(*shader->program, shader->launch, shaded, pipeline, memory,
                                 with_share_of_progress(options, vertex_share, 100));
    return outcome;
}

}
