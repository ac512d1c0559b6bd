#pragma once

#include "compiler/backend/liveness.hpp"

namespace lanewise::backend {

// Intervals that do not overlap, in order, each with the bundle that it belongs to.
class Timeline {
public:
    struct Stay : Interval {
        uint32_t bundle;
    };

    void add(Stay stay);
    void remove(Interval interval) { stays_.erase(stays_.begin() + first_ending_after(interval.start)); }

    bool overlaps(Interval interval) const;
    bool overlaps(const Timeline& other) const;
    void find_overlapping_bundles(Interval interval, std::vector<uint32_t>& bundles) const;

    std::span<const Stay> stays() const { return stays_; }

private:
    size_t first_ending_after(uint32_t time) const;

    ShortList<Stay, 2> stays_;
};

// The times at which one register is taken. They are kept in pages, so that adding one among many stays cheap in a
// long program. A stay is in every page that it touches.
class RegisterUse {
public:
    void add(const Timeline& cell, uint32_t bundle);
    void remove(const Timeline& cell);
    bool overlaps(const Timeline& cell) const;
    void find_overlapping_bundles(const Timeline& cell, std::vector<uint32_t>& bundles) const;

private:
    ShortList<Timeline, 1> pages_;
};

}
