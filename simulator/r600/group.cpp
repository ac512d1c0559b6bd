// Turns an ALU group into ops that run one after another.
//
// All of a group's instructions read before any writes. Most can still write their register at once, if they go after
// those that read it; only the others need a temporary and a copy. PV and PS cost nothing: they are other names for
// wherever the group before left its results.

#include "simulator/r600/group.hpp"

#include "simulator/check/flows.hpp"
#include "simulator/lanes/access.hpp"
#include "simulator/stepper.hpp"

#include <algorithm>
#include <numbers>

namespace lanewise::sim::r600 {
namespace behaviours {
namespace {

void nothing(GroupContext& /*group*/, Member& /*member*/) {}
void unsupported(GroupContext& group, Member& member) { ops::refuse(group.emitter, member.row().mnemonic()); }

// R600 subtracts by negating a source, which would otherwise take an op of its own.
bool emit_subtraction(GroupContext& group, const Member& member) {
    const auto is_negated = [](const Value& value) { return value.modifier == InputModifier::of(false, true); };
    const size_t negated = is_negated(member.sources[1]) ? 1 : 0;
    if (member.alu->op != AluOp::add || !is_negated(member.sources[negated]) || !member.result ||
        group.emitter.may_round)
        return false;
    group.help(Helper::subtract, *member.result, member.result_lanes,
               {group.row_of(member.sources[1 - negated], 0), member.sources[negated].row});
    return true;
}

void arithmetic(GroupContext& group, Member& member) {
    // Most copies of an operation that Cayman spreads over its slots have no result.
    const bool decides = member.row().has(flag::sets_predicate);
    if ((!member.result && !decides) || emit_subtraction(group, member))
        return;
    Emitter& emitter = group.emitter;
    const AluHandlers handlers = handlers_of(emitter.path, member.alu->op);
    std::array<Value, 3> sources = member.sources;
    if (member.row().has(flag::commutes) && sources[0].constant)
        std::swap(sources[0], sources[1]);

    AluOperands operands{.dst = member.result.value_or(emitter.staging),
                         .lanes = decides ? member.lanes : member.result_lanes,
                         .mask_out = outcome_slot};
    Handler handler = handlers.with_rows;
    for (unsigned i = 0; i < sources.size(); ++i) {
        if (int(i) == handlers.uniform_operand && sources[i].constant) {
            handler = handlers.with_uniform;
            operands.uniform = emitter.constant(*sources[i].constant);
        } else {
            operands.src[i] = group.row_of(sources[i], i);
        }
    }
    ops::compute(emitter, handlers, handler, operands);
}

void compute_as(GroupContext& group, AluOp op, RowSlot to, ScalarSlot lanes, const std::array<RowSlot, 3>& sources) {
    const AluInstruction other{.op = op};
    group.compute({&other}, to, lanes, sources);
}

void of_angle(GroupContext& group, Member& member) {
    Emitter& emitter = group.emitter;
    if (traits_of(emitter.listing.generation()).takes_radians) {
        const RowSlot turns = emitter.temporary();
        const RowSlot factor = emitter.row_of_constant(arith::to_bits(std::numbers::inv_pi_v<float> / 2));
        compute_as(group, AluOp::mul_ieee, turns, emitter.every_lane, {group.row_of(member.sources[0], 0), factor});
        member.sources[0] = {turns};
    }
    arithmetic(group, member);
}

// Its form always has a result.
template <AluOp Plain, OutputModifier Factor>
void scaled(GroupContext& group, Member& member) {
    compute_as(
        group, Plain, *member.result, member.result_lanes,
        {group.row_of(member.sources[0], 0), group.row_of(member.sources[1], 1), group.row_of(member.sources[2], 2)});
    ops::modify_output(group.emitter, {*member.result, member.result_lanes, uint8_t(Factor), false});
}

void predicate(GroupContext& group, Member& member) {
    arithmetic(group, member);
    if (member.result)
        write_predicate_result(group, *member.result, member.result_lanes);
}

void pack_byte(GroupContext& group, Member& member) {
    Emitter& emitter = group.emitter;
    group.help(Helper::pack_byte, member.result.value_or(emitter.staging), member.result_lanes,
               {group.row_of(member.sources[0], 0), emitter.row_of_constant(unsigned(member.slot)), emitter.zeros()});
}

void load_index_register(Emitter& emitter, unsigned number, RowSlot from) {
    ops::read_first_lane(emitter, cf_index_slot + number, from);
    flows::require_scalars(emitter, Sink::index, {cf_index_slot, 2}, slots::exec);
}

void load_address(GroupContext& group, Member& member) {
    Emitter& emitter = group.emitter;
    const Generation generation = emitter.listing.generation();
    RowSlot row = group.row_of(member.sources[0], 0);
    if (const auto number = member.alu->index_register_loaded(generation))
        return load_index_register(emitter, *number, row);
    if (member.row().sources() == "f") {
        const RowSlot real = std::exchange(row, emitter.staging + 1);
        compute_as(group, member.alu->op == AluOp::mova ? AluOp::flt_to_int_rpi : AluOp::flt_to_int_floor, row,
                   emitter.every_lane, {real});
    }
    if (traits_of(generation).has_9_bit_address && member.alu->op != AluOp::mova_gpr_int) {
        const RowSlot unlimited = std::exchange(row, emitter.staging + 1);
        group.help(Helper::fit_address, row, emitter.every_lane, {unlimited});
    }
    ops::copy_row(emitter, emitter.address_row(member.alu->address_channel_loaded(generation).value()), row,
                  member.lanes);
    if (member.result)
        ops::copy_row(group.emitter, *member.result, row, member.result_lanes);
}

void set_index(GroupContext& group, Member& member) {
    load_index_register(group.emitter, member.alu->op == AluOp::set_cf_idx1 ? 1 : 0, group.emitter.address_row(0));
}

void shared_access(GroupContext& group, Member& member) {
    SharedRequest request{.op = member.alu->op, .second_offset = member.alu->lds_offset, .lanes = member.lanes};
    for (unsigned i = 0; i < request.sources.size(); ++i)
        request.sources[i] = group.row_of(member.sources[i], i);
    const FixedList<RowSlot, 2> results = emit_shared_access(group.emitter, request);
    for (size_t queue = 0; queue < results.size(); ++queue)
        group.emitter.clause.queues[queue].push_back(results[queue]);
}

}
}

namespace {

using Behaviour = void (*)(GroupContext&, Member&);

struct Meaning {
    Behaviour emit;
    const Access* access = nullptr;
};

// clang-format off
#define DOES(behaviour) {behaviours::behaviour}
#define ARITH(...) DOES(arithmetic)
#define SET_FLOAT ARITH
#define SET_BITS ARITH
#define CHOOSE ARITH
#define COUNTER ARITH
#define PREDICATE_PUSH ARITH
#define PREDICATE(...) DOES(predicate)
#define ANGLE(...) DOES(of_angle)
#define SCALED(row, factor) {behaviours::scaled<AluOp::row, OutputModifier::factor>}
#define CHAINED(...) DOES(chained)
#define KILL(...) DOES(kill)
#define LOAD(type) {behaviours::shared_access, &load_access<type>}
#define STORE(type) {behaviours::shared_access, &store_access<type>}
#define ATOMIC(...) {behaviours::shared_access, &atomic_access<arith::__VA_ARGS__>}
#define ALU(mnemonic, form, columns, signature, flags, meaning, help) meaning,
// clang-format on
constexpr Meaning meanings[] = {
#include "isa/r600/table/alu.inc"
};

Behaviour behaviour_of(const Member& member) {
    return member.row().has(flag::doubles) ? behaviours::double_precision : meanings[size_t(member.alu->op)].emit;
}

bool spans_slots(const Member& member) {
    const Behaviour behaviour = behaviour_of(member);
    return behaviour == behaviours::double_precision || behaviour == behaviours::chained ||
           behaviour == behaviours::cube || behaviour == behaviours::interpolate;
}

bool writes_gpr(const Member& member) { return member.alu->write && member.row().has_result(); }

bool reads_selector(const Group& group, uint16_t selector, std::optional<unsigned> channel = {}) {
    return std::ranges::any_of(group.instructions, [&](const AluInstruction& alu) {
        return std::ranges::any_of(alu.sources(), [&](Source source) {
            return source.selector == selector && source.channel == channel.value_or(source.channel);
        });
    });
}

struct MaskUpdate {
    ScalarSlot to;
    ScalarSlot rest; // gets the other active lanes
    ScalarSlot before;
    ScalarSlot lanes;
};

void update_mask(Context& /*context*/, const Op& op, Files files) {
    const auto& update = op.as<MaskUpdate>();
    const LaneMask after = (files.pair(update.before) & ~files.pair(update.lanes)) | files.pair(outcome_slot);
    files.set_pair(update.rest, files.exec() & ~after);
    files.set_pair(update.to, after);
}

class GroupEmitter : GroupContext {
public:
    explicit GroupEmitter(Emitter& given)
        : GroupContext{given}, clause_(given.clause), group_(given.cf().groups[given.site().member]),
          later_(std::span(given.cf().groups).subspan(given.site().member + 1)) {}

    void run() {
        const std::array queued{clause_.queues[0].size(), clause_.queues[1].size()};
        for (const Issued issued : assign_slots(group_, emitter.listing.generation()))
            add_member(issued);
        check_reads_after_relative_write(emitter, group_);
        keeps_registers_ = std::ranges::any_of(members, [&](const Member& member) {
            return spans_slots(member) || member.alu->dst_relative || shares_destination(member);
        });
        for (size_t left = members.size(); left > 0; --left)
            emit(next_member());
        if (keeps_registers_) // slot t was emitted first, and its write has to win
            emitter.reverse_pending_writes();
        emitter.finish_writes();
        forward_results();
        for (size_t queue = 0; queue < queued.size(); ++queue) {
            if (queued[queue] != 0 && reads_selector(group_, uint16_t(sel::queue_a_pop + queue))) {
                emitter.pool.give_back(clause_.queues[queue].front());
                clause_.queues[queue].pop_front();
            }
        }
        const auto decider = std::ranges::find_if(members, [](const Member& member) {
            return member.row().has(flag::sets_predicate) && (member.alu->update_exec || member.alu->update_predicate);
        });
        if (decider != members.end())
            update_masks(*decider);
    }

private:
    bool shows_steps() const { return emitter.fidelity == Fidelity::every_step; }

    ScalarSlot lanes_of(const AluInstruction& alu) const {
        if (alu.predicate == PredicateSelect::zero)
            return clause_.has_predicate ? predicate_zero_slot : emitter.zero;
        return alu.predicate == PredicateSelect::one && clause_.has_predicate ? slots::predicate : slots::exec;
    }

    void add_member(Issued issued) {
        Member member{issued.instruction, issued.slot, lanes_of(*issued.instruction)};
        const std::span<const Source> sources = member.alu->sources();
        for (size_t i = 0; i < member.sources.size(); ++i)
            member.sources[i] =
                i < sources.size() ? resolve_source(emitter, group_, member, sources[i]) : Value{.constant = 0};
        members.push_back(member);
    }

    // Which of the two wins must not depend on the order that happens to need no temporary.
    bool shares_destination(const Member& writer) const {
        return writes_gpr(writer) && std::ranges::any_of(members, [&](const Member& other) {
                   return &other != &writer && writes_gpr(other) && other.alu->dst_gpr == writer.alu->dst_gpr &&
                          other.alu->dst_channel == writer.alu->dst_channel;
               });
    }

    bool can_write_at_once(const Member& writer) const {
        if (keeps_registers_)
            return false;
        const RowSlot row = emitter.gpr(writer.alu->dst_gpr, writer.alu->dst_channel);
        const auto reads_row = [&](const Value& source) { return !source.constant && source.row == row; };
        return std::ranges::none_of(members, [&](const Member& other) {
            return &other != &writer && !other.is_done && std::ranges::any_of(other.sources, reads_row);
        });
    }

    // The last one that needs no temporary, or else the last.
    Member& next_member() {
        Member* chosen = nullptr;
        for (Member& member : members)
            chosen = member.is_done ? chosen : &member;
        for (Member& member : members) {
            if (!keeps_registers_ && !member.is_done && (!writes_gpr(member) || can_write_at_once(member)))
                chosen = &member;
        }
        return *chosen;
    }

    bool is_forwarded(const Member& member) const {
        return !later_.empty() && (member.slot == Slot::t ? reads_selector(later_[0], sel::ps)
                                                          : reads_selector(later_[0], sel::pv, unsigned(member.slot)));
    }

    void place_result(Member& member) {
        const AluInstruction& alu = *member.alu;
        member.result_lanes = emitter.every_lane;
        if (writes_gpr(member) && can_write_at_once(member)) {
            member.result = emitter.gpr(alu.dst_gpr, alu.dst_channel);
            member.result_lanes = member.lanes;
        } else if (writes_gpr(member)) {
            const auto index = alu.dst_relative ? std::optional(index_row(emitter, alu)) : std::nullopt;
            member.result = emitter.write_gpr_later(alu.dst_gpr, alu.dst_channel, index, member.lanes);
        } else if (member.row().has_result() && (keeps_registers_ || shows_steps() || is_forwarded(member))) {
            member.result = emitter.temporary();
        }
    }

    void emit(Member& member) {
        if (member.alu->fog_merge)
            ops::refuse(emitter, "merging fog into a colour");
        place_result(member);
        behaviour_of(member)(*this, member);
        if (member.result && member.row().signature[0] != 'i' && !member.row().has(flag::doubles))
            ops::modify_output(emitter,
                               {*member.result, member.result_lanes, uint8_t(member.alu->omod), member.alu->clamp});
        member.is_done = true;
    }

    // A debugger sees PV and PS in rows of their own.
    void forward_results() {
        clause_.forwarded = {};
        for (const Member& member : members) {
            std::optional<RowSlot>& forwarded = clause_.forwarded[size_t(member.slot)];
            forwarded = member.result;
            if (member.result && shows_steps()) {
                forwarded = emitter.register_row(rows::pv + unsigned(member.slot));
                ops::copy_row(emitter, *forwarded, *member.result, slots::exec);
            }
        }
    }

    // Lanes stay active until the clause ends, so only its last group can change the mask itself.
    void update_masks(const Member& decider) {
        flows::require_mask(emitter, Sink::branch, outcome_slot);
        ScalarSlot lanes = decider.lanes;
        if (decider.alu->update_exec && decider.alu->update_predicate && lanes != slots::exec)
            ops::copy_pair(emitter, lanes = spare_slot, decider.lanes);
        if (decider.alu->update_predicate && (!later_.empty() || shows_steps())) {
            const ScalarSlot before = std::exchange(clause_.has_predicate, true) ? slots::predicate : slots::exec;
            emitter.emit(then_next<update_mask>, MaskUpdate{slots::predicate, predicate_zero_slot, before, lanes});
        }
        if (decider.alu->update_exec) {
            clause_.has_failed_lanes = true;
            const ScalarSlot before =
                std::exchange(clause_.has_next_exec, !later_.empty()) ? next_exec_slot : slots::exec;
            emitter.emit(then_next<update_mask>,
                         MaskUpdate{later_.empty() ? slots::exec : next_exec_slot, failed_slot, before, lanes});
        }
    }

    ClauseState& clause_;
    const Group& group_;
    const std::span<const Group> later_;
    bool keeps_registers_ = false; // until all of its results are there
};

}

Member* GroupContext::in_slot(unsigned slot) {
    const auto found = std::ranges::find(members, Slot(slot), &Member::slot);
    return found == members.end() ? nullptr : &*found;
}

RowSlot GroupContext::row_of(const Value& value, unsigned staging_row) const {
    const RowSlot staging = emitter.staging + staging_row;
    if (value.constant)
        return ops::constant_source(emitter, *value.constant, staging);
    if (value.modifier == InputModifier{})
        return value.row;
    ops::stage_row(emitter, staging, value.row, value.modifier);
    return staging;
}

void GroupContext::compute(const Member& member, RowSlot to, ScalarSlot lanes,
                           const std::array<RowSlot, 3>& sources) const {
    const AluHandlers handlers = handlers_of(emitter.path, member.alu->op);
    ops::compute(emitter, handlers, handlers.with_rows,
                 AluOperands{.dst = to, .src = sources, .lanes = lanes, .mask_out = outcome_slot});
}

void GroupContext::help(Helper helper, RowSlot to, ScalarSlot lanes, const std::array<RowSlot, 3>& sources) const {
    ops::compute_exactly(emitter, forms_of(emitter.path, helper),
                         AluOperands{.dst = to, .src = sources, .lanes = lanes, .mask_in = outcome_slot});
}

void write_predicate_result(GroupContext& group, RowSlot to, ScalarSlot lanes) {
    group.help(Helper::select, to, lanes, {group.emitter.row_of_constant(arith::to_bits(1.0F)), group.emitter.zeros()});
}

const Access* access_of(AluOp op) { return meanings[size_t(op)].access; }

void emit_group(Emitter& emitter) { GroupEmitter(emitter).run(); }

}
