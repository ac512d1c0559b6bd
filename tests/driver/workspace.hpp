#pragma once

#include "driver/run/report.hpp"
#include "tests/harness/harness.hpp"

namespace lanewise::test {

// A folder with a few small shaders, for jobs to be written beside.
class Workspace : public ScratchFolder {
public:
    Workspace();

    driver::PreparedJob prepare(std::string_view job) const;
    driver::Report run(std::string_view job, const driver::RunOptions& options = {}) const;

    // The findings and failures of a job, so "" if it passes.
    std::string problems(std::string_view job) const;

    // "line:column: message" of a job that cannot be used.
    std::string error(std::string_view job) const;
};

template <class T>
std::string bytes_of(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

}
