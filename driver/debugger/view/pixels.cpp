#include "driver/debugger/view/pixels.hpp"

#include "driver/graphics/formats.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::debugger {
namespace {

std::optional<std::array<float, 2>> on_screen(const std::array<float, 4>& position, const sim::Rectangle& viewport) {
    const auto along = [&](size_t axis, int32_t from, int32_t to) {
        return std::lerp(float(from), float(to), (position[axis] / position[3] + 1) / 2);
    };
    const std::array screen{along(0, viewport.left, viewport.right), along(1, viewport.first_row, viewport.end_row)};
    return position[3] > 0 && std::isfinite(screen[0] + screen[1]) ? std::optional(screen) : std::nullopt;
}

}

Pixel pixel_of(const sim::Quad& quad, unsigned lane) {
    return {uint32_t(quad.x(lane % 4)), uint32_t(quad.row(lane % 4))};
}

Pixel pixel_at(const driver::Buffer& image, uint64_t address) {
    const uint64_t offset = address - image.address, row_bytes = image.image->level(0).row_bytes;
    return {uint32_t(offset % row_bytes / image.image->format.bytes()), uint32_t(offset / row_bytes)};
}

uint64_t address_of(const driver::Buffer& image, Pixel pixel) {
    return image.address + uint64_t{pixel.row} * image.image->level(0).row_bytes +
           uint64_t{pixel.x} * image.image->format.bytes();
}

std::vector<Fragment> fragments_at(const Debuggee& debuggee, const driver::Buffer* image, Pixel pixel) {
    const unsigned corner = pixel.x % 2 + pixel.row % 2 * 2;
    std::vector<Fragment> fragments;
    for (const Debuggee::Step& step : debuggee.steps()) {
        if (step.stage() != Stage::fragment || (image && !step.draw->draws_to(image->address)))
            continue;
        for (uint64_t wave = 0; wave < step.group_count; ++wave) {
            for (unsigned lane = corner; const sim::Quad& quad : step.draw->pixels->quads_of(wave)) {
                if (quad.left == (pixel.x & ~1U) && quad.first_row == (pixel.row & ~1U) &&
                    has_lane(quad.covered, corner))
                    fragments.push_back({step.first_group + wave, lane, quad.triangle, quad.depth(corner)});
                lane += 4;
            }
        }
    }
    return fragments;
}

Fragment::Fate fate_of(const Fragment& fragment, const Debuggee& debuggee, const Survey& survey) {
    using enum Fragment::Fate;
    if (!survey.has_passed(fragment.group))
        return unknown;
    const Debuggee::Step& step = debuggee.step_of(fragment.group);
    const PixelFates& fates = (*survey.fates)[step.first_pixel_wave + fragment.group - step.first_group];
    return has_lane(fates.written, fragment.lane) ? written : has_lane(fates.valid, fragment.lane) ? hidden : discarded;
}

std::vector<Corner> corners_of(const Fragment& fragment, const Debuggee& debuggee) {
    const Debuggee::Step& step = debuggee.step_of(fragment.group);
    const sim::Vertices& vertices = step.draw->vertices;
    std::vector<Corner> corners;
    if (vertices.ids.empty())
        return corners;
    const std::array<uint32_t, 3>& numbers = fragment.triangle->primitive.vertices;
    for (const uint32_t number :
         std::span(numbers).first(vertices.geometry.topology == sim::Topology::points ? 1 : 3)) {
        const auto position = std::bit_cast<std::array<float, 4>>(vertices.at(number, export_target::position));
        corners.push_back({(&step)[-1].first_group + number / wave_size, number % wave_size,
                           vertices.ids[number % vertices.per_instance], number / vertices.per_instance, position,
                           on_screen(position, step.draw->pipeline.viewport)});
    }
    return corners;
}

Pixel parse_pixel(std::string_view text) {
    const size_t comma = text.find(',');
    if (comma == text.npos)
        throw InputError({}, "a pixel is written X,Y, as in 160,120, not '{}'", text);
    const auto read = [](std::string_view word) {
        return uint32_t(driver::parse_count(trim(word), 0, sim::max_image_side - 1));
    };
    return {read(text.substr(0, comma)), read(text.substr(comma + 1))};
}

std::string format_element(const sim::Element& values, const sim::ElementFormat& format) {
    std::vector<std::string> texts;
    for (const uint32_t bits : std::span(values).first(format.components()))
        texts.push_back(std::format("{:.{}g}", to_double(bits, driver::value_type(format)),
                                    format.is_integer()        ? 10
                                    : format.components() == 1 ? 6
                                                               : 3));
    return "(" + join(texts, ", ") + ")";
}

}
