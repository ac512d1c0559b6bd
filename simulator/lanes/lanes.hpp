#pragma once

#include "isa/arithmetic/evaluate.hpp"
#include "isa/arithmetic/integer.hpp"
#include "simulator/simulator.hpp"

#include <cstring>

namespace lanewise::sim {

inline constexpr LaneMask all_lanes = ~LaneMask{0};
inline constexpr unsigned quads_in_wave = wave_size / 4;

// The lowest and the highest lane of a mask that is not empty.
inline unsigned first_lane(LaneMask lanes) {
    [[assume(lanes != 0)]];
    return unsigned(std::countr_zero(lanes));
}

inline unsigned last_lane(LaneMask lanes) {
    [[assume(lanes != 0)]];
    return unsigned(std::bit_width(lanes)) - 1;
}
inline LaneMask lane_bit(unsigned lane) { return LaneMask{1} << lane; }
inline LaneMask lowest_lanes(size_t count) { return all_lanes >> (wave_size - count); } // at least one

// Visits the lanes of a mask from the lowest:  for (unsigned lane : EachLane{exec})
struct EachLane {
    LaneMask lanes;

    EachLane begin() const { return *this; }
    static EachLane end() { return {0}; }
    unsigned operator*() const { return first_lane(lanes); }
    void operator++() { lanes &= lanes - 1; }
    bool operator==(const EachLane&) const = default;
};

// For code that is not compiled for each vector path.
inline void copy_lanes(Row& to, const Row& from, LaneMask lanes) {
    if (lanes == all_lanes)
        to = from;
    for (const unsigned lane : EachLane{lanes == all_lanes ? 0 : lanes})
        to[lane] = from[lane];
}

// A row of flags has all bits set in the lanes of a mask, and none in the others.
inline uint32_t flag_of(bool condition) { return condition ? UINT32_MAX : 0; }
inline bool is_set(uint32_t flag) { return int32_t(flag) < 0; }

// A 64-bit value has its high half in the next row.
template <class T>
T lane_of(const Row* rows, unsigned lane) {
    if constexpr (std::same_as<T, arith::LaneId>)
        return arith::LaneId{lane};
    else if constexpr (std::same_as<T, bool>)
        return is_set(rows[0][lane]);
    else if constexpr (std::same_as<T, arith::Halves>)
        return {rows[0][lane], rows[1][lane]};
    else if constexpr (sizeof(T) == 8)
        return arith::from_bits<T>(rows[0][lane] | uint64_t{rows[1][lane]} << 32);
    else
        return arith::from_bits<T>(rows[0][lane]);
}

template <class T>
void set_lane(Row* rows, unsigned lane, T value) {
    rows[0][lane] = uint32_t(arith::to_bits(value));
    if constexpr (sizeof(T) == 8)
        rows[1][lane] = uint32_t(arith::to_bits(value) >> 32);
}

inline void set_lane(Row* rows, unsigned lane, arith::Halves value) {
    rows[0][lane] = value.low;
    rows[1][lane] = value.high;
}

template <class T>
T read_unaligned(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
void write_unaligned(void* to, T value) {
    std::memcpy(to, &value, sizeof value);
}

}
