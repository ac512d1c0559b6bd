#include "simulator/graphics/rasteriser.hpp"

#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/graphics/rasteriser.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/graphics/quads-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

enum class Overlap : uint8_t { none, some, all };

// An edge's least and greatest values in a square are at its corners.
Overlap overlap_of(const Triangle& triangle, int32_t x, int32_t row, int32_t side) {
    int64_t least = 0, greatest = 0; // only their signs count
    for (const Edge& edge : triangle.edges) {
        const int64_t across = int64_t{edge.across} * (side - 1), down = int64_t{edge.down} * (side - 1);
        least |= edge.at(x, row) + std::min<int64_t>(across, 0) + std::min<int64_t>(down, 0);
        greatest |= edge.at(x, row) + std::max<int64_t>(across, 0) + std::max<int64_t>(down, 0);
    }
    return greatest < 0 ? Overlap::none : least < 0 ? Overlap::some : Overlap::all;
}

// By how many of a block's columns, or of its rows, they take in.
template <unsigned Shift>
constexpr std::array<LaneMask, PixelBlock::side + 1> lanes_before = [] {
    std::array<LaneMask, PixelBlock::side + 1> lanes{};
    for (unsigned count = 0; count < lanes.size(); ++count) {
        for (unsigned lane = 0; lane < wave_size; ++lane)
            lanes[count] |= LaneMask{uint16_t(PixelBlock::place_of_lane(lane) >> Shift) < count} << lane;
    }
    return lanes;
}();

template <unsigned Shift>
LaneMask lanes_between(int32_t first, int32_t end) {
    return lanes_before<Shift>[std::min(end, PixelBlock::side)] & ~lanes_before<Shift>[std::max(first, 0)];
}

// Within a block an edge changes by less than 2^31, so its value at the corner can be limited to 32 bits.
LaneMask lanes_inside_edges(const Triangle& triangle, int32_t x, int32_t row) {
    const auto least_change = [&](const Edge& edge) HWY_ATTR {
        return splat(int32_t(std::clamp<int64_t>(-edge.at(x, row), INT32_MIN, INT32_MAX)));
    };
    const auto& edges = triangle.edges;
    const std::array least{least_change(edges[0]), least_change(edges[1]), least_change(edges[2])};
    LaneMask inside = 0;
    for (unsigned first = 0; first < wave_size; first += slice_lanes) {
        const Pixels pixels = pixels_of(PixelBlock{}, first);
        const auto is_inside = [&](unsigned n) HWY_ATTR {
            return pixels.x() * edges[n].across + pixels.row() * edges[n].down >= least[n];
        };
        inside |= bits_of(is_inside(0) & is_inside(1) & is_inside(2)) << first;
    }
    return inside;
}

HWY_FLATTEN std::span<PixelBlock> rasterise(const Triangle& triangle, const Rectangle& area, TileBlocks& blocks) {
    const Rectangle bounds = triangle.bounds.within(area);
    const bool is_small =
        bounds.right - bounds.left <= PixelBlock::side && bounds.end_row - bounds.first_row <= PixelBlock::side;
    const Overlap in_tile = is_small ? Overlap::some : overlap_of(triangle, area.left, area.first_row, tile_side);
    if (in_tile == Overlap::none)
        return {};
    size_t count = 0;
    for (int32_t row = bounds.first_row & -PixelBlock::side; row < bounds.end_row; row += PixelBlock::side) {
        const LaneMask in_rows = lanes_between<16>(bounds.first_row - row, bounds.end_row - row);
        for (int32_t x = bounds.left & -PixelBlock::side; x < bounds.right; x += PixelBlock::side) {
            const Overlap overlap =
                is_small || in_tile == Overlap::all ? in_tile : overlap_of(triangle, x, row, PixelBlock::side);
            if (overlap == Overlap::none)
                continue;
            const LaneMask covered = in_rows & lanes_between<0>(bounds.left - x, bounds.right - x) &
                                     (overlap == Overlap::all ? all_lanes : lanes_inside_edges(triangle, x, row));
            blocks[count] = {place_of(x, row), covered};
            count += covered != 0;
        }
    }
    return {blocks.data(), count};
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {
namespace {

constexpr std::array<Place, quads_in_wave> corners_in_block = [] {
    std::array<Place, quads_in_wave> corners{};
    for (unsigned quad = 0; quad < corners.size(); ++quad)
        corners[quad] = PixelBlock::place_of_lane(4 * quad);
    return corners;
}();

}

Rasteriser rasteriser_for(VectorPath path) { return LANEWISE_ON_PATH(path, rasterise); }

WaveQuads::WaveQuads(std::span<const Quad> quads) {
    for (const Quad& quad : quads) {
        PixelBlock block{place_of(quad.left, quad.first_row), quad.covered};
        take_from(block, *quad.triangle);
    }
}

void WaveQuads::go_on_with(const Triangle& triangle) {
    starts |= uint32_t{count == 0 || triangles[last_lane(starts)] != &triangle} << count;
    triangles[count] = &triangle;
}

void WaveQuads::take_from(PixelBlock& block, const Triangle& triangle) {
    go_on_with(triangle);
    const auto [corner, pixels] = block;
    if (count == 0 && pixels == all_lanes) {
        for (unsigned quad = 0; quad < quads_in_wave; ++quad)
            corners[quad] = corner + corners_in_block[quad];
        covered = std::exchange(block.covered, 0);
        count = quads_in_wave;
        return;
    }
    LaneMask left = arith::whole_quads(pixels) & 0x1111'1111'1111'1111, added = 0;
    unsigned next = count;
    for (; left != 0 && next < quads_in_wave; left &= left - 1, ++next) {
        corners[next] = corner + corners_in_block[first_lane(left) / 4];
        added |= (pixels >> first_lane(left) & 15) << 4 * next;
    }
    covered |= added;
    count = next;
    block.covered = pixels & left * 15;
}

}
#endif
