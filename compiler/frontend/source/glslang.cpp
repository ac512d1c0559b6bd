#include "compiler/frontend/source/glslang.hpp"

#include "compiler/frontend/limits.hpp"
#include "compiler/frontend/source/file_names.hpp"
#include "compiler/frontend/source/glsl_errors.hpp"
#include "compiler/frontend/source/source_tokens.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

namespace lanewise::compiler {
namespace {

bool has_pragma_once(std::string_view text) { return without_comments_and_blanks(text).contains("#pragmaonce"); }

class Includer : public glslang::TShader::Includer {
public:
    explicit Includer(const std::vector<std::string>& folders) : folders_(folders) {}

    IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
        return open(std::filesystem::path(unescape_file_name(includer)).parent_path() / with_slashes(name), depth);
    }

    IncludeResult* includeSystem(const char* name, const char*, size_t depth) override {
        for (const std::string& folder : folders_)
            if (IncludeResult* found = open(std::filesystem::path(folder) / with_slashes(name), depth))
                return found;
        return nullptr;
    }

    void releaseInclude(IncludeResult*) override {}

    // Exceptions must not pass through glslang, so a failure waits here until it returns.
    std::optional<InputError> failure;
    std::vector<std::string> paths;

private:
    static std::string with_slashes(std::string name) {
        std::ranges::replace(name, '\\', '/');
        return name;
    }

    IncludeResult* open(const std::filesystem::path& path, size_t depth) {
        std::error_code ignored;
        if (failure || !std::filesystem::is_regular_file(path, ignored))
            return nullptr;
        try {
            if (depth > limits::include_depth || results_.size() >= limits::includes)
                throw InputError({path}, "#include is limited to {} levels and {} files; does this one include itself?",
                                 limits::include_depth, limits::includes);
            std::string& text = texts_.emplace_back(read_text(path) + "\n");
            if (seen_.insert(std::filesystem::canonical(path, ignored)).second)
                paths.push_back(path);
            else if (has_pragma_once(text))
                text.assign(1, '\n');
            return &results_.emplace_back(escape_file_name(path.native()), text.data(), text.size(), nullptr);
        } catch (const InputError& error) {
            failure = error;
            return nullptr;
        }
    }

    const std::vector<std::string>& folders_;
    std::set<std::filesystem::path> seen_;
    std::deque<std::string> texts_;
    std::deque<IncludeResult> results_;
};

// glslang's defaults are the least that OpenGL allows. The translator checks our real limits.
TBuiltInResource resources() {
    TBuiltInResource ours = *GetDefaultResources();
    ours.maxComputeWorkGroupSizeZ = limits::group_invocations;
    ours.maxAtomicCounterBindings = limits::blocks;
    ours.maxVertexAtomicCounters = ours.maxVertexImageUniforms = 8;
    ours.maxVertexAttribs = max_vertex_inputs;
    ours.maxDrawBuffers = max_colour_targets;
    ours.maxTextureCoords = 8;
    return ours;
}

}

std::string macro_lines(const std::string& path, const FrontendOptions& options) {
    std::string text;
    const auto add = [&](std::string_view directive, std::string macro) {
        if (macro.find_first_of("\r\n") != std::string::npos || macro.ends_with('\\'))
            throw InputError({path}, "a macro given as an option must fit on one line");
        if (const size_t equals = macro.find('='); equals != std::string::npos)
            macro[equals] = ' ';
        else if (directive == "define")
            macro += " 1";
        text += std::format("#{} {}\n", directive, macro);
    };
    for (const std::string& macro : options.defines)
        add("define", macro);
    for (const std::string& macro : options.undefines)
        add("undef", macro);
    return text;
}

void aim_at_vulkan(glslang::TShader& shader) {
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    shader.setAutoMapBindings(true);
}

std::string preprocess(SpirvModule& module, glslang::TShader& shader, const std::string& name,
                       const FrontendOptions& options, int version_if_unstated, EShMessages rules) {
    Includer includer(options.include_folders);
    const TBuiltInResource available = resources();
    std::string text;
    if (!shader.preprocess(&available, version_if_unstated, ENoProfile, false, false,
                           EShMessages(rules | EShMsgSuppressWarnings), &text, includer))
        throw includer.failure.value_or(first_glslang_error(shader.getInfoLog(), name));
    // It lets a shader emit any instruction, well formed or not.
    if (text.contains("#extension GL_EXT_spirv_intrinsics"))
        throw InputError({name}, "the extension GL_EXT_spirv_intrinsics is not supported");
    module.includes.append_range(includer.paths);
    return text;
}

void parse(glslang::TShader& shader, const std::string& name, const FrontendOptions& options, int version_if_unstated,
           EShMessages rules) {
    Includer includer(options.include_folders);
    const TBuiltInResource available = resources();
    if (!shader.parse(&available, version_if_unstated, false, EShMessages(rules | EShMsgSuppressWarnings), includer))
        throw includer.failure.value_or(first_glslang_error(shader.getInfoLog(), name));
}

void link_into(SpirvModule& module, glslang::TProgram& program, EShLanguage stage, EShMessages rules) {
    if (!program.link(EShMessages(rules | EShMsgSuppressWarnings)))
        throw first_glslang_error(program.getInfoLog(), module.path);
    glslang::SpvOptions spirv_options;
    spirv_options.generateDebugInfo = true;
    spirv_options.disableOptimizer = true;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(*program.getIntermediate(stage), module.words, &logger, &spirv_options);
}

}
