#pragma once

#include "driver/prepare/prepared_job.hpp"
#include "simulator/timing/chip.hpp"

// The chips of chips/, which are built into the program, and users' changes to them.
namespace lanewise::driver {

// Each of `changes` is a map from parameters to values, or the path of a file that holds one. They apply in order. One
// with a `base` starts again from that chip.
sim::timing::Chip chip_for(const Target& target, std::span<const Node> changes = {});

// These changes come after those of the job's `machine`.
sim::timing::Chip chip_for(const PreparedJob& job, std::vector<Node> changes);

}
