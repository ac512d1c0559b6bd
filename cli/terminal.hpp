#pragma once

#include "support/error.hpp"

#include <chrono>
#include <string_view>

namespace lanewise::cli {

// Throws an InputError if standard output cannot take it all, as when its disk is full.
void print(std::string_view text);

// Says what went wrong on standard error and, for --json, as the object on standard output.
void report_error(const Location& where, std::string_view severity, std::string_view message, bool json);

// From now on the first Ctrl-C only sets a flag. A second one ends the process.
void catch_interrupts();
bool was_interrupted();

// One line on standard error that shows how far a long run is, if that is wanted and a terminal.
class ProgressBar {
public:
    ProgressBar(bool is_wanted, size_t steps);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { clear(); }

    void begin_step(size_t step) { step_ = step; }
    void update(uint64_t done, uint64_t total); // of the current step
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    const bool is_shown_;
    const size_t steps_;
    size_t step_ = 0;
    bool is_drawn_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_drawing_;
};

}
