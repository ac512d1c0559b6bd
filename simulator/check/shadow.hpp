#pragma once

#include "simulator/simulator.hpp"

// What the checks keep beside a workgroup's state. Like that state it is plain data, and no result depends on it.
namespace lanewise::sim {

// The read that first brought an undefined value into a computation.
struct Origin {
    enum class Kind : uint8_t { none, row, other_lane, idle_lane, scalar, shared, scratch };

    Kind kind = Kind::none;
    uint8_t lane = 0;
    uint32_t position = 0;
    uint32_t place = 0; // a row, a scalar slot or a byte

    bool operator==(const Origin&) const = default;
};

// Which parts of a wave's registers hold no defined value.
struct WaveShadow {
    // The lanes that hold a register's latest value, and the instruction that last wrote some.
    struct Write {
        LaneMask lanes = ~LaneMask{0};
        uint32_t position = UINT32_MAX;

        // A value can come in parts: from one instruction over the trips of a waterfall loop, or from two that share
        // out the wave, as when the inactive lanes are filled for a reduction.
        void update(LaneMask written, uint32_t by) {
            lanes = by == position || written == ~lanes ? lanes | written : written;
            position = by;
        }

        bool operator==(const Write&) const = default;
    };

    // For each Summary, the lanes in which it is known to hold. A new era begins when anything becomes undefined.
    struct Proofs {
        struct Proof {
            uint64_t era = 0;
            LaneMask lanes = 0;
        };

        uint64_t era = 1;
        std::vector<Proof> each;

        bool operator==(const Proofs& /*other*/) const { return true; } // they only save time
    };

    std::vector<LaneMask> lanes;   // for each row
    std::vector<uint32_t> scalars; // bit by bit, since a lane mask is a scalar
    Proofs proofs;

    // These are empty until a wave computes with an undefined value.
    std::vector<Origin> origins;   // for each row, and then each scalar
    std::vector<LaneMask> partial; // those of `lanes` in which only `bits` are undefined
    std::vector<Row> bits;

    std::vector<Write> latest; // for each row, if reads of older values are reported

    bool operator==(const WaveShadow&) const = default;
};

// Memory is watched in units: dwords, or bytes if the program has narrower accesses. A chunk is 64 of them, so any set
// of units within one is a bit mask.
using UnitMask = uint64_t;

// Which units of shared or scratch memory hold a defined value.
struct MemoryShadow {
    std::vector<UnitMask> defined;
    std::vector<Origin> origins; // for each chunk, of an undefined value stored there
    uint32_t defined_bytes = 0;  // at least so many at the start are

    bool operator==(const MemoryShadow&) const = default;
};

// The accesses to one memory that a later one could race with.
struct AccessLog {
    static constexpr uint32_t no_touch = UINT32_MAX;

    // What one instruction of one wave did in one chunk.
    struct Touch {
        UnitMask units = 0;
        uint64_t time = 0; // GroupShadow::time
        uint32_t group = 0;
        uint32_t position = 0;
        uint32_t next = no_touch;
        uint8_t wave = 0;
        uint8_t kind = 0;          // an Access::Kind
        bool was_unwaited = false; // it was still in flight at a barrier

        bool operator==(const Touch&) const = default;
    };

    struct Chunk {
        UnitMask written = 0;
        UnitMask read_elsewhere = 0; // by an earlier workgroup, so that further reads tell nothing new
        uint32_t first = no_touch;

        // These spare most atomics the list.
        uint8_t last_updater = 0;
        UnitMask updated = 0;       // by that wave
        UnitMask updated_twice = 0; // by any two
        UnitMask loaded_or_stored = 0;

        bool operator==(const Chunk&) const = default;
    };

    std::vector<Chunk> chunks;
    std::vector<Touch> touches;
    uint32_t first_free = no_touch;

    void clear();

    bool operator==(const AccessLog&) const = default;
};

// One for each buffer that a dispatch has reached.
struct BufferLogs {
    std::vector<std::pair<uint64_t, AccessLog>> by_address;

    AccessLog& of(uint64_t address);
};

struct GroupShadow {
    static constexpr unsigned most_waves = max_group_size / wave_size;

    struct WaveAt {
        uint32_t wave = 0;
        uint32_t position = 0;
        LaneMask lanes = 0;

        bool operator==(const WaveAt&) const = default;
    };

    MemoryShadow shared;
    std::vector<MemoryShadow> scratch; // by wave
    AccessLog shared_log;

    // Time passes at each barrier and atomic. What a wave did before `passed_barrier` comes before all that follows.
    uint64_t time = 0;
    uint64_t passed_barrier = 0;
    std::vector<WaveAt> unwaited; // the stores in flight at the barrier that waves are gathering at

    // Empty until there is an atomic. A row for each wave says up to which time it has heard from each other wave, by
    // reading an atomic's result. A last row has the time of each wave's latest atomic.
    std::vector<std::array<uint64_t, most_waves>> heard;

    uint32_t arrivals = 0;
    uint32_t ended = 0;
    WaveAt first_arrival;
    WaveAt first_end;
    bool has_diverged = false;

    std::array<std::array<uint16_t, 2>, wave_size / 4> quads{}; // of a pixel wave: the x and row of each first pixel

    bool operator==(const GroupShadow&) const = default;
};

// Which of the checks a translation has ops for.
struct CheckSetup {
    bool tracks_values = false;
    bool tracks_writes = false;
    bool finds_shared_races = false;
    bool finds_global_races = false;
    bool has_unwaited_stores = false; // at a barrier
    uint8_t shared_unit_bits = 2;     // the logarithms of the units' sizes
    uint8_t buffer_unit_bits = 2;
    uint32_t summaries = 0;
};

// A function of isa/arithmetic that can hide an operand, such as `and` or a select, on raw bits. Trying it on several
// values tells which bits of its result an undefined operand reaches.
using Probe = uint64_t (*)(uint64_t, uint64_t, uint64_t);

}
