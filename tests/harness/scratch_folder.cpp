#include "tests/harness/scratch_folder.hpp"

#include "support/files.hpp"

#include <unistd.h>

#include <filesystem>

namespace lanewise::test {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() : folder_(fs::temp_directory_path() / "lanewise test XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr)
        throw std::runtime_error("cannot make a scratch folder");
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

std::string ScratchFolder::path(std::string_view name) const { return fs::path(folder_) / name; }

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
    fs::create_directories(fs::path(path(name)).parent_path());
    write_file(path(name), bytes);
    return path(name);
}

}
