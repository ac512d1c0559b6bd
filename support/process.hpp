#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lanewise {

// A file with no name, that lives in memory.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view contents = {});
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile();

    int descriptor() const { return descriptor_; }
    std::string contents() const;

private:
    int descriptor_;
};

struct ProgramOptions {
    std::string_view input;
    std::string folder; // to run in
    std::optional<uint64_t> max_bytes;
    std::optional<uint64_t> max_cpu_seconds;
};

struct ProgramResult {
    int status; // the exit status, or 128 plus the signal that ended it
    std::string out;
    std::string err;
    uint64_t peak_bytes = 0; // in memory, of it or of the largest process that it waited for
};

// Runs a program from PATH, with no shell. Throws an InputError if it cannot be started.
ProgramResult run_program(const std::vector<std::string>& arguments, const ProgramOptions& options = {});

}
