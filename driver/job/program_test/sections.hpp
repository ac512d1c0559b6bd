#pragma once

#include "compiler/frontend/frontend.hpp"
#include "driver/data/document.hpp"

// The syntax of a program test: sections of "key: value" lines.
namespace lanewise::driver {

struct ProgramTestText {
    // Maps in which a key may come more than once. A value has its text as `scalar`, and its words as `list`.
    Node config;
    std::vector<Node> tests;

    std::optional<compiler::GlslSource> source; // of a [program source] section
};

ProgramTestText read_sections(const std::string& path);

}
