#pragma once

#include "driver/run/run.hpp"

// Checks machine code on every path, without running it.
namespace lanewise::driver {

struct CodeReport {
    std::string path;
    Target target = default_target();
    size_t instructions = 0;
    bool has_computed_jumps = false;
    std::vector<PlacedFinding> findings;

    bool has_errors() const;
};

// Takes a job's programs, or a shader or each kernel or function of an object. Of `running`, it heeds what is allowed
// and what is an error.
CodeReport check_file(const std::string& path, const PrepareOptions& preparing, const RunOptions& running);
CodeReport check_code(const Program& code, const std::string& path, const std::string& entry,
                      const RunOptions& running);

std::string format_report(const CodeReport& report);

}
