// What a vertex or pixel shader takes from the stage before it, and hands to the next.
#include "compiler/ir/lane_swizzle.hpp"
#include "compiler/si/select/selection.hpp"
#include "isa/si/abi.hpp"

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using ir::Op;

constexpr uint16_t parameter_p0 = 2; // v_interp_mov_f32's name for the first vertex's value

// The descriptor gives the format and the stride, so the same code serves any layout of the buffer.
void load_vertex(Selection& s, const ir::Instruction& load) {
    constexpr std::array loads{buffer_load_format_x, buffer_load_format_xy, buffer_load_format_xyz,
                               buffer_load_format_xyzw};
    const Varying& input = s.shader.interface.inputs[load.slot];
    const uint32_t offset = abi::DescriptorTable(s.shader.interface, Stage::vertex).vertex_input(load.slot);
    const Ref descriptor = load_from_table(s, offset, abi::descriptor_bytes / 4, "descriptor of " + input.name);
    const Ref dst = s.function.make_temp(vector_file, s.results_wanted(load));
    s.emit(
        {.base = {.opcode = loads.at(dst.size - 1), .idxen = true},
         .operands = {{Slot::dst, dst},
                      {Slot::address, s.function.input(vgpr(input.per_instance ? abi::instance_id : abi::vertex_id))},
                      {Slot::resource, descriptor},
                      {Slot::soffset, Ref::constant(0)}},
         .remark = input.name});
    for (unsigned i = 0; i < dst.size; ++i)
        s.bind(load.results[i], dst.part(i));
}

// The rasteriser has left each triangle's parameters in LDS, and M0 says where.
void interpolate(Selection& s, const ir::Instruction& each) {
    point_m0_at_parameters(s);
    for (uint8_t channel = 0; const ir::Value result : each.results) {
        const auto emit = [&](Opcode opcode, Ref weight, uint16_t parameter = 0) {
            s.emit({.base =
                        {.opcode = opcode, .immediate = parameter, .attribute = uint8_t(each.slot), .channel = channel},
                    .operands = {{Slot::dst, s[result]}, {Slot::src0, weight}},
                    .remark = opcode == v_interp_p1_f32 ? "" : std::string(s.shader.values.name(result))});
        };
        if (s.uses[result] != 0) {
            s.define(result);
            if (each.op == Op::load_flat) {
                emit(v_interp_mov_f32, {}, parameter_p0);
            } else {
                emit(v_interp_p1_f32, s.in_vgpr(s[each.operands[0]]));
                emit(v_interp_p2_f32, s.in_vgpr(s[each.operands[1]]));
            }
        }
        ++channel;
    }
}

// A coarse derivative is that of the quad's top row or left column.
void differentiate(Selection& s, const ir::Instruction& derivative) {
    using ir::quad_swizzle;
    constexpr std::array<std::array<uint32_t, 2>, 4> to_and_from{{
        {quad_swizzle(1, 1, 1, 1), quad_swizzle(0, 0, 0, 0)},
        {quad_swizzle(2, 2, 2, 2), quad_swizzle(0, 0, 0, 0)},
        {quad_swizzle(1, 1, 3, 3), quad_swizzle(0, 0, 2, 2)},
        {quad_swizzle(2, 3, 2, 3), quad_swizzle(0, 1, 0, 1)},
    }};
    const Ref values = s.in_vgpr(s[derivative.operands[0]]);
    const auto [to, from] = to_and_from.at(derivative.slot);
    emit_vector(s, v_sub_f32, {}, s.define(derivative.result()),
                {{swizzle(s, values, to)}, {swizzle(s, values, from)}});
}

void export_values(Selection& s, const ir::Instruction& each) {
    constexpr std::array slots{Slot::src0, Slot::src1, Slot::src2, Slot::src3};
    const bool is_last = each.offset != 0 && each.slot < export_target::first_parameter;
    MachineInstruction instruction{.base = {.opcode = Opcode::exp,
                                            .target = uint8_t(each.slot),
                                            .done = is_last,
                                            .valid_mask = is_last && s.shader.stage == Stage::fragment}};
    for (size_t i = 0; i < slots.size(); ++i)
        if (!s.shader.values.is_undefined(each.operands[i]))
            instruction.operands.push_back({slots[i], s.in_vgpr(s[each.operands[i]])});
    // The hardware drops a color export unless its X channel is enabled.
    if (each.slot <= export_target::depth && !instruction.operands.empty() && instruction[Slot::src0] == Ref())
        instruction.operands.push_back({Slot::src0, s.in_vgpr(Ref::constant(0))});
    s.emit(instruction);
}

}

void point_m0_at_parameters(Selection& s) {
    s.set_m0(s.function.input(sgpr(abi::primitive_mask)), "where each quad's triangle has its parameters");
}

bool select_stage_io(Selection& s, const ir::Instruction& each) {
    const auto given = [&](unsigned number) { s.bind(each.result(), s.function.input(vgpr(number))); };
    switch (each.op) {
    case Op::vertex_id: given(abi::vertex_id); break;
    case Op::instance_id: given(abi::instance_id); break;
    case Op::pixel_input: given(abi::vgpr_of(PixelInput(each.slot), s.function.pixel_inputs) + each.offset); break;
    case Op::load_vertex: load_vertex(s, each); break;
    case Op::interpolate:
    case Op::load_flat: interpolate(s, each); break;
    case Op::derivative: differentiate(s, each); break;
    case Op::export_: export_values(s, each); break;
    default: return false;
    }
    return true;
}

}
