#include "cli/terminal.hpp"

#include "cli/json.hpp"
#include "support/error.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace lanewise::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto quiet_start = 500ms;
constexpr auto redraw_interval = 100ms;
constexpr const char* erase_line = "\r\033[K";

std::atomic<bool> interrupted = false;

// `share` runs from 0 to 1 over all steps.
std::string format_progress(double share, size_t step, size_t steps, std::chrono::seconds elapsed) {
    constexpr size_t width = 24;
    return std::format("[{:.<{}}] {:3}%  {}{} s; Ctrl-C stops", std::string(size_t(share * width), '#'), width,
                       int(100 * share), steps > 1 ? std::format("step {} of {}, ", step + 1, steps) : "",
                       elapsed.count());
}

}

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw InputError({}, "cannot write to standard output: {}", std::strerror(errno));
}

void report_error(const Location& where, std::string_view severity, std::string_view message, bool json) {
    std::fputs(render_message(where, severity, message).c_str(), stderr);
    if (json)
        std::fputs(error_json(where, message).c_str(), stdout);
}

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
}

bool was_interrupted() { return interrupted; }

ProgressBar::ProgressBar(bool is_wanted, size_t steps)
    : is_shown_(is_wanted && isatty(STDERR_FILENO) == 1), steps_(steps), next_drawing_(start_ + quiet_start) {}

void ProgressBar::update(uint64_t done, uint64_t total) {
    const Clock::time_point now = Clock::now();
    if (!is_shown_ || now < next_drawing_)
        return;
    const double share = (double(step_) + double(done) / double(std::max<uint64_t>({total, done, 1}))) / double(steps_);
    const auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(now - start_);
    std::fputs((erase_line + format_progress(share, step_, steps_, elapsed)).c_str(), stderr);
    next_drawing_ = now + redraw_interval;
    is_drawn_ = true;
}

void ProgressBar::clear() {
    if (is_drawn_)
        std::fputs(erase_line, stderr);
    is_drawn_ = false;
}

}
