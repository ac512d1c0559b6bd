// A draw's waves by number, for a debugger that takes them one at a time and in any order.

#pragma once

#include "simulator/graphics/rasteriser.hpp"

#include <deque>

namespace lanewise::sim {

class Stepper;

// `vertices` have been shaded already, so the wave's exports are not needed again.
void start_vertex_wave(Stepper& stepper, const Vertices& vertices, uint64_t number);

// The waves that draw_primitives() would run, in the order that it has on one thread.
class PixelWaves {
public:
    static constexpr size_t most_bytes = size_t{512} << 20;

    // The first two must outlive this. `memory` is as the draw finds it, and is left so. Throws an InputError past the
    // limit.
    PixelWaves(const Vertices& vertices, const Pipeline& pipeline, Memory& memory);
    PixelWaves(const PixelWaves&) = delete;
    PixelWaves& operator=(const PixelWaves&) = delete;

    uint64_t count() const { return waves_.size(); }
    Extent id_of(uint64_t number) const { return waves_[number].id; }
    std::span<const Quad> quads_of(uint64_t number) const {
        return std::span(quads_).subspan(waves_[number].first_quad, waves_[number].quads);
    }

    void start(Stepper& stepper, uint64_t number) const;
    // Takes an ended wave's pixels to the targets. Returns the lanes whose pixels are written.
    LaneMask finish(const Stepper& stepper, uint64_t number, Memory& memory) const;

private:
    struct Planned {
        Extent id;
        uint32_t first_quad;
        uint32_t quads;
    };

    const Vertices& vertices_;
    const Pipeline& pipeline_;
    const VectorPath path_;
    std::deque<Triangle> triangles_;
    std::vector<Quad> quads_;
    std::vector<Planned> waves_;
};

}
