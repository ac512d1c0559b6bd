#pragma once

#include "driver/shaders/shader.hpp"

// Reads and writes the files that hold machine code.
namespace lanewise::driver {

// A shader of any kind, as text or as bytes, within the limit for that kind.
std::string read_shader_file(const std::string& path, ShaderKind kind);

// Assembly, an object or bare words. They come from the shader's one source if it has one, and otherwise from its file.
Program load_machine_code(const ShaderSpec& shader, const Target& target);

// The bare words, as a .bin or a .hex file holds them.
std::string format_words(const Program& program, ShaderKind kind);

// Assembly that gives the same program. `sources` puts each source line that can still be read above its code.
std::string format_assembly(const Program& program, bool sources, bool encodings);

}
