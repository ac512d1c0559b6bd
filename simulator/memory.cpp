#include "simulator/memory.hpp"

#include "isa/target.hpp"
#include "support/large_bytes.hpp"

#include <algorithm>

namespace lanewise::sim {

uint64_t Memory::add(std::string name, std::string bytes, std::optional<uint64_t> address) {
    const uint64_t size = bytes.size();
    const uint64_t start = address ? *address : free_address(size);
    if (size > max_buffer_bytes)
        throw InputError({}, "buffer '{}' has more than {} bytes", name, max_buffer_bytes);
    if (start % 4 != 0)
        throw InputError({}, "the address {:#x} of buffer '{}' is not a multiple of 4", start, name);
    if (start >= scratch_address || size > scratch_address - start)
        throw InputError({}, "buffer '{}' at {:#x} must end at or below {:#x}", name, start, scratch_address);
    for (const Buffer& other : buffers_)
        if (start == other.address || (start < other.address + other.size && other.address < start + size))
            throw InputError({}, "buffer '{}' at {:#x} overlaps '{}' at {:#x}", name, start, other.name, other.address);
    static_assert(Region::slack <= spare_bytes);
    bytes.resize(size + Region::slack);
    buffers_.insert(buffers_.begin() + ptrdiff_t(count_up_to(start)), {std::move(name), start, size, std::move(bytes)});
    return start;
}

void Memory::provide_gds() {
    if (region_at(gds_address).bytes_from(gds_address) < gds_bytes)
        add("the global data share", std::string(gds_bytes, '\0'), gds_address);
}

std::span<char> Memory::bytes(uint64_t address) {
    Buffer& buffer = buffers_[index_of(address)];
    return {buffer.storage.data(), buffer.size};
}

std::string_view Memory::view(uint64_t address) const {
    const Buffer& buffer = buffers_[index_of(address)];
    return {buffer.storage.data(), buffer.size};
}

Region Memory::region_at(uint64_t address) {
    const size_t count = count_up_to(address);
    if (count == 0)
        return {};
    Buffer& buffer = buffers_[count - 1];
    return address - buffer.address < buffer.size ? Region{buffer.address, buffer.size, buffer.storage.data()}
                                                  : Region{};
}

std::vector<Region> Memory::regions() {
    std::vector<Region> all;
    for (Buffer& buffer : buffers_)
        all.push_back({buffer.address, buffer.size, buffer.storage.data()});
    return all;
}

std::string Memory::describe(uint64_t address) const {
    constexpr uint64_t nearby = uint64_t{1} << 30;
    const size_t count = count_up_to(address);
    if (count < buffers_.size() && buffers_[count].address - address < nearby &&
        (count == 0 || buffers_[count].address - address < address - buffers_[count - 1].address))
        return std::format("{} bytes before '{}'", buffers_[count].address - address, buffers_[count].name);
    if (count == 0 || address - buffers_[count - 1].address > buffers_[count - 1].size + nearby)
        return "far from every buffer";
    const Buffer& buffer = buffers_[count - 1];
    return std::format("byte {} of '{}', which has {} bytes", address - buffer.address, buffer.name, buffer.size);
}

// How many buffers start at or below `address`.
size_t Memory::count_up_to(uint64_t address) const {
    return std::ranges::upper_bound(buffers_, address, {}, &Buffer::address) - buffers_.begin();
}

size_t Memory::index_of(uint64_t address) const {
    const size_t count = count_up_to(address);
    if (count == 0 || buffers_[count - 1].address != address)
        throw std::logic_error(std::format("no buffer starts at {:#x}", address));
    return count - 1;
}

// The gaps are wider than a 32-bit offset can cross, and the first one keeps null pointers out of every buffer.
uint64_t Memory::free_address(uint64_t size) const {
    constexpr uint64_t gap = uint64_t{1} << 32;
    uint64_t address = gap;
    for (const Buffer& buffer : buffers_)
        if (buffer.address < address + size + gap)
            address = std::max(address, (buffer.address + buffer.size + 2 * gap - 1) / gap * gap);
    return address;
}

std::string AddressSpace::describe(uint64_t address) const {
    if (address - Memory::scratch_address < Memory::address_limit - Memory::scratch_address)
        return std::format("outside this wave's scratch, which has {} bytes for each lane", scratch_.size / wave_size);
    return memory_.describe(address);
}

}
