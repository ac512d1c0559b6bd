#pragma once

#include "isa/program.hpp"
#include "simulator/formats.hpp"

#include <algorithm>

// Images and samplers, as either machine's texture unit is told of them.
namespace lanewise::sim {

inline constexpr uint32_t max_image_side = 16384;
inline constexpr uint32_t max_image_layers = 8192;
inline constexpr unsigned max_image_levels = 16;
inline constexpr unsigned cube_faces = 6; // +x, -x, +y, -y, +z, -z

// The layout is linear: level after level from the largest, each with its layers or slices in order, row by row.
struct Image {
    enum class Dimension : uint8_t { one, two, three, cube };

    struct Level {
        uint64_t offset = 0; // from the image's address
        Extent size{};
        uint32_t row_bytes = 0;

        uint64_t slice_bytes() const { return uint64_t{row_bytes} * size[1]; }
        uint64_t end() const { return offset + slice_bytes() * size[2]; }
    };

    uint64_t address = 0;
    ElementFormat format;
    Dimension dimension = Dimension::two;
    bool is_array = false;
    Extent size{1, 1, 1}; // the third is the depth, or the number of layers. Each face of a cube is a layer
    uint32_t padding = 0; // texels after each row of the largest level

    // What shaders see of it.
    uint8_t first_level = 0;
    uint8_t last_level = 0;
    uint16_t min_level = 0; // for sampling, in 256ths of a level and counted from `first_level`
    uint32_t first_layer = 0;
    uint32_t last_layer = max_image_layers - 1;
    std::array<uint8_t, 4> swizzle{0, 1, 2, 3};

    // Those along which it is filtered, and shrinks from level to level.
    unsigned axes() const { return dimension == Dimension::one ? 1 : dimension == Dimension::three ? 3 : 2; }

    Level level(unsigned number) const {
        const auto shrunk = [&](uint32_t length) { return std::max(length >> number, 1U); };
        return {number == 0 ? 0 : level(number - 1).end(),
                {shrunk(size[0]), shrunk(size[1]), axes() == 3 ? shrunk(size[2]) : size[2]},
                shrunk(size[0] + padding) * format.bytes()};
    }

    uint64_t bytes() const { return level(last_level).end(); }

    bool operator==(const Image&) const = default;
};

// In the numbering of both machines: the bits say whether less, equal and greater pass.
enum class Comparison : uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

struct Sampler {
    // In the numbering of both machines. A half border is OpenGL's old GL_CLAMP.
    enum class Wrap : uint8_t {
        repeat,
        mirror,
        edge,
        mirror_once,
        half_border,
        mirror_once_half_border,
        border,
        mirror_once_border,
    };
    enum class Filter : uint8_t { none, nearest, linear }; // none: the first level, or slices filtered as x and y are
    enum class Border : uint8_t { transparent, black, white };

    std::array<Wrap, 3> wrap{};
    Filter magnify = Filter::nearest;
    Filter minify = Filter::nearest;
    Filter between_levels = Filter::none;
    Filter between_slices = Filter::none; // of a 3D image
    Comparison comparison = Comparison::less_equal;
    Border border = Border::transparent;
    bool is_seamless = true; // filters reach across the edges of a cube's faces
    bool counts_texels = false;
    bool rounds_point_samples = false; // to the nearest 256th of a texel, before it takes the texel there

    // In 256ths of a level, as the hardware keeps them.
    int16_t bias = 0;
    uint16_t min_level = 0;
    uint16_t max_level = 0xfff;

    bool operator==(const Sampler&) const = default;
};

}
