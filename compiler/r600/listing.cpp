#include "compiler/r600/listing.hpp"

#include "isa/r600/encoding.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {

Program to_program(Listing listing, const Target& target, const std::vector<std::string>& files) {
    lay_out(listing.code);
    Program program{.target = target,
                    .code = encode(listing.code, target.generation),
                    .header = listing.header,
                    .debug = {.files = files}};
    DebugInfo& debug = program.debug;
    const auto describe = [&](const Listing::Note& note, uint32_t address) {
        for (uint32_t at = address; const Listing::Origin& origin : note.origins) {
            debug.lines.push_back({at, origin.line});
            if (origin.assignment)
                debug.assignments.emplace_back(*origin.assignment).address = at;
            at += 8;
        }
        if (!note.remark.empty())
            debug.remarks.push_back({address, std::string(note.remark)});
        if (note.explanation)
            debug.explanations.emplace_back(*note.explanation).address = address;
    };
    for (uint32_t position = 0; position < listing.code.size(); ++position) {
        describe(listing.notes[position].own, 8 * position);
        for (size_t member = 0; const Listing::Note& note : listing.notes[position].members)
            describe(note, listing.code[position].address_of(member++));
    }
    std::ranges::sort(debug.lines, {}, &DebugInfo::Line::address);
    std::ranges::sort(debug.remarks, {}, &DebugInfo::Note::address);
    std::ranges::sort(debug.assignments, {}, &DebugInfo::Assignment::address);
    std::ranges::sort(debug.explanations, {}, &DebugInfo::Explanation::address);
    return program;
}

}
