#pragma once

#include "isa/arithmetic/float.hpp"
#include "simulator/graphics/image.hpp"

namespace lanewise::sim {

// A point on the plane of one of a cube's faces. The face itself runs from 0 to 1 along s and t.
class CubePoint {
public:
    unsigned face = 0;
    float s = 0;
    float t = 0;

    // Where the line from the cube's centre through this point meets another face's plane.
    CubePoint seen_on(unsigned other) const {
        const Direction ray = direction();
        const auto along = [&](const Direction& axis) {
            return ray[0] * axis[0] + ray[1] * axis[1] + ray[2] * axis[2];
        };
        const auto& [outward, s_axis, t_axis] = axes[other];
        const float scale = 0.5F / std::max(along(outward), 0x1p-8F);
        return {other, along(s_axis) * scale + 0.5F, along(t_axis) * scale + 0.5F};
    }

    // The same, for the face that the line passes through.
    CubePoint on_cube() const {
        const auto [x, y, z] = direction();
        return seen_on(unsigned(arith::cube_face(x, y, z)));
    }

private:
    using Direction = std::array<float, 3>;

    // Outward, along s and along t, from table 8.19 of the OpenGL 4.6 specification.
    static constexpr Direction axes[cube_faces][3] = {
        {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
        {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};

    Direction direction() const {
        const auto& [outward, s_axis, t_axis] = axes[face];
        Direction ray{};
        for (size_t i = 0; i < ray.size(); ++i)
            ray[i] = outward[i] + (2 * s - 1) * s_axis[i] + (2 * t - 1) * t_axis[i];
        return ray;
    }
};

}
