#pragma once

#include "driver/job/job.hpp"

// Picks a file's reader by its ending.
namespace lanewise::driver {

// Reads a job in any format, or makes one for a bare shader. `target` is the one that overrides the job's.
Job load_job(const std::string& path, const std::optional<Target>& target = {});

// Whether the file's ending is one that only jobs have.
bool is_named_like_job(const std::string& path);

// Whether a file that was found in a folder may be a job, and whether it is one.
bool may_be_job(const std::string& path);
bool resembles_job(const std::string& path);

}
