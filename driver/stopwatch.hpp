#pragma once

#include <chrono>

namespace lanewise::driver {

struct Seconds {
    double frontend = 0; // source to SPIR-V, or clang
    double compile = 0;  // SPIR-V or assembly to machine code
    double simulate = 0;
};

// Adds the time that it lives for to a total.
class Stopwatch {
public:
    explicit Stopwatch(double& total) : total_(total) {}
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;
    ~Stopwatch() { total_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

private:
    double& total_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}
