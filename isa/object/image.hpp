#pragma once

#include "isa/object/object_file.hpp"

// An object as it lies in the GPU's memory: one stretch of bytes, with the code in one piece.
namespace lanewise::object {

class Image {
public:
    // `object` must outlive this. Throws an InputError if it is too large.
    explicit Image(const ObjectFile& object);

    uint64_t code_start() const { return code_start_; }
    uint64_t code_size() const { return code_end_ - code_start_; }
    uint64_t alignment() const { return alignment_; }

    uint64_t offset_of(const Symbol& symbol) const;
    uint64_t offset_of(const Section& section) const;
    bool is_in_code(const Symbol& symbol) const;

    // As the file has them.
    std::string stored_bytes() const;

    // With every relocation applied, for an image that starts at `address`. What is undefined counts as lying at 0.
    std::string bytes_at(uint64_t address) const;

    // A section that is not loaded, with the offsets that it refers to filled in.
    std::string resolved(const Section& section) const;

private:
    void place(const Section& section);
    void relocate(const Section& section, std::string& bytes, uint64_t start, uint64_t address) const;

    const ObjectFile& object_;
    std::vector<uint64_t> offsets_; // by section
    uint64_t size_ = 0;
    uint64_t alignment_ = code_alignment;
    uint64_t code_start_ = 0;
    uint64_t code_end_ = 0;
};

// Throws an InputError if what is loaded refers to something that the object does not have.
void refuse_undefined_symbols(const ObjectFile& object);

}
