#pragma once

#include <string>

namespace lanewise::test {

// A folder of its own that is removed with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    std::string path(std::string_view name) const;
    std::string write(std::string_view name, std::string_view bytes) const; // returns the path

private:
    std::string folder_;
};

}
