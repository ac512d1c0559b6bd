#pragma once

#include "compiler/ir/ir.hpp"

#include <functional>

// The IR's text form, which docs/compiler.md describes.
namespace lanewise::ir {

// Returns a comment for the end of an instruction's line, or nothing.
using Annotator = std::function<std::string(const Instruction&)>;

std::string print(const Shader& shader, const Annotator& annotate = {});
std::string print(const Shader& shader, Value value);

// Reads what print writes. Of the interface, only what code generation needs survives.
Shader parse(std::string_view text, const std::string& file);

}
