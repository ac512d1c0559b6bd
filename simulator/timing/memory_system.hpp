#pragma once

#include "simulator/timing/cache.hpp"
#include "simulator/timing/measures.hpp"
#include "simulator/timing/recorder.hpp"

// Caches and DRAM, for both machines. They hold no data, only which lines are where, and from when.
//
// A request is followed to its end as soon as it is issued. On its way it books time on each part that it needs, and it
// waits for whatever was booked before. Bookings are made in the order of issue, so no part idles while work waits.
namespace lanewise::sim::timing {

// Something that does one thing at a time.
struct Port {
    double free = 0;
    double busy = 0;

    // Returns when the work starts.
    Cycle book(Cycle now, double cycles) {
        const double start = std::max(free, double(int64_t(now)));
        free = start + cycles;
        busy += cycles;
        return Cycle(int64_t(start));
    }
};

// The lines of one access.
struct LineList {
    std::span<const Lines> spans;
    uint64_t scratch_shift = 0; // workgroups all have their scratch at one address, which on the chip they would not

    static bool is_scratch(Lines span) { return span.first >= Memory::scratch_address / line_bytes; }

    void each(auto visit) const {
        for (const Lines span : spans) {
            for (uint64_t line = span.first + (is_scratch(span) ? scratch_shift : 0), end = line + span.count;
                 line < end;)
                visit(line++);
        }
    }

    unsigned count() const {
        unsigned total = 0;
        for (const Lines span : spans)
            total += span.count;
        return total;
    }
};

// The channels, each with its slice of L2 and its DRAM. A request is issued `now`, and gets here at `arrival`.
class MemorySystem {
public:
    explicit MemorySystem(const Chip& chip);

    // These return when the answer is back. `cycles` is how long the line keeps its channel.
    Cycle read(uint64_t line, Cycle now, Cycle arrival);
    Cycle write(uint64_t line, Cycle now, Cycle arrival, double cycles = 1);
    Cycle update(uint64_t line, Cycle now, Cycle arrival, double cycles);

    void preload(uint64_t line);
    Cycle drained() const; // when all that has been asked for is done
    void hand_over(Counters& counters);

private:
    struct Bank {
        struct Row {
            uint64_t number = UINT64_MAX;
            Cycle opened = 0;
        };

        Port port;
        std::array<Row, 4> rows; // the last to be asked for first
    };

    struct Channel {
        Cache l2;
        std::optional<Cache> write_cache;
        std::vector<Bank> banks;
        Port port;
        Port bus;
    };

    struct Place {
        Channel& channel;
        uint64_t line; // among the channel's
    };

    // Where a chunk goes, within a stretch of memory that has two for each channel.
    struct Home {
        uint8_t channel;
        uint8_t chunk;
    };

    static Home home_of(uint32_t chunk, uint32_t channels);
    Place place_of(uint64_t line);
    Cycle fill(Place place, Cycle now, Cycle arrival);
    Cycle make_dirty(Place place, Cycle now);
    Cycle reach_dram(Place place, Cycle now, double cycles);

    std::vector<Channel> channels_;
    std::vector<Home> homes_;
    uint64_t stretch_reciprocal_; // of the number of homes, in units of 2^-64
    Cycle l2_latency_;
    Cycle dram_latency_;
    double read_cycles_; // of one line on a channel's bus
    double write_cycles_;
    double row_cycles_;
    Cycle write_backlog_; // how far DRAM may fall behind before the cache is full of lines to write
    uint32_t bank_bits_;
    uint32_t row_bits_;
    Per<Event> events_{};
};

// A compute unit's path to memory: address calculation, L1 and filtering. It takes instructions in order, and answers
// in order.
class TextureUnit {
public:
    explicit TextureUnit(const Chip& chip) : l1_(chip.l1_bytes, chip.l1_ways), latency_(chip.l1_latency) {}

    enum class Kind : uint8_t { load, uncached_load, store, atomic };

    struct Request {
        Kind kind;
        LineList lines;
        unsigned cycles;      // that it takes if all lines hit
        unsigned repeats = 0; // see Footprint
    };

    // Returns when it is done.
    Cycle access(const Request& request, Cycle now, MemorySystem& memory, Counters& counters);

    Cycle free() const { return free_; }

private:
    Cache l1_;
    Cycle latency_;
    Cycle free_ = 0;
    Cycle last_answer_ = 0;
};

// How long a load or a sample keeps the texture unit.
unsigned load_cycles(const Chip& chip, const Footprint& footprint);

}
