#include "driver/shaders/shader.hpp"

#include "driver/opencl/clang.hpp"
#include "driver/opencl/kernel_statistics.hpp"
#include "driver/paths.hpp"
#include "driver/shaders/machine_code.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

using enum ShaderKind;

struct Ending {
    std::string_view text;
    ShaderKind kind;
};

// The front end says which kinds of source it does not support.
constexpr Ending endings[] = {{".comp", source},  {".glsl", source}, {".spv", source},   {".spvasm", source},
                              {".vert", source},  {".frag", source}, {".vs", source},    {".fs", source},
                              {".vsh", source},   {".fsh", source},  {".geom", source},  {".tesc", source},
                              {".tese", source},  {".hlsl", source}, {".fx", source},    {".compute", source},
                              {".cl", opencl},    {".s", assembly},  {".asm", assembly}, {".o", object},
                              {".hsaco", object}, {".co", object},   {".bin", binary},   {".hex", hex}};

// One string is split at blanks, as a shell would. The items of a list stay whole.
std::vector<std::string> option_words(const Node& node) {
    std::vector<std::string> words;
    for (const Node& item : node.list)
        words.push_back(item.text("an option such as -DSIZE=4"));
    std::string_view rest =
        !words.empty() || node.is_list() || node.is_null() ? "" : trim(node.text("options such as -DSIZE=4"));
    while (!rest.empty()) {
        words.emplace_back(rest.substr(0, rest.find_first_of(" \t\n")));
        rest = trim(rest.substr(words.back().size()));
    }
    return words;
}

}

std::optional<ShaderKind> shader_kind(const std::string& path) {
    const auto* found = std::ranges::find(endings, extension_of(path), &Ending::text);
    return found == std::end(endings) ? std::nullopt : std::optional(found->kind);
}

ShaderKind required_shader_kind(const std::string& path, const Location& where) {
    if (const std::optional<ShaderKind> kind = shader_kind(path))
        return *kind;
    throw InputError(where, "a shader's name must end in {}", shader_endings);
}

void read_options(const Node& node, ShaderSpec& shader) {
    compiler::FrontendOptions& options = shader.frontend;
    const bool is_opencl = shader.kind == ShaderKind::opencl;
    const std::vector<std::string> words = option_words(node);
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string flag = words[i].substr(0, 2);
        if (is_opencl && is_safe_clang_option(words[i])) {
            shader.clang_options.push_back(words[i]);
            continue;
        }
        if (!is_opencl && words[i] == "-fvk-use-dx-layout") {
            options.use_dx_layout = true;
            continue;
        }
        if (flag != "-D" && flag != "-U" && flag != "-I")
            throw InputError(node.where(), "the option '{}' is not supported; only {}-D, -U and -I are{}", words[i],
                             is_opencl ? "-cl-*, -O*, -W*, -fno-*, " : "",
                             is_opencl ? "" : ", and -fvk-use-dx-layout for HLSL");
        const std::string value(trim(words[i].size() == 2 && i + 1 < words.size() ? words[++i] : words[i].substr(2)));
        if (value.empty())
            throw InputError(node.where(), "{} needs a value", flag);
        if (flag == "-I")
            options.include_folders.push_back(path_beside(node.where().file, value));
        else
            (flag == "-D" ? options.defines : options.undefines).push_back(value);
    }
}

compiler::SpirvModule load_module(const ShaderSpec& shader) {
    return shader.sources.empty()
               ? compiler::load_spirv(shader.path, shader.frontend)
               : compiler::compile_glsl(shader.sources, shader.frontend.stage.value(), shader.frontend);
}

compiler::Compiled load_shader(const ShaderSpec& shader, const compiler::Options& options, Seconds& seconds) {
    if (shader.kind == ShaderKind::opencl) {
        const Stopwatch waiting(seconds.frontend);
        compiler::Compiled compiled{compile_opencl(shader, options)};
        compiled.statistics = kernel_statistics(compiled.program);
        return compiled;
    }
    if (shader.kind != ShaderKind::source) {
        const Stopwatch assembling(seconds.compile);
        return {load_machine_code(shader, options.target)};
    }
    const compiler::SpirvModule module = [&] {
        const Stopwatch parsing(seconds.frontend);
        return load_module(shader);
    }();
    const Stopwatch compiling(seconds.compile);
    return compiler::compile(module, shader.frontend, options);
}

}
