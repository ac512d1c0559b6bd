// The rules that span more than one group: on clauses, on the control flow and on its stack.
#include "isa/r600/limits.hpp"
#include "isa/r600/printer.hpp"
#include "isa/r600/rules.hpp"

#include <algorithm>
#include <bitset>

namespace lanewise::r600 {
namespace {

using Violations = std::vector<Violation>;
using Channels = std::bitset<size_t{max_gprs} * channels>;

size_t bit_of(unsigned gpr, unsigned channel) { return size_t{gpr} * channels + channel; }

void report(Violations& found, std::string_view rule, uint32_t address, std::string message, std::string fix,
            Violation::Kind kind = Violation::Kind::clause) {
    if (found.empty() || found.back().rule != rule || found.back().address != address)
        found.push_back({kind, rule, address, std::move(message), std::move(fix)});
}

// Follows what lives only as long as an ALU clause: PV and PS, AR, the LDS queues and the clause temporaries.
class AluClauseChecker {
public:
    AluClauseChecker(const Locks& locks, Generation generation, Violations& found)
        : locks_(locks), generation_(generation), found_(found) {}

    void check(const CfInstruction& cf, uint32_t cf_address) {
        address_ = cf.address_of(0);
        for (const Group& group : cf.groups) {
            std::ranges::move(check_group(group, address_, generation_), std::back_inserter(found_));
            group_ = &group;
            const auto issued = assign_slots(group, generation_);
            for (const Issued each : issued)
                check_instruction(each, &group == &cf.groups.back());
            advance(issued);
            previous_ = &group;
            address_ += 8 * group.size();
        }
        if (const size_t units = (address_ - cf.address_of(0)) / 8; units > max_alu_clause)
            report(found_, "clause-length", cf_address,
                   std::format("the ALU clause takes {} slots, and may take {}", units, max_alu_clause), "split it");
        if (queued_[0] + queued_[1] > 0) {
            report(found_, "queue-left", last_fill_,
                   std::format("the clause ends with {} LDS results still queued", queued_[0] + queued_[1]),
                   "pop each one, by reading OQAP or OQBP, in this clause");
        }
    }

private:
    std::string name(Issued issued) const {
        return std::format("`{}` in slot {}", print(*issued.instruction, group_->literals, locks_),
                           slot_names[static_cast<size_t>(issued.slot)]);
    }

    void check_instruction(Issued issued, bool is_last_group) {
        const AluInstruction& alu = *issued.instruction;
        for (const Source source : alu.sources())
            check_source(issued, source);
        if (alu.uses_address_register() && !loads_address(*group_))
            check_address(issued);
        if (info(alu.op).has(flag::kills) && !is_last_group)
            report(found_, "kill-last", address_, name(issued) + " is not in its clause's last group",
                   "start a new clause after it");
    }

    void check_address(Issued issued) {
        const AluInstruction& alu = *issued.instruction;
        const bool moves_gpr = alu.dst_relative || std::ranges::any_of(alu.sources(), [](Source each) {
                                   return each.relative && each.is_gpr();
                               });
        const AluOp wanted = moves_gpr ? address_load(generation_) : AluOp::mova_int;
        const std::optional<AluOp> load = address_loads_[alu.address_channel_used()];
        if (!load)
            report(found_, "address-unset", address_,
                   name(issued) + " uses AR, which no earlier group of this clause has loaded",
                   std::format("put a {} before it; AR does not outlive a clause", info(wanted).mnemonic()));
        else if (wanted == AluOp::mova_gpr_int && load != wanted)
            report(found_, "address-kind", address_,
                   std::format("{} moves a GPR by AR, which {} loaded", name(issued), info(*load).mnemonic()),
                   "load it with MOVA_GPR_INT; on this chip the others serve only for constants");
    }

    // Only a read that is sure to meet the write can be told without running the code.
    bool follows_relative_write(const AluInstruction& reader, Source source) const {
        return previous_ != nullptr && source.relative &&
               std::ranges::any_of(previous_->instructions, [&](const AluInstruction& writer) {
                   return writer.write && writer.dst_relative && writer.dst_gpr == source.selector &&
                          writer.dst_channel == source.channel && writer.index_mode == reader.index_mode;
               });
    }

    static bool loads_address(const Group& group) {
        return std::ranges::any_of(group.instructions,
                                   [](const AluInstruction& alu) { return info(alu.op).has(flag::loads_address); });
    }

    void check_source(Issued issued, Source source) {
        const auto reads = [&] { return std::format("{} reads {}", name(issued), print(source)); };
        if (source.selector == sel::ps && !traits_of(generation_).has_trans_slot())
            return; // it is reported as reserved
        if (follows_relative_write(*issued.instruction, source)) {
            report(found_, "relative-write", address_, reads() + " in the group right after the one that writes it",
                   "put a group between them, if only a NOP");
            // AMD documents this rule for R600 and R700. Mesa found that Cypress and Cayman need it too.
            found_.back().is_disputed = generation_ >= Generation::evergreen;
        }
        if (source.is_forwarded() && filled_.none()) {
            report(found_, "forward-first", address_, reads() + " in the first group of its clause",
                   "read a register; PV and PS do not outlive a clause");
        } else if (source.is_forwarded() &&
                   !filled_[source.selector == sel::ps ? static_cast<size_t>(Slot::t) : source.channel]) {
            report(found_, "forward-empty", address_, reads() + ", but the group before has nothing in that slot",
                   "read the slot that made the value, or its register", Violation::Kind::group);
        }
        if (source.is_kcache() && source.kcache_index() >= locked_constants(locks_[source.kcache_set()]))
            report(found_, "kcache-lock", address_, reads() + ", which the clause has not locked",
                   std::format("lock its line, as with KC{}:CB0[0:31], or write the constant as CBn[index]",
                               source.kcache_set()));
        if (source.is_queue() && queued_[(source.selector - sel::queue_a) % 2] == 0)
            report(found_, "queue-empty", address_,
                   reads() + ", but no earlier group of this clause has left a result there",
                   "put the LDS operation in an earlier group of the same clause");
        if (source.is_gpr() && !source.relative && source.selector >= first_clause_temporary &&
            !written_[bit_of(source.selector, source.channel)])
            report(found_, "clause-temporary", address_,
                   reads() + ", a clause temporary that this clause has not written",
                   std::format("keep the value in a register below R{}", first_clause_temporary));
    }

    void advance(const FixedList<Issued, slot_count>& issued) {
        filled_.reset();

        for (unsigned queue = 0; queue < queued_.size(); ++queue) {
            const auto pops = [&](Issued each) {
                return std::ranges::contains(each.instruction->sources(), sel::queue_a_pop + queue, &Source::selector);
            };
            queued_[queue] -= queued_[queue] > 0 && std::ranges::any_of(issued, pops) ? 1 : 0;
        }
        for (const auto [alu, slot] : issued) {
            filled_.set(static_cast<size_t>(slot));
            if (const auto channel = alu->address_channel_loaded(generation_))
                address_loads_[*channel] = alu->op;
            if (alu->write && alu->dst_gpr < max_gprs)
                written_.set(bit_of(alu->dst_gpr, alu->dst_channel));
            queued_[0] += info(alu->op).has(flag::fills_a) ? 1 : 0;
            queued_[1] += info(alu->op).has(flag::fills_b) ? 1 : 0;
            last_fill_ = info(alu->op).has(flag::fills_a) ? address_ : last_fill_;
        }
    }

    Locks locks_;
    Generation generation_;
    Violations& found_;
    const Group* group_ = nullptr;
    const Group* previous_ = nullptr;
    uint32_t address_ = 0;
    std::bitset<slot_count> filled_; // by the group before
    Channels written_;
    std::array<std::optional<AluOp>, channels> address_loads_;
    std::array<unsigned, 2> queued_{};
    uint32_t last_fill_ = 0;
};

bool belongs_in(const FetchInstruction& fetch, CfOp clause, Generation generation) {
    const FetchFormat format = info(fetch.op).format;
    if (format == FetchFormat::gds || format == FetchFormat::tessellation)
        return clause == CfOp::gds;
    if (clause == CfOp::tex || clause == CfOp::tex_ack)
        return format == FetchFormat::texture || !traits_of(generation).has_vertex_clauses;
    return clause != CfOp::gds && format != FetchFormat::texture;
}

void check_fetch(const FetchInstruction& fetch, uint32_t address, Channels& loaded, Violations& found) {
    const bool is_plain_read = info(fetch.op).format == FetchFormat::memory && !fetch.indexed;
    const unsigned sources = is_plain_read                                  ? 0
                             : info(fetch.op).format == FetchFormat::memory ? 1
                                                                            : source_channels(fetch.op);
    for (const uint8_t picked : std::span(fetch.src_swizzle).first(sources)) {
        if (picked < channels && fetch.src_relative == 0 && loaded[bit_of(fetch.src_gpr, picked)]) {
            report(found, "fetch-dependence", address,
                   std::format("`{}` takes its address from {}, which a fetch of the same clause loads", print(fetch),
                               print(Source::gpr(fetch.src_gpr, picked))),
                   "start a new clause before it");
        }
    }
    for (unsigned channel = 0; channel < channels; ++channel) {
        if (fetch.dst_swizzle[channel] != pick::masked && fetch.dst_relative == 0)
            loaded.set(bit_of(fetch.dst_gpr, channel));
    }
}

void check_fetch_clause(const CfInstruction& cf, uint32_t address, Generation generation, Violations& found) {
    const Traits& traits = traits_of(generation);
    if (cf.fetches.size() > traits.fetch_clause)
        report(found, "clause-length", address,
               std::format("the clause has {} fetches, and may have {}", cf.fetches.size(), traits.fetch_clause),
               "split it");
    if (cf.address % 2 != 0)
        report(found, "fetch-alignment", address,
               std::format("the fetch clause starts at byte {}, which is not a multiple of 16", 8 * cf.address),
               "give it an even address");
    Channels loaded;
    for (size_t i = 0; i < cf.fetches.size(); ++i) {
        if (!belongs_in(cf.fetches[i], cf.op, generation))
            report(found, "fetch-kind", cf.address_of(i),
                   std::format("`{}` cannot run in a {} clause", print(cf.fetches[i]), info(cf.op).mnemonic()),
                   traits.has_vertex_clauses ? "use TEX for textures and VTX for buffers"
                                             : "use TEX for textures and buffers, and GDS for the global data share");
        check_fetch(cf.fetches[i], cf.address_of(i), loaded, found);
    }
}

bool is_fetch_shader(const Code& code) {
    return !code.empty() && code.back().op == CfOp::return_ &&
           !std::ranges::contains(code, CfOp::call, &CfInstruction::op);
}

bool starts_loop(CfOp op) {
    return op == CfOp::loop_start || op == CfOp::loop_start_dx10 || op == CfOp::loop_start_no_al;
}

void check_control_flow(const Code& code, size_t position, Violations& found) {
    const CfInstruction& cf = code[position];
    const auto address = static_cast<uint32_t>(8 * position);
    if (info(cf.op).flag == CfInfo::has_target && cf.address >= code.size())
        report(found, "branch-target", address,
               std::format("`{}` goes past the last control-flow instruction, which is number {}", print(cf),
                           code.size() - 1),
               "put an instruction at its target, such as `NOP end_of_program`");
    if (cf.op == CfOp::alu_extended &&
        (position + 1 == code.size() || info(code[position + 1].op).format != CfFormat::alu))
        report(found, "extended-alone", address, "ALU_EXTENDED is not followed by an ALU clause",
               "put it directly before the clause whose constants it locks");
}

}

std::vector<Violation> check_code(const Code& code, Generation generation) {
    Violations found;
    int loops = 0;
    for (size_t position = 0; position < code.size(); ++position) {
        const CfInstruction& cf = code[position];
        const auto address = static_cast<uint32_t>(8 * position);
        check_control_flow(code, position, found);
        if (info(cf.op).format == CfFormat::alu)
            AluClauseChecker(kcache_locks(code, position), generation, found).check(cf, address);
        if (info(cf.op).format == CfFormat::fetch)
            check_fetch_clause(cf, address, generation, found);
        loops += starts_loop(cf.op) ? 1 : cf.op == CfOp::loop_end && loops > 0 ? -1 : 0;
        if (cf.op == CfOp::alu_push_before && loops > 1 && traits_of(generation).loses_nested_pushes)
            report(found, "nested-push", address,
                   "ALU_PUSH_BEFORE is inside two loops, where this chip can lose its push",
                   "write PUSH and then a plain ALU");
    }
    if (!is_fetch_shader(code) &&
        std::ranges::none_of(code, [&](const CfInstruction& cf) { return cf.ends_program(generation); })) {
        report(found, "program-end", static_cast<uint32_t>(code.empty() ? 0 : 8 * (code.size() - 1)),
               "no control-flow instruction ends the program",
               info(CfOp::cf_end).exists_on(generation) ? "add CF_END; this chip ignores `end_of_program`"
                                                        : "add `NOP end_of_program`; an ALU clause has no such bit");
    }
    return found;
}

std::vector<Violation> check_code(const DecodedCode& decoded, Generation generation) {
    if (const auto& problem = decoded.problem)
        return {{problem->in_group ? Violation::Kind::group : Violation::Kind::clause, "encoding", problem->address,
                 problem->message, "check the words, and the address and count of each clause"}};
    return check_code(decoded.code, generation);
}

Violation stack_overflow(const Code& code, size_t position, StackUse use, unsigned entries, Generation generation) {
    return {Violation::Kind::stack,
            "stack-size",
            static_cast<uint32_t>(8 * position),
            std::format("`{}` needs {} stack entries, for {} loops and {} pushes, but the program has {}",
                        print(code[position]), use.entries(generation), use.loops, use.pushes, entries),
            std::format("declare a stack of at least {}", use.entries(generation)),
            use.undisputed_entries(generation) <= entries};
}

std::optional<Violation> check_stack(const Code& code, unsigned entries, Generation generation) {
    using enum CfOp;
    std::optional<Violation> disputed;
    StackUse use;
    for (size_t position = 0; position < code.size(); ++position) {
        const CfOp op = code[position].op;
        use.pushes += op == push || op == alu_push_before ? 1 : 0;
        use.loops += starts_loop(op) ? 1 : 0;
        if (use.undisputed_entries(generation) > entries)
            return stack_overflow(code, position, use, entries, generation);
        if (use.entries(generation) > entries && !disputed)
            disputed = stack_overflow(code, position, use, entries, generation);
        use.pushes -= std::min(use.pushes, op == pop              ? code[position].pop_count
                                           : op == alu_pop_after  ? 1U
                                           : op == alu_pop2_after ? 2U
                                                                  : 0U);
        use.loops -= op == loop_end && use.loops > 0 ? 1 : 0;
    }
    return disputed;
}

}
