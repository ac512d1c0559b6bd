#pragma once

#include "simulator/engine/kernel.hpp"
#include "simulator/graphics/rasteriser.hpp"

namespace lanewise::sim {

// Gives a pixel wave all that the rasteriser has for it: its lane masks, its first registers and its parameters.
struct PixelLauncher {
    struct Input {
        PixelInput input;
        unsigned part;   // which of its values
        uint32_t number; // of the vector register
    };

    PixelLauncher(const Kernel& given_kernel, const Vertices& given_vertices, const Pipeline& given_pipeline);

    void start(Workgroup& group, const WaveQuads& quads) const;

    const Kernel& kernel;
    const Vertices& vertices;
    const Pipeline& pipeline;
    const VectorPath path;
    const bool is_r600;
    const bool interpolates; // into GPRs, before the wave starts
    std::vector<Input> inputs;
    std::vector<ScalarSlot> primitive_masks; // the registers that start as that
};

}
