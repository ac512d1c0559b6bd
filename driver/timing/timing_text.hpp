#pragma once

#include "driver/timing/timing_report.hpp"

// A timing report as text.
namespace lanewise::driver {

// The summary of each shader, and the profile if there is one.
std::string format_timing(const TimingReport& report);
// Three of its parts.
std::string format_time(std::span<const Figure> figures);
std::string format_occupancy(const ShaderTiming& shader, const sim::timing::Chip& chip);
std::string format_hit_rates(const ShaderTiming& shader);

}
