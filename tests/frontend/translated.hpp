#pragma once

#include "compiler/frontend/frontend.hpp"
#include "compiler/ir/ir.hpp"
#include "tests/harness/harness.hpp"

namespace lanewise::test {

// The translator validates the IR that it makes.
ir::Shader translate_file(const std::string& path, const compiler::FrontendOptions& options = {});
ir::Shader translate_text(std::string_view name, std::string_view text, const compiler::FrontendOptions& options = {});

// GLSL that is given from its second line on. The version goes before it, and a workgroup of 64 after.
ir::Shader translate_glsl(std::string_view text, const compiler::FrontendOptions& options = {});
InputError refusal_of_glsl(std::string_view text, const compiler::FrontendOptions& options = {});

std::vector<const ir::Instruction*> find_all(const ir::Shader& shader, ir::Op op);

}
