#include "isa/object/object_file.hpp"

#include <algorithm>
#include <cstring>

namespace lanewise::object {

std::span<const RelocationKind> relocation_kinds() {
    using enum RelocationType;
    using Base = RelocationKind::Base;
    static constexpr RelocationKind kinds[] = {
        {abs32_lo, "@abs32@lo", Base::absolute, 4, 0},
        {abs32_hi, "@abs32@hi", Base::absolute, 4, 32},
        {abs64, "@abs64", Base::absolute, 8, 0},
        {rel32, "", Base::place, 4, 0},
        {rel64, "@rel64", Base::place, 8, 0},
        {abs32, "", Base::absolute, 4, 0},
        {gotpcrel, "@gotpcrel", Base::table_from_place, 4, 0},
        {gotpcrel32_lo, "@gotpcrel32@lo", Base::table_from_place, 4, 0},
        {gotpcrel32_hi, "@gotpcrel32@hi", Base::table_from_place, 4, 32},
        {rel32_lo, "@rel32@lo", Base::place, 4, 0},
        {rel32_hi, "@rel32@hi", Base::place, 4, 32},
        {relative64, "", Base::image, 8, 0},
    };
    return kinds;
}

const RelocationKind* find_relocation(uint64_t type) {
    const auto found = std::ranges::find_if(
        relocation_kinds(), [&](const RelocationKind& kind) { return static_cast<uint64_t>(kind.type) == type; });
    return found == relocation_kinds().end() ? nullptr : &*found;
}

const Section* ObjectFile::find(std::string_view name) const {
    const auto found = std::ranges::find(sections, name, &Section::name);
    return found == sections.end() ? nullptr : &*found;
}

uint64_t number_at(std::string_view bytes, size_t offset, size_t size) {
    uint64_t value = 0;
    std::memcpy(&value, bytes.data() + offset, size);
    return value;
}

void put_number(std::string& bytes, size_t offset, size_t size, uint64_t value) {
    std::memcpy(bytes.data() + offset, &value, size);
}

std::vector<uint32_t> words_of(std::string_view bytes) {
    std::vector<uint32_t> words((bytes.size() + 3) / 4);
    std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
    return words;
}

std::string_view bytes_of(std::span<const uint32_t> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}
