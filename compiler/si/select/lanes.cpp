// Where a lane is, and reads of other lanes.
#include "compiler/si/select/selection.hpp"
#include "isa/si/abi.hpp"

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using ir::Op;

// A lane's number is the count of lanes below it.
void count_lanes_below(Selection& s, Ref dst) {
    const Ref all = Ref::constant(~0U), in_low_half = s.function.make_temp(vector_file);
    emit_vector(s, v_mbcnt_lo_u32_b32, {}, in_low_half, {{all}, {Ref::constant(0)}});
    emit_vector(s, v_mbcnt_hi_u32_b32, {}, dst, {{all}, {in_low_half}});
}

void read_lane(Selection& s, const ir::Instruction& read) {
    const Ref values = s.in_vgpr(s[read.operands[0]]);
    if (read.op == Op::read_first_lane)
        return s.bind(read.result(), s.in_sgpr(values));
    const Ref given = s[read.operands[1]];
    const Ref lane = given.is_constant() ? Ref::constant(given.bits % wave_size) : s.in_sgpr(given);
    s.emit(v_readlane_b32, {{Slot::dst, s.define(read.result())}, {Slot::src0, values}, {Slot::src1, lane}});
}

void ballot(Selection& s, const ir::Instruction& each) {
    const Ref lanes = s.scalar(s_and_b64, s.make_mask(), s[each.operands[0]], exec_ref)[Slot::dst];
    if (each.op == Op::any) {
        s.scalar(s_cselect_b64, s.define(each.result()), Ref::constant(~0U, 2), Ref::constant(0, 2));
        return;
    }
    for (const unsigned half : {0, 1})
        s.bind(each.results[half], lanes.part(half));
}

void make_mask(Selection& s, const ir::Instruction& each) {
    const Ref dst = s.function.make_temp(scalar_file, 2);
    for (const unsigned half : {0, 1}) {
        const Ref word = s[each.operands[half]];
        s.copy(dst.part(half), word.is_constant() ? word : s.in_sgpr(word));
    }
    s.bind(each.result(), dst);
}

void set_inactive(Selection& s, const ir::Instruction& each) {
    const Ref dst = s.function.make_temp(whole_wave_file);
    s.copy(dst, s[each.operands[0]]);
    s.scalar(s_not_b64, exec_ref, exec_ref).remark = "the inactive lanes";
    s.copy(dst, s[each.operands[1]]).remark = "get a value that changes nothing";
    s.scalar(s_not_b64, exec_ref, exec_ref);
    s.bind(each.result(), dst);
}

}

// It goes through LDS's crossbar, but not its memory, so M0 does not matter.
Ref swizzle(Selection& s, Ref values, uint32_t pattern) {
    const Ref source = s.in_vgpr(values), dst = s.make_vgpr();
    s.emit(ds_swizzle_b32, {{Slot::dst, dst}, {Slot::address, source}}).base.offset = uint16_t(pattern);
    return dst;
}

void select_lane_operation(Selection& s, const ir::Instruction& instruction) {
    const ir::Value result = instruction.results[0];
    const unsigned axis = instruction.slot;
    switch (instruction.op) {
    case Op::local_id: return s.bind(result, s.function.input(vgpr(abi::local_id + axis)));
    case Op::group_id: return s.bind(result, s.function.input(sgpr(abi::group_id + axis)));
    case Op::group_count: return s.bind(result, s.function.input(sgpr(abi::group_count + axis)));
    case Op::lane_id: return count_lanes_below(s, s.define(result));
    case Op::any:
    case Op::ballot: return ballot(s, instruction);
    case Op::in_mask: return make_mask(s, instruction);
    case Op::swizzle:
    case Op::quad_swizzle: return s.bind(result, swizzle(s, s[instruction.operands[0]], instruction.offset));
    case Op::set_inactive: return set_inactive(s, instruction);
    case Op::whole_wave: s.copy(s.define(result), s[instruction.operands[0]]); return;
    default: return read_lane(s, instruction);
    }
}

}
