#pragma once

#include "compiler/frontend/translate/types.hpp"

namespace lanewise::compiler::spirv {

enum class Packing : uint8_t {
    declared, // by the module's Offset, ArrayStride and MatrixStride decorations
    std140,   // these two as in section 7.6.2.2 of the OpenGL 4.6 specification
    std430,
    tight,    // with no gaps but to keep each scalar within its dwords
    elements, // counted in words, of which a narrow scalar takes a whole one
};

struct Layout {
    Field field;
    uint64_t size = 0;
    uint32_t alignment = 1;
};

Layout lay_out(const Translation& translation, const Type& type, Packing packing);

// Adds a member to a structure, at `offset` or else at the next place that suits it. Returns where.
uint32_t add_member(Layout& structure, std::string_view name, Layout member, std::optional<uint32_t> offset = {});

// Calls visit(scalar's type, its offset) for each scalar of a value of `type` that lies at `offset`, and for a
// 64-bit one, for each word.
template <class Visitor>
void for_each_scalar(const Type& type, const Field& field, uint32_t offset, Visitor&& visit) {
    if (type.kind == Field::Kind::scalar)
        visit(type, offset);
    if (type.is_wide())
        visit(type, offset + field.stride);
    for (uint32_t i = 0; i < type.count; ++i) {
        const Field& child = field.children[type.kind == Field::Kind::structure ? i : 0];
        for_each_scalar(type.child(i), child, offset + child.offset + i * field.stride, visit);
    }
}

}
