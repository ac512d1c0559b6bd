#include "isa/assembly/listing_writer.hpp"

#include "isa/assembly/header_symbols.hpp"
#include "isa/assembly/tokens.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::assembly {
namespace {

constexpr size_t comment_column = 56;

// Text from a user must not end its comment, or drive a terminal.
std::string one_line(std::string_view text) {
    std::string line(text);
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
    return line;
}

void add_comment(std::string& line, std::string_view comment) {
    if (!comment.empty())
        line = std::format("{:{}} ; {}", line, comment_column - 1, one_line(comment));
}

}

ListingWriter::ListingWriter(const Program& program, const ListingOptions& options, std::vector<uint32_t> places,
                             std::set<std::string> reserved)
    : program_(program), options_(options), places_(std::move(places)), taken_(std::move(reserved)) {
    for (const std::string& source : options.sources)
        source_lines_.push_back(split_lines(source));
    for (const DebugInfo::Note& label : program.debug.labels) {
        const bool usable = is_name(label.text) && !label.text.starts_with(header_prefix);
        if (usable && can_have_label(label.address) && taken_.insert(label.text).second)
            labels_[label.address].push_back(label.text);
    }
    for (const HeaderSymbol& symbol : header_symbols()) {
        if (const std::optional<uint32_t> value = symbol.get(program.header))
            text_ += std::format(".set {}, {}\n", symbol.name, *value);
    }
    text_ += text_.empty() ? "" : "\n";
}

bool ListingWriter::can_have_label(int64_t address) const {
    return std::ranges::binary_search(places_, address, {}, [](uint32_t place) { return int64_t{place}; });
}

void ListingWriter::name_target(int64_t address) {
    if (!can_have_label(address) || labels_.contains(address))
        return;
    std::string name = std::format(".L{:04x}", address);
    while (!taken_.insert(name).second)
        name += '_';
    labels_[address].push_back(name);
}

std::string_view ListingWriter::label_at(int64_t address) const {
    const auto names = labels_.find(address);
    return names == labels_.end() ? std::string_view() : names->second.front();
}

void ListingWriter::write_labels(uint32_t address) {
    if (const auto names = labels_.find(address); names != labels_.end()) {
        for (const std::string& name : names->second)
            text_ += name + ":\n";
    }
}

void ListingWriter::write_source(uint32_t address) {
    const SourceLine source = program_.debug.source_of(address);
    if (source == shown_ || source.file >= source_lines_.size() || source.line == 0 ||
        source.line > source_lines_[source.file].size())
        return;
    const std::string file = source.file == 0 ? "" : one_line(program_.debug.location_of(address).file) + ":";
    text_ +=
        std::format("; {}{}: {}\n", file, source.line, one_line(trim(source_lines_[source.file][source.line - 1])));
    shown_ = source;
}

void ListingWriter::write_instruction(std::string text, uint32_t address, size_t words, std::string_view comment) {
    text.insert(0, "    ");
    if (options_.encodings) {
        std::string encoding = std::format("{:04x}:", address);
        for (const uint32_t word : std::span(program_.code).subspan(address / 4, words))
            encoding += std::format(" {:08x}", word);
        add_comment(text, encoding);
    }
    add_comment(text, comment);
    for (const auto& remark : std::ranges::equal_range(program_.debug.remarks, address, {}, &DebugInfo::Note::address))
        add_comment(text, remark.text);
    text_ += text + "\n";
}

std::string words_directive(std::span<const uint32_t> words) {
    std::string text = ".long";
    for (const uint32_t& word : words)
        text += std::format("{} {:#010x}", &word == words.data() ? "" : ",", word);
    return text;
}

}
