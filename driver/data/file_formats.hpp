#pragma once

#include "support/error.hpp"

namespace lanewise::driver {

// Whether the extension names a file format, so that the file is not meant to hold raw numbers.
bool has_format_extension(const std::string& path);

// Throws an InputError at `location` if has_format_extension(path). `supported` lists the caller's own formats.
void require_raw_extension(const std::string& path, std::string_view supported, const Location& location);

}
