#pragma once

#include "simulator/lanes/lanes.hpp"
#include "simulator/timing/measures.hpp"

#include <algorithm>

namespace lanewise::sim::timing {

// Picks which of up to 64 waves go on (a chip has fewer in a SIMD), each of which wants one category of unit next.
// Earlier seats go first. A set of seats is a bit mask, so that one look passes over all that want a busy unit, and all
// that have long to wait.
template <class Category, class Wave>
class Arbiter {
public:
    struct Seat {
        Cycle ready = never;
        Wave* wave = nullptr;
        uint64_t bit = 0;
        Category category{};
    };

    Per<Category, Cycle> free{}; // from when each kind of unit takes another wave

    Seat& add(Wave& wave) { return seats_.emplace_back(Seat{never, &wave, uint64_t{1} << seats_.size()}); }
    Seat& seat_of(const Wave& wave) { return *std::ranges::find(seats_, &wave, &Seat::wave); }

    void schedule(Seat& seat, Category category, Cycle ready, Cycle now) {
        wanting_[seat.category] &= ~seat.bit;
        wanting_[category] |= seat.bit;
        seat.category = category;
        seat.ready = ready;
        if (ready <= now + longest_nap) {
            awake_ |= seat.bit;
        } else {
            awake_ &= ~seat.bit;
            asleep_ |= seat.bit;
            first_alarm_ = std::min(first_alarm_, ready);
        }
    }

    // Until it is scheduled again.
    void suspend(Seat& seat) {
        seat.ready = never;
        awake_ &= ~seat.bit;
    }

    // Offers each seat that can go on to `start`. Returns a time before which none can go on again.
    [[gnu::always_inline]] Cycle serve(Cycle now, auto start) {
        if (first_alarm_ <= now)
            wake(now);
        Cycle next = never;
        for (uint64_t left = awake_; left != 0;) {
            Seat& seat = seats_[first_lane(left)];
            if (free[seat.category] > now) {
                next = std::min(next, free[seat.category]);
                left &= ~wanting_[seat.category];
                continue;
            }
            left &= left - 1;
            if (seat.ready <= now)
                start(seat);
            next = std::min(next, std::max(seat.ready, free[seat.category]));
        }
        return std::min(next, first_alarm_);
    }

    // Neither of these two may be called from `start`. Both take a seat that is suspended.
    void move_to_back(Seat& seat) {
        Wave& wave = *seat.wave;
        remove(seat);
        add(wave);
    }

    void remove(Seat& seat) {
        const uint64_t earlier = seat.bit - 1;
        const auto close_gap = [earlier](uint64_t& set) { set = (set & earlier) | (set >> 1 & ~earlier); };
        std::ranges::for_each(wanting_, close_gap);
        close_gap(awake_);
        close_gap(asleep_);
        for (Seat* place = &seat; place != &seats_.back(); ++place)
            *place = {place[1].ready, place[1].wave, place->bit, place[1].category};
        seats_.pop_back();
    }

private:
    static constexpr Cycle longest_nap = 16;

    void wake(Cycle now) {
        Cycle first = never;
        uint64_t woken = 0;
        for (const unsigned index : EachLane{asleep_}) {
            const Seat& seat = seats_[index];
            woken |= seat.ready <= now + longest_nap ? seat.bit : 0;
            first = std::min(first, seat.ready - (now + longest_nap + 1)); // which wraps round for those
        }
        awake_ |= woken;
        asleep_ &= ~woken;
        first_alarm_ = asleep_ == 0 ? never : first + now + longest_nap + 1;
    }

    uint64_t awake_ = 0;
    uint64_t asleep_ = 0;
    Cycle first_alarm_ = never;
    std::vector<Seat> seats_;
    Per<Category> wanting_{};
};

}
