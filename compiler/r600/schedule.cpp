#include "compiler/r600/schedule.hpp"

#include "compiler/tokens.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

Source literal_source(Group& group, uint32_t bits) {
    const auto place = std::ranges::find(group.literals, bits) - group.literals.begin();
    if (size_t(place) == group.literals.size())
        group.literals.push_back(bits);
    return {sel::literal, static_cast<uint8_t>(place)};
}

Source uniform_source(const Locks& locks, const Operand& uniform) {
    const auto set = std::ranges::find(locks, lock_for(uniform)) - locks.begin();
    return Source::kcache(static_cast<unsigned>(set), uniform.number / channels % kcache_set_size,
                          uniform.number % channels);
}

Source forwarded_source(Slot from) {
    return from == Slot::t ? Source{sel::ps} : Source{sel::pv, static_cast<uint8_t>(from)};
}

std::string print(const Member& member) {
    std::string note = member.node.dst.is_temp() ? std::format("to channel {}", channel_names[member.channel]) : "";
    for (size_t i = 0; i < member.forwarded.size(); ++i)
        if (const auto from = member.forwarded[i])
            note += std::format("{}source {} from {}", note.empty() ? "" : ", ", i,
                                *from == Slot::t ? "PS" : std::format("PV.{}", slot_names[size_t(*from)]));
    return compiler::annotated(std::format("      {}: {}", slot_names[size_t(member.slot)], print(member.node)),
                               member.node.line, note);
}

}

KcacheLock lock_for(const Operand& uniform) {
    return {KcacheLock::Mode::two_lines, uniform.bank,
            static_cast<uint8_t>(uniform.number / channels / kcache_set_size * 2)};
}

Group to_machine(std::span<const Member> members, const Locks& locks, const std::function<Source(Cell)>& register_of) {
    Group group;
    const auto source_for = [&](const Operand& operand) {
        switch (operand.kind) {
        case Operand::Kind::temp: return register_of(operand.cell);
        case Operand::Kind::constant:
            return operand.is_literal() ? literal_source(group, operand.number) : *inline_constant(operand.number);
        case Operand::Kind::uniform: return uniform_source(locks, operand);
        default: return Source{static_cast<uint16_t>(operand.number), static_cast<uint8_t>(operand.cell.part)};
        }
    };
    for (const Member& member : members) {
        const Node& node = member.node;
        AluInstruction instruction{.op = node.op,
                                   .dst_channel = member.channel,
                                   .dst_relative = node.dst.relative,
                                   .write = node.dst.is_temp(),
                                   .clamp = node.clamp,
                                   .lds_offset = static_cast<uint8_t>(node.offset)};
        for (size_t i = 0; i < instruction.sources().size(); ++i) {
            Source& source = instruction.src[i] =
                member.forwarded[i] ? forwarded_source(*member.forwarded[i]) : source_for(node.src[i]);
            source.relative = node.src[i].relative;
            source.negate = node.src[i].negate;
            source.absolute = node.src[i].absolute;
        }
        if (node.condition.is_temp())
            instruction.predicate = node.when_false ? PredicateSelect::zero : PredicateSelect::one;
        if (node.op == AluOp::mova_gpr_int) // as Mesa has it
            instruction.index_mode = IndexMode::loop;
        instruction.update_predicate = info(node.op).has(flag::sets_predicate);
        instruction.update_exec = instruction.update_predicate && !member.sets_predicate;
        group.instructions.push_back(instruction);
    }
    return group;
}

std::string print(const MachineFunction& function, const Schedule& schedule) {
    std::string text;
    for (size_t block = 0; block < schedule.blocks.size(); ++block) {
        for (const Clause& clause : schedule.blocks[block]) {
            text += !clause.groups.empty()                                ? "  ALU clause\n"
                    : !clause.nodes.empty() && clause.nodes[0].is_fetch() ? "  fetch clause\n"
                                                                          : "";
            for (const PackedGroup& group : clause.groups) {
                text += std::format("    group: {}\n", group.why_no_more);
                for (const Member& member : group.members)
                    text += print(member);
            }
            for (const Node& node : clause.nodes)
                text += compiler::annotated((node.is_fetch() ? "    " : "  ") + print(node), node.line, "");
        }
        text += std::format("{}\n", name_of(function.blocks[block].ending));
    }
    return text;
}

}
