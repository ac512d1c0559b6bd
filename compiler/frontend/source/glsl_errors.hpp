#pragma once

#include "support/error.hpp"

namespace lanewise::compiler {

// The first error in a log of glslang's; later ones mostly follow from it. `path` is blamed if it names no file.
InputError first_glslang_error(std::string_view log, const std::string& path);

}
