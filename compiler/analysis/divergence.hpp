#pragma once

#include "compiler/ir/editing.hpp"

namespace lanewise::ir {

// True for a value that may differ between the active lanes of a wave. The others are uniform.
using Divergence = ValueMap<bool>;

Divergence find_divergence(const Shader& shader);

// The shader's text, with each result and condition marked.
std::string print(const Shader& shader, const Divergence& divergent);

}
