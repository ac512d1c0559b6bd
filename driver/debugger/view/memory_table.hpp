#pragma once

#include "driver/debugger/view/view.hpp"

namespace lanewise::debugger {

// A buffer or LDS as rows of typed numbers, by the shader's own declarations. Any row is found at once, however many
// there are.
class MemoryTable {
public:
    struct Cell {
        Place place;
        driver::NumberType type;
    };

    static MemoryTable of_buffer(const driver::Buffer& buffer);
    static MemoryTable of_lds(const Program& program, size_t bytes);

    const std::string& name() const { return buffer_.name; }
    uint64_t size() const { return buffer_.size; }
    std::string declaration() const; // such as "float c[]"

    uint64_t row_count(unsigned columns) const;
    std::vector<Cell> row(uint64_t index, unsigned columns) const;
    std::optional<uint64_t> row_of(Place place, unsigned columns) const;

    // The start of an element of the last array, which is the one whose length the buffer decides.
    std::optional<Place> element(uint64_t index) const;

    // Such as "particles[3].position.x".
    std::string name_of(Place place) const;

private:
    // A member of the block. Each vector, matrix column and scalar of a structure starts a row.
    struct Section {
        uint64_t offset = 0;
        uint64_t elements = 1;
        uint64_t stride = 0;
        std::vector<std::pair<uint64_t, driver::NumberType>> scalars; // of one element

        std::vector<uint64_t> runs; // how many of those each such part has

        bool is_plain() const { return scalars.size() == 1; }
        uint64_t rows_per_element(unsigned columns) const;
        std::pair<uint64_t, uint64_t> scalars_in_row(uint64_t row, unsigned columns) const; // the first, and how many
        uint64_t rows(unsigned columns) const;
    };

    MemoryTable(driver::Buffer buffer, Place::Kind kind);
    void add_member(const Field& member);

    driver::Buffer buffer_;
    Place::Kind kind_;
    std::vector<Section> sections_;
};

// The job's buffers, and then the workgroup's LDS if it has any.
std::vector<MemoryTable> memory_tables(const View& view);

}
