// Follows indices from a variable to one of its parts. Those that are constant add to the pointer's offset or slot, and
// only the others make code.
#include "compiler/frontend/instructions/pointers.hpp"

namespace lanewise::compiler::spirv {
namespace {

void add_scaled(ir::Builder& build, std::optional<Value>& sum, Value index, uint32_t stride) {
    const Value term = stride == 1 ? index : build(Op::imul, index, build.word(stride));
    sum = sum ? build(Op::iadd, *sum, term) : term;
}

// A constant that is out of range can come from specialisation, in code that never runs. It is treated like any
// index that is not known, so constant offsets always lie inside their variable.
std::optional<uint32_t> known_index(const Translation& t, const Pointer& pointer, Value index) {
    const auto bits = t.shader.values.constant_bits(index);
    if (!bits || pointer.type->count != 0)
        return bits && *bits < pointer.type->count ? bits : std::nullopt;
    return pointer.offset + uint64_t{*bits} * pointer.field->stride <= INT32_MAX ? bits : std::nullopt;
}

void step_to_block(Translation& t, Pointer& pointer, Value index) {
    uint32_t blocks_each = 1;
    for (const Type* inner = &pointer.type->child(0); inner->kind == Field::Kind::array; inner = &inner->child(0))
        blocks_each *= inner->count;
    if (const auto known = known_index(t, pointer, index))
        pointer.slot += *known * blocks_each;
    else
        add_scaled(t.build, pointer.dynamic_slot, index, blocks_each);
    pointer.type = &pointer.type->child(0);
    --pointer.block_dimensions;
}

void step_to_element(Translation& t, Pointer& pointer, Value index) {
    const uint32_t images_each = pointer.type->child(0).images;
    if (const auto known = known_index(t, pointer, index)) {
        pointer.offset += *known * pointer.field->stride;
        pointer.image.slot += *known * images_each;
    } else {
        add_scaled(t.build, pointer.dynamic_offset, index, pointer.field->stride);
        pointer.is_dword_aligned &= pointer.field->stride % 4 == 0;
        if (images_each != 0)
            add_scaled(t.build, pointer.image.dynamic, index, images_each);
    }
    pointer.type = &pointer.type->child(0);
    pointer.field = &pointer.field->children[0];
}

}

void step_to_member(Translation& t, Pointer& pointer, uint32_t member) {
    pointer.coherent |= is_coherent(t.module, {pointer.type->id, member});
    pointer.member = pointer.member.value_or(member);
    pointer.image.slot += pointer.type->images == 0 ? 0 : pointer.type->images_before(member);
    pointer.type = &pointer.type->child(member);
    pointer.field = &pointer.field->children[member];
    pointer.offset += pointer.field->offset;
}

Pointer access_chain(Translation& t, const Instruction& in) {
    Pointer pointer = t.pointer(in[0]);
    for (const Id index : in.operands.subspan(1)) {
        if (pointer.block_dimensions != 0)
            step_to_block(t, pointer, t.scalar(index));
        else if (pointer.type->kind == Field::Kind::structure)
            step_to_member(t, pointer, t.constant(index));
        else
            step_to_element(t, pointer, t.scalar(index));
    }
    return pointer;
}

}
