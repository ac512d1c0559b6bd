#pragma once

#include "driver/run/run.hpp"

// A run's results as text.
namespace lanewise::driver {

// A finding's message at its line, with the line of its cause.
std::string format_rule_broken(const PlacedFinding& placed);

// The findings and the failed expectations, each at its line.
std::string format_problems(const Report& report);

// Those, what is shown and saved, and last one line that sums up.
std::string format_report(const Report& report);

}
