// Loads and stores. Every access is to one scalar, with the constant part of its address kept apart; later passes merge
// neighbours.
#include "compiler/frontend/instructions/memory.hpp"

#include "compiler/frontend/instructions/narrow_access.hpp"
#include "compiler/frontend/instructions/pointers.hpp"
#include "compiler/frontend/interface/built_ins.hpp"
#include "compiler/frontend/translate/choices.hpp"
#include "compiler/frontend/translate/handles.hpp"
#include "compiler/frontend/translate/variables.hpp"

namespace lanewise::compiler::spirv {
namespace {

using Space = Pointer::Space;

Value load_built_in(Translation& t, const Pointer& pointer, uint32_t component) {
    const auto which = static_cast<spv::BuiltIn>(pointer.slot);
    if (!pointer.dynamic_offset)
        return read_built_in(t, which, component);
    Scalars components;
    for (uint32_t axis = 0; axis < components_of(which); ++axis)
        components.push_back(read_built_in(t, which, axis));
    return pick(t.build, components, *pointer.dynamic_offset);
}

bool is_narrow_in_memory(const Pointer& pointer) {
    return pointer.type->has_narrow_scalar && (pointer.space == Space::buffer || pointer.space == Space::shared);
}

// Gives booleans as they are stored, which is mostly as words.
Scalars load_stored(Translation& t, const Pointer& pointer) {
    if (is_narrow_in_memory(pointer))
        return load_narrow(t, pointer);
    const Op op = pointer.space == Space::variable ? Op::load_variable
                  : pointer.space == Space::shared ? Op::load_shared
                                                   : Op::load_buffer;
    Scalars scalars;
    ir::Instruction access = access_at(t, op, pointer);
    for_each_scalar(*pointer.type, *pointer.field, pointer.offset, [&](const Type&, uint32_t offset) {
        access.offset = offset;
        scalars.push_back(pointer.space == Space::built_in ? load_built_in(t, pointer, offset)
                                                           : t.build.compute(access));
    });
    return scalars;
}

void store_in_slot(Translation& t, const Pointer& pointer, const Scalars& scalars) {
    if (is_narrow_in_memory(pointer))
        return store_narrow(t, pointer, scalars);
    const Op op = pointer.space == Space::variable ? Op::store_variable
                  : pointer.space == Space::shared ? Op::store_shared
                                                   : Op::store_buffer;
    const bool keeps_booleans = op == Op::store_variable && t.shader.variables[pointer.slot].type == ir::Type::boolean;
    size_t next = 0;
    for_each_scalar(*pointer.type, *pointer.field, pointer.offset, [&](const Type&, uint32_t offset) {
        const Value value = scalars.at(next++);
        ir::Instruction access = access_at(t, op, pointer);
        access.offset = offset;
        access.operands.push_back(keeps_booleans ? value : to_word(t.build, value));
        t.build.insert(std::move(access));
    });
}

// The pointer of a load or store whose memory operands start at `first`.
Pointer qualified(Translation& t, const Instruction& in, Id id, size_t first) {
    const uint32_t coherent = spv::MemoryAccessVolatileMask | spv::MemoryAccessMakePointerAvailableMask |
                              spv::MemoryAccessMakePointerVisibleMask | spv::MemoryAccessNonPrivatePointerMask;
    Pointer pointer = t.pointer(id);
    pointer.coherent |= in.operands.size() > first && (in[first] & coherent) != 0;
    return pointer;
}

// The index of the memory operands for OpCopyMemory's source. With only one set, that applies to both pointers.
size_t find_source_memory_operands(const Instruction& copy) {
    const uint32_t have_operand = spv::MemoryAccessAlignedMask | spv::MemoryAccessMakePointerAvailableMask |
                                  spv::MemoryAccessMakePointerVisibleMask;
    const size_t second_set = copy.operands.size() > 2 ? 3 + std::popcount(copy[2] & have_operand) : 2;
    return second_set < copy.operands.size() ? second_set : 2;
}

Scalars array_length(Translation& t, const Instruction& in) {
    Pointer array = t.pointer(in[0]);
    if (array.space != Space::buffer)
        t.refuse("invalid SPIR-V: an array with no size is outside a buffer");
    step_to_member(t, array, in[1]);
    return access_words(t, array, Access::read, 1, [&](const Pointer& each) {
        ir::Builder& b = t.build;
        const Value start = b.word(each.offset);
        const Value end = b(Op::umax, b.compute({.op = Op::buffer_size, .slot = each.slot}), start);
        return Scalars{b(Op::udiv, b(Op::isub, end, start), b.word(each.field->stride))};
    });
}

}

ir::Instruction access_at(Translation& t, Op op, const Pointer& pointer) {
    return {.op = op,
            .operands = {pointer.dynamic_offset.value_or(t.build.word(0))},
            .slot = pointer.slot,
            .offset = pointer.offset,
            .coherent = pointer.space != Space::variable && (pointer.coherent || pointer.type->has_coherent_member)};
}

Scalars access_words(Translation& t, const Pointer& pointer, Access kind, size_t count,
                     const std::function<Scalars(const Pointer&)>& access) {
    if (pointer.block_dimensions != 0)
        t.refuse("using a whole array of blocks at once is not supported");
    if (pointer.space == Space::built_in && kind == Access::write)
        t.refuse("invalid SPIR-V: it writes to a built-in input");
    if (!pointer.dynamic_slot) {
        if (pointer.space == Space::buffer)
            note_access(t, pointer, kind);
        t.spend(pointer.type->count == 0 ? 1 : pointer.type->scalars);
        return access(pointer);
    }

    return choose(t, *pointer.dynamic_slot, pointer.end_slot - pointer.slot, count, [&](uint32_t choice) {
        Pointer each = pointer;
        each.dynamic_slot.reset();
        each.slot += choice;
        return access_words(t, each, kind, count, access);
    });
}

Scalars load(Translation& t, const Pointer& pointer) {
    t.require_value_type(*pointer.type);
    Scalars scalars = access_words(t, pointer, Access::read, pointer.type->scalars,
                                   [&](const Pointer& each) { return load_stored(t, each); });
    size_t next = 0;
    for_each_scalar(*pointer.type, *pointer.field, 0, [&](const Type& type, uint32_t) {
        Value& value = scalars[next++];
        value = type.is_boolean() ? to_boolean(t.build, value) : value;
    });
    return scalars;
}

void store(Translation& t, const Pointer& pointer, const Scalars& scalars) {
    access_words(t, pointer, Access::write, 0, [&](const Pointer& each) {
        store_in_slot(t, each, scalars);
        return Scalars();
    });
}

void define_loaded(Translation& t, const Instruction& in, const Pointer& pointer) {
    t.define(in, pointer.type->scalars == 0 ? Scalars() : load(t, pointer));
    if (pointer.type->images != 0)
        t.handles[in.result] = load_handles(t, pointer);
}

void store_value(Translation& t, const Pointer& pointer, Id value) {
    store(t, pointer, t.value(value));
    if (const auto handles = t.handles.find(value); handles != t.handles.end())
        store_handles(t, pointer, handles->second);
}

bool translate_memory(Translation& t, const Instruction& in) {
    switch (in.op) {
    case spv::OpVariable: t.define(in.result, allocate_local(t, in)); return true;
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain: t.define(in.result, access_chain(t, in)); return true;
    case spv::OpLoad: define_loaded(t, in, qualified(t, in, in[0], 1)); return true;
    case spv::OpStore: store_value(t, qualified(t, in, in[0], 2), in[1]); return true;
    case spv::OpCopyMemory: {
        const Scalars copied = load(t, qualified(t, in, in[1], find_source_memory_operands(in)));
        store(t, qualified(t, in, in[0], 2), copied);
        return true;
    }
    case spv::OpArrayLength: t.define(in, array_length(t, in)); return true;
    case spv::OpCopyObject:
        if (t.is_pointer(in[0]))
            t.define(in.result, t.pointer(in[0]));
        return t.is_pointer(in[0]);
    default: return false;
    }
}

}
