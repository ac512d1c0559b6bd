#define DOCTEST_CONFIG_IMPLEMENT
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <filesystem>

namespace lanewise::test {

namespace fs = std::filesystem;

std::string source_path(std::string_view relative) { return fs::path(LANEWISE_SOURCE_DIR) / relative; }

std::vector<std::string> source_files(std::string_view folder, std::string_view suffix) {
    std::vector<std::string> paths;
    for (const auto& entry : fs::recursive_directory_iterator(source_path(folder)))
        if (entry.is_regular_file() && entry.path().string().ends_with(suffix))
            paths.push_back(entry.path());
    std::ranges::sort(paths);
    REQUIRE(!paths.empty());
    return paths;
}

InputError input_error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error;
    }
    throw std::runtime_error("the input was accepted");
}

}

int main(int argc, char** argv) {
    // Property tests see the same cases on every run, unless RC_PARAMS asks for others.
    setenv("RC_PARAMS", "seed=1", 0);
    return doctest::Context(argc, argv).run();
}
