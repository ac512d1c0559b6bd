#pragma once

#include "simulator/graphics/primitives.hpp"
#include "simulator/lanes/lanes.hpp"

namespace lanewise::sim {

// A pixel's x, and its row in the high half. Adding two adds both.
using Place = uint32_t;

constexpr Place place_of(uint32_t x, uint32_t row) { return x | row << 16; }

// Two by two pixels of one triangle. They take four lanes: left and right in the first row, then in the second.
struct Quad {
    const Triangle* triangle = nullptr;
    uint16_t left = 0;
    uint16_t first_row = 0;
    uint8_t covered = 0; // a bit for each pixel. The lanes of the others are helpers

    int32_t x(unsigned pixel) const { return int32_t(left + pixel % 2); }
    int32_t row(unsigned pixel) const { return int32_t(first_row + pixel / 2); }
    float depth(unsigned pixel) const {
        return std::clamp(float(triangle->depth.at(x(pixel), row(pixel))), 0.0F, 1.0F);
    }
};

// The rasteriser works on 8 by 8 pixels at once, so that the lanes of a wave are close together and tend to branch
// alike. A block has a lane for each pixel, with its quads row by row.
struct PixelBlock {
    static constexpr int32_t side = 8;

    static constexpr Place place_of_lane(unsigned lane) {
        return place_of(lane / 4 % 4 * 2 + lane % 2, lane / 16 * 2 + lane / 2 % 2);
    }

    Place corner;
    LaneMask covered;
};

inline constexpr int32_t tile_side = 64;

using TileBlocks = std::array<PixelBlock, tile_side / PixelBlock::side*(tile_side / PixelBlock::side)>;

// Returns the start of `blocks`, with those in which the triangle covers a pixel of `area`. That lies in one tile.
using Rasteriser = std::span<PixelBlock> (*)(const Triangle& triangle, const Rectangle& area, TileBlocks& blocks);
Rasteriser rasteriser_for(VectorPath path);

// The quads of one wave.
struct WaveQuads {
    std::array<Place, quads_in_wave> corners{};
    LaneMask covered = 0;
    unsigned count = 0;
    uint32_t starts = 0;                                  // a bit for each quad whose triangle is not the last one's
    std::array<const Triangle*, quads_in_wave> triangles; // only at those

    WaveQuads() = default;
    explicit WaveQuads(std::span<const Quad> quads);

    bool is_full() const { return count == quads_in_wave; }
    LaneMask lanes() const { return lowest_lanes(4 * count); }
    const Triangle& triangle_of(unsigned quad) const { return *triangles[last_lane(starts & ((2U << quad) - 1))]; }

    Quad operator[](unsigned quad) const {
        return {&triangle_of(quad), uint16_t(corners[quad]), uint16_t(corners[quad] >> 16),
                uint8_t(covered >> 4 * quad & 15)};
    }

    // Moves the block's quads here, until it has no more or this is full.
    void take_from(PixelBlock& block, const Triangle& triangle);

    void clear() { covered = count = starts = 0; }

private:
    void go_on_with(const Triangle& triangle);
};

// The lanes that stand for covered pixels, when a wave has these quads.
inline LaneMask covered_lanes(std::span<const Quad> quads) { return WaveQuads(quads).covered; }

}
