#include "compiler/frontend/hlsl/emit/texels.hpp"

#include "compiler/frontend/hlsl/emit/memory.hpp"

namespace lanewise::compiler::hlsl {

uint32_t count_axes(const ObjectInfo& texture) {
    const spv::Dim dimension = texture.dimension;
    return dimension == spv::Dim3D || dimension == spv::DimCube     ? 3
           : dimension == spv::Dim1D || dimension == spv::DimBuffer ? 1
                                                                    : 2;
}

uint32_t count_coordinates(const ObjectInfo& texture) {
    return count_axes(texture) + (texture.has(ObjectInfo::arrayed) ? 1 : 0);
}

bool has_mip_levels(const ObjectInfo& texture) {
    return texture.dimension <= spv::DimCube && !texture.has(ObjectInfo::writable) &&
           !texture.has(ObjectInfo::multisampled);
}

Value emit_image_read(Emitter& emitter, spv::Op op, const Type& texture, const Words& operands,
                      const Type& result_type) {
    Builder& builder = emitter.builder;
    const ScalarType texel_type = get_texel_type(texture, emitter.location());
    const Id texel = builder.emit(op, builder.get_vector_type(texel_type, 4), operands);
    Value result{result_type};
    uint32_t index = 0;
    const auto take_word = [&] {
        if (index == 4)
            fail_unsupported(emitter.location(), "gathering from '{}' is not supported", to_string(texture));
        return Scalar::from_id(
            builder, texel_type,
            builder.emit(spv::OpCompositeExtract, builder.get_scalar_type(texel_type), {texel, index++}));
    };
    for (const Type& component : get_component_types(result_type, emitter.location())) {
        const ScalarType type = get_representation(component.scalar);
        const Scalar word = take_word();
        result.components.push_back(bytes_in(type) == 8 ? join_words(bitcast(word, ScalarType::u32),
                                                                     bitcast(take_word(), ScalarType::u32), type)
                                                        : convert_scalar(word, type));
    }
    return result;
}

Value read_texel(Emitter& emitter, const Texel& texel) {
    const Type& texture = texel.texture.type;
    const ObjectInfo& info = *texture.object;
    Words operands{texel.texture.components[0].get_id(), construct_vector(texel.coordinates)};
    if (has_mip_levels(info) || info.has(ObjectInfo::multisampled)) {
        operands.push_back(has_mip_levels(info) ? spv::ImageOperandsLodMask : spv::ImageOperandsSampleMask);
        operands.push_back(texel.level_or_sample.value_or(make_uint(emitter.builder, 0)).get_id());
    }
    const bool is_fetch = !info.has(ObjectInfo::writable) && info.dimension != spv::DimSubpassData;
    return emit_image_read(emitter, is_fetch ? spv::OpImageFetch : spv::OpImageRead, texture, operands,
                           *texture.element);
}

void write_texel(Emitter& emitter, const Texel& texel, const Scalars& components) {
    Scalars converted;
    const ScalarType texel_type = get_texel_type(texel.texture.type, emitter.location());
    for (const Scalar& component : components) {
        if (bytes_in(component.type()) != 8) {
            converted.push_back(convert_scalar(component, texel_type));
            continue;
        }
        const auto [low, high] = split_words(component);
        converted.insert(converted.end(), {bitcast(low, texel_type), bitcast(high, texel_type)});
    }
    emitter.builder.emit_void(spv::OpImageWrite, {texel.texture.components[0].get_id(),
                                                  construct_vector(texel.coordinates), construct_vector(converted)});
}

Id get_texel_pointer(Emitter& emitter, const Texel& texel) {
    Builder& builder = emitter.builder;
    const Type& texture = texel.texture.type;
    if (texture.element->count_components() != 1 || texture.element->scalar == ScalarKind::boolean)
        fail(emitter.location(), "an atomic needs a texture with one component, not '{}'", to_string(texture));
    const Id texel_type = builder.get_scalar_type(get_texel_type(texture, emitter.location()));
    return builder.emit(
        spv::OpImageTexelPointer, builder.get_pointer_type(spv::StorageClassImage, texel_type),
        {spill(emitter, texel.texture).variable, construct_vector(texel.coordinates), builder.get_uint(0)});
}

}
