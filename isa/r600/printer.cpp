#include "isa/r600/printer.hpp"

#include "isa/r600/limits.hpp"
#include "support/real_literal.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace lanewise::r600 {
namespace {

template <class Instruction>
std::string print_modifiers(const Instruction& instruction, const Instruction& defaults) {
    std::string text;
    for (const Modifier<Instruction>& modifier : modifiers_for(instruction)) {
        const unsigned value = modifier.get(instruction);
        if (value == modifier.get(defaults))
            continue;
        if (modifier.max == 1)
            text += std::format(" {}{}", value == 0 ? "no" : "", modifier.name);
        else if (value < modifier.values.size() && !modifier.values[value].empty())
            text += std::format(" {}:{}", modifier.name, modifier.values[value]);
        else
            text += std::format(" {}:{}", modifier.name, value);
    }
    return text;
}

std::string subscript(unsigned index, bool relative) { return std::format("[{}{}]", relative ? "AR+" : "", index); }

std::string print_gpr(unsigned index, bool relative) {
    return "R" + (relative ? subscript(index, true) : std::to_string(index));
}

std::string dot_channel(unsigned channel) { return {'.', channel_names[channel % channels]}; }

std::string print_swizzle(const Swizzle& swizzle, unsigned count) {
    std::string text = ".";
    for (unsigned i = 0; i < count; ++i)
        text += pick_names[swizzle[i] % pick_names.size()];
    return text;
}

// Bits that are only moved have no type, and show as a float if they look like one.
std::string print_number(uint32_t bits, char type) {
    constexpr float likely_limit = 1 << 20;
    const auto real = std::bit_cast<float>(bits);
    const auto whole = static_cast<int32_t>(bits);
    const bool is_likely = std::abs(real) >= 1 / likely_limit && std::abs(real) <= likely_limit;
    const bool is_inline_float = bits == 0x3f800000 || bits == 0x3f000000;
    if (is_inline_float || (type == 'f' && std::isnormal(real)) || (type == 'm' && is_likely))
        return format_real_literal(real);
    return std::abs(int64_t{whole}) <= 65536 ? std::to_string(whole) : std::format("{:#x}", bits);
}

struct Surroundings {
    std::span<const uint32_t> literals;
    Locks locks;
    bool places_literals = false; // the assembler would put them in another order
};

std::string print_constant(Source source, const Locks& locks) {
    const KcacheLock lock = locks[source.kcache_set()];
    const unsigned index = lock.line * kcache_line + source.kcache_index();
    const std::optional<Source> usual = source_for_constant(locks, lock.bank, index);
    if (usual && usual->selector == source.selector)
        return std::format("CB{}{}", lock.bank, subscript(index, source.relative));
    return std::format("KC{}{}", source.kcache_set(), subscript(source.kcache_index(), source.relative));
}

std::string print_literal(Source source, char type, const Surroundings& around) {
    if (source.channel >= around.literals.size())
        return "literal" + dot_channel(source.channel);
    const uint32_t bits = around.literals[source.channel];
    if (around.places_literals)
        return std::format("lit({}){}", print_number(bits, type), dot_channel(source.channel));
    return source_for_number(bits, type) ? std::format("lit({})", print_number(bits, type)) : print_number(bits, type);
}

std::string print_value(Source source, char type, const Surroundings& around) {
    const std::string channel = dot_channel(source.channel);
    if (source.is_gpr())
        return print_gpr(source.selector, source.relative) + channel;
    if (source.is_kcache())
        return print_constant(source, around.locks) + channel;
    if (const unsigned index = source.selector - sel::first_file_constant; source.is_file_constant())
        return "C" + (source.relative ? subscript(index, true) : std::to_string(index)) + channel;
    if (source.is_parameter())
        return "PARAM" + subscript(source.selector - sel::first_parameter, source.relative) + channel;
    if (source.selector == sel::literal && !source.relative)
        return print_literal(source, type, around);
    if (source.is_constant() && !source.relative && source.channel == 0)
        return print_number(inline_constant_bits[source.selector - sel::zero], type);
    const auto named = std::ranges::find(named_selectors(), source.selector, &NamedSelector::selector);
    if (named != named_selectors().end() && !source.relative)
        return std::string(named->name) + (source.selector == sel::pv || source.channel != 0 ? channel : "");
    return "SELECTOR" + subscript(source.selector, source.relative) + channel;
}

std::string print_source(Source source, char type, const Surroundings& around) {
    const std::string value = print_value(source, type, around);
    const std::string text = source.absolute ? "|" + value + "|" : value;
    if (!source.negate)
        return text;
    // Before a number, a minus sign would be part of it.
    const bool is_number = text[0] == '-' || (text[0] >= '0' && text[0] <= '9');
    const bool means_the_same = type != 'i' && (source.selector == sel::one || source.selector == sel::half);
    return is_number && !means_the_same ? "neg(" + text + ")" : "-" + text;
}

std::string print_alu(const AluInstruction& alu, const Surroundings& around) {
    const AluInfo& row = info(alu.op);
    const bool names_gpr = alu.write || alu.dst_gpr != 0 || alu.dst_relative;
    std::vector<std::string> operands;
    if (row.has_result() || names_gpr || alu.dst_channel != 0)
        operands.push_back((names_gpr ? print_gpr(alu.dst_gpr, alu.dst_relative) : "_") + dot_channel(alu.dst_channel));
    for (size_t i = 0; i < alu.sources().size(); ++i)
        operands.push_back(print_source(alu.src[i], row.sources()[i], around));
    std::string text = row.mnemonic() + (operands.empty() ? "" : " ") + join(operands, ", ");
    text += names_gpr && !alu.write ? " nowrite" : "";
    if (alu.omod != OutputModifier::none)
        text += std::format(" {}", output_modifier_names[static_cast<size_t>(alu.omod)]);
    return text + print_modifiers(alu, {});
}

// Left to itself, the assembler gives each new value the next channel.
bool has_literals_in_order(const Group& group) {
    size_t placed = 0;
    for (const AluInstruction& alu : group.instructions) {
        for (const Source source : alu.sources()) {
            if (source.selector != sel::literal)
                continue;
            if (source.channel > placed || source.channel >= group.literals.size() ||
                std::ranges::find(group.literals, group.literals[source.channel]) != &group.literals[source.channel])
                return false;
            placed = std::max<size_t>(placed, source.channel + 1U);
        }
    }
    return true;
}

std::string print_swizzle_choice(Issued issued) {
    const unsigned swizzle = issued.instruction->bank_swizzle;
    return swizzle < swizzle_count(issued.slot) ? " " + swizzle_name(issued.slot, swizzle)
                                                : std::format(" swizzle:{}", swizzle);
}

std::string print_locks(const CfInstruction& cf) {
    std::string text;
    unsigned set = cf.op == CfOp::alu_extended ? 2 : 0;
    for (const KcacheLock lock : cf.kcache) {
        const unsigned first = lock.line * kcache_line;
        if (lock.mode != KcacheLock::Mode::none) {
            text += std::format(" KC{}:CB{}[{}{}:{}]", set, lock.bank,
                                lock.mode == KcacheLock::Mode::loop_relative ? "LOOP+" : "", first,
                                first + locked_constants(lock) - 1);
        }
        ++set;
    }
    return text;
}

std::string print_memory_operands(const CfInstruction& cf) {
    const std::string index = (cf.type & CfInstruction::indexed) != 0 ? print_gpr(cf.index_gpr, false) : "";
    std::string text =
        info(cf.op).format == CfFormat::rat
            ? std::format(" {} RAT{}{}", info(cf.rat_op).mnemonic(), cf.rat, index.empty() ? "" : "[" + index + "]")
            : std::format(" [{}{}{}]", index, index.empty() ? "" : "+", cf.array_base);
    text += ", " + print_gpr(cf.gpr, cf.gpr_relative) + (cf.channel_mask == 0 ? "" : ".");
    for (unsigned channel = 0; channel < channels; ++channel) {
        if ((cf.channel_mask >> channel & 1) != 0)
            text += channel_names[channel];
    }
    return text + ((cf.type & CfInstruction::acknowledged) != 0 ? " ack" : "");
}

std::string print_operands(const CfInstruction& cf, std::string_view label) {
    switch (info(cf.op).format) {
    case CfFormat::fetch: return "";
    case CfFormat::alu:
    case CfFormat::alu_extended: return print_locks(cf);
    case CfFormat::control:
        if (!label.empty())
            return std::format(" {}", label);
        return info(cf.op).flag == CfInfo::has_target || cf.address != 0 ? std::format(" {}", cf.address) : "";
    case CfFormat::export_:
        return std::format(" {}[{}], {}{}", export_types[cf.type % export_types.size()], cf.array_base,
                           print_gpr(cf.gpr, cf.gpr_relative), print_swizzle(cf.swizzle, channels));
    default: return print_memory_operands(cf);
    }
}

}

std::string print(Source source) { return print_source(source, 'm', {}); }

std::string print(const AluInstruction& instruction, std::span<const uint32_t> literals, const Locks& locks) {
    return print_alu(instruction, {literals, locks});
}

std::vector<std::string> print(const Group& group, const Locks& locks, Generation generation) {
    const Surroundings around{group.literals, locks, !has_literals_in_order(group)};
    const auto issued = assign_slots(group, generation);
    // Any swizzle that is written turns the assembler's search off, and those that are not are then 0.
    const bool all_zero =
        std::ranges::all_of(group.instructions, [](const AluInstruction& alu) { return alu.bank_swizzle == 0; });
    bool must_pin = all_zero && find_bank_swizzles(issued).value_or(Swizzles{}) != Swizzles{};
    std::vector<std::string> lines;
    for (const Issued each : issued) {
        const bool shows_swizzle = each.instruction->bank_swizzle != 0 || std::exchange(must_pin, false);
        lines.push_back(std::format("{} {}: {}{}", lines.empty() ? "  " : "||",
                                    slot_names[static_cast<size_t>(each.slot)], print_alu(*each.instruction, around),
                                    shows_swizzle ? print_swizzle_choice(each) : ""));
    }
    return lines;
}

std::string print(const FetchInstruction& fetch) {
    FetchInstruction defaults = with_default_modifiers(fetch);
    // Which resource it reads is always worth saying.
    if (info(fetch.op).format <= FetchFormat::texture)
        defaults.resource = static_cast<uint8_t>(fetch.resource + 1);
    return std::format("{} {}{}, {}{}{}", info(fetch.op).mnemonic(), print_gpr(fetch.dst_gpr, fetch.dst_relative != 0),
                       print_swizzle(fetch.dst_swizzle, channels), print_gpr(fetch.src_gpr, fetch.src_relative != 0),
                       print_swizzle(fetch.src_swizzle, source_channels(fetch.op)), print_modifiers(fetch, defaults));
}

std::string print(const CfInstruction& cf, std::string_view label) {
    const CfFormat format = info(cf.op).format;
    const bool shows_index = format > CfFormat::export_ && (cf.type & CfInstruction::indexed) != 0;
    const CfInstruction implied{.count = format == CfFormat::control ? uint8_t{0} : cf.count,
                                .index_gpr = shows_index ? cf.index_gpr : uint8_t{0}};
    return info(cf.op).mnemonic() + print_operands(cf, label) + print_modifiers(cf, implied);
}

}
