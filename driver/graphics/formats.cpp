#include "driver/graphics/formats.hpp"

#include "driver/data/choices.hpp"

#include <cmath>

namespace lanewise::driver {
namespace {

using enum sim::NumberFormat;
using NamedFormat = std::pair<std::string, sim::ElementFormat>;

sim::ElementFormat plain_format(unsigned components, unsigned bits, sim::NumberFormat numbers) {
    sim::ElementFormat format{{}, numbers};
    std::fill_n(format.bits.begin(), components, bits);
    return format;
}

const std::vector<NamedFormat>& named_formats() {
    static const std::vector<NamedFormat> all = [] {
        std::vector<NamedFormat> formats;
        for (const auto& [ending, numbers] :
             {std::pair{"", unorm}, {"_snorm", snorm}, {"ui", uint}, {"i", sint}, {"f", floating}}) {
            for (unsigned bits = numbers == floating ? 16 : 8; bits <= (numbers <= snorm ? 16 : 32); bits *= 2) {
                for (unsigned count = 1; count <= 4; ++count) {
                    if (count != 3 || bits == 32)
                        formats.emplace_back(std::format("{:.{}}{}{}", "rgba", count, bits, ending),
                                             plain_format(count, bits, numbers));
                }
            }
        }
        formats.insert(formats.end(), {{"srgba8", {{8, 8, 8, 8}, srgb}},
                                       {"rgb10_a2", {{10, 10, 10, 2}, unorm}},
                                       {"rgb10_a2ui", {{10, 10, 10, 2}, uint}},
                                       {"r11f_g11f_b10f", {{11, 11, 10}, floating}},
                                       {"depth", depth_format}});
        return formats;
    }();
    return all;
}

int read_level(const Node& node, double lowest) {
    const double level = read_real(node);
    if (!(level >= lowest))
        node.fail_expecting(std::format("a level of detail of {} or more", lowest));
    return static_cast<int>(std::lround(std::min(level * 256, 4095.0)));
}

}

std::optional<sim::ElementFormat> find_format(std::string_view name) {
    const auto found = std::ranges::find(named_formats(), lower_case(name), &NamedFormat::first);
    return found == named_formats().end() ? std::nullopt : std::optional(found->second);
}

sim::ElementFormat read_format(const Node& node) {
    if (const auto format = find_format(node.text("a format such as rgba8 or r32f")))
        return *format;
    std::vector<std::string_view> names;
    for (const auto& [name, format] : named_formats())
        names.push_back(name);
    fail_unknown(node.where(), "format", node.scalar, names);
}

std::string name_of(const sim::ElementFormat& format) {
    const auto found = std::ranges::find(named_formats(), format, &NamedFormat::second);
    return found == named_formats().end() ? std::format("{} x {}", format.components(), stored_type(format).name())
                                          : found->first;
}

std::optional<sim::ElementFormat> format_holding(NumberType type, unsigned components, bool as_integers) {
    const bool is_signed = type.kind == NumberType::Kind::signed_integer;
    const sim::NumberFormat numbers = type.is_real() ? floating
                                      : as_integers  ? (is_signed ? sint : uint)
                                                     : (is_signed ? snorm : unorm);
    return type.bytes > 4 ? std::nullopt : std::optional(plain_format(components, 8 * type.bytes, numbers));
}

sim::ElementFormat target_format_for(ScalarType output) {
    return output == ScalarType::f32 ? rgba8 : *format_holding(number_type(output), 4, true);
}

NumberType stored_type(const sim::ElementFormat& format) {
    if (format.bits[0] % 8 != 0)
        return {.bytes = 1};
    return {format.numbers == floating                          ? NumberType::Kind::real
            : format.numbers == snorm || format.numbers == sint ? NumberType::Kind::signed_integer
                                                                : NumberType::Kind::unsigned_integer,
            static_cast<uint8_t>(format.bits[0] / 8)};
}

NumberType value_type(const sim::ElementFormat& format) {
    return number_type(format.numbers == uint   ? ScalarType::u32
                       : format.numbers == sint ? ScalarType::i32
                                                : ScalarType::f32);
}

sim::Element read_colour(const Node& node, const sim::ElementFormat& format) {
    const auto read = [&](const Node& each) {
        const int least = format.numbers == snorm ? -1 : 0;
        const bool is_normalised = format.numbers == unorm || format.numbers == snorm || format.numbers == srgb;
        if (is_normalised && !(read_real(each) >= least && read_real(each) <= 1))
            each.fail_expecting(std::format("{} to 1, as a shader sees {}", least, name_of(format)));
        return static_cast<uint32_t>(read_number(each, value_type(format)));
    };
    sim::Element colour{0, 0, 0, format.one()};
    if (node.is_scalar())
        colour.fill(read(node));
    else if (node.list.empty() || node.list.size() > colour.size())
        node.fail_expecting("a number, or a list of up to four");
    std::ranges::transform(node.list, colour.begin(), read);
    return colour;
}

std::string encode_texel(const sim::ElementFormat& format, const sim::Element& values) {
    std::string bytes(format.bytes(), '\0');
    sim::write_element(format, values, bytes.data());
    return bytes;
}

sim::Comparison read_comparison(const Node& node) {
    return read_choice<sim::Comparison>(
        node, {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"});
}

sim::Sampler read_sampler(const Node& node) {
    using sim::Sampler;
    const auto filter = [&](std::string_view key, Sampler::Filter otherwise) {
        const Node* given = node.find(key);
        return given ? Sampler::Filter(1 + read_choice<int>(*given, {"nearest", "linear"})) : otherwise;
    };
    const Sampler::Filter usual = filter("filter", Sampler::Filter::linear);
    Sampler sampler{.magnify = filter("magnify", usual), .minify = filter("minify", usual), .between_levels = usual};
    if (const Node* given = node.find("mip_filter"))
        sampler.between_levels = read_choice<Sampler::Filter>(*given, {"none", "nearest", "linear"});
    if (const Node* given = node.find("wrap")) {
        const std::span<const Node> axes = given->one_or_more();
        if (axes.empty() || axes.size() > sampler.wrap.size())
            given->fail_expecting("a way to wrap, or one for each axis");
        for (size_t axis = 0; axis < sampler.wrap.size(); ++axis) {
            const auto choice = read_choice<unsigned>(axes[std::min(axis, axes.size() - 1)],
                                                      {"repeat", "mirror", "clamp", "mirror_once", "border"});
            sampler.wrap[axis] = choice == 4 ? Sampler::Wrap::border : Sampler::Wrap(choice);
        }
    }
    if (const Node* given = node.find("border"))
        sampler.border = read_choice<Sampler::Border>(*given, {"transparent", "black", "white"});
    if (const Node* given = node.find("compare"))
        sampler.comparison = read_comparison(*given);
    if (const Node* given = node.find("lod_bias"))
        sampler.bias = static_cast<int16_t>(read_level(*given, -16));
    if (const Node* given = node.find("min_lod"))
        sampler.min_level = static_cast<uint16_t>(read_level(*given, 0));
    if (const Node* given = node.find("max_lod"))
        sampler.max_level = static_cast<uint16_t>(read_level(*given, sampler.min_level / 256.0));
    return sampler;
}

}
