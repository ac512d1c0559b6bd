// Corners snap to 1/256 of a pixel, and edges are then exact integers, so two triangles that share an edge leave no gap
// and cover no pixel twice. Triangles are clipped at the sides only when they leave a wide band around the viewport.

#include "simulator/graphics/primitives.hpp"
#include "simulator/lanes/lanes.hpp"

#include <bit>
#include <cmath>

namespace lanewise::sim {
namespace {

constexpr int subpixel_bits = 8;
constexpr int64_t subpixels = 1 << subpixel_bits;
constexpr double guard_band = 32;
constexpr double max_point_size = 8192;
constexpr unsigned view_planes = 6;

// All that is linear in clip space.
struct ClipVertex {
    enum : uint8_t { x, y, z, w, i, j, first_distance };

    std::array<double, first_distance + max_clip_distances> values{};

    double operator[](unsigned index) const { return values[index]; }
};

bool is_in_front(const ClipVertex& vertex) { return vertex[ClipVertex::w] > 0; }

struct ScreenVertex {
    int64_t x = 0; // these two in subpixels
    int64_t y = 0;
    double depth = 0;
    double inverse_w = 0;
    std::array<double, 2> weights{};
    std::array<double, 2> linear_weights{};
};

// A pixel on an edge belongs to the triangle if that is its left edge, or its level edge in the first rows.
Edge edge_between(const ScreenVertex& from, const ScreenVertex& to) {
    const int64_t across = from.y - to.y, down = to.x - from.x;
    const bool owns_edge = (across > 0) | ((across == 0) & (down > 0));
    const int64_t at_origin = across * (subpixels / 2 - from.x) + down * (subpixels / 2 - from.y) - (owns_edge ? 0 : 1);
    return {at_origin >> subpixel_bits, int32_t(across), int32_t(down)}; // a step of a pixel leaves the low bits alone
}

int64_t doubled_area(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

// The pixels whose centres lie between the corners.
Rectangle bounds_of(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
    const auto first = [](int64_t lowest) { return int32_t((lowest + subpixels / 2 - 1) >> subpixel_bits); };
    const auto end = [](int64_t highest) { return int32_t((highest + subpixels / 2) >> subpixel_bits); };
    return {first(std::min({a.x, b.x, c.x})), first(std::min({a.y, b.y, c.y})), end(std::max({a.x, b.x, c.x})),
            end(std::max({a.y, b.y, c.y}))};
}

void set_planes(Triangle& triangle, const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
    const double scale = double(subpixels) / double(doubled_area(a, b, c));
    const auto plane = [&](const auto& value) {
        const double to_b = value(b) - value(a), to_c = value(c) - value(a);
        const double across = (to_b * double(c.y - a.y) - to_c * double(b.y - a.y)) * scale;
        const double down = (to_c * double(b.x - a.x) - to_b * double(c.x - a.x)) * scale;
        return Plane{value(a) + across * (0.5 - double(a.x) / subpixels) + down * (0.5 - double(a.y) / subpixels),
                     across, down};
    };
    triangle.depth = plane([](const ScreenVertex& at) { return at.depth; });
    triangle.inverse_w = plane([](const ScreenVertex& at) { return at.inverse_w; });
    for (size_t n = 0; n < 2; ++n) {
        triangle.weights_over_w[n] = plane([n](const ScreenVertex& at) { return at.weights[n] * at.inverse_w; });
        triangle.linear_weights[n] = plane([n](const ScreenVertex& at) { return at.linear_weights[n]; });
    }
}

class SetUp {
public:
    SetUp(const Vertices& vertices, const Pipeline& pipeline, std::vector<Triangle>& triangles)
        : vertices_(vertices), pipeline_(pipeline), triangles_(triangles),
          area_(pipeline.viewport.within(pipeline.scissor)),
          clip_distances_(pipeline.clip_distances &
                          ((vertices.has_any(export_target::first_clip_distances) ? 0x0f : 0) |
                           (vertices.has_any(export_target::first_clip_distances + 1) ? 0xf0 : 0))) {
        corners_[1].values[ClipVertex::i] = corners_[2].values[ClipVertex::j] = 1;
    }

    [[gnu::flatten]] void add(const Primitive& primitive) {
        primitive_ = primitive;
        for (unsigned corner = 0; corner < corners_.size(); ++corner)
            read_corner(corner);
        vertices_.geometry.topology == Topology::points ? add_point() : add_triangle();
    }

private:
    std::array<float, 4> exported(unsigned corner, unsigned target) const {
        return std::bit_cast<std::array<float, 4>>(vertices_.at(primitive_.vertices[corner], target));
    }

    // Also finds a bit for each plane that it is beyond. A vertex that is not finite counts as beyond one more.
    void read_corner(unsigned corner) {
        ClipVertex& vertex = corners_[corner];
        const std::array<float, 4> position = exported(corner, export_target::position);
        for (unsigned axis = 0; axis < position.size(); ++axis)
            vertex.values[axis] = position[axis];
        unsigned crossed = std::isfinite(vertex[0] + vertex[1] + vertex[2] + vertex[3]) ? 0 : unusable;
        for (unsigned plane = 0; plane < view_planes; ++plane)
            crossed |= unsigned{distance(vertex, plane) < 0} << plane;
        for (const unsigned n : EachLane{clip_distances_}) {
            const double value = exported(corner, export_target::first_clip_distances + n / 4)[n % 4];
            vertex.values[ClipVertex::first_distance + n] = value;
            crossed |= (std::isfinite(value) ? 0 : unusable) | unsigned{value < 0} << (view_planes + n);
        }
        crossed_[corner] = crossed;
    }

    // Negative on the side that is cut off.
    double distance(const ClipVertex& vertex, unsigned plane) const {
        const double w = vertex[ClipVertex::w], z = vertex[ClipVertex::z];
        if (plane >= view_planes)
            return vertex[ClipVertex::first_distance + plane - view_planes];
        if (plane < 4)
            return guard_band * w + (plane % 2 == 0 ? vertex[plane / 2] : -vertex[plane / 2]);
        return plane == 4 ? w - z : pipeline_.api == Api::opengl ? w + z : z;
    }

    // Going from the inner end, both triangles at an edge find the same point on it.
    ClipVertex crossing(const ClipVertex& inner, const ClipVertex& outer, unsigned plane) const {
        const double share = distance(inner, plane) / (distance(inner, plane) - distance(outer, plane));
        ClipVertex vertex;
        for (unsigned n = 0; n < vertex.values.size(); ++n)
            vertex.values[n] = inner[n] + (outer[n] - inner[n]) * share;
        return vertex;
    }

    void clip_polygon(unsigned plane) {
        std::vector<ClipVertex> kept;
        for (size_t n = 0; n < polygon_.size(); ++n) {
            const ClipVertex &here = polygon_[n], &next = polygon_[(n + 1) % polygon_.size()];
            const bool is_inside = distance(here, plane) >= 0;
            if (is_inside)
                kept.push_back(here);
            if (is_inside != (distance(next, plane) >= 0))
                kept.push_back(is_inside ? crossing(here, next, plane) : crossing(next, here, plane));
        }
        polygon_ = std::move(kept);
    }

    ScreenVertex project(const ClipVertex& vertex) const {
        const double inverse_w = 1 / vertex[ClipVertex::w];
        const auto snap = [&](unsigned axis, int32_t first, int32_t end) {
            const double unit = std::clamp(vertex[axis] * inverse_w, -guard_band, guard_band);
            return int64_t{std::llrint((first + (unit + 1) / 2 * (end - first)) * subpixels)};
        };
        const Rectangle& viewport = pipeline_.viewport;
        const double z = vertex[ClipVertex::z] * inverse_w, i = vertex[ClipVertex::i], j = vertex[ClipVertex::j];
        const auto w_of = [&](unsigned corner) { return corners_[corner][ClipVertex::w]; };
        return {snap(ClipVertex::x, viewport.left, viewport.right),
                snap(ClipVertex::y, viewport.first_row, viewport.end_row),
                pipeline_.api == Api::opengl ? (z + 1) / 2 : z,
                inverse_w,
                {i, j},
                {i * w_of(1) * inverse_w, j * w_of(2) * inverse_w}};
    }

    void add_triangle() {
        const unsigned by_any = crossed_[0] | crossed_[1] | crossed_[2];
        if ((crossed_[0] & crossed_[1] & crossed_[2]) != 0 || (by_any & unusable) != 0)
            return;
        if (by_any != 0)
            add_clipped(by_any);
        else if (std::ranges::all_of(corners_, is_in_front))
            add_unless_culled(project(corners_[0]), project(corners_[1]), project(corners_[2]));
    }

    [[gnu::noinline]] void add_clipped(unsigned crossed) {
        polygon_.assign(corners_.begin(), corners_.end());
        for (const unsigned plane : EachLane{crossed})
            clip_polygon(plane);
        std::erase_if(polygon_, std::not_fn(is_in_front));
        for (size_t last = 2; last < polygon_.size(); ++last)
            add_unless_culled(project(polygon_[0]), project(polygon_[last - 1]), project(polygon_[last]));
    }

    // With rows that go up, a positive area means counter-clockwise.
    void add_unless_culled(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
        const bool is_positive = doubled_area(a, b, c) > 0;
        const bool is_clockwise = is_positive != (pipeline_.api == Api::opengl);
        const bool faces_front = is_clockwise == pipeline_.front_is_clockwise;
        if (pipeline_.cull != (faces_front ? Pipeline::Cull::front : Pipeline::Cull::back))
            set_up(a, is_positive ? b : c, is_positive ? c : b, faces_front);
    }

    void add_point() {
        const ClipVertex& vertex = corners_[0];
        const double size = exported(0, export_target::point_size)[0];
        if (crossed_[0] != 0 || !is_in_front(vertex) || std::isnan(size))
            return;
        const int64_t radius = std::llrint(std::clamp(size, 1.0, max_point_size) * subpixels / 2);
        const auto corner = [&, centre = project(vertex)](int right, int down) {
            ScreenVertex at = centre;
            at.x += right != 0 ? radius : -radius;
            at.y += down != 0 ? radius : -radius;
            at.weights = at.linear_weights = {double(right), double(down)};
            return at;
        };
        set_up(corner(0, 0), corner(1, 0), corner(1, 1), true);
        set_up(corner(0, 0), corner(1, 1), corner(0, 1), true);
    }

    void set_up(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c, bool faces_front) {
        const Rectangle bounds = bounds_of(a, b, c).within(area_);
        if (bounds.is_empty() || doubled_area(a, b, c) == 0)
            return;
        Triangle& triangle = triangles_.emplace_back(primitive_, faces_front, bounds);
        triangle.edges[0] = edge_between(a, b);
        triangle.edges[1] = edge_between(b, c);
        triangle.edges[2] = edge_between(c, a);
        set_planes(triangle, a, b, c);
    }

    static constexpr unsigned unusable = 1U << (view_planes + max_clip_distances);

    const Vertices& vertices_;
    const Pipeline& pipeline_;
    std::vector<Triangle>& triangles_;
    const Rectangle area_;
    const unsigned clip_distances_;
    Primitive primitive_;
    std::array<ClipVertex, 3> corners_;
    std::array<unsigned, 3> crossed_{};
    std::vector<ClipVertex> polygon_;
};

}

void set_up_triangles(std::span<const Primitive> primitives, const Vertices& vertices, const Pipeline& pipeline,
                      std::vector<Triangle>& triangles) {
    SetUp set_up(vertices, pipeline, triangles);
    for (const Primitive& primitive : primitives)
        set_up.add(primitive);
}

}
