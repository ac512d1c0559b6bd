#pragma once

#include "isa/assembly/reader.hpp"

// The directives of any ELF assembler that fill sections and describe symbols.
namespace lanewise::assembly {

class Directives {
public:
    // Code is padded with `padding_word`.
    Directives(Reader& in, Output& out, uint32_t padding_word) : in_(in), out_(out), padding_word_(padding_word) {}

    // Reads the rest of the line, if the token is one of these.
    bool read(const Token& name);

    static std::vector<std::string_view> names();

private:
    struct Row;
    static std::span<const Row> rows();

    void ignore(unsigned);
    void own_section(unsigned);
    void section(unsigned);
    void push_section(unsigned);
    void pop_section(unsigned);
    void previous_section(unsigned);
    void integers(unsigned bytes);
    void reals(unsigned bytes);
    void strings(unsigned terminators);
    void variable_length_integers(unsigned is_signed);
    void add_comment(unsigned);
    void space(unsigned);
    void fill(unsigned);
    void align(unsigned is_power);
    void binding(unsigned binding);
    void visibility(unsigned visibility);
    void type(unsigned);
    void size(unsigned);
    void common(unsigned binding);

    void enter(const std::string& name, std::optional<uint32_t> type = {}, std::optional<uint64_t> flags = {});
    uint64_t section_flags();
    uint64_t alignment_in_bytes();
    object::Symbol& named_symbol();

    Reader& in_;
    Output& out_;
    uint32_t padding_word_;
    std::string_view name_; // of the one being read
    uint32_t previous_ = Output::text_section;
    std::vector<uint32_t> pushed_;
};

}
