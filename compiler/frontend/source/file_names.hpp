#pragma once

#include <string>
#include <string_view>

// glslang sign-extends each `char` of a string that it packs into SPIR-V words, so a byte above 0x7f overwrites the
// rest of its word with 0xff. It also copies file names into `#line` directives without quoting them. It is therefore
// given only names in which such bytes are escaped.
namespace lanewise::compiler {

std::string escape_file_name(std::string_view path);
std::string unescape_file_name(std::string_view name);

}
