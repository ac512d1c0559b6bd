#include "isa/object/code_object.hpp"

#include "isa/object/image.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace lanewise::object {
namespace {

bool is_only_code(const ObjectFile& file) {
    return std::ranges::none_of(file.sections, [](const Section& section) {
        return section.is_loaded() && (section.is_code() ? !section.relocations.empty() : !section.bytes.empty());
    });
}

bool has_one_function(const ObjectFile& file) {
    return std::ranges::count_if(
               file.symbols, [](const Symbol& symbol) { return symbol.type == STT_FUNC && !symbol.is_alias(); }) == 1;
}

std::vector<uint32_t> code_in(std::string_view bytes, const Image& image) {
    return words_of(bytes.substr(image.code_start(), image.code_size()));
}

std::string text_of(const Relocation& relocation, const ObjectFile& file) {
    const Symbol& symbol = relocation.symbol;
    const bool is_section = symbol.name.empty() && symbol.section < file.sections.size();
    return std::format("{}{}{}", is_section ? file.sections[symbol.section].name : symbol.name, relocation.kind->suffix,
                       relocation.addend == 0 ? "" : std::format("{:+}", relocation.addend));
}

// On Southern Islands, what is relocated is the literal after an instruction's first word.
void add_remarks(const ObjectFile& file, const Image& image, std::vector<DebugInfo::Note>& remarks) {
    for (const Section& section : file.sections) {
        for (const Relocation& relocation : section.is_code() ? section.relocations : std::span<const Relocation>()) {
            const uint64_t place = image.offset_of(section) + relocation.offset - image.code_start();
            const DebugInfo::Note remark{static_cast<uint32_t>(place - 4), text_of(relocation, file)};
            if (file.target.generation == Generation::gfx6 && place >= 4)
                remarks.push_back(remark);
        }
    }
    std::ranges::stable_sort(remarks, {}, &DebugInfo::Note::address);
    const auto repeats = std::ranges::unique(remarks);
    remarks.erase(repeats.begin(), repeats.end());
}

ObjectFile with_scratch_symbols(ObjectFile file, std::array<uint32_t, 2> words) {
    for (Section& section : file.sections) {
        for (Relocation& relocation : section.relocations) {
            const auto* name = std::ranges::find(scratch_symbols, relocation.symbol.name);
            if (name != scratch_symbols.end() && relocation.symbol.section == SHN_UNDEF)
                relocation.symbol = {.section = SHN_ABS,
                                     .value = words[static_cast<size_t>(name - scratch_symbols.begin())]};
        }
    }
    return file;
}

template <class Entry>
void keep_part(std::vector<Entry>& entries, uint32_t start, uint32_t size) {
    std::erase_if(entries, [&](const Entry& entry) { return entry.address - start >= size; });
    for (Entry& entry : entries)
        entry.address -= start;
}

}

std::vector<uint32_t> function_starts(const ObjectFile& file) {
    const Image image(file);
    std::set<uint32_t> starts;
    for (const Symbol& symbol : file.symbols) {
        const bool is_function = symbol.type == STT_FUNC || (symbol.type == STT_NOTYPE && symbol.binding != STB_LOCAL);
        if (is_function && image.is_in_code(symbol) && image.offset_of(symbol) - image.code_start() < image.code_size())
            starts.insert(static_cast<uint32_t>(image.offset_of(symbol) - image.code_start()));
    }
    return {starts.begin(), starts.end()};
}

Program program_of(ObjectFile file, Program program, std::string original) {
    const Image image(file);
    if (image.code_size() / 4 > max_code_words)
        throw InputError({}, "the code is longer than the limit of {} words", max_code_words);
    program.code = code_in(image.stored_bytes(), image);
    add_remarks(file, image, program.debug.remarks);
    std::vector<Kernel> kernels = find_kernels(file, image);
    if (const Section* config = file.find(".AMDGPU.config"); config && kernels.empty() && has_one_function(file))
        apply_config(config->bytes, program.header);
    if (!kernels.empty() || !is_only_code(file) || function_starts(file).size() > 1)
        program.object =
            std::make_shared<CodeObject>(CodeObject{std::move(file), std::move(kernels), std::move(original)});
    return program;
}

Loaded load(const Program& program, uint64_t address, std::array<uint32_t, 2> scratch_words) {
    Loaded loaded{program, std::string(bytes_of(program.code))};
    loaded.program.code_address = address;
    if (!program.object)
        return loaded;
    const ObjectFile file = with_scratch_symbols(program.object->file, scratch_words);
    refuse_undefined_symbols(file);
    const Image image(file);
    loaded.image = image.bytes_at(address);
    loaded.program.code = code_in(loaded.image, image);
    loaded.program.code_address += image.code_start();
    return loaded;
}

std::pair<uint64_t, uint64_t> size_and_alignment(const Program& program) {
    if (!program.object)
        return {4 * program.code.size(), code_alignment};
    const Image image(program.object->file);
    return {image.bytes_at(0).size(), image.alignment()};
}

Program kernel_program(const Program& program, const Kernel& kernel) {
    Program chosen = program;
    chosen.header = kernel.header;
    chosen.header.group_size = kernel.signature ? kernel.signature->group_size : std::nullopt;
    if (program.target.generation == Generation::gfx6)
        return chosen;
    const uint32_t start = std::exchange(chosen.header.entry, 0);
    chosen.code = words_of(bytes_of(program.code).substr(start, kernel.code_bytes));
    chosen.object = nullptr;
    keep_part(chosen.debug.lines, start, kernel.code_bytes);
    keep_part(chosen.debug.labels, start, kernel.code_bytes);
    return chosen;
}

}
