#include "driver/debugger/code/group_details.hpp"

#include "isa/r600/abi.hpp"
#include "isa/r600/limits.hpp"
#include "isa/r600/printer.hpp"
#include "simulator/stepper.hpp"

#include <algorithm>

namespace lanewise::debugger {
namespace {

using namespace r600;

void add_slot(std::string& slots, Slot slot) {
    if (const char name = slot_names[size_t(slot)]; !slots.contains(name))
        slots += name;
}

class Description {
public:
    Description(const r600::Code& code, size_t position, size_t member, Generation generation)
        : clause_(code[position]), locks_(kcache_locks(code, position)), member_(member), generation_(generation) {}

    GroupDetails run() {
        const Group& group = clause_.groups[member_];
        details_ = {.clause = info(clause_.op).mnemonic(), .position = member_, .clause_groups = clause_.groups.size()};
        details_.slots.resize(traits_of(generation_).slots);
        details_.literals.assign(group.literals.begin(), group.literals.end());
        for (const Issued issued : assign_slots(group, generation_))
            add_instruction(issued, group);
        for (unsigned set = 0; set < kcache_sets; ++set) {
            const unsigned first = locks_[set].line * kcache_line, count = locked_constants(locks_[set]);
            if (count != 0)
                details_.locks.push_back(
                    std::format("KC{} = CB{}[{}:{}]", set, locks_[set].bank, first, first + count - 1));
        }
        return std::move(details_);
    }

private:
    void add_instruction(Issued issued, const Group& group) {
        const AluInstruction& alu = *issued.instruction;
        const bool has_swizzle = alu.bank_swizzle < swizzle_count(issued.slot);
        details_.slots[size_t(issued.slot)] = {print(alu, {group.literals.begin(), group.literals.end()}, locks_),
                                               has_swizzle ? swizzle_name(issued.slot, alu.bank_swizzle) : "illegal"};
        if (has_swizzle)
            add_ports(issued);
        for (const Source source : alu.sources()) {
            if (source.is_forwarded())
                add_forward(source.selector == sel::ps ? Slot::t : Slot(source.channel), issued.slot);
            if (source.is_kcache() || source.is_file_constant())
                add_constant(source);
        }
    }

    // Each instruction is booked by itself, so that in an illegal group both GPRs that want one port are shown.
    void add_ports(Issued issued) {
        ReadPorts ports;
        ports.book(issued, issued.instruction->bank_swizzle);
        for (unsigned cycle = 0; cycle < read_cycles; ++cycle) {
            for (unsigned channel = 0; channel < channels; ++channel) {
                if (!ports.at(cycle, channel))
                    continue;
                GroupDetails::Port& port = details_.ports[cycle][channel];
                const std::string gpr = print(*ports.at(cycle, channel));
                port.gpr += port.gpr.contains(gpr) ? "" : port.gpr.empty() ? gpr : "/" + gpr;
                add_slot(port.slots, issued.slot);
            }
        }
    }

    void add_forward(Slot from, Slot to) {
        auto known = std::ranges::find(details_.forwards, forwarding_place(from), &GroupDetails::Forward::place);
        if (known == details_.forwards.end())
            known = details_.forwards.insert(known, {forwarding_place(from), producer_in(from)});
        add_slot(known->slots, to);
    }

    std::string producer_in(Slot slot) const {
        if (member_ == 0)
            return "nothing";
        for (const Issued issued : assign_slots(clause_.groups[member_ - 1], generation_)) {
            if (issued.slot == slot)
                return info(issued.instruction->op).mnemonic();
        }
        return "nothing";
    }

    void add_constant(Source source) {
        const bool is_in_file = source.is_file_constant();
        const KcacheLock lock = is_in_file ? KcacheLock{.bank = abi::constant_file_bank} : locks_[source.kcache_set()];
        const unsigned index =
            is_in_file ? source.selector - sel::first_file_constant : lock.line * kcache_line + source.kcache_index();
        const std::string name = is_in_file
                                     ? print(Source{source.selector, source.channel})
                                     : std::format("CB{}[{}].{}", lock.bank, index, channel_names[source.channel]);
        if (!source.relative && !std::ranges::contains(details_.constants, name, &GroupDetails::Constant::name))
            details_.constants.push_back({name, lock.bank, index * channels + source.channel});
    }

    const CfInstruction& clause_;
    Locks locks_;
    size_t member_;
    Generation generation_;
    GroupDetails details_;
};

}

GroupDetails describe_group(const r600::Code& code, size_t position, size_t member, Generation generation) {
    return Description(code, position, member, generation).run();
}

Place forwarding_place(Slot slot) {
    return Place::vector(slot == Slot::t ? unsigned{sim::rows::ps} : sim::rows::pv + unsigned(slot));
}

}
