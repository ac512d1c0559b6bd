#include "isa/assembly/listing_writer.hpp"
#include "isa/r600/assembler/assembler.hpp"
#include "isa/r600/encoding.hpp"
#include "isa/r600/printer.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::r600 {
namespace {

using assembly::ListingWriter;

// Such as Mesa's, which lays its clauses out in the order of the control flow.
bool has_own_layout(const Code& code) {
    Code usual = code;
    lay_out(usual);
    return !std::ranges::equal(code, usual, {}, &CfInstruction::address, &CfInstruction::address);
}

ListingWriter writer_for(const Program& program, const Code& code, const ListingOptions& options) {
    std::vector<uint32_t> places;
    for (uint32_t position = 0; position <= code.size(); ++position)
        places.push_back(8 * position);
    ListingWriter out(program, options, places, {"x", "y", "z", "w", "t", "X", "Y", "Z", "W", "T"});
    for (const CfInstruction& cf : code) {
        if (info(cf.op).flag == CfInfo::has_target)
            out.name_target(int64_t{8} * cf.address);
    }
    return out;
}

void write_clause(ListingWriter& out, const CfInstruction& cf, const Locks& locks, Generation generation) {
    uint32_t address = 8 * cf.address;
    for (const FetchInstruction& fetch : cf.fetches) {
        out.write_source(address);
        out.write_instruction("    " + print(fetch), address, 4);
        address += 16;
    }
    for (const Group& group : cf.groups) {
        out.write_source(address);
        const std::vector<std::string> lines = print(group, locks, generation);
        for (uint32_t i = 0; i < lines.size(); ++i)
            out.write_instruction(" " + lines[i], address + 8 * i, i + 1 == lines.size() ? 2 * (group.size() - i) : 2);
        address += 8 * group.size();
    }
}

std::string structured_listing(const Program& program, const Code& code, const ListingOptions& options) {
    ListingWriter out = writer_for(program, code, options);
    const bool places_clauses = has_own_layout(code);
    for (uint32_t position = 0; position < code.size(); ++position) {
        const CfInstruction& cf = code[position];
        out.write_labels(8 * position);
        if (!cf.has_clause())
            out.write_source(8 * position);
        const std::string text =
            print(cf, info(cf.op).flag == CfInfo::has_target ? out.label_at(int64_t{8} * cf.address) : "");
        out.write_instruction(places_clauses && cf.has_clause() ? std::format("{} at:{}", text, cf.address) : text,
                              8 * position, 2);
        write_clause(out, cf, kcache_locks(code, position), program.target.generation);
    }
    out.write_labels(static_cast<uint32_t>(8 * code.size()));
    return out.text();
}

bool reproduces(const std::string& text, const Program& program) {
    try {
        return read_assembly(text, "", program.target).code == program.code;
    } catch (const InputError&) {
        return false;
    }
}

// What could be read stays as comments, above the words themselves.
std::string raw_listing(const Program& program, std::string_view structured, std::string_view reason) {
    std::string text = std::format("; The code is given as words, since {}.\n", reason);
    for (const std::string_view line : split_lines(structured))
        text += std::format("{}{}\n", line.starts_with(".set ") || line.empty() ? "" : "; ", line);
    for (std::span<const uint32_t> rest = program.code; !rest.empty();
         rest = rest.subspan(std::min<size_t>(rest.size(), 2)))
        text += std::format("    {}\n", assembly::words_directive(rest.first(std::min<size_t>(rest.size(), 2))));
    return text;
}

}

std::string listing_of(const Program& program, const ListingOptions& options) {
    const DecodedCode decoded = decode(program.code, program.target.generation);
    std::string text = structured_listing(program, decoded.code, options);
    if (decoded.problem)
        return raw_listing(program, text,
                           std::format("at address {:#x} {}", decoded.problem->address, decoded.problem->message));
    return reproduces(text, program) ? text : raw_listing(program, text, "it has bits that no instruction uses");
}

}
