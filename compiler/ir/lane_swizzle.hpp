#pragma once

#include <cstdint>

// Which lane a swizzle reads. These are the two forms of ds_swizzle_b32's offset.
namespace lanewise::ir {

// Within each 32 lanes, a lane reads the one whose number is ((its own & keep) | set) ^ flip.
constexpr uint32_t lane_swizzle(uint32_t keep, uint32_t set, uint32_t flip) {
    return (keep & 31) | set << 5 | flip << 10;
}

// The lane of its quad that each of the four reads. They are top left, top right, bottom left and bottom right.
constexpr uint32_t quad_swizzle(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return 0x8000 | a | b << 2 | c << 4 | d << 6;
}

}
