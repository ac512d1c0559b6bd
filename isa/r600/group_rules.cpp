// The rules on one group: its slots, its constants and its read ports.
#include "isa/r600/limits.hpp"
#include "isa/r600/printer.hpp"
#include "isa/r600/rules.hpp"

#include <algorithm>

namespace lanewise::r600 {
namespace {

char letter(Slot slot) { return slot_names[static_cast<size_t>(slot)]; }

bool selector_exists(Source source, Generation generation) {
    constexpr unsigned parameters = 33;
    if ((source.selector == sel::ps && !traits_of(generation).has_trans_slot()) ||
        (source.selector >= sel::queue_a && source.selector < sel::double_one_low &&
         traits_of(generation).has_old_encoding))
        return false;
    const bool is_named = std::ranges::contains(named_selectors(), source.selector, &NamedSelector::selector);
    return source.is_gpr() || source.is_constant() || is_named ||
           unsigned{source.selector} - sel::first_parameter < parameters;
}

class GroupChecker {
public:
    GroupChecker(const Group& group, uint32_t address, Generation generation)
        : group_(group), address_(address), generation_(generation), issued_(assign_slots(group, generation)) {}

    std::vector<Violation> run() {
        for (const Issued each : issued_)
            check_fields(each);
        for (size_t later = 1; later < issued_.size(); ++later) {
            for (size_t earlier = 0; earlier < later; ++earlier)
                check_pair(issued_[earlier], issued_[later]);
        }
        // Reads cannot be timed until the slots and swizzles make sense.
        const bool can_time_reads = std::ranges::all_of(found_, &Violation::is_disputed);
        check_units();
        check_constants();
        if (can_time_reads && !std::ranges::contains(found_, "trans-constants", &Violation::rule))
            check_read_ports();
        return std::move(found_);
    }

private:
    std::string name(Issued issued) const {
        return std::format("`{}` in slot {}", print(*issued.instruction, group_.literals), letter(issued.slot));
    }

    void report(std::string_view rule, std::string message, std::string fix, bool is_disputed = false) {
        if (!std::ranges::contains(found_, rule, &Violation::rule))
            found_.push_back({Violation::Kind::group, rule, address_, std::move(message), std::move(fix), is_disputed});
    }

    void check_fields(Issued issued) {
        const AluInstruction& alu = *issued.instruction;
        for (const Source source : alu.sources()) {
            if (!selector_exists(source, generation_))
                report("reserved-value",
                       std::format("{} reads selector {}, which does not exist on this chip", name(issued),
                                   source.selector),
                       "use a register or a constant");
        }
        const bool is_known_index = alu.index_mode == IndexMode::ar_x ||
                                    (alu.index_mode < IndexMode::loop && traits_of(generation_).has_address_channels) ||
                                    (alu.index_mode >= IndexMode::loop && alu.index_mode <= IndexMode::global_ar_x);
        if (alu.predicate == PredicateSelect::reserved || (alu.is_relative() && !is_known_index))
            report("reserved-value", std::format("{} has a reserved predicate select or index mode", name(issued)),
                   "use one that has a name");
        if (alu.bank_swizzle >= swizzle_count(issued.slot)) {
            report("bank-swizzle",
                   std::format("{} has bank swizzle {}, but that slot has only 0 to {}", name(issued), alu.bank_swizzle,
                               swizzle_count(issued.slot) - 1),
                   "leave the swizzle to the assembler");
        }
    }

    void check_pair(Issued first, Issued second) {
        const AluInstruction &a = *first.instruction, &b = *second.instruction;
        if (first.slot == second.slot) {
            report("slot-taken", std::format("{} needs the slot that {} has taken", name(second), name(first)),
                   second.slot == Slot::t ? "move one of them to another group"
                                          : "write another channel, or move one of them to another group");
        } else if (first.slot > second.slot) {
            report("slot-order", std::format("{} comes after {}", name(second), name(first)),
                   "write a group in the order x, y, z, w, t");
        }
        const bool exclusive =
            a.predicate != b.predicate && a.predicate != PredicateSelect::off && b.predicate != PredicateSelect::off;
        const bool both_write = a.write && b.write && info(a.op).has_result() && info(b.op).has_result();
        if (both_write && !exclusive && a.dst_gpr == b.dst_gpr && a.dst_channel == b.dst_channel &&
            a.dst_relative == b.dst_relative)
            report("double-write",
                   std::format("{} and {} write the same channel{}", name(first), name(second),
                               second.slot == Slot::t ? ", which gets the result of slot t" : ""),
                   "give one of them another register", second.slot == Slot::t);
        const unsigned decides = flag::sets_predicate | flag::kills;
        if (info(a.op).has(decides) && info(b.op).has(decides) && !(a.op == b.op && info(a.op).has(flag::doubles)))
            report("one-predicate", std::format("{} and {} both set a predicate or kill", name(first), name(second)),
                   "give each a group of its own");
    }

    void check_copies(Issued issued) {
        const AluInstruction& alu = *issued.instruction;
        const Unit unit = info(alu.op).on(generation_).unit;
        if (unit != Unit::four && unit != Unit::three)
            return;
        const auto is_copy = [&](Issued other) {
            return other.instruction->op == alu.op && (unit == Unit::four || other.slot != Slot::w);
        };
        const auto copies = std::ranges::count_if(issued_, is_copy);
        if (copies != (unit == Unit::four ? 4 : 3))
            report(unit == Unit::four ? "four-slots" : "three-slots",
                   std::format("{} needs a copy in each of {}, but has {}", name(issued),
                               unit == Unit::four ? "x, y, z and w" : "x, y and z", copies),
                   "add the others, with `_` as their destination if their results are not wanted");

        // What the trans slot did before Cayman is one operation, whose operands every slot has to be given.
        const Issued first = *std::ranges::find(issued_, alu.op, [](Issued each) { return each.instruction->op; });
        if (info(alu.op).on(Generation::evergreen).unit == Unit::trans &&
            !std::ranges::equal(alu.sources(), first.instruction->sources()))
            report("same-sources",
                   std::format("{} and {} are one operation, but read different sources", name(first), name(issued)),
                   "give all copies the same sources, and another operation a group of its own");
    }

    void check_units() {
        for (const Issued each : issued_) {
            const AluInstruction& alu = *each.instruction;
            check_copies(each);
            if (info(alu.op).form == AluForm::lds && each.slot != Slot::x)
                report("lds-slot", std::format("{} is an LDS operation, which only slot x can issue", name(each)),
                       "give it slot x, in a group of its own if that is taken");
            const auto user =
                std::ranges::find_if(issued_, [](Issued other) { return other.instruction->uses_address_register(); });
            if (info(alu.op).has(flag::loads_address) && user != issued_.end())
                report("address-same-group", std::format("{} uses AR while {} loads it", name(*user), name(each)),
                       "load AR in an earlier group");
        }
    }

    void check_constants() {
        ConstantPorts ports(generation_);
        const bool reads_halves = traits_of(generation_).port_channels == 2;
        for (const Issued each : issued_) {
            for (const Source source : each.instruction->sources()) {
                if (!ports.book(source)) {
                    report(
                        "constant-port",
                        std::format(
                            "{} reads {}, but the group's {} constant ports are taken; each reads {} of one constant",
                            name(each), print(source), reads_halves ? "two" : "four",
                            reads_halves ? "the xy or zw half" : "one channel"),
                        "move it to another group, or copy the constant to a register first");
                }
            }
            if (each.slot == Slot::t &&
                std::ranges::count_if(each.instruction->sources(), &Source::is_constant) > max_trans_constants)
                report(
                    "trans-constants",
                    std::format("{} reads three constants, and that slot can take {}", name(each), max_trans_constants),
                    "put one of them in a register, or use a vector slot");
        }
    }

    std::string swizzle_advice() const {
        const std::optional<Swizzles> swizzles = find_bank_swizzles(issued_);
        if (!swizzles)
            return "no bank swizzles fit these reads; split the group, or keep a value in another channel";
        std::string advice = "use the bank swizzles";
        for (size_t i = 0; i < issued_.size(); ++i)
            advice += std::format("{} {} in {}", i == 0 ? "" : ",", swizzle_name(issued_[i].slot, (*swizzles)[i]),
                                  letter(issued_[i].slot));
        return advice;
    }

    void check_read_ports() {
        ReadPorts ports;
        for (const Issued each : issued_) {
            const std::optional<PortConflict> conflict = ports.book(each, each.instruction->bank_swizzle);
            if (!conflict)
                continue;
            const Source source = each.instruction->src[conflict->source];
            const std::string read =
                std::format("{} reads {} in cycle {} ({})", name(each), print(source), conflict->cycle,
                            swizzle_name(each.slot, each.instruction->bank_swizzle));
            if (conflict->kind == PortConflict::Kind::port_taken)
                report("read-port",
                       std::format("{}, when that channel's bank is reading {}", read,
                                   print(*ports.at(conflict->cycle, source.channel))),
                       swizzle_advice());
            else if (conflict->kind == PortConflict::Kind::too_early)
                report("trans-cycle", read + ", when the slot is still reading its constants", swizzle_advice());
            else
                report("queue-cycle", read + ", but an LDS queue can be read only in cycle 0", swizzle_advice());
            return;
        }
    }

    const Group& group_;
    uint32_t address_;
    Generation generation_;
    FixedList<Issued, slot_count> issued_;
    std::vector<Violation> found_;
};

}

std::vector<Violation> check_group(const Group& group, uint32_t address, Generation generation) {
    return GroupChecker(group, address, generation).run();
}

}
