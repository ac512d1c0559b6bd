#include "isa/assembly/output.hpp"

#include "isa/object/code_object.hpp"
#include "isa/object/image.hpp"

#include <algorithm>

namespace lanewise::assembly {
namespace {

using namespace object;

constexpr size_t max_sections = 16384;

bool is_temporary(std::string_view name) { return name.starts_with(".L"); }

}

Output::Output(const Target& target) : file_{.target = target} {
    enter(".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR);
    section().alignment = code_alignment;
}

void Output::enter(const std::string& name, uint32_t type, uint64_t flags) {
    const auto [entry, is_new] = sections_.emplace(name, file_.sections.size());
    if (is_new)
        file_.sections.push_back({name, type, flags, (flags & SHF_EXECINSTR) != 0 ? 4U : 1U});
    if (sections_.size() > max_sections)
        throw InputError({}, "there are more than {} sections", max_sections);
    current_ = entry->second;
}

Value Output::here() const {
    return {.number = std::ssize(file_.sections[current_].bytes), .labels = 1, .section = current_};
}

void Output::append(std::string_view bytes, uint64_t times) {
    const uint64_t size = bytes.size() * std::min<uint64_t>(times, max_image_bytes + 1);
    if (section().is_code() && section().bytes.size() + size > 4 * max_code_words)
        throw InputError({}, "the code is longer than the limit of {} words", max_code_words);
    if (total_bytes_ += size; total_bytes_ > max_image_bytes)
        throw InputError({}, "the object passes the limit of {} MiB", max_image_bytes >> 20);
    for (uint64_t done = 0; done < size; done += bytes.size())
        section().bytes += bytes;
}

// Zeros fill what is too short for the filler.
void Output::align(uint64_t alignment, std::string_view filler) {
    const uint64_t gap = aligned(section().bytes.size(), alignment) - section().bytes.size();
    append(zero_byte, gap % filler.size());
    append(filler, gap / filler.size());
    section().alignment = std::max(section().alignment, alignment);
}

// Within .text, a plain label is its distance from the start of the code, which is what R600's fields hold.
void Output::relocate(uint32_t offset, size_t size, const Value& value) {
    const bool is_offset = !value.relocation && value.section == text_section && current_ == text_section;
    if (value.labels == 0 || !value.known || is_offset)
        return;
    const RelocationType plain = size == 8 ? RelocationType::abs64 : RelocationType::abs32;
    const RelocationKind* kind = value.relocation ? value.relocation : &relocation_kind(plain);
    if (value.labels != 1 || kind->bytes != size)
        throw InputError({}, "this is not an address that fits in {} byte{}", size, size == 1 ? "" : "s");
    section().relocations.push_back({offset, kind, {std::string(value.symbol), value.section}, value.number});
}

Symbol& Output::symbol(std::string_view name) {
    return symbols_.try_emplace(std::string(name), Symbol{std::string(name)}).first->second;
}

void Output::add_label(std::string_view name) {
    const auto offset = static_cast<uint32_t>(section().bytes.size());
    labels_.push_back({current_, {offset, std::string(name)}});
    symbol(name).section = current_;
    symbol(name).value = offset;
}

std::string_view Output::last_label_here() const {
    for (auto label = labels_.rbegin(); label != labels_.rend(); ++label) {
        if (label->section != current_ || label->item.address != here().number)
            break;
        if (!is_temporary(label->item.text) && !Symbol{label->item.text}.is_alias())
            return label->item.text;
    }
    return {};
}

void Output::add_line(const Value& start, uint32_t file, unsigned line) {
    lines_.push_back({start.section, {static_cast<uint32_t>(start.number), {file, line}}});
}

// As in LLVM's objects, a local symbol gives way to its section, unless a linker could move it within that.
void Output::resolve(Section& section, Relocation& relocation) {
    if (!relocation.symbol.name.empty()) {
        const Symbol& target = relocation.symbol = symbol(relocation.symbol.name);
        const bool is_movable = target.section < file_.sections.size() && relocation.addend != 0 &&
                                (file_.sections[target.section].flags & SHF_MERGE) != 0;
        if (target.binding == STB_LOCAL && target.section < file_.sections.size() && !is_movable &&
            relocation.kind->base != RelocationKind::Base::table_from_place) {
            relocation.addend += static_cast<int64_t>(target.value);
            relocation.symbol = {.section = target.section};
        } else {
            file_.symbols.push_back(target);
        }
    }
    put_number(section.bytes, relocation.offset, relocation.kind->bytes,
               file_.has_explicit_addends() ? 0 : static_cast<uint64_t>(relocation.addend));
}

void Output::place_debug_info(DebugInfo& debug) const {
    const Image image(file_);
    const auto place = [&](const auto& all, auto& placed) {
        for (auto [section, item] : all) {
            item.address += static_cast<uint32_t>(image.offset_of(file_.sections[section]) - image.code_start());
            if (file_.sections[section].is_code())
                placed.push_back(std::move(item));
        }
        std::ranges::stable_sort(placed, {}, [](const auto& item) { return item.address; });
    };
    place(labels_, debug.labels);
    place(lines_, debug.lines);
}

Program Output::finish(Program program, const Symbols& symbols) {
    for (const Section& each : file_.sections) {
        for (const Relocation& relocation : each.relocations) {
            if (!relocation.symbol.name.empty())
                symbol(relocation.symbol.name);
        }
    }
    for (auto& [name, each] : symbols_) {
        if (const Value* assigned = each.section == SHN_UNDEF ? symbols.find(name) : nullptr) {
            each.section = assigned->labels == 0 ? SHN_ABS : assigned->section;
            each.value = static_cast<uint64_t>(assigned->number);
        }
        if (each.section == SHN_UNDEF && each.binding == STB_LOCAL)
            each.binding = STB_GLOBAL;
        if (!is_temporary(name))
            file_.symbols.push_back(each);
    }
    for (Section& each : file_.sections) {
        for (Relocation& relocation : each.relocations)
            resolve(each, relocation);
    }
    std::ranges::sort(file_.symbols, {}, &Symbol::name);
    const auto repeats = std::ranges::unique(file_.symbols, {}, &Symbol::name);
    file_.symbols.erase(repeats.begin(), repeats.end());
    place_debug_info(program.debug);
    program.target = file_.target;
    return program_of(std::move(file_), std::move(program));
}

}
