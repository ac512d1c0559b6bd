// The requests that lanewise-helper serves. Each names its task and its result type, and both travel as CBOR.
#pragma once

#include "compiler/frontend/frontend.hpp"
#include "compiler/helper/client.hpp"
#include "isa/object/program_json.hpp"
#include "support/helper/client.hpp"

namespace lanewise {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, file, line, column)

}

namespace lanewise::compiler {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GlslSource, path, text, lines_before)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrontendOptions, entry, defines, undefines, include_folders, stage, api,
                                   channel_dimensions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpirvModule::Excerpt, name, before)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpirvModule, path, words, api, api_is_guessed, includes, lists_bound, bound,
                                   boolean_members, has_old_shadow_lookups, zeroes_variables, excerpts)

// glslang dereferences null pointers on some mistakes, and expands macros without limit.
struct GlslangRequest {
    static constexpr helper::Task task{
        "glslang", "look for a mistake such as a call with too few arguments, or for very deep nesting"};
    using Result = SpirvModule;

    std::vector<GlslSource> sources;
    FrontendOptions options;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GlslangRequest, sources, options)

struct ValidationRequest {
    static constexpr helper::Task task{"SPIR-V's validator", "the module is most likely damaged"};
    using Result = std::optional<ValidationError>;

    std::vector<uint32_t> words;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ValidationError, instruction_number, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ValidationRequest, words)

std::string serialize(const auto& message) {
    std::string bytes;
    nlohmann::json::to_cbor(nlohmann::json(message), bytes);
    return bytes;
}

template <class Message>
Message deserialize(std::string_view bytes) {
    return nlohmann::json::from_cbor(bytes).get<Message>();
}

}
