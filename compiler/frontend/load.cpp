// Gets SPIR-V from a user's file.
#include "compiler/frontend/load.hpp"

#include "compiler/frontend/source/shadertoy.hpp"
#include "compiler/frontend/source/source_tokens.hpp"
#include "compiler/frontend/spirv/validation.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

namespace lanewise::compiler {
namespace {

constexpr size_t version_word = 1;
constexpr uint32_t spirv_version(uint32_t minor) { return 1 << 16 | minor << 8; }

SpirvModule read_binary(const std::string& path, std::string_view bytes) {
    SpirvModule module{.path = path, .words = std::vector<uint32_t>(bytes.size() / 4)};
    std::copy_n(bytes.data(), module.words.size() * 4, reinterpret_cast<char*>(module.words.data()));
    if (!module.words.empty() && module.words[0] == std::byteswap(uint32_t{spv::MagicNumber}))
        for (uint32_t& word : module.words)
            word = std::byteswap(word);
    if (module.words.empty() || module.words[0] != spv::MagicNumber)
        throw InputError({path}, "this is not a SPIR-V binary; if it is SPIR-V as text, name it .spvasm");
    if (bytes.size() % 4 != 0)
        throw InputError({path}, "invalid SPIR-V: the file ends in the middle of a word");
    if (const auto fault = find_fault(module))
        throw *fault;
    return module;
}

// Every instruction has one word that starts with "Op", and no operand does.
std::vector<uint32_t> instruction_lines(std::string_view text) {
    std::vector<uint32_t> lines;
    uint32_t line = 1;
    bool in_string = false;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\\' || (text[i] == ';' && !in_string))
            i = text[i] == ';' ? std::min(text.find('\n', i), text.size()) : i + 1;
        else if (text[i] == '"')
            in_string = !in_string;
        else if (!in_string && text.substr(i).starts_with("Op") && (i == 0 || std::strchr(" \t\n", text[i - 1])))
            lines.push_back(line);
        line += i < text.size() && text[i] == '\n' ? 1 : 0;
    }
    return lines;
}

// The text has no version but in the comment that spirv-dis writes. Without that, the rules before and after the
// changes of 1.4 are both tried.
std::vector<uint32_t> possible_versions(std::string_view text) {
    for (uint32_t minor = 0; minor <= 6; ++minor)
        if (text.contains(std::format("; Version: 1.{}\n", minor)))
            return {spirv_version(minor)};
    return {spirv_version(3), spirv_version(6)};
}

SpirvModule assemble(const std::string& path, std::string text) {
    // The assembler is older than Slang, whose shaders are of HLSL's kind.
    if (constexpr std::string_view slang = "OpSource Slang"; text.contains(slang))
        text.replace(text.find(slang), slang.size(), "OpSource  HLSL");
    SpirvModule module{.path = path, .assembly_lines = instruction_lines(text)};
    spv_position_t at{};
    std::string cause;
    spvtools::SpirvTools assembler(SPV_ENV_UNIVERSAL_1_6);
    assembler.SetMessageConsumer([&](spv_message_level_t, const char*, spv_position_t where, const char* message) {
        if (cause.empty())
            std::tie(at, cause) = std::pair(where, trim(message));
    });
    if (!assembler.Assemble(text, &module.words)) {
        // Its own count of lines misses those inside strings.
        const auto line = std::ranges::count(std::string_view(text).substr(0, at.index), '\n') + 1;
        throw InputError({path, static_cast<unsigned>(line), static_cast<unsigned>(at.column + 1)}, "{}", cause);
    }
    std::optional<InputError> reported;
    for (const uint32_t version : possible_versions(text)) {
        module.words.at(version_word) = version;
        const auto fault = find_fault(module);
        if (!fault)
            return module;
        if (!reported || std::strstr(reported->what(), "version") != nullptr)
            reported = fault;
    }
    throw *reported;
}

constexpr std::pair<std::string_view, std::string_view> refused_endings[] = {
    {".geom", "geometry"}, {".tesc", "tessellation"}, {".tese", "tessellation"},
    {".mesh", "mesh"},     {".task", "task"},         {".rgen", "ray-tracing"},
};

constexpr std::pair<std::string_view, Stage> stage_endings[] = {
    {".comp", Stage::compute},  {".vert", Stage::vertex}, {".vs", Stage::vertex},    {".vsh", Stage::vertex},
    {".frag", Stage::fragment}, {".fs", Stage::fragment}, {".fsh", Stage::fragment},
};

bool has_ending(const std::string& name, std::string_view ending) {
    const std::string inner(ending);
    return name.ends_with(ending) || name.ends_with(inner + ".glsl") || name.ends_with(inner + ".hlsl");
}

std::optional<Stage> stage_of(const std::string& name) {
    for (const auto& [ending, stage] : stage_endings)
        if (has_ending(name, ending))
            return stage;
    return std::nullopt;
}

// glslang's own habit is to end HLSL files as GLSL ones, by their stage.
bool looks_like_hlsl(std::string_view text) {
    const std::string code = lower_case(without_comments_and_blanks(text));
    const auto has = [&](std::string_view mark) { return code.contains(mark); };
    return !has("#version") && (has(":sv_") || has("[numthreads(") || has(":register(") || has("[[vk::"));
}

}

bool has_hlsl_extension(const std::string& path) {
    const std::string name = lower_case(path);
    return name.ends_with(".hlsl") || name.ends_with(".fx") || name.ends_with(".compute");
}

std::string read_source(const std::string& path) {
    return lower_case(path).ends_with(".spv") ? read_bytes(path, max_text_bytes) : read_text(path);
}

SpirvModule load_spirv(const std::string& path, const FrontendOptions& options) {
    return spirv_from(path, read_source(path), options);
}

SpirvModule spirv_from(const std::string& path, std::string contents, const FrontendOptions& options) {
    const std::string name = lower_case(path);
    if (name.ends_with(".spv"))
        return read_binary(path, contents);
    if (name.ends_with(".spvasm"))
        return assemble(path, std::move(contents));
    for (const auto& [ending, kind] : refused_endings)
        if (has_ending(name, ending))
            throw InputError({path}, "{} shaders are not supported; only compute, vertex and fragment shaders are",
                             kind);
    const std::array<GlslSource, 1> source{{{path, std::move(contents)}}};
    const std::optional<Stage> stage = options.stage ? options.stage : stage_of(name);
    if (has_hlsl_extension(name) || looks_like_hlsl(source[0].text))
        return compile_hlsl(source[0], stage, options);
    return compile_glsl(source, stage.value_or(is_shadertoy(source[0].text) ? Stage::fragment : Stage::compute),
                        options);
}

}
