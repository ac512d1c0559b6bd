#pragma once

#include "compiler/r600/pack/channels.hpp"

namespace lanewise::r600::codegen {

// Fills one group. Which member takes the trans slot is decided afresh with each addition, and the channels that are
// still free only at the end, so that an early choice never keeps a later instruction out.
class GroupBuilder {
public:
    // `previous` is the group to forward results from, if any, and `room` what is left of the clause.
    GroupBuilder(Channels& channel_choices, const Schedule& schedule, Generation generation, const Locks& locks,
                 const PackedGroup* previous, unsigned room);

    // Returns why not, or nothing if it has been added.
    std::optional<std::string_view> try_add(const Node& node, bool sets_predicate = false);

    std::span<const Member> members() const { return members_; }
    const Locks& locks() const { return locks_; }
    unsigned size() const { return size_; }
    unsigned slots_used() const;

    PackedGroup finish(std::string_view why_no_more);

private:
    std::optional<Slot> forwarding_slot(const Operand& source) const;
    std::optional<unsigned> fixed_channel(const Member& member) const;
    std::optional<std::string_view> lock_constants(const Node& node, Locks& locks) const;
    unsigned spread_of(const Member& member) const;
    void add_copies();
    bool slots_fit(std::optional<size_t> in_trans) const;
    std::optional<std::string_view> arrange(const Locks& locks, bool is_pop);
    void add_member(const Node& node, bool sets_predicate);

    Channels& channels_;
    const Schedule& schedule_;
    const Generation generation_;
    Locks locks_;
    const PackedGroup* previous_;
    const unsigned room_;

    std::vector<Member> members_;
    std::optional<size_t> in_trans_;
    unsigned size_ = 0;
};

}
