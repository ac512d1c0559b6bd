#include "driver/paths.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <filesystem>

namespace lanewise::driver {

namespace fs = std::filesystem;

std::string extension_of(const std::string& path) { return lower_case(fs::path(path).extension().string()); }

std::string name_in_folder(const std::string& path) { return fs::path(path).filename(); }

std::string path_in(const std::string& folder, const std::string& path) { return fs::path(folder) / path; }

std::string path_beside(const std::string& file, const std::string& path) {
    return fs::path(file).parent_path() / path;
}

std::string full_path(const std::string& path) {
    std::error_code ignored;
    return fs::absolute(path, ignored).lexically_normal();
}

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool is_file(const std::string& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

std::vector<std::string> entries_of(const std::string& folder) {
    std::vector<std::string> entries;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end; entry.increment(failure)) {
        if (!name_in_folder(entry->path()).starts_with('.'))
            entries.push_back(entry->path());
    }
    if (failure)
        throw InputError({folder}, "cannot read the folder: {}", failure.message());
    std::ranges::sort(entries);
    return entries;
}

std::vector<std::string> files_below(const std::string& folder) {
    std::vector<std::string> files;
    std::error_code failure;
    for (fs::recursive_directory_iterator entry(folder, failure), end; !failure && entry != end;
         entry.increment(failure)) {
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (!is_folder(entry->path()))
            files.push_back(entry->path());
    }
    if (failure)
        throw InputError({folder}, "cannot read the folder: {}", failure.message());
    std::ranges::sort(files);
    return files;
}

bool same_file(const std::string& a, const std::string& b) {
    std::error_code failure;
    if (fs::exists(a, failure))
        return is_file(a) && fs::equivalent(a, b, failure);
    const fs::path full = fs::weakly_canonical(fs::absolute(a, failure), failure);
    return !full.empty() && full == fs::weakly_canonical(fs::absolute(b, failure), failure);
}

void refuse_overwriting(const std::string& output, std::span<const std::string> inputs, const Location& where) {
    for (const std::string& input : inputs) {
        if (same_file(output, input))
            throw InputError(where, "writing '{}' would overwrite the input '{}'", output, input);
    }
}

}
