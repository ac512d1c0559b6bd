// The fields are those of the registers SQ_IMG_RSRC_WORD0 to 7 and SQ_IMG_SAMP_WORD0 to 3.

#include "simulator/si/image_descriptor.hpp"

#include "simulator/descriptor.hpp"
#include "support/error.hpp"

namespace lanewise::sim::si {
namespace {

struct Bits {
    uint8_t word;
    uint8_t first;
    uint8_t count;

    uint32_t in(std::span<const uint32_t> words) const { return uint32_t(words[word] >> first & mask()); }
    void set(std::span<uint32_t> words, auto value) const {
        words[word] |= uint32_t((uint64_t(value) & mask()) << first);
    }
    uint64_t mask() const { return (uint64_t{1} << count) - 1; }
    constexpr Bits operator+(unsigned fields) const { return {word, uint8_t(first + fields * count), count}; }
};

// Sizes are stored less one. An address counts 256 bytes.
constexpr Bits address_low{0, 0, 32}, address_high{1, 0, 8}, data_format{1, 20, 6}, number_format{1, 26, 4};
constexpr Bits width{2, 0, 14}, height{2, 14, 14}, first_select{3, 0, 3}, base_level{3, 12, 4}, last_level{3, 16, 4};
constexpr Bits tiling{3, 20, 5}, type{3, 28, 4}, depth{4, 0, 13}, pitch{4, 13, 14};
constexpr Bits base_array{5, 0, 13}, last_array{5, 13, 13};

constexpr Bits first_wrap{0, 0, 3}, comparison{0, 12, 3}, unnormalised{0, 15, 1};
constexpr Bits has_seams{0, 28, 1}, min_level{1, 0, 12}, max_level{1, 12, 12}, bias{2, 0, 14};
constexpr Bits magnify{2, 20, 2}, minify{2, 22, 2}, between_levels{2, 26, 2}, border{3, 30, 2};

constexpr Bits image_min_level{1, 8, 12}, power_of_two_padding{3, 25, 1};
constexpr Bits truncates_coordinates{0, 27, 1}, between_slices{2, 24, 2};

// A field that is not simulated must be at most `max_value`. The fields that are neither here nor decoded cannot change
// a result: docs/errata.md says why.
struct UnsupportedField {
    Bits bits;
    const char* description;
    uint32_t max_value = 0;
};

constexpr UnsupportedField unsupported_image_fields[] = {
    {{2, 31, 1}, "an image descriptor with INTERLACED set"},
    {number_format, "an image descriptor with a NUM_FORMAT above 9 (the biased formats)", 9},
    {{6, 0, 12}, "an image descriptor with MIN_LOD_WARN set"},
    {{6, 12, 8}, "an image descriptor with COUNTER_BANK_ID set"},
    {{6, 20, 1}, "an image descriptor with LOD_HDW_CNT_EN set"},
};

constexpr UnsupportedField unsupported_sampler_fields[] = {
    {{0, 9, 3}, "anisotropic filtering (MAX_ANISO_RATIO)"},
    {{0, 19, 1}, "a sampler with MC_COORD_TRUNC set"},
    {{0, 20, 1}, "a sampler with FORCE_DEGAMMA set"},
    {{0, 29, 2}, "a filter that takes the minimum or the maximum (FILTER_MODE)"},
    {{1, 24, 4}, "a sampler with PERF_MIP set"},
    {{1, 28, 4}, "a sampler with PERF_Z set"},
    {{2, 14, 6}, "a sampler with LOD_BIAS_SEC set"},
    {between_slices, "a sampler with the reserved Z_FILTER 3", 2},
    {between_levels, "a sampler with the reserved MIP_FILTER 3", 2},
    {{2, 28, 1}, "a sampler with MIP_POINT_PRECLAMP set"},
    {border, "a table of border colours (BORDER_COLOR_TYPE 3)", 2},
};

const char* find_unsupported_field(std::span<const UnsupportedField> fields, std::span<const uint32_t> words) {
    const auto field = std::ranges::find_if(
        fields, [&](const UnsupportedField& candidate) { return candidate.bits.in(words) > candidate.max_value; });
    return field == fields.end() ? nullptr : field->description;
}

constexpr uint32_t first_type = 8; // 1D, 2D, 3D, cube, 1D array, 2D array, and two that are multisampled
constexpr uint32_t first_array_type = 12, first_multisampled_type = 14;
constexpr uint32_t linear_tiling = 8;
constexpr uint32_t srgb_numbers = 9;

// Beyond a buffer's formats, an image has four of 16 bits.
std::optional<ElementFormat> image_format(unsigned data, unsigned numbers) {
    constexpr unsigned first_packed = 16;
    constexpr std::array<uint8_t, 4> packed[] = {{5, 6, 5}, {5, 5, 5, 1}, {1, 5, 5, 5}, {4, 4, 4, 4}};
    if (numbers == srgb_numbers) {
        const std::optional<ElementFormat> plain = si_buffer_format(data, 0);
        return plain && plain->bits[0] == 8 ? std::optional(ElementFormat{plain->bits, NumberFormat::srgb})
                                            : std::nullopt;
    }
    if (data - first_packed < std::size(packed) && numbers < unsigned(NumberFormat::floating))
        return ElementFormat{packed[data - first_packed], NumberFormat(numbers)};
    return numbers <= unsigned(NumberFormat::floating) ? si_buffer_format(data, numbers) : std::nullopt;
}

// The data format and the number format.
std::pair<unsigned, unsigned> codes_of(const ElementFormat& format, Bits data_bits, Bits number_bits) {
    const unsigned numbers = format.numbers == NumberFormat::srgb ? srgb_numbers : unsigned(format.numbers);
    for (unsigned data = 1; data <= data_bits.mask() && numbers <= number_bits.mask(); ++data) {
        if (image_format(data, numbers) == format)
            return {data, numbers};
    }
    throw InputError({}, "Southern Islands cannot read this format here");
}

// SI has 0 and 1 first, and the components from 4.
uint8_t swap_numbering(uint32_t select) { return uint8_t(select ^ 4); }

// What an absent component reads as.
uint8_t get_default_select(unsigned component) { return component == 3 ? component::one : component::zero; }

// The hardware has no defaults for absent components, so DST_SEL has to name the constants.
void encode_dst_sel(std::span<uint32_t> words, const ComponentSelects& selects, unsigned component_count) {
    for (unsigned channel = 0; const uint8_t select : selects) {
        const bool is_absent = select >= component_count && select < component::zero;
        (first_select + channel++).set(words, swap_numbering(is_absent ? get_default_select(select) : select));
    }
}

// The texture unit does have those defaults, and skips a swizzle that is the identity.
ComponentSelects remove_default_selects(ComponentSelects selects, unsigned component_count) {
    for (unsigned channel = component_count; channel < selects.size(); ++channel)
        selects[channel] = selects[channel] == get_default_select(channel) ? uint8_t(channel) : selects[channel];
    return selects;
}

// TILING_INDEX 0 is taken as unset.
const char* find_unsupported_layout(const Image& image, const ImageDescriptor& words) {
    if (tiling.in(words) != 0 && tiling.in(words) != linear_tiling)
        return "a tiled image (a TILING_INDEX other than 8)";
    const Extent padded{image.size[0] + image.padding, image.size[1], image.size[2]};
    if (power_of_two_padding.in(words) != 0 && image.last_level > 0 &&
        !std::ranges::all_of(padded, [](uint32_t length) { return std::has_single_bit(length); }))
        return "POW2_PAD for mip levels whose sizes are not powers of two";
    return nullptr;
}

bool is_sound(const Image& image, uint32_t row_texels) {
    const uint32_t layers = std::min(image.last_layer + 1, image.size[2]);
    const uint32_t least_layers = image.dimension == Image::Dimension::cube ? cube_faces : 1;
    return image.first_level <= image.last_level && image.first_layer + least_layers <= layers &&
           (row_texels == 1 || row_texels >= image.size[0]);
}

}

std::expected<Image, Unusable> decode_image(const ImageDescriptor& words) {
    const uint32_t kind = type.in(words);
    const std::optional<ElementFormat> format = image_format(data_format.in(words), number_format.in(words));
    if (kind < first_type || data_format.in(words) == 0)
        return std::unexpected(Unusable{});
    if (const char* field = find_unsupported_field(unsupported_image_fields, words))
        return std::unexpected(Unusable{field});
    if (kind >= first_multisampled_type || !format)
        return std::unexpected(
            Unusable{format ? "a multisampled image"
                            : "a compressed, subsampled or depth-stencil image format (DATA_FORMAT with NUM_FORMAT)"});
    Image image{.address = (address_low.in(words) | uint64_t{address_high.in(words)} << 32) << 8,
                .format = *format,
                .dimension = Image::Dimension(kind % 4),
                .is_array = kind >= first_array_type,
                .size = {width.in(words) + 1, height.in(words) + 1, depth.in(words) + 1},
                .first_level = uint8_t(base_level.in(words)),
                .last_level = uint8_t(last_level.in(words))};
    image.size[2] *= image.dimension == Image::Dimension::cube ? cube_faces : 1;
    image.padding = std::max(pitch.in(words) + 1, image.size[0]) - image.size[0];
    if (image.axes() < 3)
        std::tie(image.first_layer, image.last_layer) = std::pair(base_array.in(words), last_array.in(words));
    image.min_level = uint16_t(std::max(int(image_min_level.in(words)) - (image.first_level << 8), 0));
    const std::optional<ComponentSelects> selects = decode_dst_sel(words[3], format->components());
    if (!selects)
        return std::unexpected(Unusable{reserved_dst_sel});
    image.swizzle = remove_default_selects(*selects, format->components());
    if (const char* layout = find_unsupported_layout(image, words))
        return std::unexpected(Unusable{layout});
    if (!is_sound(image, pitch.in(words) + 1))
        return std::unexpected(Unusable{});
    return image;
}

ImageDescriptor encode_image(const Image& image) {
    const auto [data, numbers] = codes_of(image.format, data_format, number_format);
    const bool is_cube = image.dimension == Image::Dimension::cube;
    ImageDescriptor words{};
    address_low.set(words, image.address >> 8);
    address_high.set(words, image.address >> 40);
    data_format.set(words, data);
    number_format.set(words, numbers);
    width.set(words, image.size[0] - 1);
    height.set(words, image.size[1] - 1);
    depth.set(words, image.size[2] / (is_cube ? cube_faces : 1) - 1);
    pitch.set(words, image.size[0] + image.padding - 1);
    encode_dst_sel(words, image.swizzle, image.format.components());
    image_min_level.set(words, image.min_level == 0 ? 0 : image.min_level + (image.first_level << 8));
    base_level.set(words, image.first_level);
    last_level.set(words, image.last_level);
    tiling.set(words, linear_tiling);
    type.set(words, (image.is_array && !is_cube ? first_array_type : first_type) + unsigned(image.dimension));
    base_array.set(words, image.first_layer);
    last_array.set(words, std::min(image.last_layer, image.size[2] - 1));
    return words;
}

std::expected<Sampler, Unusable> decode_sampler(const SamplerDescriptor& words) {
    if (const char* field = find_unsupported_field(unsupported_sampler_fields, words))
        return std::unexpected(Unusable{field});
    const auto wrap = [&](unsigned axis) { return Sampler::Wrap((first_wrap + axis).in(words)); };
    const auto filter = [&](Bits bits) { return Sampler::Filter(1 + bits.in(words) % 2); };
    return Sampler{.wrap = {wrap(0), wrap(1), wrap(2)},
                   .magnify = filter(magnify),
                   .minify = filter(minify),
                   .between_levels = Sampler::Filter(between_levels.in(words)),
                   .between_slices = Sampler::Filter(between_slices.in(words)),
                   .comparison = Comparison(comparison.in(words)),
                   .border = Sampler::Border(border.in(words)),
                   .is_seamless = has_seams.in(words) == 0,
                   .counts_texels = unnormalised.in(words) != 0,
                   .rounds_point_samples = truncates_coordinates.in(words) == 0,
                   .bias = int16_t(int16_t(bias.in(words) << 2) >> 2),
                   .min_level = uint16_t(min_level.in(words)),
                   .max_level = uint16_t(max_level.in(words))};
}

SamplerDescriptor encode_sampler(const Sampler& sampler) {
    SamplerDescriptor words{};
    for (unsigned axis = 0; axis < sampler.wrap.size(); ++axis)
        (first_wrap + axis).set(words, sampler.wrap[axis]);
    magnify.set(words, sampler.magnify == Sampler::Filter::linear);
    minify.set(words, sampler.minify == Sampler::Filter::linear);
    between_levels.set(words, sampler.between_levels);
    between_slices.set(words, sampler.between_slices);
    truncates_coordinates.set(words, !sampler.rounds_point_samples);
    comparison.set(words, sampler.comparison);
    border.set(words, sampler.border);
    has_seams.set(words, !sampler.is_seamless);
    unnormalised.set(words, sampler.counts_texels);
    bias.set(words, sampler.bias);
    min_level.set(words, sampler.min_level);
    max_level.set(words, sampler.max_level);
    return words;
}

std::array<uint32_t, 4> encode_vertex_buffer(uint64_t address, uint32_t bytes, uint32_t stride,
                                             const ElementFormat& format) {
    constexpr Bits buffer_numbers{3, 12, 3}, buffer_data{3, 15, 4};
    const auto [data, numbers] = codes_of(format, buffer_data, buffer_numbers);
    const uint32_t records = stride == 0 ? bytes : bytes < format.bytes() ? 0 : (bytes - format.bytes()) / stride + 1;
    BufferDescriptor descriptor = BufferDescriptor::raw(address, records);
    descriptor.set_stride(stride);
    descriptor.words[3] = 0;
    buffer_data.set(descriptor.words, data);
    buffer_numbers.set(descriptor.words, numbers);
    encode_dst_sel(descriptor.words, {0, 1, 2, 3}, format.components());
    return descriptor.words;
}

}
