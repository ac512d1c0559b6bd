#pragma once

#include "driver/tools/suite.hpp"

namespace lanewise::cli {

std::string format_junit(std::span<const driver::TestResult> results);

}
