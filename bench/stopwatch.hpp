#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>

namespace lanewise::bench {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

    // On one thread this leaves out the time that other programs took from ours, which would fall hardest on long runs.
    double busy_seconds() const { return std::min(seconds(), double(std::clock() - start_ticks_) / CLOCKS_PER_SEC); }

private:
    using Clock = std::chrono::steady_clock;

    std::clock_t start_ticks_ = std::clock();
    Clock::time_point start_ = Clock::now();
};

}
