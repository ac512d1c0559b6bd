#pragma once

#include "isa/program.hpp"

// Programs to and from assembly, on whichever machine the target is.
namespace lanewise {

struct ListingOptions {
    bool encodings = false; // show each instruction's address and words

    // The text of each of DebugInfo::files, to show each source line above its code. It may be empty.
    std::vector<std::string> sources;
};

// `file` names the text in errors and in the line table. Throws an InputError.
Program assemble(std::string_view text, const std::string& file, const Target& target = default_target());

// Text that assembles back to the same words and header. An R600 object's kernels are listed one after another.
std::string disassemble(const Program& program, const ListingOptions& options = {});

}
