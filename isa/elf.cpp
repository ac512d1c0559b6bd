#include "isa/elf.hpp"

#include "isa/object/code_object.hpp"
#include "isa/object/line_table.hpp"
#include "isa/object/metadata.hpp"
#include "support/blame.hpp"

#include <algorithm>

namespace lanewise {
namespace {

using namespace object;

constexpr std::string_view metadata_section = ".lanewise";

ObjectFile file_of(const Program& program) {
    ObjectFile file;
    file.sections.push_back(
        {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, code_alignment, 0, std::string(bytes_of(program.code))});
    for (const DebugInfo::Note& label : program.debug.labels) {
        if (!label.text.starts_with(".L"))
            file.symbols.push_back({label.text, 1, label.address});
    }
    return file;
}

DebugInfo debug_info_of(const ObjectFile& file) {
    const Image image(file);
    DebugInfo debug;
    for (const Symbol& symbol : file.symbols) {
        if (image.is_in_code(symbol) && !symbol.name.empty() && !symbol.is_alias())
            debug.labels.push_back({static_cast<uint32_t>(image.offset_of(symbol) - image.code_start()), symbol.name});
    }
    std::ranges::stable_sort(debug.labels, {}, &DebugInfo::Note::address);
    read_line_table(file, image, debug);
    return debug;
}

}

std::string write_object(const Program& program) {
    if (program.object && !program.object->original.empty())
        return program.object->original;
    ObjectFile file = program.object ? program.object->file : file_of(program);
    file.target = program.target;
    file.sections.push_back(
        {.name = std::string(metadata_section), .type = SHT_PROGBITS, .bytes = write_metadata(program)});
    return write_elf(file);
}

Program read_object(std::string_view bytes, const std::string& path) {
    ObjectFile file = read_elf(bytes, path);
    if (std::ranges::none_of(file.sections, &Section::is_code))
        throw InputError({path}, "the object has no .text section; it may be cut short");
    return blaming({path}, [&] {
        Program program{.target = file.target};
        if (const Section* metadata = file.find(metadata_section))
            read_metadata(metadata->bytes, program, path);
        else
            program.debug = debug_info_of(file);
        file.target = program.target;
        return program_of(std::move(file), std::move(program), std::string(bytes));
    });
}

}
