#include "driver/debugger/view/painting.hpp"

#include "driver/graphics/formats.hpp"
#include "simulator/graphics/texels.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::debugger {
namespace {

constexpr Rgba opaque = 0xff000000;

// NaN gives 0.
uint32_t byte_of(float share) { return share > 0 ? uint32_t(std::lround(std::min(share, 1.0F) * 255)) : 0; }

Rgba colour_of(const FrameValues& values, size_t at, const Palette& palette) {
    Rgba colour = opaque;
    for (size_t index = 0; index < std::min<size_t>(values.channels.size(), 3); ++index) {
        const FrameValues::Channel& channel = values.channels[index];
        const double number = to_number(channel.bits[at], channel.type), low = std::min(channel.low, 0.0);
        if (!std::isfinite(number))
            return palette.not_finite;
        colour |= byte_of(float((number - low) / (std::max(channel.high, 1.0) - low))) << 8 * index;
    }
    return colour;
}

Rgba heat_of(const FrameValues::Channel& channel, size_t at, const Palette& palette) {
    const double number = to_number(channel.bits[at], channel.type);
    return std::isfinite(number) ? palette.ramp[byte_of(float((number - channel.low) / (channel.high - channel.low)))]
                                 : palette.not_finite;
}

}

std::vector<Rgba> paint_image(const Snapshot& memory, const sim::Image& image, const Grid& grid) {
    sim::ElementFormat format = image.format;
    if (format.numbers == sim::NumberFormat::srgb) // screens take its codes
        format.numbers = sim::NumberFormat::unorm;
    const bool is_ready = format == driver::rgba8, is_grey = format.components() == 1;
    const sim::TexelReader read(format);
    const auto convert = [&](const char* texel) {
        const sim::Colour colour = read(texel);
        const auto byte = [&](int index) {
            return format.is_integer() ? std::min(std::bit_cast<uint32_t>(float(colour[index])), 255U)
                                       : byte_of(colour[index]);
        };
        return is_grey ? byte(0) * 0x010101 : byte(0) | byte(1) << 8 | byte(2) << 16;
    };
    const size_t bytes = format.bytes();
    std::string row(image.level(0).row_bytes, '\0');
    std::vector<Rgba> picture(grid.columns.size() * grid.rows.size());
    for (Rgba* next = picture.data(); const uint32_t number : grid.rows) {
        memory.copy(image.address + uint64_t{number} * row.size(), row);
        for (const uint32_t x : grid.columns)
            *next++ = opaque | (is_ready ? sim::read_unaligned<Rgba>(&row[x * bytes]) : convert(&row[x * bytes]));
    }
    return picture;
}

std::vector<Rgba> paint_values(const FrameValues& values, std::optional<size_t> channel, const Palette& palette,
                               const Grid& grid) {
    std::vector<Rgba> picture(grid.columns.size() * grid.rows.size());
    for (Rgba* next = picture.data(); const uint32_t row : grid.rows) {
        for (const uint32_t x : grid.columns) {
            const size_t at = size_t{row} * values.width + x;
            const bool is_blank = x >= values.width || row >= values.height || values.has_value[at] == 0;
            *next++ = is_blank  ? palette.none
                      : channel ? heat_of(values.channels[*channel], at, palette)
                                : colour_of(values, at, palette);
        }
    }
    return picture;
}

void add_ghost(std::vector<Rgba>& now, std::span<const Rgba> later, Rgba ground) {
    const auto eighth = [](Rgba colour) { return colour >> 3 & 0x1f1f1f; };
    for (size_t at = 0; at < now.size(); ++at)
        now[at] = now[at] == later[at]
                      ? now[at]
                      : opaque | (7 * eighth(now[at] == opaque ? ground : now[at]) + eighth(later[at]));
}

}
