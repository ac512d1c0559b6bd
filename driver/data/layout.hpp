#pragma once

#include "driver/data/numbers.hpp"

#include <functional>

// Data as a shader's blocks lay it out.
namespace lanewise::driver {

// The array at a block's end whose length the buffer decides, or null.
const Field* open_array(const Field& block);

// The bytes from a field's start to its end. An open array counts as empty.
uint64_t size_of(const Field& field);

// The type that all of a field's scalars have, if there is one.
std::optional<NumberType> common_type(const Field& field);

// Whether it is nothing but numbers of one type from its start, with no padding.
bool is_flat(const Field& field);

using ScalarVisitor = std::function<void(uint64_t offset, NumberType type)>;

// Visits, in the order of declaration, each scalar that lies within the first `size` bytes.
void for_each_scalar(const Field& block, uint64_t size, const ScalarVisitor& visit);

using ScalarWriter = std::function<void(uint64_t offset, NumberType type, uint64_t bits)>;

enum class Gaps : uint8_t { allowed, refused }; // members and elements that are given no value

// Structures are maps, matrices lists of columns, and all else lists. A plain 0 stands for any of them, all zero.
// `name` is the value's, for messages.
void pack(const Node& value, const Field& field, uint64_t offset, const std::string& name, Gaps gaps,
          const ScalarWriter& write);

// The same notation, of bytes or of zeros. What lies past the end of `bytes` shows as "?".
std::string format_value(const Field& field, std::string_view bytes, uint64_t offset);

// The scalar at an offset, such as ".lights[2].colour.y".
std::optional<std::string> path_at(const Field& field, uint64_t offset);

// As GLSL writes it, such as "vec3[4]".
std::string type_name(const Field& field);

}
