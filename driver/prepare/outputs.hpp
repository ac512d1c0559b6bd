#pragma once

#include "driver/prepare/prepared_job.hpp"

// What a job saves. A job may come from anyone, so it writes only below one folder: its own, or one that the user
// names.
namespace lanewise::driver {

// Gives each output its path. Throws an InputError, before anything has run, for one that the job may not write.
void place_outputs(PreparedJob& job, const PrepareOptions& options);

void save_output(const Output& output, const PreparedJob& job, const sim::Memory& memory);

// A folder below `output_folder` that is this job's alone.
std::string folder_for_job(const std::string& output_folder, const std::string& job);

}
