#include "driver/debugger/replay/snapshot.hpp"

#include <algorithm>

namespace lanewise::debugger {
namespace {

constexpr uint64_t page_bytes = 16 << 10;

}

Snapshot::Snapshot(sim::Memory& memory, const Snapshot* similar) {
    for (const sim::Region& region : memory.regions()) {
        for (uint64_t offset = 0; offset < region.size; offset += page_bytes) {
            const std::string_view bytes(region.bytes + offset, std::min(page_bytes, region.size - offset));
            if (similar && similar->pages_.at(pages_.size())->bytes == bytes)
                pages_.push_back(similar->pages_[pages_.size()]);
            else
                pages_.push_back(std::make_shared<const Page>(Page{region.address + offset, std::string(bytes)}));
        }
    }
}

void Snapshot::restore(sim::Memory& memory, const Snapshot* current) const {
    for (size_t index = 0; index < pages_.size(); ++index) {
        const Page& page = *pages_[index];
        if (!current || current->pages_[index] != pages_[index])
            std::ranges::copy(page.bytes, memory.region_at(page.address).host(page.address));
    }
}

uint64_t Snapshot::read(uint64_t address, unsigned bytes) const {
    uint64_t value = 0;
    for (unsigned byte = 0; byte < bytes; ++byte) {
        const auto next = std::ranges::upper_bound(pages_, address + byte, {}, &Page::address);
        const Page* page = next == pages_.begin() ? nullptr : std::prev(next)->get();
        if (page && address + byte - page->address < page->bytes.size())
            value |= uint64_t{uint8_t(page->bytes[address + byte - page->address])} << 8 * byte;
    }
    return value;
}

void Snapshot::copy(uint64_t address, std::span<char> to) const {
    for (auto page = std::prev(std::ranges::upper_bound(pages_, address, {}, &Page::address)); !to.empty(); ++page) {
        const size_t count = (*page)->bytes.copy(to.data(), to.size(), address - (*page)->address);
        address += count;
        to = to.subspan(count);
    }
}

size_t Snapshot::size() const { return pages_.size() * page_bytes; }

size_t Snapshot::bytes_beyond(const Snapshot& other) const {
    size_t total = 0;
    for (size_t index = 0; this != &other && index < pages_.size(); ++index)
        total += sizeof(pages_[index]) + (pages_[index] == other.pages_[index] ? 0 : pages_[index]->bytes.size());
    return total;
}

std::optional<uint64_t> Snapshot::first_difference(const Snapshot& other) const {
    for (size_t index = 0; index < pages_.size(); ++index) {
        const Page &mine = *pages_[index], &theirs = *other.pages_[index];
        if (&mine != &theirs && mine.bytes != theirs.bytes)
            return mine.address + uint64_t(std::ranges::mismatch(mine.bytes, theirs.bytes).in1 - mine.bytes.begin());
    }
    return std::nullopt;
}

}
