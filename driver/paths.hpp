#pragma once

#include "support/error.hpp"

#include <span>
#include <vector>

namespace lanewise::driver {

// In lower case, with its dot.
std::string extension_of(const std::string& path);

// The last part of a path.
std::string name_in_folder(const std::string& path);

// `path` as seen from `folder`, or from the folder that `file` is in.
std::string path_in(const std::string& folder, const std::string& path);
std::string path_beside(const std::string& file, const std::string& path);

// From the root, with no "." or ".." in it.
std::string full_path(const std::string& path);

bool is_folder(const std::string& path);
bool is_file(const std::string& path);

// A folder's own files and folders, or every file below it. Both are sorted, and leave out what is hidden.
std::vector<std::string> entries_of(const std::string& folder);
std::vector<std::string> files_below(const std::string& folder);

bool same_file(const std::string& a, const std::string& b);

// Throws if writing `output` would destroy one of `inputs`.
void refuse_overwriting(const std::string& output, std::span<const std::string> inputs, const Location& where);

}
