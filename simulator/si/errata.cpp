#include "simulator/si/errata.hpp"

#include "isa/si/operand_rules.hpp"

#include <algorithm>

namespace lanewise::sim::si {

bool is_dropped_export(const Listing& listing, const Instruction& instruction) {
    return instruction.opcode == Opcode::exp && instruction.target <= export_target::depth &&
           instruction.src[0].is_none() && !std::ranges::all_of(instruction.src, &Operand::is_none) &&
           !listing.header().predates_errata;
}

std::vector<Finding> find_errata(const Listing& listing) {
    std::vector<Finding> findings;
    std::vector<bool> has_unread_carry; // computed on demand
    for (const uint32_t position : listing.instruction_positions()) {
        const Instruction& instruction = listing[position].instruction;
        const auto warn = [&](std::string_view effect, const char* fix) {
            findings.push_back({.rule = Rule::erratum,
                                .severity = Severity::warning,
                                .address = listing[position].address,
                                .message = std::format("{} {}", listing.name(position), effect),
                                .fix = fix});
        };
        if (is_dropped_export(listing, instruction))
            warn("writes nothing, because the hardware tests only the X bit of the enable mask",
                 "also export a VGPR in the X channel");
        if (find_modified_integer_source(instruction))
            warn("has neg or abs on an integer source, which changes only its sign bit",
                 "use v_xor_b32 or v_and_b32 for the sign bit, and v_sub_i32 to negate");
        if (instruction.opcode != Opcode::v_div_scale_f64)
            continue;
        if (has_unread_carry.empty())
            has_unread_carry = find_unread_carries(listing, false);
        if (!has_unread_carry[position])
            warn("writes a mask that is read later, but that mask is unreliable on gfx6",
                 "compute the mask by comparing the high dwords of each operand before and after scaling");
    }
    return findings;
}

}
