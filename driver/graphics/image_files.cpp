#include "driver/graphics/image_files.hpp"

#include "driver/data/contents.hpp"
#include "driver/data/file_formats.hpp"
#include "driver/data/npy.hpp"
#include "driver/paths.hpp"
#include "support/files.hpp"
#include "support/large_bytes.hpp"
#include "support/png.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace lanewise::driver {
namespace {

using sim::ElementFormat;
using sim::NumberFormat;

uint64_t count_of(const Extent& size) { return uint64_t{size[0]} * size[1] * size[2]; }

void flip_rows(std::string& bytes, size_t row_bytes, size_t rows) {
    for (char* layer = bytes.data(); layer != bytes.data() + bytes.size(); layer += rows * row_bytes) {
        for (size_t row = 0; row < rows / 2; ++row)
            std::swap_ranges(layer + row * row_bytes, layer + (row + 1) * row_bytes,
                             layer + (rows - 1 - row) * row_bytes);
    }
}

std::string convert(std::string bytes, const ElementFormat& from, const ElementFormat& to) {
    if (from == to)
        return bytes;
    const size_t count = bytes.size() / from.bytes();
    if (count * to.bytes() > max_buffer_bytes)
        throw InputError({}, "the image passes the limit of {} GiB", max_buffer_bytes >> 30);
    std::string converted;
    resize_large(converted, count * to.bytes());
    for (size_t n = 0; n < count; ++n)
        sim::write_element(to, sim::read_element(from, &bytes[n * from.bytes()]), &converted[n * to.bytes()]);
    return converted;
}

// Integers as wide as the format's components are its own codes. Any other numbers are converted by value.
Texels in_wanted_format(const Node& path, NumberType type, unsigned components, const Extent& size, std::string bytes,
                        const TexelContext& context) {
    const bool as_integers = context.format ? context.format->is_integer() : context.as_integers || type.bytes == 4;
    ElementFormat given = *format_holding(type, components, as_integers);
    const ElementFormat wanted =
        context.format.value_or(*format_holding(type, components == 3 ? 4 : components, as_integers));
    if (given.is_integer() != wanted.is_integer())
        throw InputError(path.where(), "the file holds floats, but the format {} integers", name_of(wanted));
    if (!type.is_real() && stored_type(wanted) == type && wanted.bits[0] == given.bits[0])
        given.numbers = wanted.numbers;
    else if (!type.is_real() && !as_integers && type.bytes == 4)
        given.numbers = given.numbers == NumberFormat::snorm ? NumberFormat::sscaled : NumberFormat::uscaled;
    return {wanted, size, convert(std::move(bytes), given, wanted)};
}

Texels read_picture(const Node& path, const std::string& file, const TexelContext& context) {
    Picture picture = read_png(file, !context.format || context.format->bits[0] > 8);
    if (context.api == Api::opengl)
        flip_rows(picture.rgba, size_t{4} * picture.component_bytes * picture.width, picture.height);
    return in_wanted_format(path, {.bytes = picture.component_bytes}, 4, {picture.width, picture.height, 1},
                            std::move(picture.rgba), context);
}

// The 32-bit type that holds all of an array's 64-bit numbers.
NumberType narrow_type(const Node& path, const NpyArray& array) {
    if (array.type.is_real())
        return f32_type;
    double least = 0, most = 0;
    for (size_t offset = 0; offset < array.bytes.size(); offset += array.type.bytes) {
        const double value = to_double(load(array.bytes, offset, array.type), array.type);
        least = std::min(least, value);
        most = std::max(most, value);
    }
    if (least >= INT32_MIN && most <= INT32_MAX)
        return {array.type.kind, 4};
    if (least >= 0 && most <= UINT32_MAX)
        return u32_type;
    throw InputError(path.where(), "the file's integers do not fit in the 32 bits that a texel's component may have");
}

// NumPy makes 64-bit arrays unless told otherwise.
void narrow(const Node& path, NpyArray& array) {
    const NumberType wide = std::exchange(array.type, narrow_type(path, array));
    for (size_t n = 0; n < array.bytes.size() / wide.bytes; ++n) {
        const uint64_t bits = load(array.bytes, n * wide.bytes, wide);
        store(array.bytes, 4 * n, array.type, wide.is_real() ? from_double(to_double(bits, wide), f32_type) : bits);
    }
    array.bytes.resize(array.bytes.size() / 2);
}

// Without a size, the axes are rows and columns, then components if there are three, and layers first if four.
Extent size_from_shape(const Node& path, std::vector<uint64_t> shape) {
    if (shape.size() > 2)
        shape.pop_back();
    if (shape.size() > 3 || std::ranges::any_of(shape, [](uint64_t n) { return n < 1 || n > sim::max_image_side; }))
        throw InputError(path.where(), "the array's shape is not that of an image; give a 'size'");
    Extent size{1, 1, 1};
    std::copy(shape.rbegin(), shape.rend(), size.begin());
    return size;
}

// Neighboring axes of (layers, rows, columns, components) may be merged, but not reordered.
void check_axes(const Node& path, const Shape& shape, const Extent& size, uint64_t components) {
    const uint64_t row_length = size[0] * components, layer_length = size[1] * row_length;
    uint64_t length = 1;
    for (const uint64_t extent : shape | std::views::reverse) {
        length *= extent;
        if (length != 1 && length != components && length != row_length && length % layer_length != 0)
            throw InputError(path.where(),
                             "the array has the shape {}, but an image of {} x {} x {} texels needs {}: layers, rows, "
                             "columns and components",
                             format_shape(shape), size[0], size[1], size[2],
                             format_shape(Shape{size[2], size[1], size[0], components}));
    }
}

// Integers that are converted by value would be clamped silently, as 200 would be to 1 in rgba8.
void check_integer_range(const Node& path, const NpyArray& array, uint64_t components, const ElementFormat& format) {
    const bool is_by_value = format.is_integer() || (array.type.bytes == 4 && format.numbers != NumberFormat::floating);
    if (array.type.is_real() || !is_by_value)
        return;
    const bool is_signed =
        format.numbers == NumberFormat::snorm || value_type(format).kind == NumberType::Kind::signed_integer;
    for (size_t index = 0; index < array.bytes.size() / array.type.bytes; ++index) {
        const unsigned bits = format.bits[index % components];
        if (bits == 0)
            continue;
        const int64_t max = format.is_integer() ? (int64_t{1} << (is_signed ? bits - 1 : bits)) - 1 : 1;
        const int64_t min = !is_signed ? 0 : format.is_integer() ? -max - 1 : -1;
        const auto value =
            static_cast<int64_t>(to_double(load(array.bytes, index * array.type.bytes, array.type), array.type));
        if (value < min || value > max)
            throw InputError(path.where(), "the file holds {}, but a component of {} ranges from {} to {}{}", value,
                             name_of(format), min, max,
                             format.is_integer() ? ""
                                                 : std::format("; to give its codes, save the array as {}",
                                                               stored_type(format).name()));
    }
}

Texels read_array(const Node& path, const std::string& file, const TexelContext& context) {
    NpyArray array = parse_npy(read_bytes(file, max_buffer_bytes), file);
    if (array.type.bytes == 8)
        narrow(path, array);
    const Extent size = context.size ? *context.size : size_from_shape(path, array.shape);
    const uint64_t numbers = array.bytes.size() / array.type.bytes, components = numbers / count_of(size);
    if (components < 1 || components > 4 || numbers % count_of(size) != 0)
        throw InputError(path.where(), "the file's {} numbers are not 1 to 4 for each of {} x {} x {} texels", numbers,
                         size[0], size[1], size[2]);
    check_axes(path, array.shape, size, components);
    if (context.format)
        check_integer_range(path, array, components, *context.format);
    return in_wanted_format(path, array.type, static_cast<unsigned>(components), size, std::move(array.bytes), context);
}

Texels read_raw(const Node& path, const std::string& file, const TexelContext& context) {
    require_raw_extension(file, ".png or .npy", path.where());
    if (!context.size || !context.format)
        throw InputError(path.where(), "a raw file needs a 'size' and a 'format'");
    Texels texels{*context.format, *context.size, read_bytes(file, max_buffer_bytes)};
    if (const uint64_t bytes = count_of(texels.size) * texels.format.bytes(); bytes != texels.bytes.size())
        throw InputError(path.where(), "these texels take {} bytes, but the file has {}", bytes, texels.bytes.size());
    return texels;
}

// 200 is no value of rgba8, and would otherwise be clamped to 1.
void check_components(const Node& values, const ElementFormat& format) {
    for (const Node& item : values.list)
        check_components(item, format);
    if (values.is_scalar())
        read_colour(values, format);
}

// A lone component is grey, and sRGB codes stay as they are.
std::string as_rgba8(std::string_view bytes, const ElementFormat& format) {
    ElementFormat shown = rgba8;
    shown.numbers = format.is_integer() || format.numbers == NumberFormat::srgb ? format.numbers : shown.numbers;
    std::string rgba = convert(std::string(bytes), format, shown);
    for (size_t at = 0; format.components() < 4 && at < rgba.size(); at += 4) {
        if (format.components() == 1)
            rgba[at + 1] = rgba[at + 2] = rgba[at];
        rgba[at + 3] = '\xff';
    }
    return rgba;
}

}

Texels read_texel_file(const Node& path, const TexelContext& context) {
    const std::string file = read_input_path(path), extension = extension_of(file);
    return (extension == ".png" ? read_picture : extension == ".npy" ? read_array : read_raw)(path, file, context);
}

Texels read_texel_values(const Node& values, const TexelContext& context) {
    const ElementFormat& format = *context.format;
    if (!values.is_list())
        values.fail_expecting("a list of the texels' components");
    check_components(values, format);
    const Contents contents = read_contents(values, {.type = value_type(format)});
    if (const uint64_t wanted = count_of(*context.size) * format.components(); contents.bytes.size() != 4 * wanted)
        throw InputError(values.where(), "these texels of {} take {} numbers, but {} are given", name_of(format),
                         wanted, contents.bytes.size() / 4);
    return {format, *context.size,
            convert(contents.bytes, *format_holding(value_type(format), format.components(), true), format)};
}

void save_image(const std::string& path, const sim::Image& image, std::string_view bytes, Api api) {
    const auto [width, height, layers] = image.size;
    const std::string extension = extension_of(path);
    bytes = bytes.substr(0, image.level(0).end());
    if (extension == ".png") {
        const size_t row_bytes = image.level(0).row_bytes;
        write_png(path, width, height * layers, [&, rows = height](uint32_t row) {
            const uint32_t stored = api == Api::opengl ? row / rows * rows + (rows - 1 - row % rows) : row;
            return as_rgba8(bytes.substr(stored * row_bytes, row_bytes), image.format);
        });
    } else if (extension == ".npy") {
        const NumberType type = stored_type(image.format);
        const std::array<uint64_t, 4> shape{layers, height, width, image.format.bytes() / type.bytes};
        write_file(path, format_npy_header(type, bytes.size(), std::span(shape).subspan(layers == 1 ? 1 : 0)), bytes);
    } else {
        write_file(path, bytes);
    }
}

}
