#pragma once

#include "driver/run/run.hpp"

#include <lanewise/lanewise.hpp>

// What lies behind the public classes.
namespace lanewise::api {

struct Code::State {
    Program program;
    driver::ShaderSpec shader; // that gives the program again, without reading a file or running our compiler
};

struct Job::State {
    driver::Job job;
    driver::PrepareOptions options;
};

// Errors cross the interface as its own type.
template <class Work>
auto guarded(Work work) -> decltype(work()) {
    try {
        return work();
    } catch (const InputError& cause) {
        Error error(render(cause));
        error.file = cause.where().file;
        error.line = cause.where().line;
        error.column = cause.where().column;
        throw error;
    }
}

Finding public_form(const driver::PlacedFinding& placed);
driver::RunOptions private_form(const RunOptions& options);

}
