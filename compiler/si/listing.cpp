#include "compiler/si/listing.hpp"

#include "isa/si/encoding.hpp"
#include "isa/si/printer.hpp"

#include <map>

namespace lanewise::si::codegen {
namespace {

std::vector<int64_t> place_labels(const Listing& listing) {
    std::vector<int64_t> words_before(listing.label_names.size());
    int64_t words = 0;
    for (const Entry& entry : listing.entries) {
        if (entry.label)
            words_before[size_t(*entry.label)] = words;
        else
            words += size_in_words(entry.instruction);
    }
    return words_before;
}

void describe(DebugInfo& debug, const Entry& entry, uint32_t address) {
    if (debug.lines.empty() || debug.lines.back().source != entry.line)
        debug.lines.push_back({address, entry.line});
    if (!entry.remark.empty())
        debug.remarks.push_back({address, entry.remark});
    if (entry.assignment)
        debug.assignments.emplace_back(*entry.assignment).address = address;
    if (entry.explanation)
        debug.explanations.emplace_back(*entry.explanation).address = address;
}

}

Program encode(const Listing& listing, const std::vector<std::string>& files) {
    const std::vector<int64_t> words_before = place_labels(listing);
    Program program{.header = listing.header, .debug = {.files = files}};
    program.code.reserve(2 * listing.entries.size());
    program.debug.lines.reserve(listing.entries.size() / 2);
    for (const Entry& entry : listing.entries) {
        const auto address = static_cast<uint32_t>(4 * program.code.size());
        if (entry.label) {
            program.debug.labels.push_back({address, listing.label_names[size_t(*entry.label)]});
            continue;
        }
        describe(program.debug, entry, address);
        Instruction instruction = entry.instruction;
        if (entry.target) {
            const int64_t distance = words_before[size_t(*entry.target)] - (address / 4 + 1);
            if (distance != static_cast<int16_t>(distance))
                throw InputError(program.debug.location_of(address),
                                 "this branch has to cross more than 128 KiB of code");
            instruction.immediate = static_cast<uint16_t>(distance);
        }
        for (const uint32_t word : si::encode(instruction))
            program.code.push_back(word);
    }
    return program;
}

std::string print(const Listing& listing) {
    std::string text;
    const auto name = [&](Label label) -> std::string_view { return listing.label_names[size_t(label)]; };
    for (const Entry& entry : listing.entries) {
        if (entry.label) {
            text += std::format("{}:\n", name(*entry.label));
            continue;
        }
        const std::string code = si::print(entry.instruction, entry.target ? name(*entry.target) : "");
        const std::string line = entry.line.line == 0 ? "" : std::format("line {}", entry.line.line);
        const std::string note = line + (line.empty() || entry.remark.empty() ? "" : ": ") + entry.remark;
        text += note.empty() ? std::format("    {}\n", code) : std::format("    {:56} ; {}\n", code, note);
    }
    return text;
}

Listing decode(const Program& program) {
    Listing listing{.header = program.header};
    std::map<int64_t, Label> labels;
    for (const DebugInfo::Note& label : program.debug.labels)
        if (labels.emplace(label.address, Label(labels.size())).second)
            listing.label_names.push_back(label.text);

    for (uint32_t word = 0; word < program.code.size();) {
        const uint32_t address = 4 * word;
        if (labels.contains(address))
            listing.entries.push_back({.label = labels[address]});
        const Decoded decoded = si::decode(std::span(program.code).subspan(word));
        Entry entry{.instruction = decoded.instruction, .line = {.line = program.debug.location_of(address).line}};
        if (info(entry.instruction).has(Flag::branches))
            entry.target = labels.at(branch_target(entry.instruction, address));
        listing.entries.push_back(entry);
        word += decoded.words;
    }
    return listing;
}

}
