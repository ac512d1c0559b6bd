#pragma once

#include "driver/prepare/prepared_job.hpp"

// Compares what a job's compute shaders mean with what their machine code does.
namespace lanewise::driver {

struct DiffOptions {
    sim::Options simulator;
    double tolerance = 1e-5; // for floats, times the larger of 1 and the source's magnitude
};

// The dword that the source stores first, of those that differ.
struct Parting {
    size_t step = 0;
    std::string place; // such as "particles.all[3].mass"
    uint64_t address = 0;
    std::string meant;
    std::string actual;
    uint64_t count = 0; // of all that differ

    bool is_stored = false; // by the source, in which case the next three say where
    Location where;
    Extent workgroup{};
    uint32_t invocation = 0;

    std::string pass;  // empty if it is one of the back end's that no code can do without
    std::string blame; // a sentence about it
};

struct DiffReport {
    std::string path;
    Target target = default_target();
    size_t steps = 0;
    size_t compared_steps = 0; // the others are no dispatch of a shader that our compiler made
    uint64_t compared_words = 0;
    uint64_t undefined_words = 0; // stored, but left out since any value is right
    Location first_undefined;
    std::optional<Parting> parting;
};

// Throws an InputError if there is nothing to compare.
DiffReport diff_file(const std::string& path, const PrepareOptions& preparing, const DiffOptions& options);

// `debug_command` opens the debugger at the difference.
std::string format_report(const DiffReport& report, std::string_view debug_command = {});

}
