#pragma once

#include "simulator/engine/builder.hpp"
#include "simulator/lanes/access.hpp"

// Finds accesses of two waves to one place that nothing puts in order.
namespace lanewise::sim {

// The units that one access reaches, chunk by chunk.
struct Footprint {
    struct Piece {
        uint32_t chunk;
        UnitMask units;
    };

    Piece pieces[wave_size];
    unsigned count = 0;

    std::span<const Piece> all() const { return {pieces, count}; }
};

// A workgroup's addresses in shared memory are mostly those of the one before, so their footprints are remembered.
struct KnownFootprint {
    static constexpr unsigned most_pieces = 6;

    Row offsets;
    LaneMask lanes = 0;
    uint32_t count = 0;
    std::array<Footprint::Piece, most_pieces> pieces;
};

// A dword or less in each lane, about to be accessed.
struct LaneAccess {
    Access::Kind kind = Access::Kind::load;
    LaneMask lanes = 0;
    const Row* offsets = nullptr; // aligned, and in range for each of `lanes`
    unsigned bytes = 4;
    unsigned unit_bits = 2;
    const char* memory = nullptr;
    const Row* data = nullptr;
    uint64_t address = 0; // of `memory`, or 0 for shared memory

    uint32_t chunk_of(unsigned lane) const { return (*offsets)[lane] >> unit_bits >> 6; }
    unsigned unit_of(unsigned lane) const { return (*offsets)[lane] >> unit_bits & 63; }
    UnitMask first_units() const { return (UnitMask{1} << std::max(bytes >> unit_bits, 1U)) - 1; }
    UnitMask units_of(unsigned lane) const { return first_units() << unit_of(lane); }
};

void find_races(Context& context, const Op& op, AccessLog& log, const LaneAccess& access,
                std::span<const Footprint::Piece> pieces);

// An atomic whose result is used may be taking a lock, and then comes after all that other waves did before theirs.
void note_shared_atomic(Context& context, bool returns);

}
