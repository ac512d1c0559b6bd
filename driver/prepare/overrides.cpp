#include "driver/prepare/overrides.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

void override_frontend(compiler::FrontendOptions& options, const compiler::FrontendOptions& overrides) {
    const auto macro = [](std::string_view define) { return define.substr(0, define.find('=')); };
    for (const std::string& define : overrides.defines)
        std::erase_if(options.defines, [&](const std::string& old) { return macro(old) == macro(define); });
    for (const auto& constant : overrides.constants)
        std::erase_if(options.constants, [&](const auto& old) { return old.name_or_id == constant.name_or_id; });
    if (!overrides.entry.empty())
        options.entry = overrides.entry;
    options.use_dx_layout |= overrides.use_dx_layout;
    std::ranges::copy(overrides.defines, std::back_inserter(options.defines));
    std::ranges::copy(overrides.undefines, std::back_inserter(options.undefines));
    std::ranges::copy(overrides.include_folders, std::back_inserter(options.include_folders));
    std::ranges::copy(overrides.constants, std::back_inserter(options.constants));
}

// An image that the job has keeps its format and its sampler. A new one gets mipmaps.
void override_image(std::vector<ImageSpec>& images, const Node::Entry& entry) {
    const auto old = std::ranges::find(images, entry.name(), &ImageSpec::name);
    ImageSpec& spec = old != images.end() ? *old : images.emplace_back(ImageSpec{entry.name(), entry.key.where()});
    Node contents = std::holds_alternative<Node>(spec.contents) ? std::get<Node>(spec.contents) : Node();
    std::erase_if(contents.map, [](const Node::Entry& key) {
        return std::ranges::contains(std::array{"file", "levels", "values", "fill", "size"}, key.name());
    });
    if (contents.is_null())
        contents = {.kind = Node::Kind::map, .map = {{scalar_node("mipmaps"), scalar_node("true")}}};
    contents.map.push_back({scalar_node("file"), entry.value});
    spec.contents = std::move(contents);
}

}

void apply_overrides(Job& job, const PrepareOptions& options) {
    if (options.size && !job.is_bare)
        throw InputError({job.path}, "--size is for a bare shader; a job gives its images their sizes");
    for (Step& step : job.steps) {
        std::ranges::copy(options.uniforms, std::back_inserter(step.uniforms));
        for (ShaderSpec& shader : step.shaders)
            override_frontend(shader.frontend, options.frontend);
    }
    for (const Node::Entry& entry : options.images)
        override_image(job.images, entry);
}

}
