// What a vertex or pixel shader takes from the stage before it, and hands to the next.
//
// R600 needs no execution modes. A pixel wave starts with whole quads active and knows which of its lanes are valid.
// KILL makes a lane invalid, and an instruction in valid-pixel mode leaves the invalid ones out.
#include "compiler/r600/select/selection.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

using enum AluOp;
using ir::Op;

Operand given(Selection& s, unsigned number) { return s.input(number / channels, number % channels); }

void load_vertex(Selection& s, const ir::Instruction& load) {
    const Operand dst = s.function.make_tuple(s.results_wanted(load));
    s.emit({.kind = Node::Kind::load_vertex,
            .dst = dst,
            .src = {given(s, s.shader.interface.inputs[load.slot].per_instance ? abi::instance_id : abi::vertex_id)},
            .resource = abi::vertex_resource(s.shader.interface, load.slot)});
    s.bind_results(load, dst);
}

// Each half of a parameter takes all four vector slots, or two for its x or z alone. They read i and j in one cycle,
// so from different channels.
void interpolate(Selection& s, const ir::Instruction& each) {
    Operand i = s[each.operands[0]], j = s[each.operands[1]];
    if (s.match(each.operands[0], Op::pixel_input) == nullptr ||
        s.match(each.operands[1], Op::pixel_input) == nullptr) {
        const Operand pair = s.gather({i, j});
        std::tie(i, j) = std::pair(pair.part(0), pair.part(1));
    }
    const Operand tuple = s.function.make_tuple(channels);
    for (const unsigned first : {0, 2}) {
        const bool wants_low = s.uses[each.results[first]] != 0, wants_high = s.uses[each.results[first + 1]] != 0;
        Operand dst = tuple.part(first + (wants_low ? 0 : 1));
        dst.width = wants_low && wants_high ? 2 : 1;
        if (wants_low || wants_high)
            s.emit({.op = wants_high ? (first == 0 ? interp_xy : interp_zw) : (first == 0 ? interp_x : interp_z),
                    .dst = dst,
                    .src = {i, j, Operand::special(uint16_t(sel::first_parameter + each.slot))}});
    }
    s.bind_results(each, tuple);
}

void load_flat(Selection& s, const ir::Instruction& each) {
    const Operand tuple = s.function.make_tuple(channels);
    for (unsigned channel = 0; channel < channels; ++channel)
        if (s.uses[each.results[channel]] != 0)
            s.alu(interp_load_p0, tuple.part(channel),
                  {Operand::special(uint16_t(sel::first_parameter + each.slot), channel)});
    s.bind_results(each, tuple);
}

// Before Evergreen the rasteriser has done the work, and there are no barycentric coordinates.
bool take_interpolated(Selection& s, const ir::Instruction& each) {
    if (each.op != Op::interpolate && each.op != Op::load_flat)
        return each.op == Op::pixel_input && values_in(PixelInput(each.slot)) == 2;
    for (unsigned channel = 0; channel < channels; ++channel)
        s.bind(each.results[channel], s.input(each.slot, channel));
    return true;
}

// An export can give 0 and 1 itself, and any channel of its GPR more than once.
void export_values(Selection& s, const ir::Instruction& each) {
    std::vector<Operand> data;
    uint16_t picks = 0;
    for (unsigned channel = 0; channel < channels; ++channel) {
        const Operand value = s[each.operands[channel]];
        const auto place = static_cast<unsigned>(std::ranges::find(data, value) - data.begin());
        const unsigned choice = s.shader.values.is_undefined(each.operands[channel])        ? unsigned{pick::masked}
                                : value == Operand::constant(0)                             ? unsigned{pick::zero}
                                : value == Operand::constant(std::bit_cast<uint32_t>(1.0F)) ? unsigned{pick::one}
                                                                                            : place;
        if (choice == data.size())
            data.push_back(value);
        picks |= choice << 4 * channel;
    }
    const Operand source = data.empty() ? Operand{} : s.gather(data);
    s.emit({.kind = Node::Kind::export_,
            .src = {Operand{}, source},
            .resource = each.slot,
            .picks = picks,
            .is_last = each.offset != 0});

    // The hardware waits for a parameter from every vertex shader.
    if (s.shader.stage == Stage::vertex && each.offset != 0 && s.shader.interface.outputs.empty())
        s.emit({.kind = Node::Kind::export_,
                .resource = export_target::first_parameter,
                .picks = pick::masked * 0x1111,
                .is_last = true});
}

void find_helpers(Selection& s, const ir::Instruction& each) {
    const Operand dst = s.copy(s.define(each.result()), Operand::constant(~0U)).dst;
    s.emit({.kind = Node::Kind::clear_valid,
            .fetch_op = FetchOp::get_gradients_h,
            .dst = dst,
            .keeps_others = true,
            .picks = pick::zero});
}

}

bool select_stage_io(Selection& s, const ir::Instruction& each) {
    if (s.has_input_gprs() && take_interpolated(s, each))
        return true;
    switch (each.op) {
    case Op::vertex_id: s.bind(each.result(), given(s, abi::vertex_id)); break;
    case Op::instance_id: s.bind(each.result(), given(s, abi::instance_id)); break;
    case Op::pixel_input: s.bind(each.result(), given(s, s.register_of(PixelInput(each.slot)) + each.offset)); break;
    case Op::load_vertex: load_vertex(s, each); break;
    case Op::interpolate: interpolate(s, each); break;
    case Op::load_flat: load_flat(s, each); break;
    case Op::export_: export_values(s, each); break;
    case Op::demote: s.alu(killne_int, {}, {s[each.operands[0]], Operand::constant(0)}); break;
    case Op::is_helper: find_helpers(s, each); break;
    default: return false;
    }
    return true;
}

}
