#pragma once

#include "driver/data/layout.hpp"

// Matches a typed, shaped array, such as a .npy file's, against the type and layout that a shader reads it with.
namespace lanewise::driver {

using Shape = std::vector<uint64_t>; // the last axis varies fastest

// As NumPy prints it: "(16, 3)" or "(48,)".
std::string format_shape(std::span<const uint64_t> shape);

// Whether the last one or more axes of a multidimensional array hold `length` numbers.
bool has_rows_of(const Shape& shape, uint64_t length);

// The array that a buffer's contents came from.
struct ArrayInfo {
    NumberType type;
    Shape shape;
    bool is_type_explicit = false;    // the job's `type` permits reinterpreting the bits
    bool is_padding_inserted = false; // the buffer has padding that the array does not
};

// For error messages.
struct ArrayUse {
    Location location;
    std::string buffer_name;
    std::string reader = "the shader reads"; // followed by a type
};

// Whether bits of type `stored` mean the same as type `expected`. For integers that differ only in signedness, that
// depends on `values`.
bool is_value_preserved(NumberType stored, std::string_view values, NumberType expected);

// Throws an InputError if reading the array as `expected` would change a value, unless its type is explicit.
void check_element_type(const ArrayInfo& array, std::string_view values, NumberType expected, const ArrayUse& use);

// Throws an InputError if the array's rows do not consist of whole elements of `scalar_count` numbers.
void check_row_length(const ArrayInfo& array, uint64_t scalar_count, std::string_view element_name,
                      const ArrayUse& use);

// A block whose scalars all have one type, as a sequence of equal elements: those of its only array, or else the whole
// block as one element. Within an element, scalars are in memory order.
class ArrayLayout {
public:
    // Nothing if the scalar types differ, or if other members precede a runtime-sized array.
    static std::optional<ArrayLayout> create(const Field& block);

    NumberType get_type() const { return type_; }
    bool has_padding() const;

    // Whether the array has one row for each element, without the padding that the layout has.
    bool has_unpadded_rows(const Shape& shape) const;

    // Decides whether the array omits the layout's padding or is an image of the memory. Throws an InputError if it is
    // neither, or could be both.
    bool needs_padding(const ArrayInfo& array, std::string_view values, const ArrayUse& use) const;

    // The shape of the unpadded array for a buffer. Nothing if `byte_count` is not a whole number of elements.
    std::optional<Shape> get_shape(uint64_t byte_count) const;

    uint64_t get_padded_size(uint64_t unpadded_size) const {
        return unpadded_size / type_.bytes / scalar_count_ * stride_;
    }
    std::string insert_padding(std::string_view values) const;
    std::string remove_padding(std::string_view bytes) const;

private:
    ArrayLayout(const Field& element, NumberType type) : element_(&element), type_(type) {}

    uint64_t get_padded_scalar_count() const;
    std::vector<uint64_t> get_scalar_offsets() const;
    bool is_padding_zero(std::string_view bytes) const;

    const Field* element_;
    NumberType type_;
    uint64_t scalar_count_ = 0; // in one element
    uint64_t stride_ = 0;
    uint64_t element_count_ = 1; // 0 if sized at run time
    bool is_array_ = false;
};

}
