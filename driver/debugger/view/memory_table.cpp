#include "driver/debugger/view/memory_table.hpp"

#include "driver/data/layout.hpp"
#include "support/text.hpp"

namespace lanewise::debugger {

using driver::NumberType;

namespace {

void add_runs(const Field& field, std::vector<uint64_t>& runs) {
    if (field.kind == Field::Kind::structure) {
        for (const Field& member : field.children)
            add_runs(member, runs);
    } else if (field.kind == Field::Kind::scalar || field.children[0].kind == Field::Kind::scalar) {
        runs.push_back(field.kind == Field::Kind::scalar ? 1 : field.count);
    } else {
        for (uint32_t element = 0; element < field.count; ++element)
            add_runs(field.children[0], runs);
    }
}

uint64_t rows_for(uint64_t scalars, unsigned columns) { return (scalars + columns - 1) / columns; }

}

uint64_t MemoryTable::Section::rows_per_element(unsigned columns) const {
    uint64_t count = 0;
    for (const uint64_t run : runs)
        count += rows_for(run, columns);
    return count;
}

std::pair<uint64_t, uint64_t> MemoryTable::Section::scalars_in_row(uint64_t row, unsigned columns) const {
    uint64_t first = 0;
    auto run = runs.begin();
    for (; row >= rows_for(*run, columns); first += *run++)
        row -= rows_for(*run, columns);
    return {first + row * columns, std::min<uint64_t>(columns, *run - row * columns)};
}

uint64_t MemoryTable::Section::rows(unsigned columns) const {
    return is_plain() ? rows_for(elements, columns) : elements * rows_per_element(columns);
}

MemoryTable::MemoryTable(driver::Buffer buffer, Place::Kind kind) : buffer_(std::move(buffer)), kind_(kind) {
    if (buffer_.layout) {
        for (const Field& member : buffer_.layout->children)
            add_member(member);
        return;
    }
    const NumberType type = *(buffer_.type = buffer_.type.value_or(driver::u32_type));
    sections_.push_back({0, buffer_.size / type.bytes, type.bytes, {{0, type}}});
}

void MemoryTable::add_member(const Field& member) {
    const bool is_array = member.kind == Field::Kind::array;
    Field element = is_array ? member.children[0] : member;
    element.offset = 0;
    const uint64_t end = member.offset + driver::size_of(element);
    if (end > buffer_.size)
        return;
    Section section{member.offset};
    if (is_array && member.stride != 0) {
        const uint64_t present = (buffer_.size - end) / member.stride + 1;
        section = {member.offset, member.count == 0 ? present : std::min<uint64_t>(member.count, present),
                   member.stride};
    }
    driver::for_each_scalar(element, driver::size_of(element),
                            [&](uint64_t offset, NumberType type) { section.scalars.emplace_back(offset, type); });
    add_runs(element, section.runs);
    sections_.push_back(std::move(section));
}

MemoryTable MemoryTable::of_buffer(const driver::Buffer& buffer) { return {buffer, Place::Kind::memory}; }

MemoryTable MemoryTable::of_lds(const Program& program, size_t bytes) {
    Field layout{.kind = Field::Kind::structure};
    for (const DebugInfo::Variable& variable : program.debug.variables) {
        if (variable.shared_offset)
            layout.children.emplace_back(variable.type).offset = *variable.shared_offset;
    }
    return {{.name = "LDS", .size = bytes, .layout = layout.children.empty() ? std::nullopt : std::optional(layout)},
            Place::Kind::lds};
}

std::string MemoryTable::declaration() const {
    if (!buffer_.layout)
        return std::format("{}[{}]", buffer_.type->name(), sections_[0].elements);
    std::vector<std::string> members;
    for (const Field& member : buffer_.layout->children)
        members.push_back(driver::type_name(member) + " " + member.name);
    return join(members, "; ");
}

uint64_t MemoryTable::row_count(unsigned columns) const {
    uint64_t count = 0;
    for (const Section& section : sections_)
        count += section.rows(columns);
    return count;
}

std::vector<MemoryTable::Cell> MemoryTable::row(uint64_t index, unsigned columns) const {
    auto section = sections_.begin();
    for (; section != sections_.end() && index >= section->rows(columns); ++section)
        index -= section->rows(columns);
    std::vector<Cell> cells;
    if (section == sections_.end())
        return cells;
    const auto add = [&](uint64_t element, uint64_t scalar) {
        const auto [offset, type] = section->scalars[scalar];
        cells.push_back(
            {{kind_, buffer_.address + section->offset + element * section->stride + offset, type.bytes}, type});
    };
    if (section->is_plain()) {
        for (uint64_t element = index * columns; element < std::min(section->elements, (index + 1) * columns);
             ++element)
            add(element, 0);
        return cells;
    }
    const uint64_t per_element = section->rows_per_element(columns);
    const auto [first, count] = section->scalars_in_row(index % per_element, columns);
    for (uint64_t scalar = first; scalar < first + count; ++scalar)
        add(index / per_element, scalar);
    return cells;
}

std::optional<uint64_t> MemoryTable::row_of(Place place, unsigned columns) const {
    if (place.kind != kind_ || place.number - buffer_.address >= buffer_.size || row_count(columns) == 0)
        return std::nullopt;
    uint64_t low = 0;
    for (uint64_t high = row_count(columns); high - low > 1;) {
        const uint64_t middle = low + (high - low) / 2;
        (row(middle, columns)[0].place.number <= place.number ? low : high) = middle;
    }
    return low;
}

std::optional<Place> MemoryTable::element(uint64_t index) const {
    if (sections_.empty() || index >= sections_.back().elements)
        return std::nullopt;
    return Place{kind_, buffer_.address + sections_.back().offset + index * sections_.back().stride};
}

std::string MemoryTable::name_of(Place place) const {
    const uint64_t offset = place.number - buffer_.address;
    if (!buffer_.layout)
        return std::format("{}[{}]", buffer_.name, offset / buffer_.type->bytes);
    const std::string path = driver::path_at(*buffer_.layout, offset).value_or(".?");
    return kind_ == Place::Kind::lds ? path.substr(1) : name_within(buffer_, path);
}

std::vector<MemoryTable> memory_tables(const View& view) {
    std::vector<MemoryTable> tables;
    for (const driver::Buffer& buffer : view.debuggee->buffers())
        tables.push_back(MemoryTable::of_buffer(buffer));
    if (!view.now->lds.empty())
        tables.push_back(MemoryTable::of_lds(*view.code().program, view.now->lds.size()));
    return tables;
}

}
