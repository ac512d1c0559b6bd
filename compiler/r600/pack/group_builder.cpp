// An instruction is tried by adding it, checking the whole group against each of the hardware's rules, and taking it
// out again if one is broken. The first broken rule is the reason that the listing gives.
#include "compiler/r600/pack/group_builder.hpp"

#include "isa/r600/limits.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

// What an LDS operation leaves in the queues has to be read in the same clause.
constexpr unsigned room_for_pops = 2;

bool uses_lds(const Member& member) { return member.node.is_lds() || member.node.pops_queue(); }

size_t count_literals(std::span<const Member> members) {
    FixedList<uint32_t, 3 * slot_count> literals;
    for (const Member& member : members)
        for (const Operand& source : member.node.src)
            if (source.is_literal() && std::ranges::find(literals, source.number) == literals.end())
                literals.push_back(source.number);
    return literals.size();
}

bool constants_fit(const Group& group, Generation generation) {
    ConstantPorts ports(generation);
    for (const AluInstruction& instruction : group.instructions)
        if (!std::ranges::all_of(instruction.sources(), [&](Source source) { return ports.book(source); }))
            return false;
    return true;
}

bool ports_fit(const Group& group, std::optional<size_t> in_trans) {
    FixedList<Issued, slot_count> issued;
    for (size_t i = 0; i < group.instructions.size(); ++i)
        issued.push_back({&group.instructions[i], i == in_trans ? Slot::t : Slot::x});
    if (in_trans &&
        std::ranges::count_if(group.instructions[*in_trans].sources(), &Source::is_constant) > max_trans_constants)
        return false;
    return find_bank_swizzles(issued).has_value();
}

}

GroupBuilder::GroupBuilder(Channels& channel_choices, const Schedule& schedule, Generation generation,
                           const Locks& locks, const PackedGroup* previous, unsigned room)
    : channels_(channel_choices), schedule_(schedule), generation_(generation), locks_(locks), previous_(previous),
      room_(room) {
    members_.reserve(slot_count);
}

// A predicated instruction leaves PV undefined in the other lanes, and where a relative one wrote is not known.
// Mesa forwards nothing to or from an operation on doubles.
std::optional<Slot> GroupBuilder::forwarding_slot(const Operand& source) const {
    if (previous_ == nullptr || !source.is_temp() || source.relative)
        return std::nullopt;
    for (const Member& member : previous_->members)
        if (member.node.dst == Operand::of(source.cell) && !member.node.condition.is_temp() &&
            !info(member.node.op).has(flag::doubles))
            return member.slot;
    return std::nullopt;
}

std::optional<unsigned> GroupBuilder::fixed_channel(const Member& member) const {
    if (member.node.is_lds() || info(member.node.op).has(flag::loads_address) || member.node.op == AluOp::group_barrier)
        return 0;
    if (member.node.has_parts() || member.node.op == AluOp::mbcnt_32hi_int)
        return member.node.component;
    return member.node.dst.is_temp() ? channels_.chosen(member.node.dst.cell) : std::nullopt;
}

std::optional<std::string_view> GroupBuilder::lock_constants(const Node& node, Locks& locks) const {
    for (const Operand& source : node.src) {
        if (source.kind != Operand::Kind::uniform || std::ranges::find(locks, lock_for(source)) != locks.end())
            continue;
        if (locks.size() == traits_of(generation_).kcache_sets)
            return "the next instruction needs constants that the clause has no lock left for";
        locks.push_back(lock_for(source));
    }
    return std::nullopt;
}

// The slots that Cayman takes for what the trans slot did before it, a bit for each. 0 for anything else.
unsigned GroupBuilder::spread_of(const Member& member) const {
    const AluInfo& row = info(member.node.op);
    const Unit unit = row.on(generation_).unit;
    if (row.on(Generation::evergreen).unit != Unit::trans || (unit != Unit::three && unit != Unit::four))
        return 0;
    return unit == Unit::four || fixed_channel(member) == 3U ? 0xf : 0x7;
}

unsigned GroupBuilder::slots_used() const {
    unsigned used = 0;
    for (const Member& member : members_)
        used += std::max(std::popcount(spread_of(member)), 1);
    return used;
}

bool GroupBuilder::slots_fit(std::optional<size_t> in_trans) const {
    const auto unit_of = [&](size_t i) { return info(members_[i].node.op).on(generation_).unit; };
    unsigned taken = 0;
    for (size_t i = 0; i < members_.size(); ++i) {
        if (i == in_trans)
            continue;
        const unsigned own =
            spread_of(members_[i]) | (fixed_channel(members_[i]) ? 1U << *fixed_channel(members_[i]) : 0);
        if (unit_of(i) == Unit::trans || (taken & own) != 0)
            return false;
        taken |= own;
    }
    const size_t in_vector = slots_used() - (in_trans ? 1 : 0);
    if (!in_trans || in_vector > channels)
        return in_vector <= channels;
    if (!traits_of(generation_).has_trans_slot())
        return false;
    // Mesa leaves the trans slot empty beside LDS operations.
    if (unit_of(*in_trans) == Unit::vector || unit_of(*in_trans) == Unit::four ||
        std::ranges::any_of(members_, uses_lds))
        return false;
    // An instruction that either unit can run gets to the trans slot only by finding its own slot taken.
    const auto own = fixed_channel(members_[*in_trans]);
    return unit_of(*in_trans) == Unit::trans || in_vector == channels || (own && (taken >> *own & 1) != 0);
}

std::optional<std::string_view> GroupBuilder::arrange(const Locks& locks, bool is_pop) {
    FixedList<std::optional<size_t>, slot_count + 1> choices;
    for (size_t choice = members_.size() + 1; choice-- > 0;) {
        if (const auto in_trans = choice == members_.size() ? std::nullopt : std::optional(choice); slots_fit(in_trans))
            choices.push_back(in_trans);
    }
    if (choices.empty())
        return "the slots that the next instruction can use are taken";

    // Values that are live together will be in different GPRs, so any numbers that tell them apart will do.
    FixedList<Cell, 3 * slot_count> cells;
    const Group group = to_machine(members_, locks, [&](Cell cell) {
        const auto number = std::ranges::find(cells, cell) - cells.begin();
        cells.push_back(cell);
        return Source::gpr(static_cast<unsigned>(number), schedule_.channel_of(cell));
    });
    if (!constants_fit(group, generation_))
        return traits_of(generation_).constant_ports == 2 ? "both constant ports are taken"
                                                          : "all four constant ports are taken";
    const unsigned size = group.size() + slots_used() - unsigned(members_.size());
    if (size + (is_pop ? 0 : room_for_pops) > room_)
        return "the clause is full";
    for (const std::optional<size_t> in_trans : choices) {
        if (ports_fit(group, in_trans)) {
            in_trans_ = in_trans;
            size_ = size;
            return std::nullopt;
        }
    }
    return "no bank swizzles let the next instruction read its GPRs too";
}

void GroupBuilder::add_member(const Node& node, bool sets_predicate) {
    Member& member = members_.emplace_back(Member{.node = node, .sets_predicate = sets_predicate});
    for (size_t i = 0; i < info(node.op).sources().size() && !info(node.op).has(flag::doubles); ++i)
        member.forwarded[i] = forwarding_slot(node.src[i]);
}

std::optional<std::string_view> GroupBuilder::try_add(const Node& node, bool sets_predicate) {
    const size_t before = members_.size();
    if (node.has_parts())
        std::ranges::for_each(parts_of(node), [&](const Node& part) { add_member(part, false); });
    else
        add_member(node, sets_predicate);

    Locks locks = locks_;
    std::optional<std::string_view> obstacle;
    if (members_.size() > slot_count)
        obstacle = "the next instruction needs more slots than are left";
    else if (std::ranges::count_if(members_, [](const Member& each) { return each.node.is_lds(); }) > 1)
        obstacle = "a group has room for one LDS operation";
    else if (count_literals(members_) > max_literals)
        obstacle = "all four literals are taken";
    for (size_t i = before; i < members_.size() && !obstacle; ++i)
        obstacle = lock_constants(members_[i].node, locks);
    if (!obstacle)
        obstacle = arrange(locks, node.pops_queue());
    if (obstacle)
        members_.resize(before);
    else
        locks_ = locks;
    return obstacle;
}

void GroupBuilder::add_copies() {
    for (size_t i = members_.size(); i-- > 0;) {
        const unsigned spread = spread_of(members_[i]);
        for (uint8_t slot = 0; slot < channels; ++slot) {
            if ((spread >> slot & 1) == 0 || slot == members_[i].channel)
                continue;
            Member& copy = members_.emplace_back(Member(members_[i]));
            copy.node.dst = {};
            copy.node.assignment.reset();
            std::tie(copy.slot, copy.channel) = std::pair(Slot(slot), slot);
        }
    }
}

PackedGroup GroupBuilder::finish(std::string_view why_no_more) {
    unsigned free_slots = 0xf;
    for (const Member& member : members_)
        free_slots &= ~spread_of(member);
    for (const bool fixed : {true, false}) {
        for (size_t i = 0; i < members_.size(); ++i) {
            Member& member = members_[i];
            if (i == in_trans_ || fixed_channel(member).has_value() != fixed)
                continue;
            member.channel = static_cast<uint8_t>(
                fixed ? *fixed_channel(member)
                      : channels_.emptiest(spread_of(member) != 0 ? spread_of(member) : free_slots));
            free_slots &= ~(1U << member.channel);
        }
    }
    for (size_t i = 0; i < members_.size(); ++i) {
        if (i != in_trans_) {
            members_[i].slot = static_cast<Slot>(members_[i].channel);
            channels_.note_write(members_[i].node.dst, members_[i].channel);
        }
    }
    if (in_trans_) {
        Member& member = members_[*in_trans_];
        member.slot = Slot::t;
        member.channel = static_cast<uint8_t>(fixed_channel(member).value_or(channels_.emptiest()));
        channels_.note_write(member.node.dst, member.channel);
    }
    add_copies();
    std::ranges::sort(members_, {}, &Member::slot);
    return {std::move(members_), why_no_more};
}

}
