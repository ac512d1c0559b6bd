// Turns control-flow instructions into work on the stack and branches. Memory acts at issue, so WAIT_ACK has nothing to
// wait for.

#include "simulator/r600/stack.hpp"

#include <algorithm>

namespace lanewise::sim::r600 {
namespace {

using enum CfOp;

// A condition is the same in all lanes. A launch has no way to set boolean constants, so all are false.
bool passes(const CfInstruction& cf) {
    return cf.condition == CfInstruction::Condition::active || cf.condition == CfInstruction::Condition::not_boolean;
}

void start_alu_clause(Emitter& emitter) {
    const Code& code = emitter.listing.code();
    const uint32_t number = emitter.site().cf;
    for (const std::deque<RowSlot>& queue : emitter.clause.queues) {
        for (const RowSlot row : queue)
            emitter.pool.give_back(row);
    }
    emitter.clause = {.locks = kcache_locks(code, number)};
    if (code[number].alternate_constants)
        ops::refuse(emitter, "alt_const");
    if (number != 0 && code[number - 1].op == alu_extended)
        emitter.clause.bank_index = code[number - 1].bank_index;
    if (code[number].op == alu_push_before)
        stack::push(emitter, slots::exec);
    if (emitter.fidelity == Fidelity::every_step)
        ops::copy_pair(emitter, slots::predicate, slots::exec);
}

void jump_if_empty(Emitter& emitter, ScalarSlot lanes) {
    const Condition is_empty{lanes, true, true};
    const uint32_t next = emitter.listing.position_after(emitter.site());
    if (emitter.cf().pop_count == 0)
        return ops::branch(emitter, is_empty, emitter.site().target, next);
    ops::only_if(emitter, is_empty, next);
    stack::pop(emitter, emitter.cf().pop_count);
    ops::go_to(emitter, emitter.site().target);
}

void jump_if_told(Emitter& emitter) {
    ops::branch(emitter, {spare_slot}, emitter.site().target, emitter.listing.position_after(emitter.site()));
}

void emit_call(Emitter& emitter, ScalarSlot lanes) {
    const uint32_t next = emitter.listing.position_after(emitter.site());
    stack::pop(emitter, emitter.cf().pop_count);
    ops::only_if(emitter, {lanes, true}, next);
    stack::call(emitter, next);
    ops::go_to(emitter, emitter.site().target);
}

void find_table_entry(Context& context, const Op& op, Files files) {
    const Listing& listing = listing_of(context);
    const uint64_t first = listing.code()[listing[op.position].cf].address;
    files[spare_slot] = listing.position_of(first + files[op.as<ScalarSlot>()]);
}

void emit_jump_table(Emitter& emitter, ScalarSlot lanes) {
    constexpr unsigned first_index_register = 4; // the choices below it are parts of a loop constant
    const unsigned index_register = emitter.cf().jump_table - first_index_register;
    if (index_register >= 2)
        return ops::refuse(emitter, "a jump table that a constant indexes");
    ops::only_if(emitter, {lanes, true}, emitter.listing.position_after(emitter.site()));
    emitter.emit(then_next<find_table_entry>, cf_index_slot + index_register);
    ops::go_to_position_in(emitter, spare_slot);
}

void emit_control(Emitter& emitter) {
    const CfInstruction& cf = emitter.cf();
    const ScalarSlot lanes = passes(cf) ? slots::exec : emitter.zero;
    switch (cf.op) {
    case nop:
    case cf_end:
    case wait_ack: return;
    case call_fs:
        return ops::stop(emitter, Rule::illegal_instruction,
                         std::format("{} has no fetch shader to call", emitter.listing.name(emitter.position())),
                         "give the draw one, as with `fetch_shader: fetch.bin`");
    case push: return stack::push(emitter, lanes);
    case pop: return stack::pop(emitter, cf.pop_count);
    case jump: return jump_if_empty(emitter, lanes);
    case else_:
        if (passes(cf))
            stack::switch_lanes(emitter);
        return jump_if_empty(emitter, slots::exec);
    case loop_start:
    case loop_start_dx10:
    case loop_start_no_al: stack::start_loop(emitter, lanes); return jump_if_empty(emitter, lanes);
    case loop_end: stack::end_trip(emitter, passes(cf)); return jump_if_told(emitter);
    case loop_break:
    case loop_continue: stack::leave_trip(emitter, lanes, cf.op == loop_break, true); return jump_if_told(emitter);
    case call: return emit_call(emitter, lanes);
    case return_: stack::return_from_call(emitter); return ops::go_to_position_in(emitter, spare_slot);
    case jumptable: return emit_jump_table(emitter, lanes);
    default: return ops::refuse(emitter, info(cf.op).mnemonic());
    }
}

bool updates_exec(const Group& group) { return std::ranges::any_of(group.instructions, &AluInstruction::update_exec); }

}

bool may_branch(const CfInstruction& cf) {
    if (info(cf.op).format == CfFormat::fetch)
        return !passes(cf);
    return cf.op == return_ || (info(cf.op).flag == CfInfo::has_target && cf.op != push && cf.op != pop);
}

bool changes_exec(const CfInstruction& cf) {
    return cf.op == push || cf.op == pop || cf.op == alu_pop_after || cf.op == alu_pop2_after ||
           cf.op == alu_else_after || std::ranges::any_of(cf.groups, updates_exec);
}

void emit_control_flow(Emitter& emitter) {
    const CfInstruction& cf = emitter.cf();
    switch (info(cf.op).format) {
    case CfFormat::control: return emit_control(emitter);
    case CfFormat::alu: return start_alu_clause(emitter);
    case CfFormat::alu_extended: return;
    case CfFormat::export_: return emit_export(emitter);
    case CfFormat::fetch:
        start_fetch_clause(emitter);
        if (!passes(cf))
            ops::go_to(emitter, emitter.listing.position_after(emitter.site()));
        return;
    default: return in_pixel_mode(emitter, emit_memory_access);
    }
}

void finish_alu_clause(Emitter& emitter) {
    const CfInstruction& cf = emitter.cf();
    if (emitter.clause.has_next_exec)
        ops::copy_pair(emitter, slots::exec, next_exec_slot);
    if (cf.op == alu_pop_after || cf.op == alu_pop2_after)
        stack::pop(emitter, cf.op == alu_pop_after ? 1 : 2);
    else if (cf.op == alu_else_after)
        stack::switch_lanes(emitter);
    else if ((cf.op == alu_break || cf.op == alu_continue) && emitter.clause.has_failed_lanes)
        stack::leave_trip(emitter, failed_slot, cf.op == alu_break, false);
}

}
