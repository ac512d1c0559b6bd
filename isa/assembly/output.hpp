#pragma once

#include "isa/assembly/symbols.hpp"
#include "isa/object/object_file.hpp"
#include "isa/program.hpp"

namespace lanewise::assembly {

inline constexpr std::string_view zero_byte{"\0", 1};

// The object that one pass over the text builds. It starts in .text.
class Output {
public:
    static constexpr uint32_t text_section = 1;

    explicit Output(const Target& target);

    // The type and flags count only where a section is first named.
    void enter(const std::string& name, uint32_t type, uint64_t flags);
    void enter(uint32_t section) { current_ = section; }

    uint32_t section_index() const { return current_; }
    object::Section& section() { return file_.sections[current_]; }
    object::ObjectFile& file() { return file_; }
    Value here() const;

    // These throw an InputError with no place if the object grows past its limit.
    void append(std::string_view bytes, uint64_t times = 1);
    void align(uint64_t alignment, std::string_view filler);

    // Has the loader fill in the `size` bytes at `offset`, if the value is an address that only it can know.
    void relocate(uint32_t offset, size_t size, const Value& value);

    // Its entry in the symbol table. One that gets no section there is left for a linker to find.
    object::Symbol& symbol(std::string_view name);
    void add_label(std::string_view name);
    std::string_view last_label_here() const; // empty if there is none

    void add_line(const Value& start, uint32_t file, unsigned line);

    // `program` has the header that the text states.
    Program finish(Program program, const Symbols& symbols);

private:
    template <class T>
    struct Placed {
        uint32_t section;
        T item;
    };

    void resolve(object::Section& section, object::Relocation& relocation);
    void place_debug_info(DebugInfo& debug) const;

    object::ObjectFile file_;
    uint32_t current_ = text_section;
    uint64_t total_bytes_ = 0;
    std::map<std::string, uint32_t> sections_;
    std::map<std::string, object::Symbol, std::less<>> symbols_;
    std::vector<Placed<DebugInfo::Note>> labels_;
    std::vector<Placed<DebugInfo::Line>> lines_;
};

}
