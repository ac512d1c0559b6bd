#pragma once

#include "cli/commands.hpp"
#include "driver/run/run.hpp"

// From the command line as it was typed to what the driver takes. Each throws an InputError for a faulty option.
namespace lanewise::cli {

compiler::FrontendOptions frontend_options(const Arguments& arguments);
compiler::Options compiler_options(const Arguments& arguments);
driver::PrepareOptions prepare_options(const Arguments& arguments);
driver::RunOptions run_options(const Arguments& arguments);

}
