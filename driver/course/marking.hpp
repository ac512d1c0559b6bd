#pragma once

#include "driver/tools/suite.hpp"

// Runs people's shaders in a job's place, and judges them by that job's expectations.
namespace lanewise::course {

// For each wave, unless the user says otherwise. A class always has an endless loop, and it must not hold up the rest.
inline constexpr uint64_t usual_max_steps = 1'000'000;

// From the best to the worst. `too_costly` has the right results, but misses a bound of `expect_stats`.
enum class Verdict : uint8_t { pass, too_costly, wrong, error, missing };

std::string_view name_of(Verdict verdict);

struct Mark {
    // One that a job bounds.
    struct Figure {
        std::string name; // with the job's in front, if there are several
        driver::StatisticBound bound;
        std::optional<double> value;
        bool is_met = false;
    };

    Verdict verdict = Verdict::pass;
    std::vector<Figure> figures;
    std::string reason;                // the first thing that is wrong, in one line
    std::string problems;              // all of it, as `lanewise run` prints it
    std::vector<std::string> inputs;   // every file that was read
    std::vector<std::string> includes; // those of them that a shader included
};

// From each of a job's shaders to the file that is meant for it: the one with its name, or else the only one with its
// ending. Throws an InputError if that is in doubt.
std::map<std::string, std::string> stand_ins(const driver::Job& job, std::span<const std::string> files);

// With no `shaders`, the jobs run as they are. Nothing is saved. Throws an InputError only for a job that cannot be
// read.
Mark mark(std::span<const std::string> jobs, std::span<const std::string> shaders,
          const driver::PrepareOptions& preparing = {}, const driver::RunOptions& running = {});

// One person's work: a file, or all the files in a folder.
struct Submission {
    std::string name;
    std::vector<std::string> files;
    Mark mark;
};

// Marks each entry of `folder`, on all cores, but for the jobs' own files.
std::vector<Submission> mark_folder(std::span<const std::string> jobs, const std::string& folder,
                                    const driver::PrepareOptions& preparing, const driver::RunOptions& running);

}
