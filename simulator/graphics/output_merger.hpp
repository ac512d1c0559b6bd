#pragma once

#include "simulator/engine/workgroup.hpp"
#include "simulator/graphics/rasteriser.hpp"

namespace lanewise::sim {

namespace timing {
class Recorder;
}

// Asks the host's cache for them, without waiting.
inline void prefetch_bytes(const void* first, size_t bytes) {
    constexpr size_t line = 64;
    for (size_t at = 0; at < bytes + line - 1; at += line)
        __builtin_prefetch(static_cast<const char*>(first) + std::min(at, bytes - 1), 0, 2);
}

// The level and layer of an image that a draw writes to.
struct Surface {
    char* bytes = nullptr;
    uint32_t row_bytes = 0;
    uint32_t pixel_bytes = 0;
    uint32_t columns = 0;
    uint32_t rows = 0;
    uint64_t address = 0;
};

// The depth test, blending and the writes to the targets. Quads must reach it in the draw's order wherever they
// overlap, so each part of the screen is left to one thread.
class OutputMerger {
public:
    OutputMerger(const Pipeline& given_pipeline, Memory& memory, VectorPath path);

    // A tile's rows lie too far apart for the host to foresee them.
    void prefetch(const Rectangle& tile) const;

    // If the pipeline tests early, this leaves only the pixels that pass.
    void test_early(const Triangle& triangle, std::span<PixelBlock> blocks) const;

    // Takes what a wave has exported for these quads. Returns the lanes whose pixels are written.
    LaneMask merge(const Wave& wave, const WaveQuads& quads) const;

    // Tells the timer what these quads will cost here, and in the stages before their wave.
    void record(timing::Recorder& recorder, const WaveQuads& quads) const;

    const Pipeline& pipeline;
    Surface depth;
    std::vector<Surface> colours;

private:
    const VectorPath path_;
};

}
