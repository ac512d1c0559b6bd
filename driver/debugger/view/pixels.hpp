// From a pixel to the waves that shade it and its vertices.

#pragma once

#include "driver/debugger/replay/timeline.hpp"

namespace lanewise::debugger {

// As shaders and expectations count: row 0 is at the top for Vulkan, and at the bottom for OpenGL.
struct Pixel {
    uint32_t x = 0;
    uint32_t row = 0;

    bool operator==(const Pixel&) const = default;
};

// One primitive's part in a pixel.
struct Fragment {
    enum class Fate : uint8_t { unknown, written, discarded, hidden };

    uint64_t group = 0;
    unsigned lane = 0;
    const sim::Triangle* triangle = nullptr;
    float depth = 0;
};

// A primitive's vertex, and the lane that shades it.
struct Corner {
    uint64_t group = 0;
    unsigned lane = 0;
    uint32_t id = 0;
    uint32_t instance = 0;
    std::array<float, 4> position{};            // in clip space
    std::optional<std::array<float, 2>> screen; // in pixels, unless it is behind the eye
};

Pixel pixel_of(const sim::Quad& quad, unsigned lane);
Pixel pixel_at(const driver::Buffer& image, uint64_t address);
uint64_t address_of(const driver::Buffer& image, Pixel pixel);

// In the order of drawing. Those that an early depth test rejects are never shaded, and are not among them. With no
// image, all draws count.
std::vector<Fragment> fragments_at(const Debuggee& debuggee, const driver::Buffer* image, Pixel pixel);
Fragment::Fate fate_of(const Fragment& fragment, const Debuggee& debuggee, const Survey& survey);

// None if the draw has no vertex shader.
std::vector<Corner> corners_of(const Fragment& fragment, const Debuggee& debuggee);

// Takes "X,Y". Throws an InputError.
Pixel parse_pixel(std::string_view text);

// Such as "(0.5, 0.25, 1)".
std::string format_element(const sim::Element& values, const sim::ElementFormat& format);

}
