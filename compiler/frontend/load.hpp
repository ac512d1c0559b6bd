#pragma once

#include "compiler/frontend/frontend.hpp"

namespace lanewise::compiler {

// The two halves of load_spirv(), for a file whose contents are at hand.
std::string read_source(const std::string& path);
SpirvModule spirv_from(const std::string& path, std::string contents, const FrontendOptions& options);

}
