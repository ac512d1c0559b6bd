// GLSL to SPIR-V, through glslang. Nothing in a file says whether it is for Vulkan or for OpenGL, and each dialect has
// what the other forbids (push constants; loose uniforms), so they are tried in turn.
#include "compiler/frontend/source/declarations.hpp"
#include "compiler/frontend/source/file_names.hpp"
#include "compiler/frontend/source/glslang.hpp"
#include "compiler/frontend/source/shadertoy.hpp"
#include "compiler/frontend/source/source_rewrites.hpp"
#include "compiler/frontend/source/source_tokens.hpp"

#include <charconv>
#include <deque>
#include <expected>
#include <optional>
#include <utility>

namespace lanewise::compiler {
namespace {

constexpr std::string_view include_extension = "#extension GL_GOOGLE_include_directive : enable\n";

constexpr int webgl_version = 100;
constexpr int first_version = 110;
constexpr int first_vulkan_version = 450;
constexpr int first_compute_version = 430;

struct Version {
    int number = 0; // if none is stated
    bool is_es = false;
};

Version version_of(const std::string& source) {
    constexpr std::string_view directive = "#version";
    const std::string code = without_comments_and_blanks(source);
    Version version;
    if (const size_t at = code.find(directive); at != code.npos) {
        const char* end = std::from_chars(&code[at + directive.size()], code.data() + code.size(), version.number).ptr;
        version.is_es = std::string_view(end).starts_with("es");
    }
    return version;
}

struct Dialect {
    Api api;
    int version_if_unstated;
};

// One attempt to compile the sources of a stage.
struct Configuration {
    Stage stage;
    Dialect dialect;
    RewriteOptions rewrites;
};

// One source, ready to be parsed or preprocessed. glslang keeps pointers to its strings.
class Unit {
public:
    Unit(const std::string& text, std::string_view name, std::string_view macros, const Configuration& configuration)
        : shader(language_of(configuration.stage)), name_(escape_file_name(name)), text_(text + "\n"),
          preamble_(std::format("{}{}", include_extension, macros)) {
        shader.setStringsWithLengthsAndNames(&text_pointer_, nullptr, &name_pointer_, 1);
        shader.setPreamble(preamble_.c_str());
        // glslang's OpenGL target demands locations for uniforms. With no target at all, it takes GLSL as drivers do.
        if (configuration.dialect.api == Api::vulkan)
            aim_at_vulkan(shader);

        // GL_ARB_compute_shader brings compute shaders to versions that glslang rejects them in.
        const auto [version, is_es] = version_of(text);
        if (configuration.stage == Stage::compute && version >= 140 && version < first_compute_version && !is_es)
            shader.setOverrideVersion(first_compute_version);
    }

    glslang::TShader shader;

private:
    const std::string name_;
    const std::string text_;
    const std::string preamble_;
    const char* const name_pointer_ = name_.c_str();
    const char* const text_pointer_ = text_.c_str();
};

std::string define_macros(const GlslSource& source, const Configuration& configuration,
                          const FrontendOptions& options) {
    std::string macros = macro_lines(source.path, options);
    // glslang crashes on the built-in function.
    if (configuration.stage == Stage::vertex && configuration.dialect.api == Api::opengl &&
        source.text.contains("ftransform"))
        macros += "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)\n";
    return macros;
}

// Adds a parsed Unit to `units`. glslang parses the user's own text unless a rewrite applies to the preprocessed text.
void parse_source(SpirvModule& module, std::deque<Unit>& units, const GlslSource& source,
                  const Configuration& configuration, const FrontendOptions& options) {
    std::string name = source.path;
    if (source.lines_before != 0) {
        name += std::format("#{}", source.lines_before);
        module.excerpts.push_back({name, {source.path, source.lines_before}});
    }
    const int version = configuration.dialect.version_if_unstated;
    const std::string macros = define_macros(source, configuration, options);
    Unit preprocessor(source.text, name, macros, configuration);
    const std::string output = preprocess(module, preprocessor.shader, name, options, version, EShMsgDefault);
    // The preamble's #extension comes out as an extra first line.
    const std::string_view preprocessed = std::string_view(output).substr(output.find('\n') + 1);

    const std::optional<std::string> rewritten = rewrite_source(preprocessed, configuration.rewrites);
    const std::string_view extensions =
        configuration.rewrites.demote_unfoldable_constants
            ? "#ifdef GL_ES\n#extension GL_EXT_shader_non_constant_global_initializers : enable\n#endif\n"
            : "";
    Unit& unit = units.emplace_back(rewritten.value_or(source.text), name,
                                    std::format("{}{}", extensions, rewritten ? "" : macros), configuration);
    parse(unit.shader, name, options, version, EShMsgDefault);
    note_declarations(preprocessed, module);
}

SpirvModule compile_and_link(std::span<const GlslSource> sources, const Configuration& configuration,
                             const FrontendOptions& options) {
    SpirvModule module{.path = sources[0].path,
                       .api = configuration.dialect.api,
                       .zeroes_variables = configuration.rewrites.zero_initialize,
                       .excerpts = {{std::string(shadertoy_wrapper_name), {}}}};
    try {
        std::deque<Unit> units;
        glslang::TProgram program;
        for (const GlslSource& source : sources) {
            parse_source(module, units, source, configuration, options);
            program.addShader(&units.back().shader);
        }
        link_into(module, program, language_of(configuration.stage), EShMsgDefault);
    } catch (const InputError& error) {
        throw InputError(module.locate(error.where()), "{}", error.what());
    }
    return module;
}

// A demoted constant cannot size an array, so constants are demoted only after glslang has rejected an initializer.
SpirvModule compile_with(Configuration configuration, std::span<const GlslSource> sources,
                         const FrontendOptions& options) {
    try {
        return compile_and_link(sources, configuration, options);
    } catch (const InputError& error) {
        const std::string_view message = error.what();
        if (!message.contains("initializers must be constant") && !message.contains("non-constant"))
            throw;
    }
    configuration.rewrites.demote_unfoldable_constants = true;
    return compile_and_link(sources, configuration, options);
}

std::expected<SpirvModule, InputError>
compile_with_channels(const GlslSource& source, const ChannelDimensions& channels, const FrontendOptions& options) {
    const Configuration configuration{Stage::fragment, {Api::opengl, webgl_version}, {.zero_initialize = true}};
    try {
        return compile_with(configuration, std::array{wrap_shadertoy(source, channels)}, options);
    } catch (const InputError& error) {
        return std::unexpected(error);
    }
}

// Shadertoy stores the channels' dimensions outside the source. One that no job gives is 2D, unless the shader compiles
// further with another dimension.
SpirvModule compile_shadertoy(const GlslSource& source, const FrontendOptions& options) {
    ChannelDimensions channels = options.channel_dimensions;
    auto result = compile_with_channels(source, channels, options);
    const auto has_overload_error = [&] {
        return !result && std::string_view(result.error().what()).contains("no matching overloaded function");
    };
    const auto infer_one_channel = [&] {
        for (const auto dimension : {ImageBinding::Dimension::cube, ImageBinding::Dimension::three}) {
            for (size_t index = 0; index < channels.size(); ++index) {
                ChannelDimensions candidate = channels;
                if (options.channel_dimensions[index] || std::exchange(candidate[index], dimension) == dimension)
                    continue;
                auto attempt = compile_with_channels(source, candidate, options);
                if (attempt || attempt.error().where().line > result.error().where().line) {
                    channels = candidate;
                    result = std::move(attempt);
                    return true;
                }
            }
        }
        return false;
    };
    while (has_overload_error() && infer_one_channel()) {
    }
    if (has_overload_error() && std::string_view(result.error().what()).starts_with("'tex"))
        throw InputError(result.error().where(),
                         "{}; a channel is 2D unless its image in the job has `kind: cube` or `kind: 3d`",
                         result.error().what());
    if (!result)
        throw InputError(result.error());
    return std::move(*result);
}

// The author meant the dialect that does not object to being used, or else the one that got further.
const InputError& more_telling(const InputError& first, const InputError& second) {
    const auto merit = [](const InputError& error) {
        const std::string_view cause = error.what();
        const bool is_about_dialect = cause.contains("Vulkan") || cause.contains("SPIR-V");
        return std::pair(!is_about_dialect, error.where().line == 0 ? ~0U : error.where().line);
    };
    return merit(second) > merit(first) ? second : first;
}

// The likeliest first. Vulkan came after version 4.40, though it takes some earlier ones.
std::vector<Dialect> dialects_for(const GlslSource& source, Stage stage, std::optional<Api> given) {
    const int version = version_of(source.text).number;
    const bool computes = stage == Stage::compute;
    std::vector<Dialect> dialects{{Api::opengl, computes ? first_vulkan_version : first_version}};
    if (version == 0 && !computes)
        dialects.push_back({Api::opengl, webgl_version});
    const bool prefers_vulkan = given ? given == Api::vulkan : computes || version >= first_vulkan_version;
    dialects.insert(prefers_vulkan ? dialects.begin() : dialects.end(), {Api::vulkan, first_vulkan_version});
    return dialects;
}

}

SpirvModule compile_glsl_here(std::span<const GlslSource> sources, Stage stage, const FrontendOptions& options) {
    if (stage == Stage::fragment && sources.size() == 1 && is_shadertoy(sources[0].text))
        return compile_shadertoy(sources[0], options);
    std::optional<InputError> failure;
    for (const Dialect dialect : dialects_for(sources[0], stage, options.api)) {
        try {
            SpirvModule module = compile_with({stage, dialect}, sources, options);
            module.api_is_guessed = !failure && !options.api;
            return module;
        } catch (const InputError& error) {
            failure = InputError(failure ? more_telling(*failure, error) : error);
        }
    }
    throw InputError(*failure);
}

}
