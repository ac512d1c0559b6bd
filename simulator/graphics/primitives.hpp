#pragma once

#include "simulator/graphics/pipeline.hpp"

// From vertices to triangles on the screen: assembly, clipping, culling and set-up.
namespace lanewise::sim {

// A value that is linear across the screen, at the centres of pixels.
struct Plane {
    double at_origin;
    double across;
    double down;

    double at(int32_t x, int32_t row) const { return at_origin + across * x + down * row; }
};

// The same, but exact. A pixel is inside it where it is not negative.
struct Edge {
    int64_t at_origin;
    int32_t across; // the guard band keeps these two within 2^27
    int32_t down;

    int64_t at(int64_t x, int64_t row) const { return at_origin + across * x + down * row; }
};

// A triangle or a point as the draw gave it.
struct Primitive {
    std::array<uint32_t, 3> vertices{}; // a point has one three times
    uint32_t provoking = 0;
    uint32_t id = 0; // its number within the instance

    bool operator==(const Primitive&) const = default;
};

// All or part of a primitive. As on the hardware, clipping makes no new attributes: the barycentric coordinates are
// still those of the primitive's own vertices. Across a point, they run from 0 to 1 to the right and down the rows.
struct Triangle {
    // The edges and planes are left for set-up to fill in.
    Triangle(const Primitive& of, bool is_front, const Rectangle& area)
        : primitive(of), faces_front(is_front), bounds(area) {}

    Primitive primitive;
    bool faces_front;
    Rectangle bounds;
    std::array<Edge, 3> edges;
    Plane depth;
    Plane inverse_w;
    std::array<Plane, 2> weights_over_w;
    std::array<Plane, 2> linear_weights;
};

uint64_t most_primitives(const Geometry& geometry); // as if there were no restarts

// Gives `take` the draw's primitives in order, `at_once` at a time and then the rest, while it returns true.
void assemble_primitives(const Vertices& vertices, const Pipeline& pipeline, size_t at_once,
                         const std::function<bool(std::span<const Primitive>)>& take);

// Adds the triangles that may cover a pixel, in order.
void set_up_triangles(std::span<const Primitive> primitives, const Vertices& vertices, const Pipeline& pipeline,
                      std::vector<Triangle>& triangles);

}
