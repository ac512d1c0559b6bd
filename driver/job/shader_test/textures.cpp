#include "driver/job/shader_test/textures.hpp"

#include "driver/data/choices.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <utility>

namespace lanewise::driver::shader_test {
namespace {

using sim::Sampler;
using Colour = std::array<float, 4>;
using Dimension = sim::Image::Dimension;
using Pattern = std::function<Colour(const Extent& place, unsigned level)>;

constexpr uint32_t max_units = 96, max_side = 4096;
constexpr std::array<Colour, 4> rgbw{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}};

ImageData paint(const sim::Image& image, const Pattern& pattern) {
    ImageData data{.image = image};
    data.sampler.wrap.fill(Sampler::Wrap::edge);
    data.sampler.is_seamless = false;
    Colour last{-1};
    std::string texel;
    for (unsigned level = 0; level <= image.last_level; ++level) {
        const Extent size = image.level(level).size;
        for (uint32_t n = 0; n < size[0] * size[1] * size[2]; ++n) {
            const Colour colour = pattern({n % size[0], n / size[0] % size[1], n / size[0] / size[1]}, level);
            if (colour != std::exchange(last, colour))
                texel = encode_texel(image.format, std::bit_cast<sim::Element>(colour));
            data.bytes += texel;
        }
    }
    return data;
}

Extent read_size(Words& line) { return {line.count(1, max_side), line.count(1, max_side), 1}; }

sim::ElementFormat read_gl_format(Words& line) {
    const std::string_view name = line.is_empty() ? "GL_RGBA" : line.word();
    const auto format = name == "GL_RGBA" ? rgba8 : find_format(name.substr(std::min<size_t>(3, name.size())));
    if (!format)
        throw Skipped(line.where, "the format {} is not supported", name);
    return *format;
}

ImageData quadrants(Words& line) {
    const Extent size = read_size(line);
    return paint({.format = read_gl_format(line), .size = size}, [&](const Extent& place, unsigned) {
        return rgbw[(place[0] < size[0] / 2 ? 0 : 1) + (place[1] < size[1] / 2 ? 0 : 2)];
    });
}

ImageData checkerboard(Words& line) {
    line.count(0, 0);
    const Extent size = read_size(line);
    std::array<Colour, 2> colours{};
    for (Colour& colour : colours)
        std::ranges::generate(colour, [&] { return line.real(); });
    return paint({.format = rgba8, .size = size}, [&](const Extent& place, unsigned) {
        return colours[(place[0] / std::max(size[0] / 2, 1U) + place[1] / std::max(size[1] / 2, 1U)) % 2];
    });
}

ImageData coloured_levels() {
    ImageData data = paint({.format = rgba8, .size = {8, 8, 1}, .last_level = 3},
                           [](const Extent&, unsigned level) { return rgbw[level]; });
    data.sampler.between_levels = Sampler::Filter::nearest;
    return data;
}

ImageData volume() {
    constexpr std::array<Colour, 4> far{{{1, 1, 0, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {0, 0, 0, 1}}};
    return paint({.format = rgba8, .dimension = Dimension::three, .size = {2, 2, 2}},
                 [&](const Extent& place, unsigned) { return (place[2] == 0 ? rgbw : far)[place[0] + 2 * place[1]]; });
}

// Depth grows from 0 at the left to 1 at the right.
ImageData depth_ramp(std::string_view kind, Words& line) {
    const bool is_line = kind.starts_with("shadow1D");
    sim::Image image{.format = {{16}, sim::NumberFormat::unorm},
                     .dimension = is_line ? Dimension::one : Dimension::two,
                     .is_array = kind.ends_with("Array"),
                     .swizzle = {0, 0, 0, sim::component::one}};
    image.size = is_line ? Extent{line.count(1, max_side), 1, 1} : read_size(line);
    image.size[2] = image.is_array ? line.count(1, 16) : 1;
    ImageData data = paint(image, [&](const Extent& place, unsigned) {
        return Colour{float(place[0]) / float(std::max(image.size[0] - 1, 1U))};
    });
    data.sampler.comparison = sim::Comparison::greater;
    return data;
}

template <class Enum>
Enum choose(Words& line, std::initializer_list<std::string_view> words) {
    return blaming(line.where, [&] { return read_choice<Enum>(scalar_node(line.word()), words); });
}

bool set_sampler_parameter(std::string_view name, Words& line, Sampler& sampler) {
    using enum Sampler::Wrap;
    if (name == "min" || name == "mag") {
        const auto choice =
            choose<unsigned>(line, {"nearest", "linear", "nearest_mipmap_nearest", "linear_mipmap_nearest",
                                    "nearest_mipmap_linear", "linear_mipmap_linear"});
        (name == "min" ? sampler.minify : sampler.magnify) = Sampler::Filter(1 + choice % 2);
        sampler.between_levels = name == "min" ? Sampler::Filter(choice / 2) : sampler.between_levels;
    } else if (name == "wrap_s" || name == "wrap_t" || name == "wrap_r") {
        sampler.wrap[std::string_view("str").find(name.back())] =
            std::array{repeat, edge, border}[choose<size_t>(line, {"repeat", "clamp_to_edge", "clamp_to_border"})];
    } else if (name == "compare_func") {
        sampler.comparison = choose<sim::Comparison>(
            line, {"never", "less", "equal", "lequal", "greater", "notequal", "gequal", "always"});
    } else if (name == "lod_bias") {
        sampler.bias = static_cast<int16_t>(256 * std::fmin(std::fmax(line.real(), -15.0F), 15.0F));
    } else {
        return false;
    }
    return true;
}

}

void Textures::make(Words& line) {
    const std::string_view kind = line.word();
    const bool is_line = line.take("1D"), is_volume = line.take("3D");
    if (line.take("1DArray") || line.take("2DArray"))
        throw Skipped(line.where, "array textures of colours are not supported in a test");
    if (kind != "rgbw" && kind != "checkerboard" && kind != "miptree" && !kind.starts_with("shadow"))
        throw Skipped(line.where, "the command 'texture {}' is not supported", kind);
    active_ = line.count(0, max_units - 1);
    ImageData data = is_volume                ? volume()
                     : is_line                ? paint({.format = rgba8, .dimension = Dimension::one, .size = {4, 1, 1}},
                                                      [](const Extent& place, unsigned) { return rgbw[place[0]]; })
                     : kind == "rgbw"         ? quadrants(line)
                     : kind == "checkerboard" ? checkerboard(line)
                     : kind == "miptree"      ? coloured_levels()
                                              : depth_ramp(kind, line);
    const std::string name = std::format("texture of line {}", line.where.line);
    bind({false, active_, name, {data.image, data.sampler}});
    job_.images.push_back({name, line.where, std::move(data)});
}

void Textures::set_parameter(Words& line) {
    constexpr uint8_t zero = sim::component::zero, one = sim::component::one;
    ImageUnit changed = unit(active_, line.where);
    sim::Image& image = changed.view.image;
    const auto& stored = std::get<ImageData>(std::ranges::find(job_.images, changed.image, &ImageSpec::name)->contents);
    line.word();
    const std::string_view name = line.word();
    if (name == "base_level" || name == "max_level") {
        (name == "base_level" ? image.first_level : image.last_level) =
            static_cast<uint8_t>(std::min<uint32_t>(line.integer(), stored.image.last_level));
        image.last_level = std::max(image.last_level, image.first_level);
    } else if (const size_t channel = std::string_view("rgba").find(name.back());
               name.starts_with("swizzle_") && channel < 4) {
        image.swizzle[channel] = choose<uint8_t>(line, {"red", "green", "blue", "alpha", "zero", "one"});
    } else if (name == "depth_mode") {
        constexpr std::array<uint8_t, 4> modes[] = {
            {0, 0, 0, 0}, {0, 0, 0, one}, {zero, zero, zero, 0}, {0, zero, zero, one}};
        image.swizzle = modes[choose<size_t>(line, {"intensity", "luminance", "alpha", "red"})];
    } else if (!set_sampler_parameter(name, line, changed.view.sampler)) {
        throw Skipped(line.where, "the texture parameter {} is not supported", name);
    }
    bind(changed);
}

void Textures::bind_image(Words& line) {
    active_ = line.count(0, max_units - 1);
    ImageUnit storage = unit(active_, line.where);
    const sim::ElementFormat format = read_gl_format(line);
    if (format.bytes() != storage.view.image.format.bytes())
        throw Skipped(line.where, "seeing a texture in a format of another size is not supported");
    storage.is_storage = true;
    storage.view.image.format = format;
    bind(storage);
}

const ImageUnit& Textures::unit(uint32_t number, const Location& where) const {
    const auto found = std::find_if(units_.rbegin(), units_.rend(),
                                    [&](const ImageUnit& each) { return each.number == number && !each.is_storage; });
    if (found == units_.rend())
        throw InputError(where, "texture unit {} has no texture", number);
    return *found;
}

// A unit has one texture of each kind.
void Textures::bind(const ImageUnit& unit) {
    const auto key = [](const ImageUnit& of) {
        return std::tuple(of.is_storage, of.number, of.view.image.dimension, of.view.image.is_array);
    };
    std::erase_if(units_, [&](const ImageUnit& old) { return key(old) == key(unit); });
    units_.push_back(unit);
}

}
