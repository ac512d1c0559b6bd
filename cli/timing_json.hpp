#pragma once

#include <nlohmann/json_fwd.hpp>

namespace lanewise::driver {
struct TimingReport;
}

namespace lanewise::cli {

// A whole number has no decimal point.
nlohmann::ordered_json number_json(double value);

// What --json adds for a timed run, beyond the whole job's figures.
nlohmann::ordered_json timing_json(const driver::TimingReport& report);

// The waves' lives and waits, in the Trace Event format that Perfetto opens.
std::string trace_json(const driver::TimingReport& report);

}
