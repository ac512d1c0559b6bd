#include "driver/data/array_layout.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

namespace lanewise::driver {
namespace {

uint64_t count_scalars(const Field& field) {
    uint64_t count = field.kind == Field::Kind::scalar ? 1 : 0;
    for (const Field& child : field.children)
        count += count_scalars(child) * (field.kind == Field::Kind::structure ? 1 : field.count);
    return count;
}

// A structure's members share one axis.
void append_axes(const Field& field, Shape& shape) {
    if (field.kind == Field::Kind::structure) {
        shape.push_back(count_scalars(field));
    } else if (field.kind == Field::Kind::matrix && field.stride < field.children[0].stride) {
        shape.append_range(std::array{field.children[0].count, field.count}); // row-major
    } else if (field.kind != Field::Kind::scalar) {
        shape.push_back(field.count);
        append_axes(field.children[0], shape);
    }
}

Shape remove_unit_axes(Shape shape) {
    std::erase(shape, 1);
    return shape;
}

}

std::string format_shape(std::span<const uint64_t> shape) {
    std::string extents;
    for (const uint64_t extent : shape)
        extents += std::format("{}{}", extents.empty() ? "" : ", ", extent);
    return std::format("({}{})", extents, shape.size() == 1 ? "," : "");
}

bool has_rows_of(const Shape& shape, uint64_t length) {
    uint64_t product = 1;
    return shape.size() > 1 && std::ranges::any_of(shape | std::views::reverse,
                                                   [&](uint64_t extent) { return (product *= extent) == length; });
}

bool is_value_preserved(NumberType stored, std::string_view values, NumberType expected) {
    if (stored.bytes != expected.bytes || stored.is_real() != expected.is_real())
        return false;
    if (stored == expected || expected.kind == NumberType::Kind::boolean)
        return true;
    for (size_t top_byte = stored.bytes - 1; top_byte < values.size(); top_byte += stored.bytes) {
        if ((values[top_byte] & 0x80) != 0)
            return false;
    }
    return true;
}

void check_element_type(const ArrayInfo& array, std::string_view values, NumberType expected, const ArrayUse& use) {
    if (array.is_type_explicit || is_value_preserved(array.type, values, expected))
        return;
    const bool differs_in_sign = is_value_preserved(array.type, "", expected);
    // 64 bits are NumPy's default, so such an array is not meant to be reinterpreted.
    const bool is_default_width = array.type.bytes == 8 && expected.bytes != 8;
    throw InputError(use.location, "'{}' holds {} values, but {} {}{}; convert them, as NumPy's astype() does{}",
                     use.buffer_name, array.type.name(), use.reader, expected.name(),
                     differs_in_sign ? ", which cannot represent all of them" : "",
                     is_default_width ? "" : std::format(", or add `type: {}` to take their bits", array.type.name()));
}

// A row may hold several elements, as a matrix does that is loaded four floats at a time. But shape (4, N) for vec4 is
// more likely one row for each component.
void check_row_length(const ArrayInfo& array, uint64_t scalar_count, std::string_view element_name,
                      const ArrayUse& use) {
    const Shape shape = remove_unit_axes(array.shape);
    if (shape.size() < 2 || has_rows_of(shape, scalar_count))
        return;
    if (shape.back() % scalar_count != 0 || (shape.size() == 2 && shape[0] == scalar_count))
        throw InputError(use.location,
                         "'{}' has the shape {}, but {} {} elements, which take {} numbers each; give it the shape "
                         "(N, {}), or flatten it",
                         use.buffer_name, format_shape(array.shape), use.reader, element_name, scalar_count,
                         scalar_count);
}

std::optional<ArrayLayout> ArrayLayout::create(const Field& block) {
    const Field* field = &block;
    while (field->kind == Field::Kind::structure && field->children.size() == 1 && field->children[0].offset == 0)
        field = &field->children[0];
    const bool is_array = field->kind == Field::Kind::array;
    const std::optional<NumberType> type = common_type(block);
    if (!type || (!is_array && open_array(block)))
        return std::nullopt;
    ArrayLayout layout(is_array ? field->children[0] : *field, *type);
    layout.scalar_count_ = count_scalars(*layout.element_);
    layout.stride_ = is_array ? field->stride : size_of(*field);
    layout.element_count_ = is_array ? field->count : 1;
    layout.is_array_ = is_array;
    // Members may overlap, and a structure may be empty.
    if (layout.scalar_count_ == 0 || layout.scalar_count_ * type->bytes > layout.stride_ ||
        size_of(*layout.element_) > layout.stride_)
        return std::nullopt;
    return layout;
}

bool ArrayLayout::has_padding() const { return scalar_count_ * type_.bytes != stride_; }

bool ArrayLayout::has_unpadded_rows(const Shape& shape) const {
    return has_padding() && has_rows_of(shape, scalar_count_);
}

bool ArrayLayout::needs_padding(const ArrayInfo& array, std::string_view values, const ArrayUse& use) const {
    if (!has_padding()) {
        if (is_array_)
            check_row_length(array, scalar_count_, type_name(*element_), use);
        return false;
    }
    if (has_unpadded_rows(array.shape))
        return true;
    const uint64_t padded_count = get_padded_scalar_count(), count = values.size() / type_.bytes;
    const bool is_flat_array = remove_unit_axes(array.shape).size() < 2;
    if (has_rows_of(array.shape, padded_count) || (is_flat_array && array.is_type_explicit))
        return false;
    if (is_flat_array || scalar_count_ == 1) {
        const bool fits_unpadded =
            element_count_ == 0 ? count % scalar_count_ == 0 : count == element_count_ * scalar_count_;
        const bool fits_padded =
            element_count_ == 0 ? count % padded_count == 0 : values.size() >= element_count_ * stride_;
        if (fits_unpadded != fits_padded)
            return fits_unpadded;
        // A flat array of vectors with a zero in each padding slot is an image of the memory.
        if (fits_padded && scalar_count_ > 1 && is_padding_zero(values))
            return false;
    }
    throw InputError(
        use.location,
        "'{}' has the shape {}, but {} {} elements with a stride of {} bytes; give it the shape (N, {}) to "
        "have the padding inserted, or (N, {}) if it includes the padding",
        use.buffer_name, format_shape(array.shape), use.reader, type_name(*element_), stride_, scalar_count_,
        padded_count);
}

std::optional<Shape> ArrayLayout::get_shape(uint64_t byte_count) const {
    if (is_array_ ? byte_count % stride_ != 0 : byte_count != stride_)
        return std::nullopt;
    Shape shape = is_array_ || element_->kind == Field::Kind::scalar ? Shape{byte_count / stride_} : Shape();
    append_axes(*element_, shape);
    // Shape (N,) would not say whether it includes the padding.
    if (shape.size() == 1 && is_array_ && has_padding())
        shape.push_back(1);
    return shape;
}

std::string ArrayLayout::insert_padding(std::string_view values) const {
    const std::vector<uint64_t> offsets = get_scalar_offsets();
    std::string bytes(get_padded_size(values.size()), '\0');
    const char* value = values.data();
    for (uint64_t element = 0; element < bytes.size(); element += stride_) {
        for (const uint64_t offset : offsets)
            std::memcpy(&bytes[element + offset], std::exchange(value, value + type_.bytes), type_.bytes);
    }
    return bytes;
}

std::string ArrayLayout::remove_padding(std::string_view bytes) const {
    const std::vector<uint64_t> offsets = get_scalar_offsets();
    std::string values;
    values.reserve(bytes.size() / stride_ * scalar_count_ * type_.bytes);
    for (uint64_t element = 0; element < bytes.size(); element += stride_) {
        for (const uint64_t offset : offsets)
            values += bytes.substr(element + offset, type_.bytes);
    }
    return values;
}

// A lone mat3 ends with its last scalar, but an image of it has three whole columns of 16 bytes.
uint64_t ArrayLayout::get_padded_scalar_count() const {
    return (is_array_ ? stride_ : (stride_ + 15) / 16 * 16) / type_.bytes;
}

std::vector<uint64_t> ArrayLayout::get_scalar_offsets() const {
    std::vector<uint64_t> offsets;
    for_each_scalar(*element_, stride_, [&](uint64_t offset, NumberType) { offsets.push_back(offset); });
    std::ranges::sort(offsets);
    return offsets;
}

bool ArrayLayout::is_padding_zero(std::string_view bytes) const {
    return insert_padding(remove_padding(bytes)) == bytes;
}

}
