#pragma once

#include "driver/debugger/replay/timeline.hpp"

namespace lanewise::debugger {

// A variable's scalar or a register, in all lanes.
struct LaneRow {
    Place place;
    LaneValues values{};
    LaneMask known = all_lanes; // a variable has no value until it is assigned
    LaneMask in_flight = 0;     // `values` holds what a load will bring, and no wait has covered that yet
    LaneValues old_values{};    // what a register's lanes that are in flight still hold
    LaneMask undefined = 0;     // nothing has given these a value that the hardware would keep to

    std::vector<uint32_t> high_words; // of a 64-bit variable, by lane

    uint64_t bits_in(unsigned lane) const {
        return values[lane] | (high_words.empty() ? 0 : uint64_t{high_words[lane]} << 32);
    }
    bool operator==(const LaneRow&) const = default;
};

// What a pixel wave's lanes stand for. The rest of them are unused.
struct PixelLanes {
    LaneMask live = 0;
    LaneMask helpers = 0; // outside the triangle, and there only for their quad's derivatives
    LaneMask killed = 0;  // by a discard

    bool operator==(const PixelLanes&) const = default;
};

// All that one wave can see at one time.
struct WaveState final : WaveReader {
    WaveState(Timeline& timeline, uint32_t wave);

    LaneMask exec() const override { return exec_mask; }
    LaneMask predicate() const override { return predicate_mask; }
    uint32_t read(Place place, unsigned lane) const override;

    const LaneRow* find(Place place) const;
    uint64_t read_memory(Place place) const; // or LDS
    const sim::WaveProgress& progress() const { return waves[moment.wave].progress; }
    bool has_ended() const { return progress().status >= sim::WaveStatus::ended; }

    bool operator==(const WaveState& other) const;

    struct Wave {
        sim::WaveProgress progress;
        LaneMask exec = 0;

        bool operator==(const Wave&) const = default;
    };

    Time time;
    Moment moment;
    std::vector<Wave> waves; // the whole workgroup's
    uint32_t running_wave = 0;
    LaneMask exec_mask = 0;
    LaneMask predicate_mask = 0;
    sim::WaveDetails details;
    std::vector<LaneRow> rows; // by place. A variable is left out until a lane has assigned it
    std::vector<uint32_t> visits;
    std::vector<uint32_t> line_visits;
    std::string lds;
    std::optional<PixelLanes> pixels;
    std::shared_ptr<const Snapshot> memory;
    bool is_ahead = false; // of earlier pixel waves, whose pixels `memory` then lacks
};

// The lanes of a row that hold another value than before, or in which a load has arrived since.
LaneMask changed_lanes(const LaneRow& row, const WaveState& before);

}
