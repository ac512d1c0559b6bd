// Arrays that are indexed at run time. One in registers is reached through AR; unlike SI's M0, each lane has its own,
// so an index that differs by lane needs no loop.
//
// AR counts GPRs, and a scratch index counts elements of the same size. Neither can pick a channel. So only an array
// whose indices are all multiples of four, such as one of vec4s, fills the four channels. Any other has just one,
// unless scratch memory is short: then it fills all four too, and selects pick the channel.
#include "compiler/r600/select/selection.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

using enum AluOp;
using ir::Op;

uint32_t elements_of(const Selection& s, size_t slot) {
    const uint32_t size = s.shader.variables[slot].size;
    return s.arrays[slot].fills_channels ? (size + channels - 1) / channels : size;
}

struct Place {
    Operand index; // none if it is all in `base`
    uint32_t base = 0;
};

Operand load_elements(Selection& s, Place place, uint8_t channel, unsigned width) {
    const bool stays_in_channel = s.function.reads_scratch_as_it_writes();
    const Operand index = place.index.kind == Operand::Kind::none ? Operand{}
                          : stays_in_channel                      ? s.gather({place.index})
                                                                  : s.in_gpr(place.index);
    const Operand dst = width > 1          ? s.function.make_tuple(width)
                        : stays_in_channel ? s.function.make_tuple(channel + 1).part(channel)
                                           : s.function.make_temp();
    return s
        .emit(
            {.kind = Node::Kind::load_scratch, .dst = dst, .src = {index}, .offset = place.base, .component = channel})
        .dst;
}

void store_elements(Selection& s, Place place, Operand data) {
    const Operand index = place.index.kind == Operand::Kind::none ? Operand{} : s.gather({place.index});
    s.emit({.kind = Node::Kind::store_scratch, .src = {index, data}, .offset = place.base});
}

void access_any_channel(Selection& s, const ir::Instruction& access) {
    const Operand position = s.plus(s[access.operands[0]], access.offset);
    const Place place{s.compute(lshr_int, {position, Operand::constant(2)}), s.arrays[access.slot].first_element};
    const Operand old = load_elements(s, place, 0, channels);
    if (access.op == Op::load_variable) {
        const Operand is_odd = s.compute(and_int, {position, Operand::constant(1)});
        const Operand lower = s.compute(cnde_int, {is_odd, old.part(0), old.part(1)});
        const Operand upper = s.compute(cnde_int, {is_odd, old.part(2), old.part(3)});
        s.alu(cnde_int, s.define(access.result()),
              {s.compute(and_int, {position, Operand::constant(2)}), lower, upper});
        return;
    }
    const Operand channel = s.compute(and_int, {position, Operand::constant(channels - 1)});
    std::vector<Operand> changed;
    for (uint32_t each = 0; each < channels; ++each)
        changed.push_back(s.compute(cnde_int, {s.plus(channel, -each), s[access.operands[1]], old.part(each)}));
    store_elements(s, place, s.gather(changed));
}

void access_scratch(Selection& s, const ir::Instruction& access, uint32_t position) {
    const ArrayHome& home = s.arrays[access.slot];
    const ir::Value index = access.operands[0];
    const bool is_indexed = !s[index].is_constant();
    if (is_indexed && home.fills_channels && s.ranges[index].low_zeros < 2)
        return access_any_channel(s, access);
    const uint32_t per_element = home.fills_channels ? channels : 1;
    const Place place{!is_indexed           ? Operand{}
                      : home.fills_channels ? s.quarter_of(index)
                                            : s[index],
                      home.first_element + position / per_element};
    const auto channel = static_cast<uint8_t>(position % per_element);
    if (access.op == Op::load_variable)
        s.bind(access.result(), load_elements(s, place, channel, 1));
    else
        store_elements(s, place, s.copy(s.function.make_tuple(channel + 1).part(channel), s[access.operands[1]]).dst);
}

void access_registers(Selection& s, const ir::Instruction& access, uint32_t position) {
    const ArrayHome& home = s.arrays[access.slot];
    const ir::Value index = access.operands[0];
    const bool is_load = access.op == Op::load_variable;
    Operand element = home.registers.part(position),
            value = is_load ? s.define(access.result()) : s[access.operands[1]];
    element.relative = !s[index].is_constant();
    // A uniform could need a new clause, between the load of AR and its use.
    if (value.kind == Operand::Kind::uniform && element.relative)
        value = s.in_gpr(value);
    const Operand gprs = !element.relative ? Operand{} : home.fills_channels ? s.quarter_of(index) : s[index];
    Node& move = is_load ? s.copy(value, element) : s.copy(element, value);
    move.index = gprs;
    if (!is_load || element.relative)
        s.guard(move);
    move.keeps_others = !is_load && move.condition.is_temp();
}

}

void lay_out_arrays(Selection& s) {
    std::vector<size_t> in_scratch;
    for (size_t slot = 0; slot < s.arrays.size(); ++slot) {
        s.arrays[slot].fills_channels = s.shader.variables[slot].size > channels;
        if (s.planned.arrays.scratch_offsets[slot])
            in_scratch.push_back(slot);
    }
    for_each_instruction(s.shader.body, [&](const ir::Instruction& each) {
        if (is_variable_access(each.op) && s.shader.values.is_computed(each.operands[0]) &&
            s.ranges[each.operands[0]].low_zeros < 2)
            s.arrays[each.slot].fills_channels = false;
    });
    // The short ones stay quick, and some room is left for spills.
    std::ranges::stable_sort(in_scratch, {}, [&](size_t slot) { return s.shader.variables[slot].size; });
    uint64_t words_left = 0;
    for (const size_t slot : in_scratch)
        words_left += s.shader.variables[slot].size;
    for (const size_t slot : in_scratch) {
        const ir::Variable& array = s.shader.variables[slot];
        words_left -= array.size;
        s.arrays[slot].fills_channels |=
            s.function.scratch_elements + array.size + words_left / channels > max_indexed_elements;
        if (elements_of(s, slot) > max_indexed_elements)
            s.refuse(std::format("the array '{}' has {} words, and an index can reach {} on this target", array.name,
                                 array.size, max_indexed_elements * channels));
        s.arrays[slot].first_element =
            std::exchange(s.function.scratch_elements, s.function.scratch_elements + elements_of(s, slot));
    }
}

bool is_in_registers(const Selection& s, const ir::Instruction& each) {
    return is_variable_access(each.op) && !s.planned.arrays.scratch_offsets[each.slot];
}

void declare_arrays_used_in(Selection& s, const ir::Instruction& statement) {
    for_each_within(statement, [&](const ir::Instruction& each) {
        if (!is_in_registers(s, each) || s.arrays[each.slot].registers.is_temp())
            return;
        ArrayHome& home = s.arrays[each.slot];
        const uint32_t size = s.shader.variables[each.slot].size;
        home.registers = home.fills_channels ? s.function.make_tuple(size) : s.function.make_array(size);
        s.function.temps.back().spillable = false;
        s.emit({.kind = Node::Kind::define, .dst = home.registers});
    });
}

void access_array(Selection& s, const ir::Instruction& access) {
    const Operand index = s[access.operands[0]];
    const uint32_t position = access.offset + (index.is_constant() ? index.number : 0);
    if (position < s.shader.variables[access.slot].size)
        (is_in_registers(s, access) ? access_registers : access_scratch)(s, access, position);
    else if (access.op == Op::load_variable) // a constant index out of bounds touches nothing
        s.bind(access.result(), Operand::constant(0));
}

}
