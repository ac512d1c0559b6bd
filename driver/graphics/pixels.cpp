#include "driver/graphics/pixels.hpp"

#include "driver/graphics/image_files.hpp"
#include "simulator/graphics/texels.hpp"

#include <cmath>

namespace lanewise::driver {
namespace {

std::string format_pixel(const sim::Element& values, const sim::ElementFormat& format, unsigned components) {
    std::string text;
    for (const uint32_t bits : std::span(values).first(components))
        text += (text.empty() ? "" : ", ") + std::format("{:.7g}", to_double(bits, value_type(format)));
    return "[" + text + "]";
}

std::string pixel_name(const std::string& name, const sim::Image& image, const Extent& place) {
    return std::format("{}[{}, {}{}]", name, place[0], place[1],
                       image.size[2] > 1 ? std::format(", {}", place[2]) : "");
}

// Visits the places of a box in the order of memory, with their offsets.
template <class Visit>
void for_each_pixel(const sim::Image& image, const Extent& first, const Extent& size, Visit visit) {
    const sim::Image::Level level = image.level(0);
    const size_t pixel_bytes = image.format.bytes();
    for (uint32_t z = first[2]; z < first[2] + size[2]; ++z) {
        for (uint32_t y = first[1]; y < first[1] + size[1]; ++y) {
            for (uint32_t x = first[0]; x < first[0] + size[0]; ++x)
                visit(Extent{x, y, z}, z * level.slice_bytes() + uint64_t{y} * level.row_bytes + x * pixel_bytes);
        }
    }
}

bool is_close(const sim::Element& actual, const sim::Element& wanted, const PixelArea& area, NumberType type) {
    for (unsigned n = 0; n < area.components; ++n) {
        const double got = to_double(actual[n], type), expected = to_double(wanted[n], type);
        const double allowed = area.tolerances[n] * (type.is_real() ? std::max(1.0, std::abs(expected)) : 1);
        if (got != expected && !(std::isnan(got) && std::isnan(expected)) &&
            !(std::isfinite(expected) && std::abs(got - expected) <= allowed))
            return false;
    }
    return true;
}

void read_place(const Node& node, const sim::Image& image, PixelArea& area) {
    area.size = image.size;
    if (const Node* at = node.find("at")) {
        area.first = read_extent(*at, sim::max_image_side, 0);
        area.size = {1, 1, 1};
    }
    if (const Node* size = node.find("size"))
        area.size = read_extent(*size, sim::max_image_side);
    if (!area.fits(image))
        throw InputError(node.where(), "these pixels are not all in the image, which has {} x {} x {}", image.size[0],
                         image.size[1], image.size[2]);
}

}

Expectation read_pixel_expectation(const Node::Entry& entry, const Buffer& buffer, Api api) {
    const Node& node = entry.value;
    node.refuse_unknown_keys({"file", "values", "fill", "at", "size", "tolerance", "outliers"});
    const Node *file = node.find("file"), *values = node.find("values"),
               *fill = node.is_map() ? node.find("fill") : &node;
    if ((file != nullptr) + (values != nullptr) + (fill != nullptr) != 1)
        node.fail_expecting("a colour, or one of 'file', 'values' and 'fill'");
    Expectation expectation{entry.name(), entry.key.where()};
    PixelArea& area = expectation.pixels.emplace();
    area.format = buffer.image->format;
    area.components = area.format.components();
    read_place(node, *buffer.image, area);
    if (const Node* tolerance = node.find("tolerance"))
        area.tolerances.fill(read_tolerance(*tolerance));
    if (const Node* outliers = node.find("outliers"))
        area.outliers = read_count(*outliers, 0, uint64_t{area.size[0]} * area.size[1] * area.size[2] - 1);
    if (fill) {
        expectation.contents.bytes = encode_texel(area.format, read_colour(*fill, area.format));
        return expectation;
    }
    const TexelContext context{.format = area.format, .size = area.size, .api = api};
    Texels texels = file ? read_texel_file(*file, context) : read_texel_values(*values, context);
    if (texels.size != area.size)
        throw InputError(file->where(), "this has {} x {} pixels, but is compared with {} x {} x {}", texels.size[0],
                         texels.size[1], area.size[0], area.size[1], area.size[2]);
    expectation.contents = {.bytes = std::move(texels.bytes), .file = file ? read_input_path(*file) : ""};
    return expectation;
}

std::optional<Failure> compare_pixels(const Expectation& expectation, const sim::Image& image, std::string_view bytes) {
    const PixelArea& area = *expectation.pixels;
    const std::string_view expected = expectation.contents.bytes;
    const size_t pixel_bytes = image.format.bytes(),
                 step = expected.size() > area.format.bytes() ? area.format.bytes() : 0;
    const sim::TexelReader read(image.format), read_expected(area.format);
    Failure failure{expectation.where};
    uint64_t seen = 0, wrong = 0;
    const char* last_right = nullptr; // most pixels are like the one before
    for_each_pixel(image, area.first, area.size, [&](const Extent& place, uint64_t offset) {
        const char *pixel = &bytes[offset], *other = &expected[step * seen++];
        if (step == 0 && last_right && std::memcmp(pixel, last_right, pixel_bytes) == 0)
            return;
        const auto got = std::bit_cast<sim::Element>(read(pixel)),
                   wanted = std::bit_cast<sim::Element>(read_expected(other));
        if (is_close(got, wanted, area, value_type(image.format)))
            last_right = pixel;
        else if (++wrong <= Failure::most_differences)
            failure.differences.push_back({pixel_name(expectation.name, image, place),
                                           format_pixel(wanted, image.format, area.components),
                                           format_pixel(got, image.format, area.components), image.address + offset});
    });
    if (wrong <= area.outliers)
        return std::nullopt;
    failure.message = std::format("'{}' differs from what is expected in {} of {} pixels, at a tolerance of {:g}",
                                  expectation.name, wrong, seen, area.tolerances[0]);
    return failure;
}

std::optional<sim::Element> expected_instead(const Expectation& expectation, const sim::Image& image, uint32_t x,
                                             uint32_t y, const sim::Element& actual) {
    const PixelArea& area = *expectation.pixels;
    const uint32_t across = x - area.first[0], down = y - area.first[1];
    if (across >= area.size[0] || down >= area.size[1] || area.first[2] != 0)
        return std::nullopt;
    const std::string& bytes = expectation.contents.bytes;
    const size_t offset =
        bytes.size() > area.format.bytes() ? (size_t{down} * area.size[0] + across) * area.format.bytes() : 0;
    const sim::Element wanted = sim::read_element(area.format, &bytes[offset]);
    return is_close(actual, wanted, area, value_type(image.format)) ? std::nullopt : std::optional(wanted);
}

View view_of_pixels(const Buffer& buffer, std::string_view bytes, size_t max_rows) {
    const sim::Image& image = *buffer.image;
    View view{buffer.name};
    for_each_pixel(image, {}, image.size, [&](const Extent& place, uint64_t offset) {
        view.is_cut_short = view.rows.size() == max_rows;
        if (!view.is_cut_short)
            view.rows.push_back(
                {pixel_name(buffer.name, image, place), format_pixel(sim::read_element(image.format, &bytes[offset]),
                                                                     image.format, image.format.components())});
    });
    return view;
}

}
