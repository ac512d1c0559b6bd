#include "driver/graphics/image_binding.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

using Kind = ImageBinding::Kind;

// OpenGL's sampler and image uniforms hold the number of a unit.
std::optional<SampledImage> from_unit(const ImageBinding& binding, const Step& step, const PreparedJob& job) {
    uint32_t number = binding.binding;
    for (const UniformWords& uniform : step.uniform_words) {
        if (is_path_of(uniform.path, binding.name))
            number = uniform.words[0];
    }
    for (const ImageUnit& unit : step.units) {
        if (unit.number == number && unit.is_storage == (binding.kind == Kind::storage) &&
            unit.view.image.dimension == dimension_of(binding) && unit.view.image.is_array == binding.arrayed) {
            SampledImage found = unit.view;
            found.image.address = job.buffer(unit.image).address;
            return found;
        }
    }
    return std::nullopt;
}

void check_fit(const ImageBinding& binding, const ImageSpec& spec, const sim::Image& image) {
    if (image.dimension != dimension_of(binding) || image.is_array != binding.arrayed)
        throw InputError(spec.where, "'{}' is a {} image, but the shader's '{}' a {} one", spec.name,
                         kind_name(image.dimension, image.is_array), binding.name,
                         kind_name(dimension_of(binding), binding.arrayed));
    const std::optional<sim::ElementFormat> declared = find_format(binding.format);
    if (declared ? *declared != image.format : value_type(image.format) != number_type(binding.type))
        throw InputError(spec.where, "'{}' has the format {}, but the shader's '{}' holds {}", spec.name,
                         name_of(image.format), binding.name,
                         declared ? binding.format : number_type(binding.type).name());
}

std::optional<SampledImage> from_job(const ImageBinding& binding, const Step& step, const PreparedJob& job) {
    const Node* renamed = step.bind.find(binding.name);
    if (binding.kind == Kind::sampler && (renamed || job.samplers.contains(binding.name)))
        return SampledImage{{}, renamed ? sampler_named(*renamed, job) : job.samplers.at(binding.name)};
    if (renamed)
        image_named(*renamed, job);
    for (const ImageSpec& spec : job.job.images) {
        if (!is_meant_for(spec, binding, step.bind))
            continue;
        const sim::Image& image = *job.buffer(spec.name).image;
        if (binding.kind != Kind::sampler)
            check_fit(binding, spec, image);
        return SampledImage{image, job.samplers.at(spec.name)};
    }
    return std::nullopt;
}

// As in OpenGL, a texture that is not there is black.
SampledImage black_image(const ImageBinding& binding, const Step& step, Preparation& preparation) {
    const sim::Image::Dimension dimension = dimension_of(binding);
    sim::Image image{.format =
                         find_format(binding.format).value_or(*format_holding(number_type(binding.type), 4, true)),
                     .dimension = dimension,
                     .is_array = binding.arrayed,
                     .size = {1, 1, dimension == sim::Image::Dimension::cube ? sim::cube_faces : 1}};
    if (binding.used && binding.kind != Kind::sampler)
        image.address =
            preparation.add_memory(binding.name, filled_image(image, {0, 0, 0, image.format.one()}).bytes, step.where);
    return {image};
}

}

bool is_meant_for(const ImageSpec& spec, const ImageBinding& binding, const Node& renames) {
    if (const Node* renamed = renames.find(binding.name))
        return renamed->scalar == spec.name;
    return spec.binding ? binding.has_binding && binding.binding == spec.binding && binding.set == spec.set
                        : binding.name == spec.name;
}

std::vector<SampledImage> bind_images(const ShaderInterface& interface, const Step& step, Preparation& preparation) {
    const Job& job = preparation.job();
    std::vector<SampledImage> images;
    for (const ImageBinding& binding : interface.images) {
        const std::optional<SampledImage> found =
            (job.has_units ? from_unit : from_job)(binding, step, preparation.result());
        if (!found && binding.used && !job.has_units && !job.is_bare)
            throw InputError(step.where, "the shader uses '{}', but '{}' does not give it", binding.name,
                             binding.kind == Kind::sampler ? "samplers" : "images");
        sim::Image& image = images.emplace_back(found ? *found : black_image(binding, step, preparation)).image;
        // A storage cube is addressed by layer, as an array is.
        if (binding.kind == Kind::storage && image.dimension == sim::Image::Dimension::cube) {
            image.dimension = sim::Image::Dimension::two;
            image.is_array = true;
        }
        if (found && binding.written)
            preparation.result().note_drawn(image.address);
    }
    return images;
}

const Buffer& image_named(const Node& name, const PreparedJob& job) {
    std::vector<std::string_view> names;
    for (const Buffer& buffer : job.buffers) {
        if (buffer.image && buffer.name == name.text("an image's name"))
            return buffer;
        if (buffer.image)
            names.push_back(buffer.name);
    }
    fail_unknown(name.where(), "image", name.scalar, names);
}

const sim::Sampler& sampler_named(const Node& name, const PreparedJob& job) {
    if (const auto found = job.samplers.find(name.text("a sampler's or an image's name")); found != job.samplers.end())
        return found->second;
    std::vector<std::string_view> names;
    for (const auto& [known, sampler] : job.samplers)
        names.push_back(known);
    fail_unknown(name.where(), "sampler", name.scalar, names);
}

}
