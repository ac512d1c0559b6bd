#pragma once

#include "isa/text.hpp"

#include <map>
#include <set>

namespace lanewise::assembly {

// What the listings of all machines have in common: the header, labels, source lines and comments.
class ListingWriter {
public:
    // `places` are the addresses, sorted, at which a label can stand. `reserved` are names that it cannot have.
    ListingWriter(const Program& program, const ListingOptions& options, std::vector<uint32_t> places,
                  std::set<std::string> reserved = {});

    // Makes up a label if there is none, and if one can stand there.
    void name_target(int64_t address);
    std::string_view label_at(int64_t address) const; // empty if there is none

    void write_labels(uint32_t address);
    void write_source(uint32_t address);

    // `words` is how many the instruction has. The program's remarks on its address follow `comment`.
    void write_instruction(std::string text, uint32_t address, size_t words, std::string_view comment = {});

    void write(std::string_view lines) { text_ += lines; }

    const std::string& text() const { return text_; }

private:
    bool can_have_label(int64_t address) const;

    const Program& program_;
    const ListingOptions& options_;
    std::vector<uint32_t> places_;
    std::set<std::string> taken_;
    std::map<int64_t, std::vector<std::string>> labels_;
    std::vector<std::vector<std::string_view>> source_lines_;
    SourceLine shown_;
    std::string text_;
};

// Such as ".long 0xbf810000, 0x00000000".
std::string words_directive(std::span<const uint32_t> words);

}
