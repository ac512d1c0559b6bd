#pragma once

#include "isa/interface.hpp"
#include "isa/stage.hpp"
#include "support/error.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace lanewise::ir {
struct Shader;
}

namespace lanewise::compiler {

// Of Shadertoy's iChannel0 to iChannel3.
using ChannelDimensions = std::array<std::optional<ImageBinding::Dimension>, 4>;

struct FrontendOptions {
    // A specialisation constant's value, as typed. Only the shader knows which type to read it as.
    struct Constant {
        std::string name_or_id;
        std::string value;
    };

    std::string entry;                  // needed only if the module has several
    std::vector<std::string> defines;   // NAME or NAME=VALUE
    std::vector<std::string> undefines; // applied after the defines
    std::vector<std::string> include_folders;
    std::vector<Constant> constants;
    bool use_dx_layout = false; // HLSL's buffers have Direct3D's layout

    // Unless these two are given, the file's name and contents decide.
    std::optional<Stage> stage;
    std::optional<Api> api;

    std::vector<std::string> per_instance; // the vertex inputs, by name or location, that advance with the instance
    uint32_t base_vertex = 0;

    // Those that the job gives data for. They decide the length of an array of images or blocks that has none.
    std::vector<std::string> resource_names;

    // Those of the images that the job binds. The others are inferred from how the shader samples them.
    ChannelDimensions channel_dimensions;
};

// What glslang fills in has to be listed in compiler/helper/requests.hpp too.
struct SpirvModule {
    std::string path; // of the file that it came from
    std::vector<uint32_t> words;
    Api api = Api::vulkan;
    bool api_is_guessed = false; // the source may do for the other as well

    // What the source says and its SPIR-V does not.
    std::vector<std::string> includes;
    bool lists_bound = false;
    std::vector<std::string> bound;           // the blocks and images with a binding; glslang gives 0 to the others
    std::vector<std::string> boolean_members; // as "Structure.member"; in a block, glslang makes them integers
    bool has_old_shadow_lookups = false;      // shadow2D and its kin, whose vec4 glslang fills with one component
    bool zeroes_variables = false;            // as WebGL does, and Shadertoy's shaders expect
    bool links_by_semantic = false;           // HLSL that gives no locations
    std::vector<uint32_t> assembly_lines;     // of .spvasm, the line that each instruction is on

    // The scalar type that HLSL gives a block's member, where SPIR-V has to hold its bits in another. The key is the id
    // of the structure and the index of the member.
    using MemberTypes = std::map<std::pair<uint32_t, uint32_t>, ScalarType>;
    MemberTypes member_types;

    // glslang knows a source that is part of a file by a name of its own, and counts its lines from 1.
    struct Excerpt {
        std::string name;
        Location before; // unset for text that is not the user's
    };
    std::vector<Excerpt> excerpts;

    Location locate(Location where) const {
        for (const auto& [name, before] : excerpts)
            if (where.file == name)
                return before.file.empty() ? Location{path}
                                           : Location{before.file, before.line + where.line, where.column};
        return where;
    }
};

// Compiles GLSL or HLSL, assembles .spvasm or reads .spv, going by the file's ending. The last two are validated.
SpirvModule load_spirv(const std::string& path, const FrontendOptions& options);

// GLSL that is all or part of a file.
struct GlslSource {
    std::string path;
    std::string text;
    unsigned lines_before = 0;
};

// Links several sources into one stage, as OpenGL does.
SpirvModule compile_glsl(std::span<const GlslSource> sources, Stage stage, const FrontendOptions& options);

// .hlsl, .fx, or Unity's .compute.
bool has_hlsl_extension(const std::string& path);

// With no stage or entry point given, the source has to leave only one choice.
SpirvModule compile_hlsl(const GlslSource& source, std::optional<Stage> stage, const FrontendOptions& options);

// Gives valid IR, with all calls inlined and every source variable still a Variable.
ir::Shader translate(const SpirvModule& module, const FrontendOptions& options);

}
