#include "compiler/frontend/source/shadertoy.hpp"

#include "compiler/frontend/source/file_names.hpp"
#include "compiler/frontend/source/source_tokens.hpp"

namespace lanewise::compiler {
namespace {

constexpr std::string_view shadertoy_declarations = R"(#define HW_PERFORMANCE 0
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler3D;
precision highp samplerCube;
uniform vec3 iResolution;
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate;
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
)";

std::string_view get_sampler_type(std::optional<ImageBinding::Dimension> dimension) {
    return dimension == ImageBinding::Dimension::cube    ? "samplerCube"
           : dimension == ImageBinding::Dimension::three ? "sampler3D"
                                                         : "sampler2D";
}

std::string format_line_directive(std::string_view file) {
    return std::format("#line 1 \"{}\"\n", escape_file_name(file));
}

}

bool is_shadertoy(std::string_view text) {
    if (!text.contains("mainImage"))
        return false;
    const std::string code = without_comments_and_blanks(text);
    return code.contains("mainImage(") && !code.contains("voidmain(") && !code.starts_with("#version");
}

std::string declare_shadertoy_inputs(const ChannelDimensions& channels) {
    std::string text(shadertoy_declarations);
    for (size_t index = 0; index < channels.size(); ++index)
        text += std::format("uniform {} iChannel{};\n", get_sampler_type(channels[index]), index);
    return text;
}

// Shadertoy shows no transparency, so its shaders leave anything in alpha.
const std::string_view shadertoy_main = R"(out vec4 shadertoy_colour;
void main() { mainImage(shadertoy_colour, gl_FragCoord.xy); shadertoy_colour.a = 1.0; }
)";

GlslSource wrap_shadertoy(const GlslSource& source, const ChannelDimensions& channels) {
    return {source.path, std::format("#version 300 es\n{0}{1}{2}{3}\n\n{0}{4}",
                                     format_line_directive(shadertoy_wrapper_name), declare_shadertoy_inputs(channels),
                                     format_line_directive(source.path), source.text, shadertoy_main)};
}

}
