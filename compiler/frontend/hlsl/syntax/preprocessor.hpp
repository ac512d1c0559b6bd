#pragma once

#include "compiler/frontend/frontend.hpp"
#include "compiler/frontend/hlsl/syntax/lexer.hpp"

namespace lanewise::compiler::hlsl {

struct PreprocessedSource {
    Tokens tokens;                         // the last is of kind `end`
    std::vector<std::string> includes;     // the path of each included file
    std::vector<std::string_view> kernels; // the names in Unity's #pragma kernel
    bool is_hlsl_2021 = false;             // __HLSL_VERSION is defined as 2021 or more
};

PreprocessedSource preprocess(const GlslSource& source, const FrontendOptions& options, StringPool& pool);

}
