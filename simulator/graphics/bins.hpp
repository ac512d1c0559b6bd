#pragma once

#include "simulator/graphics/output_merger.hpp"

#include <bitset>

// Triangles wait in square tiles of the screen. A tile takes its own in order, and packs their quads into waves.
namespace lanewise::sim {

class Tile {
public:
    Rectangle area;
    std::vector<const Triangle*> triangles;

    // Gives `take` each wave's id and quads, while it returns true.
    bool pack_waves(Rasteriser rasterise, const OutputMerger& merger, auto take) {
        TileBlocks blocks;
        WaveQuads quads;
        // The output merger reads at unused quads too, and other tiles are other threads'.
        quads.corners.fill(place_of(area.left, area.first_row));
        merger.prefetch(area);
        for (size_t n = 0; n < triangles.size(); ++n) {
            const Triangle* triangle = triangles[n];
            prefetch_bytes(triangles[std::min(n + 2, triangles.size() - 1)], sizeof(Triangle));
            const std::span<PixelBlock> found = rasterise(*triangle, area, blocks);
            merger.test_early(*triangle, found);
            for (PixelBlock& block : found) {
                while (block.covered != 0) {
                    quads.take_from(block, *triangle);
                    if (!quads.is_full())
                        break;
                    if (!take(next_id(quads.corners[0]), quads))
                        return false;
                    quads.clear();
                }
            }
        }
        return quads.count == 0 || take(next_id(quads.corners[0]), quads);
    }

private:
    static constexpr uint32_t quads_across = tile_side / 2;

    Extent next_id(Place corner) {
        const uint32_t x = corner & 0xffff, row = corner >> 16;
        const size_t quad = row / 2 % quads_across * quads_across + x / 2 % quads_across;
        const uint32_t earlier = has_begun_[quad] ? begin_again(quad) : 0;
        has_begun_[quad] = true;
        return {x, row, earlier};
    }

    uint32_t begin_again(size_t quad);

    // How many waves have begun at each quad, which tells overlapping ones apart. Mostly that is no more than one.
    std::bitset<size_t{quads_across} * quads_across> has_begun_;
    std::vector<uint32_t> begun_again_;
};

// Is given the tiles that have triangles, and how many of the draw's primitives came before theirs and up to the last.
using TakeTiles =
    std::function<bool(std::span<Tile* const> tiles, uint64_t primitives_before, uint64_t primitives_end)>;

// Sets up the draw's triangles and bins them, a bounded number at a time, while `take` returns true. Which ones come
// together does not depend on `threads`.
void bin_triangles(const Vertices& vertices, const Pipeline& pipeline, unsigned threads, const TakeTiles& take);

}
