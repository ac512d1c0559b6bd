#pragma once

#include "compiler/frontend/frontend.hpp"

#include <glslang/Public/ShaderLang.h>

#include <array>

// The steps of a compilation with glslang.
namespace lanewise::compiler {

// This, and all other calls into glslang, belong in the helper process.
SpirvModule compile_glsl_here(std::span<const GlslSource> sources, Stage stage, const FrontendOptions& options);

inline EShLanguage language_of(Stage stage) {
    return std::array{EShLangCompute, EShLangVertex, EShLangFragment}[size_t(stage)];
}

// The options' macros, as directives.
std::string macro_lines(const std::string& path, const FrontendOptions& options);

void aim_at_vulkan(glslang::TShader& shader);

// These throw glslang's first error. Preprocessing uses a shader up, so each takes one of its own.
// `preprocess` adds the included files to the module's.
std::string preprocess(SpirvModule& module, glslang::TShader& shader, const std::string& name,
                       const FrontendOptions& options, int version_if_unstated, EShMessages rules);
void parse(glslang::TShader& shader, const std::string& name, const FrontendOptions& options, int version_if_unstated,
           EShMessages rules);
void link_into(SpirvModule& module, glslang::TProgram& program, EShLanguage stage, EShMessages rules);

}
