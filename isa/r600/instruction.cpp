#include "isa/r600/instruction.hpp"

#include <algorithm>
#include <cctype>

namespace lanewise::r600 {

std::string OpcodeInfo::mnemonic() const {
    std::string text(name.substr(0, name.size() - (name.ends_with('_') ? 1 : 0)));
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    return text;
}

std::optional<Source> inline_constant(uint32_t bits) {
    const auto* found = std::ranges::find(inline_constant_bits, bits);
    if (found == inline_constant_bits.end())
        return std::nullopt;
    return Source{static_cast<uint16_t>(sel::zero + (found - inline_constant_bits.begin()))};
}

bool AluInstruction::is_relative() const { return dst_relative || std::ranges::any_of(sources(), &Source::relative); }

std::optional<unsigned> AluInstruction::address_channel_loaded(Generation generation) const {
    if (!info(op).has(flag::loads_address) || index_register_loaded(generation))
        return std::nullopt;
    return traits_of(generation).has_address_channels && op != AluOp::mova_gpr_int ? dst_channel : 0;
}

std::optional<unsigned> AluInstruction::index_register_loaded(Generation generation) const {
    constexpr unsigned first_destination = 2;
    const unsigned number = dst_gpr - first_destination;
    return op == AluOp::mova_int && generation == Generation::cayman && number < 2 ? std::optional(number)
                                                                                   : std::nullopt;
}

uint32_t CfInstruction::address_of(size_t member) const {
    size_t units = address + (groups.empty() ? 2 * member : 0);
    for (size_t i = 0; i < member && i < groups.size(); ++i)
        units += groups[i].size();
    return static_cast<uint32_t>(8 * units);
}

std::array<KcacheLock, kcache_sets> kcache_locks(const Code& code, size_t position) {
    const bool extended = position != 0 && code[position - 1].op == CfOp::alu_extended;
    const auto more = extended ? code[position - 1].kcache : std::array<KcacheLock, 2>{};
    return {code[position].kcache[0], code[position].kcache[1], more[0], more[1]};
}

}
