#include "isa/object/line_table.hpp"

#include "isa/object/libelf.hpp"

#include <elfutils/libdw.h>

#include <algorithm>

namespace lanewise::object {
namespace {

// libdw applies no relocations, and has no back end that knows AMDGPU's. So it gets an object that needs none.
std::string resolved_debug_sections(const ObjectFile& object, const Image& image) {
    ObjectFile resolved;
    for (const Section& section : object.sections) {
        if (section.name.starts_with(".debug_") && (section.flags & SHF_COMPRESSED) == 0)
            resolved.sections.push_back({.name = section.name, .type = SHT_PROGBITS, .bytes = image.resolved(section)});
    }
    return write_elf(resolved);
}

uint32_t index_of_file(std::string_view name, std::vector<std::string>& files) {
    const auto index = static_cast<uint32_t>(std::ranges::find(files, name) - files.begin());
    if (index == files.size())
        files.emplace_back(name);
    return index;
}

// Code that the compiler gives to no line counts as that of the line before it.
void add_row(Dwarf_Line* row, const Image& image, DebugInfo& debug) {
    Dwarf_Addr address = 0;
    int line = 0;
    bool ends_sequence = false;
    dwarf_lineaddr(row, &address);
    dwarf_lineno(row, &line);
    dwarf_lineendsequence(row, &ends_sequence);
    const char* file = dwarf_linesrc(row, nullptr, nullptr);
    address -= image.code_start();
    if (file && line > 0 && !ends_sequence && address < image.code_size())
        debug.lines.push_back(
            {static_cast<uint32_t>(address), {index_of_file(file, debug.files), static_cast<uint32_t>(line)}});
}

}

void read_line_table(const ObjectFile& object, const Image& image, DebugInfo& debug) {
    if (!object.find(".debug_line"))
        return;
    std::string bytes = resolved_debug_sections(object, image);
    const ElfHandle elf = open_elf(bytes);
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr),
                                                             dwarf_end);
    Dwarf_Die unit;
    for (Dwarf_CU* at = nullptr; dwarf_get_units(dwarf.get(), at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
        Dwarf_Lines* rows = nullptr;
        size_t count = 0;
        dwarf_getsrclines(&unit, &rows, &count);
        for (size_t index = 0; index < count; ++index)
            add_row(dwarf_onesrcline(rows, index), image, debug);
    }
    std::ranges::stable_sort(debug.lines, {}, &DebugInfo::Line::address);
}

}
