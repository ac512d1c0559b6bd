#pragma once

#include "driver/run/run.hpp"

// One job, timed on several chips.
namespace lanewise::driver {

struct ChipRun {
    Target target;
    std::optional<Report> report;
    std::string refusal; // if there is no report
};

// Saves nothing. If no target can run the job, it throws what the first one did. With no targets, it takes one of each
// generation for source, and for machine code the chips that it is for.
std::vector<ChipRun> compare_file(const std::string& path, std::vector<Target> targets, PrepareOptions preparing,
                                  RunOptions running);

// A column for each chip that ran it, and then why the others did not.
std::string format_comparison(std::span<const ChipRun> runs);

}
