#pragma once

#include <string>
#include <string_view>

// Lanewise's files are found relative to the executable or shared library that holds this code, so an installation can
// be moved.
namespace lanewise {

// Such as "0.1.0".
std::string_view get_version();

// A program in the same directory as this one, such as "lanewise-gui".
std::string program_path(std::string_view name);

// A file or directory by its path in the source tree, such as "samples/asm". Once installed, it may be read-only.
std::string data_path(std::string_view relative);

// The executable that runs third-party parsers: see support/helper.
std::string get_helper_path();

}
