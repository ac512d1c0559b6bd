#pragma once

#include "driver/debugger/analyses/frame.hpp"

// An image, or values over a frame, as colours on a screen.
namespace lanewise::debugger {

using Rgba = uint32_t; // red is the lowest byte

// The pixels that a picture shows, which may be any part of a frame at any scale.
struct Grid {
    std::vector<uint32_t> columns;
    std::vector<uint32_t> rows;

    bool operator==(const Grid&) const = default;
};

struct Palette {
    std::array<Rgba, 256> ramp; // from the lowest value to the highest
    Rgba none = 0;
    Rgba not_finite = 0;
};

// Alpha is left out, and a lone component is grey.
std::vector<Rgba> paint_image(const Snapshot& memory, const sim::Image& image, const Grid& grid);
// With no channel, the first three are red, green and blue.
std::vector<Rgba> paint_values(const FrameValues& values, std::optional<size_t> channel, const Palette& palette,
                               const Grid& grid);
// Where `later` differs from `now`, it shows faintly through `ground`.
void add_ghost(std::vector<Rgba>& now, std::span<const Rgba> later, Rgba ground);

}
