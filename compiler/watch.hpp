#pragma once

#include "compiler/compiler.hpp"

#include <functional>

namespace lanewise::compiler {

// Is shown the IR as the front end made it, and again after each machine-independent pass.
using PassWatcher = std::function<void(std::string_view pass, const ir::Shader& shader)>;

Compiled compile(ir::Shader shader, const Options& options, const PassWatcher& watcher);

}
