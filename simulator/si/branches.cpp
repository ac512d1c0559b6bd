#include "simulator/check/flows.hpp"
#include "simulator/si/behaviours.hpp"

namespace lanewise::sim::si {
namespace {

constexpr const char* fix_for_target = "correct the target";

std::string goes_nowhere(const Listing& listing, uint32_t position, int64_t address) {
    return std::format("{} goes to {:#x}, where there is no instruction", listing.name(position), address);
}

Condition condition_of(const Emitter& emitter) {
    const Opcode opcode = emitter.instruction().opcode;
    const Implicit& reads = emitter.row().profile.reads;
    return {.tested = reads.scc ? scc_slot : emitter.scalar(reads.vcc ? vcc : exec),
            .is_mask = !reads.scc,
            .if_zero = opcode == Opcode::s_cbranch_scc0 || opcode == Opcode::s_cbranch_vccz ||
                       opcode == Opcode::s_cbranch_execz};
}

// Tells the next op to go to an absolute address. Fails, and stops the wave, if no instruction is there.
bool set_jump_target(Context& context, const Op* op, Files files, uint64_t target) {
    const Listing& listing = listing_of(context);
    const auto address = int64_t(target - listing.code_address());
    if (!listing.holds(address)) {
        context.stop(*op, Rule::illegal_instruction, goes_nowhere(listing, op->position, address), fix_for_target);
        return false;
    }
    files[jump_slot] = listing.position_of(uint32_t(address));
    return true;
}

// Makes a handler of a function that returns whether the wave continues.
template <bool (*Work)(Context&, const Op*, Files)>
void then_jump(Context& context, const Op* op, Files files) {
    if (Work(context, op, files)) [[clang::musttail]]
        return run_next(context, op, files);
}

bool find_jump_target(Context& context, const Op* op, Files files) {
    return set_jump_target(context, op, files, files.pair(op->as<ScalarSlot>()));
}

// Forks keep a stack in the first SGPRs, with a lane mask and an address in each four. MODE has its depth.
uint32_t fork_depth(Files files) { return files[slots::mode] >> fork_depth_shift; }

struct Fork {
    ScalarSlot condition; // for a join, the depth at which both sides have run
    ScalarSlot target;
    uint64_t next;
};

bool has_stack_entry(Context& context, const Op& op, uint32_t index) {
    if (4 * index < listing_of(context).allocation().sgprs)
        return true;
    context.stop(op, Rule::stack_overflow,
                 std::format("{} needs s[{}:{}] for its stack, which the wave does not have", context.name(op),
                             4 * index, 4 * index + 3),
                 "raise the program's register count, and match each fork with one join");
    return false;
}

// The side with fewer lanes goes first, which keeps the stack within six entries.
bool split_wave(Context& context, const Op* op, Files files) {
    const auto& fork = op->as<Fork>();
    const LaneMask passed = files.exec() & files.pair(fork.condition);
    const LaneMask failed = files.exec() & ~passed;
    const uint64_t target = files.pair(fork.target);
    if (passed == 0 || failed == 0)
        return set_jump_target(context, op, files, failed == 0 ? target : fork.next);
    if (!has_stack_entry(context, *op, fork_depth(files)))
        return false;
    const bool jumps = std::popcount(passed) <= std::popcount(failed);
    files.set_pair(4 * fork_depth(files), jumps ? failed : passed);
    files.set_pair(4 * fork_depth(files) + 2, jumps ? fork.next : target);
    files[slots::mode] += 1U << fork_depth_shift;
    files.set_pair(slots::exec, jumps ? passed : failed);
    return set_jump_target(context, op, files, jumps ? target : fork.next);
}

bool join_sides(Context& context, const Op* op, Files files) {
    const auto& join = op->as<Fork>();
    if (fork_depth(files) == files[join.condition])
        return set_jump_target(context, op, files, join.next);
    files[slots::mode] -= 1U << fork_depth_shift;
    if (!has_stack_entry(context, *op, fork_depth(files)))
        return false;
    files.set_pair(slots::exec, files.pair(4 * fork_depth(files)));
    return set_jump_target(context, op, files, files.pair(4 * fork_depth(files) + 2));
}

uint64_t next_address(const Emitter& emitter) { return emitter.listing.code_address() + emitter.site().next; }

}

void behaviours::fork(Emitter& emitter) {
    const uint64_t label =
        emitter.listing.code_address() + branch_target(emitter.instruction(), emitter.site().address);
    const ScalarSlot target = emitter.row().has(Flag::branches) ? emitter.constant(label) : emitter.scalar(Slot::src1);
    flows::require_scalars(emitter, Sink::branch, {emitter.scalar(Slot::src0), 2});
    flows::require_scalars(emitter, Sink::address, {target, 2});
    emitter.emit(then_jump<split_wave>, Fork{emitter.scalar(Slot::src0), target, next_address(emitter)});
    ops::go_to_position_in(emitter, jump_slot);
}

void behaviours::join(Emitter& emitter) {
    emitter.emit(then_jump<join_sides>, Fork{.condition = emitter.scalar(Slot::src0), .next = next_address(emitter)});
    ops::go_to_position_in(emitter, jump_slot);
}

void behaviours::branch(Emitter& emitter) {
    const Listing& listing = emitter.listing;
    const int64_t target = branch_target(emitter.instruction(), emitter.site().address);
    const bool is_conditional = emitter.site().goes_on();
    if (!listing.holds(target)) {
        if (is_conditional)
            ops::only_if(emitter, condition_of(emitter), emitter.next_position());
        ops::stop(emitter, Rule::illegal_instruction, goes_nowhere(listing, emitter.position(), target),
                  fix_for_target);
    } else if (is_conditional) {
        ops::branch(emitter, condition_of(emitter), listing.position_of(uint32_t(target)), emitter.next_position());
    } else {
        ops::go_to(emitter, listing.position_of(uint32_t(target)));
    }
}

void behaviours::get_pc(Emitter& emitter) {
    ops::copy_pair(emitter, emitter.scalar(Slot::dst), emitter.constant(next_address(emitter)));
}

void behaviours::jump(Emitter& emitter) {
    flows::require_scalars(emitter, Sink::address, {emitter.scalar(Slot::src0), 2});
    emitter.emit(then_jump<find_jump_target>, emitter.scalar(Slot::src0));
    if (emitter.row().profile[Slot::dst])
        get_pc(emitter);
    ops::go_to_position_in(emitter, jump_slot);
}

}
