#pragma once

#include "simulator/simulator.hpp"

// The fixed-function parts around the shader core. A draw is two calls: one shades its vertices, and the other turns
// those into pixels. Of each Launch, only the start values and the bound resources count.
namespace lanewise::sim {

struct Export;

inline constexpr uint64_t max_vertex_bytes = uint64_t{1} << 30; // for what a draw's vertex shader exports

enum class Topology : uint8_t { triangles, strip, fan, points };

struct Geometry {
    static constexpr uint32_t restart = UINT32_MAX; // an index that starts a new strip or fan

    Topology topology = Topology::triangles;
    std::vector<uint32_t> indices;
    uint32_t instances = 1;
};

// What the vertex stage leaves for the rasteriser. Vertices are numbered instance by instance.
struct Vertices {
    Geometry geometry;         // its indices count an instance's vertices
    uint32_t per_instance = 0; // vertices

    uint32_t parameters = 0;
    std::vector<uint32_t> ids; // of an instance's vertices, once a vertex shader has run

    size_t count() const { return size_t{per_instance} * geometry.instances; }
    uint64_t wave_count() const { return (count() + wave_size - 1) / wave_size; }

    // Makes room for them all, with nothing exported.
    void reset();

    // `target` is the export_target of a position, or of one of the parameters. What no shader exports is (0, 0, 0, 1),
    // but a point's size is 1 and clip distances are 0.
    const Element& at(size_t vertex, unsigned target) const {
        return (targets_[vertex / wave_size] >> target & 1) != 0 ? values_[index_of(vertex, target)].value
                                                                 : default_for(target);
    }

    void set(size_t vertex, unsigned target, const Element& value);
    void keep_exports(uint64_t wave_number, std::span<const Export> exports); // waves may do this side by side
    void finish();                                                            // after the last of them

    bool has_any(unsigned target) const { return (all_targets_ >> target & 1) != 0; }

private:
    static constexpr unsigned positions = 4;

    // It starts with no value, so the host need not find memory for the targets that nothing is exported to.
    struct Slot {
        Slot() {}

        Element value;
    };

    static const Element& default_for(unsigned target);

    size_t index_of(size_t vertex, unsigned target) const {
        return vertex + count() * (target - (target < export_target::first_parameter
                                                 ? unsigned{export_target::position}
                                                 : export_target::first_parameter - positions));
    }

    std::vector<Slot> values_;
    std::vector<uint64_t> targets_; // for each wave, a bit for each that it has exported to
    uint64_t all_targets_ = 0;
};

// Shades each vertex that the geometry names once for each instance, in the order of their indices. `vertices` must
// have its geometry and its number of parameters.
Result shade_vertices(const Program& program, const Launch& launch, Vertices& vertices, Memory& memory,
                      const Options& options);

// In pixels. Row 0 is where clip space has y = -1: the top of a picture for Vulkan, and the bottom for OpenGL.
struct Rectangle {
    int32_t left = 0;
    int32_t first_row = 0;
    int32_t right = 0; // these two are just outside it
    int32_t end_row = 0;

    bool is_empty() const { return left >= right || first_row >= end_row; }

    Rectangle within(const Rectangle& other) const {
        return {std::max(left, other.left), std::max(first_row, other.first_row), std::min(right, other.right),
                std::min(end_row, other.end_row)};
    }
};

// One of the values that a pixel shader can interpolate.
struct Attribute {
    enum class Source : uint8_t {
        parameter,
        point_coordinate,
        primitive_id,
        none,
        position,
        facing
    }; // the last two only in GPRs

    Source source = Source::parameter;
    uint8_t parameter = 0;
    bool is_flat = false;
    bool is_linear = false; // only matters where the rasteriser interpolates
};

struct Blend {
    // Each odd one is 1 less the one before it.
    enum class Factor : uint8_t {
        zero,
        one,
        source,
        one_minus_source,
        source_alpha,
        one_minus_source_alpha,
        target,
        one_minus_target,
        target_alpha,
        one_minus_target_alpha,
    };
    enum class Operation : uint8_t { add, subtract, reverse_subtract, min, max };

    struct Equation {
        Factor source = Factor::one;
        Factor target = Factor::zero;
        Operation operation = Operation::add;
    };

    Equation colour;
    Equation alpha;
};

struct ColourTarget {
    Image image;        // only its first level and layer are drawn to
    uint8_t source = 0; // the export_target that it takes
};

struct Pipeline {
    enum class Cull : uint8_t { none, front, back };

    Api api = Api::vulkan; // decides the range of depths in clip space, and which way is up
    Rectangle viewport;
    Rectangle scissor; // must lie within every target
    Cull cull = Cull::none;
    bool front_is_clockwise = false;
    bool last_vertex_provokes = false; // it gives flat attributes their value, rather than the first
    uint8_t clip_distances = 0xff;     // a bit for each that is used

    std::vector<Attribute> attributes;
    std::optional<uint32_t> mirrored_height; // a pixel's y is then measured down from this

    std::optional<Image> depth; // of 32-bit floats
    Comparison depth_test = Comparison::less;
    bool writes_depth = true;
    bool tests_early = false;

    std::vector<ColourTarget> colours;
    std::optional<Blend> blend;
};

// A finding's workgroup is the x and the row of its wave's first pixel, and how many earlier waves started there.
Result draw_primitives(const Program& program, const Launch& launch, const Vertices& vertices, const Pipeline& pipeline,
                       Memory& memory, const Options& options);

}
