#pragma once

#include "simulator/lanes/lanes.hpp"
#include "simulator/timing/chip.hpp"

#include <bit>

namespace lanewise::sim::timing {

// Set-associative, and replaces the line that was used longest ago. Like the hardware, it compares all ways at once.
class Cache {
public:
    struct Line {
        uint64_t number : 63 = INT64_MAX;
        uint64_t is_dirty : 1 = 0;
        Cycle ready = 0; // when its data arrives
    };

    struct Lookup {
        Line& line; // after a miss, `ready` is still that of the line that made room
        bool is_hit;
    };

    // `bytes` over `ways` must be a power of two, and `ways` at most 128.
    Cache(uint32_t bytes, uint32_t ways)
        : ways_(ways), blocks_per_set_((ways + block_ways - 1) / block_ways), set_mask_(bytes / line_bytes / ways - 1),
          set_bits_(std::popcount(set_mask_)), blocks_(size_t{set_mask_ + 1} * blocks_per_set_),
          lines_(bytes / line_bytes) {
        std::vector<Block> set(blocks_per_set_);
        for (uint32_t way = 0; way < blocks_per_set_ * block_ways; ++way)
            set[way / block_ways].ages[way % block_ways] = int8_t(way < ways ? way : INT8_MAX);
        for (auto block = blocks_.begin(); block != blocks_.end();)
            block = std::copy(set.begin(), set.end(), block);
    }

    bool holds(uint64_t number) const { return find(set_of(number), number) != ways_; }

    [[gnu::always_inline]] Lookup look_up(uint64_t number) {
        const size_t set = set_of(number);
        Block* const blocks = &blocks_[set * blocks_per_set_];
        uint32_t way = find(set, number);
        const bool is_hit = way != ways_;
        if (!is_hit) {
            way = oldest(blocks);
            blocks[way / block_ways].tags[way % block_ways] = tag_of(number);
            Line& line = lines_[set * ways_ + way];
            line = {number, 0, line.ready};
        }
        const int8_t age = blocks[way / block_ways].ages[way % block_ways];
        for (Block& block : std::span(blocks, blocks_per_set_))
            block.ages = (block.ages - (block.ages < age)) & (block.ages != age); // true is -1
        return {lines_[set * ways_ + way], is_hit};
    }

private:
    static constexpr uint32_t block_ways = 16;

    // A byte for each of so many ways.
    using Bytes = int8_t __attribute__((vector_size(block_ways)));

    struct Block {
        Bytes tags{}; // never 0 for a way in use
        Bytes ages{}; // 0 for the one used last
    };

    // Higher bits are folded in, or a stride of a power of two would reach only one set.
    size_t set_of(uint64_t number) const {
        return (number ^ number >> set_bits_ ^ number >> 2 * set_bits_) & set_mask_;
    }

    // Only a hash, so a way that has it may still hold another line.
    static int8_t tag_of(uint64_t number) { return int8_t(std::max<uint64_t>(number * 0x9e3779b97f4a7c15 >> 56, 1)); }

    // The multiplication gathers a bit from each byte.
    static LaneMask ways_where(Bytes holds) {
        const auto bits = [](uint64_t bytes) { return (bytes & 0x0101'0101'0101'0101) * 0x0102'0408'1020'4080 >> 56; };
        const auto halves = std::bit_cast<std::array<uint64_t, 2>>(holds);
        return bits(halves[0]) | bits(halves[1]) << 8;
    }

    // Returns the number of ways if none has the line.
    uint32_t find(size_t set, uint64_t number) const {
        for (uint32_t block = 0; block < blocks_per_set_; ++block) {
            for (const unsigned way :
                 EachLane{ways_where(blocks_[set * blocks_per_set_ + block].tags == tag_of(number))}) {
                if (lines_[set * ways_ + block * block_ways + way].number == number)
                    return block * block_ways + way;
            }
        }
        return ways_;
    }

    uint32_t oldest(const Block* blocks) const {
        for (uint32_t first = 0;; first += block_ways, ++blocks) {
            if (const LaneMask found = ways_where(blocks->ages == int8_t(ways_ - 1)); found != 0)
                return first + first_lane(found);
        }
    }

    uint32_t ways_;
    uint32_t blocks_per_set_;
    uint32_t set_mask_;
    uint32_t set_bits_;
    std::vector<Block> blocks_;
    std::vector<Line> lines_;
};

}
