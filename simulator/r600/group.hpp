#pragma once

#include "simulator/r600/emitter.hpp"
#include "simulator/r600/handlers.hpp"

namespace lanewise::sim::r600 {

// An ALU source as it was before its group: a constant, or else a row.
struct Value {
    RowSlot row;
    InputModifier modifier;
    std::optional<uint32_t> constant; // with its modifier applied
};

// One instruction of the group that is being translated.
struct Member {
    const AluInstruction* alu = nullptr;
    Slot slot = Slot::x;
    ScalarSlot lanes = slots::exec; // those that it acts in
    std::array<Value, 3> sources;

    std::optional<RowSlot> result; // where its result goes, if anything reads that
    ScalarSlot result_lanes = 0;   // a temporary is written in every lane, which is quicker
    bool is_done = false;

    // For an operation that spans slots: this one's part of the result, once any of them has worked it out.
    std::optional<RowSlot> share;

    const AluInfo& row() const { return info(alu->op); }
};

struct GroupContext {
    Emitter& emitter;
    std::vector<Member> members;

    Member* in_slot(unsigned slot);

    // May emit an op that fills one of the staging rows.
    RowSlot row_of(const Value& value, unsigned staging_row) const;

    // Runs `member`'s function on these rows. A predicate goes to outcome_slot.
    void compute(const Member& member, RowSlot to, ScalarSlot lanes, const std::array<RowSlot, 3>& sources) const;
    void help(Helper helper, RowSlot to, ScalarSlot lanes, const std::array<RowSlot, 3>& sources) const;
};

// May emit ops, which write no register.
Value resolve_source(Emitter& emitter, const Group& group, const Member& member, Source source);

// The row that a relative operand adds.
RowSlot index_row(Emitter& emitter, const AluInstruction& alu);

// What the table's meaning column names, for the operations that span slots. Their group goes from w to x.
namespace behaviours {

void chained(GroupContext& group, Member& member);
void cube(GroupContext& group, Member& member);
void double_precision(GroupContext& group, Member& member);
void interpolate(GroupContext& group, Member& member);

// And for two more that only a pixel shader has.
void load_parameter(GroupContext& group, Member& member);
void kill(GroupContext& group, Member& member);

}

// A PRED_SET's result, from the outcome: 0.0 where it is true, and 1.0 elsewhere.
void write_predicate_result(GroupContext& group, RowSlot to, ScalarSlot lanes);

}
