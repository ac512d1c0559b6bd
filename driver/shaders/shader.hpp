#pragma once

#include "compiler/compiler.hpp"
#include "driver/data/document.hpp"
#include "driver/stopwatch.hpp"

namespace lanewise::driver {

enum class ShaderKind : uint8_t { source, opencl, assembly, object, binary, hex };

// Whether a compiler has to run: ours, or clang.
constexpr bool is_source(ShaderKind kind) { return kind == ShaderKind::source || kind == ShaderKind::opencl; }

// Goes by the file's ending. Nothing if it is not that of a shader.
std::optional<ShaderKind> shader_kind(const std::string& path);

inline constexpr std::string_view shader_endings =
    ".comp, .vert, .frag, .glsl, .hlsl, .spv, .spvasm, .cl, .s, .o, .bin or .hex";

// The same, but throws at `where` for a file that is no shader.
ShaderKind required_shader_kind(const std::string& path, const Location& where);

struct ShaderSpec {
    Location where; // that a job names it
    std::string path;
    ShaderKind kind = ShaderKind::source;
    compiler::FrontendOptions frontend;
    std::vector<compiler::GlslSource> sources; // the parts of the file that are this shader, if not all of it is
    std::vector<std::string> clang_options;    // those other than the preprocessor's
};

// Takes options such as -DSIZE=4: a list of whole ones, or one text that is split at blanks.
void read_options(const Node& node, ShaderSpec& shader);

// The first half of compiling ShaderKind::source.
compiler::SpirvModule load_module(const ShaderSpec& shader);

// Compiles, assembles or reads. Only source has statistics, and only our own compiler dumps.
compiler::Compiled load_shader(const ShaderSpec& shader, const compiler::Options& options, Seconds& seconds);

}
