#pragma once

#include "isa/object/object_file.hpp"

// Which conventions for launching a Southern Islands kernel are implemented.
namespace lanewise::object {

// In the .comment section of a mesa3d object, this states that its libclc functions follow mesa3d's ABI.
inline constexpr std::string_view mesa_abi_comment = "Lanewise: mesa3d ABI";

// An amdhsa object's version is 2 more than its EI_ABIVERSION.
inline unsigned get_code_object_version(const ObjectFile& object) { return object.abi_version + 2U; }

// The strings of the .comment section, which name the programs that made the object.
std::vector<std::string_view> get_comments(const ObjectFile& object);

// Why the object's kernels cannot be launched, or an empty string if they can. Such an object can still be read.
std::string find_abi_error(const ObjectFile& object);

}
