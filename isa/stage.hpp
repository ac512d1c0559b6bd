#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// What both machines' shader cores agree on with the fixed-function parts around them.
namespace lanewise {

enum class Stage : uint8_t { compute, vertex, fragment };

constexpr std::string_view name_of(Stage stage) {
    return std::array<std::string_view, 3>{"compute", "vertex", "fragment"}[static_cast<size_t>(stage)];
}

inline constexpr unsigned max_parameters = 32; // of four components each, between a vertex and a pixel shader
inline constexpr unsigned max_vertex_inputs = 32;
inline constexpr unsigned max_colour_targets = 8;
inline constexpr unsigned max_clip_distances = 8;

// Where an export goes, in SI's numbering.
namespace export_target {
enum : uint8_t {
    first_colour = 0,
    depth = 8,   // in x
    nothing = 9, // it only says which pixels survive
    position = 12,
    point_size,           // in x
    first_clip_distances, // four in each of two
    first_parameter = 32,
};
}

// What the rasteriser loads into a pixel wave's registers. Each is a bit of ProgramHeader::pixel_inputs, which is SI's
// SPI_PS_INPUT_ENA. The first seven are barycentric coordinates.
enum class PixelInput : uint8_t {
    perspective_sample,
    perspective_centre,
    perspective_centroid,
    perspective_pull,
    linear_sample,
    linear_centre,
    linear_centroid,
    line_stipple,
    x,
    y,
    z,
    w,      // of clip space, so gl_FragCoord.w is its reciprocal
    facing, // a float that is positive for a front face and negative for a back face
    ancillary,
    coverage,
    fixed_position,
};

constexpr uint32_t bit_of(PixelInput input) { return 1U << static_cast<unsigned>(input); }

// Barycentric coordinates are i, then j. The pull model has both over w, and then 1 over w.
constexpr unsigned values_in(PixelInput input) {
    return input == PixelInput::perspective_pull ? 3 : input < PixelInput::line_stipple ? 2 : 1;
}

}
