#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise::sim {

// A stretch of guest memory and where the host keeps it. The host owns `slack` more bytes past its end, so neither a
// vector load near the end nor a last, partial dword needs a special case.
struct Region {
    static constexpr size_t slack = 64;

    uint64_t address = 0;
    uint64_t size = 0;
    char* bytes = nullptr;

    bool holds(uint64_t at) const { return at - address < size; }
    uint64_t bytes_from(uint64_t at) const { return holds(at) ? size - (at - address) : 0; }
    char* host(uint64_t at) const { return bytes + (at - address); }
};

// The guest's address space. It has the job's buffers in it and nothing else.
class Memory {
public:
    static constexpr uint64_t address_limit = uint64_t{1} << 48; // a descriptor holds no more
    static constexpr uint64_t max_buffer_bytes = uint64_t{1} << 32;

    // Each workgroup finds its own scratch here, so no buffer may lie at or above it.
    static constexpr uint64_t scratch_address = address_limit - (uint64_t{1} << 32);

    // Adds a buffer and returns its address. One that is chosen here lies far from all others, so that an overrun
    // reaches no buffer. Throws an InputError if a given address is unaligned, too high or taken.
    uint64_t add(std::string name, std::string bytes, std::optional<uint64_t> address = {});

    // The global data share is a buffer like any other, which lasts from one dispatch to the next. This adds it if no
    // program has used it yet.
    static constexpr uint64_t gds_address = scratch_address - (uint64_t{1} << 32);
    static constexpr uint32_t gds_bytes = 64 << 10;
    void provide_gds();

    // The contents of the buffer that starts at `address`.
    std::span<char> bytes(uint64_t address);
    std::string_view view(uint64_t address) const;

    // The buffer that `address` lies in, or an empty region.
    Region region_at(uint64_t address);
    std::vector<Region> regions(); // one for each buffer

    // Says where an address is, for messages: "byte 260 of 'data', which has 256 bytes".
    std::string describe(uint64_t address) const;

    bool operator==(const Memory&) const = default;

private:
    struct Buffer {
        std::string name;
        uint64_t address;
        uint64_t size;
        std::string storage; // the contents and the slack

        bool operator==(const Buffer&) const = default;
    };

    size_t count_up_to(uint64_t address) const;
    size_t index_of(uint64_t address) const;
    uint64_t free_address(uint64_t size) const;

    std::vector<Buffer> buffers_; // sorted by address
};

// Guest memory as one wave sees it: the job's buffers and the wave's own scratch.
class AddressSpace {
public:
    explicit AddressSpace(Memory& memory) : memory_(memory) {}

    const Region& scratch() const { return scratch_; }
    void set_scratch(const Region& scratch) { scratch_ = scratch; }

    // The region that `address` lies in, or an empty one.
    const Region& region_at(uint64_t address) {
        Region& recent = recent_region_near(address);
        if (recent.holds(address))
            return recent;
        return scratch_.holds(address) ? scratch_ : recent = memory_.region_at(address);
    }

    // A guess, for fast paths that check it anyway. Chosen addresses are 2^33 apart, so each buffer tends to keep a
    // place of its own.
    Region& recent_region_near(uint64_t address) { return recent_[(address >> 33) % recent_.size()]; }

    std::string describe(uint64_t address) const;

private:
    Memory& memory_;
    Region scratch_;
    std::array<Region, 16> recent_;
};

}
