#include "isa/object/image.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <memory>

namespace lanewise::object {
namespace {

// OpenCL C's overloaded functions have C++'s names.
std::string readable(const std::string& name) {
    const std::unique_ptr<char, decltype(&std::free)> text(
        name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
    return text ? text.get() : name;
}

}

Image::Image(const ObjectFile& object) : object_(object), offsets_(object.sections.size()) {
    for (const bool code : {true, false}) {
        for (const Section& section : object.sections) {
            if (section.is_loaded() && section.is_code() == code)
                place(section);
        }
    }
}

void Image::place(const Section& section) {
    const uint64_t start = object_.is_linked ? section.address : aligned(size_, section.alignment);
    if (start > max_image_bytes - section.bytes.size())
        throw InputError({}, "the object takes more than the limit of {} MiB in memory", max_image_bytes >> 20);
    offsets_[static_cast<size_t>(&section - object_.sections.data())] = start;
    size_ = std::max(size_, start + section.bytes.size());
    alignment_ = std::max(alignment_, section.alignment);
    if (section.is_code() && !section.bytes.empty()) {
        code_start_ = code_end_ == 0 ? start : std::min(code_start_, start);
        code_end_ = std::max(code_end_, start + section.bytes.size());
    }
}

uint64_t Image::offset_of(const Symbol& symbol) const {
    return symbol.value + (symbol.section < offsets_.size() ? offsets_[symbol.section] : 0);
}

uint64_t Image::offset_of(const Section& section) const {
    return offsets_[static_cast<size_t>(&section - object_.sections.data())];
}

bool Image::is_in_code(const Symbol& symbol) const {
    return symbol.section < offsets_.size() && object_.sections[symbol.section].is_code() &&
           offset_of(symbol) - code_start_ <= code_size();
}

std::string Image::stored_bytes() const {
    std::string bytes(size_, '\0');
    for (const Section& section : object_.sections) {
        if (section.is_loaded())
            bytes.replace(offset_of(section), section.bytes.size(), section.bytes);
    }
    return bytes;
}

std::string Image::bytes_at(uint64_t address) const {
    std::string bytes = stored_bytes();
    for (const Section& section : object_.sections) {
        if (section.is_loaded())
            relocate(section, bytes, offset_of(section), address);
    }
    return bytes;
}

std::string Image::resolved(const Section& section) const {
    std::string bytes = section.bytes;
    relocate(section, bytes, 0, 0);
    return bytes;
}

// The section lies at `start` in `bytes`. The global offset table grows at their end, an entry for each use.
void Image::relocate(const Section& section, std::string& bytes, uint64_t start, uint64_t address) const {
    using Base = RelocationKind::Base;
    for (const auto& [offset, kind, symbol, addend] : section.relocations) {
        const bool moves = symbol.section != SHN_UNDEF && symbol.section < offsets_.size();
        uint64_t value = kind->base == Base::image ? address : offset_of(symbol) + (moves ? address : 0);
        if (kind->base == Base::table_from_place) {
            bytes.resize(aligned(bytes.size(), 8) + 8);
            put_number(bytes, bytes.size() - 8, 8, value);
            value = address + bytes.size() - 8;
        }
        if (kind->base == Base::place || kind->base == Base::table_from_place)
            value -= address + start + offset;
        put_number(bytes, start + offset, kind->bytes, (value + static_cast<uint64_t>(addend)) >> kind->shift);
    }
}

void refuse_undefined_symbols(const ObjectFile& object) {
    for (const Section& section : object.sections) {
        for (const Relocation& relocation : section.is_loaded() ? section.relocations : std::span<const Relocation>()) {
            const Symbol& symbol = relocation.symbol;
            if (symbol.section == SHN_UNDEF && symbol.binding != STB_WEAK && !symbol.name.empty())
                throw InputError({}, "the code uses '{}', which is not defined", readable(symbol.name));
            if (symbol.section >= SHN_LORESERVE && symbol.section != SHN_ABS)
                throw InputError({}, "'{}' is left for a linker to allocate, which is not supported", symbol.name);
        }
    }
}

}
