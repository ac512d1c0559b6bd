#pragma once

#include "simulator/memory.hpp"

#include <memory>

namespace lanewise::debugger {

// All of memory at one time. Snapshots share the pages that they agree on.
class Snapshot {
public:
    // `similar` is an earlier snapshot of the same memory, or null.
    Snapshot(sim::Memory& memory, const Snapshot* similar);

    // If memory is known to match `current`, only the pages that differ from that are written.
    void restore(sim::Memory& memory, const Snapshot* current) const;

    // A little-endian number. Bytes that lie in no buffer read as zero.
    uint64_t read(uint64_t address, unsigned bytes) const;

    void copy(uint64_t address, std::span<char> to) const; // from one buffer

    size_t size() const;
    size_t bytes_beyond(const Snapshot& other) const; // what keeping this one too costs

    std::optional<uint64_t> first_difference(const Snapshot& other) const;
    bool operator==(const Snapshot& other) const { return !first_difference(other); }

private:
    struct Page {
        uint64_t address;
        std::string bytes;
    };

    std::vector<std::shared_ptr<const Page>> pages_; // by address
};

}
