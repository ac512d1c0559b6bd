// A variable holds a handle as the number of its slot. The translator also keeps the range of the slots that have been
// stored there. That is nearly always one slot, so that a load knows its result and the number goes unused.
#include "compiler/frontend/translate/handles.hpp"

#include "compiler/frontend/translate/variables.hpp"

namespace lanewise::compiler::spirv {
namespace {

constexpr std::array sides{&Handle::image, &Handle::sampler};

bool is_unset(const ImageChoice& choice) { return choice.end_slot == 0; }

void widen(ImageChoice& range, uint32_t slot, uint32_t end_slot) {
    range = {is_unset(range) ? slot : std::min(range.slot, slot), std::max(range.end_slot, end_slot)};
}

// Of the holders that the pointer may lead to.
ImageChoice load_choice(Translation& t, const Pointer& pointer, uint32_t first, size_t side) {
    ir::Builder& b = t.build;
    ImageChoice choice;
    std::optional<Value> number;
    for (uint32_t i = first; i < (pointer.image.dynamic ? pointer.image.end_slot : first + 1); ++i) {
        HandleHolder& holder = t.holders.at(i);
        const ImageChoice& range = holder.ranges.*sides.at(side);
        if (is_unset(range))
            continue;
        holder.read_in_loop = t.outermost_loop;
        widen(choice, range.slot, range.end_slot);
        const Value held = b.compute(
            {.op = Op::load_variable, .operands = {b.word(0)}, .slot = holder.variable, .offset = uint32_t(side)});
        number = number ? b(Op::select, b(Op::ieq, *pointer.image.dynamic, b.word(i - first)), held, *number) : held;
    }
    if (choice.end_slot - choice.slot > 1)
        choice.dynamic = b(Op::isub, number.value(), b.word(choice.slot));
    return choice;
}

void store_choice(Translation& t, HandleHolder& holder, size_t side, const ImageChoice& choice) {
    ir::Builder& b = t.build;
    ImageChoice& range = holder.ranges.*sides.at(side);
    const uint32_t before = range.end_slot - range.slot;
    widen(range, choice.slot, choice.dynamic ? choice.end_slot : choice.slot + 1);
    // The code for that earlier load is already made, and the next trip would need another case in it.
    if (range.end_slot - range.slot != before && holder.read_in_loop != 0 && holder.read_in_loop == t.outermost_loop)
        t.refuse("a loop that uses the image or sampler in a variable, and then puts another there, is not supported");
    const Value number = choice.dynamic ? b(Op::iadd, *choice.dynamic, b.word(choice.slot)) : b.word(choice.slot);
    b.insert(
        {.op = Op::store_variable, .operands = {b.word(0), number}, .slot = holder.variable, .offset = uint32_t(side)});
}

std::vector<Handle> handles_of(const Translation& t, Id id) {
    const auto known = t.handles.find(id);
    return known != t.handles.end() ? known->second : std::vector<Handle>(t.type_of(id).images);
}

ptrdiff_t handles_before(const Type& whole, std::span<const uint32_t> indices) {
    return indices.empty()
               ? 0
               : whole.images_before(indices[0]) + handles_before(whole.child(indices[0]), indices.subspan(1));
}

std::vector<Handle> select(Translation& t, const Instruction& in) {
    const Pointer chosen = new_variable(t, t.type(in.type));
    store_handles(t, chosen, handles_of(t, in[2]));
    t.build_if(t.scalar(in[0]), [&] { store_handles(t, chosen, handles_of(t, in[1])); });
    return load_handles(t, chosen);
}

}

const Handle& handle_of(const Translation& t, Id id) {
    const auto known = t.handles.find(id);
    if (known == t.handles.end() || known->second.empty() || is_unset(known->second[0].image))
        t.refuse("an image or sampler is used before it is given a value");
    return known->second[0];
}

ImageChoice add_holders(Translation& t, uint32_t count) {
    const auto first = static_cast<uint32_t>(t.holders.size());
    t.spend(count);
    for (uint32_t i = 0; i < count; ++i) {
        t.holders.push_back({.variable = static_cast<uint32_t>(t.shader.variables.size())});
        t.shader.variables.push_back({.size = sides.size()});
    }
    return {first, first + count};
}

std::vector<Handle> load_handles(Translation& t, const Pointer& pointer) {
    std::vector<Handle> handles;
    t.spend(pointer.type->images);
    for (ImageChoice each = pointer.image; handles.size() < pointer.type->images; ++each.slot) {
        if (pointer.space != Pointer::Space::variable) {
            handles.push_back({each, each, pointer.coherent});
            continue;
        }
        const ImageChoice image = load_choice(t, pointer, each.slot, 0);
        handles.push_back({image, load_choice(t, pointer, each.slot, 1), t.holders.at(each.slot).ranges.coherent});
    }
    return handles;
}

void store_handles(Translation& t, const Pointer& pointer, std::span<const Handle> handles) {
    if (pointer.space != Pointer::Space::variable || pointer.image.dynamic)
        t.refuse("an image or sampler can be stored only at a fixed place in a variable");
    for (uint32_t next = pointer.image.slot; const Handle& handle : handles) {
        HandleHolder& holder = t.holders.at(next++);
        holder.ranges.coherent |= handle.coherent;
        for (size_t side = 0; side < sides.size() && !is_unset(handle.image); ++side)
            store_choice(t, holder, side, handle.*sides.at(side));
    }
}

void carry_handles(Translation& t, const Instruction& in) {
    const uint32_t count = t.type(in.type).images;
    std::vector<Handle> handles;
    if (in.op == spv::OpCompositeConstruct) {
        for (const Id part : in.operands)
            std::ranges::copy(handles_of(t, part), std::back_inserter(handles));
    } else if (in.op == spv::OpCompositeExtract) {
        handles = handles_of(t, in[0]);
        handles.erase(handles.begin(), handles.begin() + handles_before(t.type_of(in[0]), in.operands.subspan(1)));
    } else if (in.op == spv::OpCompositeInsert) {
        handles = handles_of(t, in[1]);
        std::ranges::copy(handles_of(t, in[0]),
                          handles.begin() + handles_before(t.type_of(in[1]), in.operands.subspan(2)));
    } else if (in.op == spv::OpSelect) {
        handles = select(t, in);
    } else if (in.op == spv::OpCopyObject || in.op == spv::OpCopyLogical) {
        handles = handles_of(t, in[0]);
    }
    handles.resize(count);
    t.handles[in.result] = std::move(handles);
}

}
