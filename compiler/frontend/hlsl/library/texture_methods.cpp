#include "compiler/frontend/hlsl/emit/conversions.hpp"
#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/emit/texels.hpp"
#include "compiler/frontend/hlsl/library/methods.hpp"

namespace lanewise::compiler::hlsl {
namespace {

// How a sample chooses its mip level.
enum class LevelMode : uint8_t { implicit, bias, explicit_level, gradients, zero };

struct SampleMethod {
    std::string_view name;
    LevelMode mode;
    bool compares = false;
};

constexpr SampleMethod sample_methods[] = {
    {"Sample", LevelMode::implicit},
    {"SampleBias", LevelMode::bias},
    {"SampleLevel", LevelMode::explicit_level},
    {"SampleGrad", LevelMode::gradients},
    {"SampleCmp", LevelMode::implicit, true},
    {"SampleCmpBias", LevelMode::bias, true},
    {"SampleCmpLevel", LevelMode::explicit_level, true},
    {"SampleCmpGrad", LevelMode::gradients, true},
    {"SampleCmpLevelZero", LevelMode::zero, true},
};

// SPIR-V's optional image operands, which must be added in the order of their mask bits.
struct ImageOperands {
    uint32_t mask = 0;
    Words ids;

    void add(spv::ImageOperandsMask bit, const Scalars& value) {
        mask |= bit;
        ids.push_back(construct_vector(value));
    }

    void add_offset(const Scalars& offset) {
        const bool is_constant = std::ranges::all_of(offset, &Scalar::is_constant);
        if (!is_constant || std::ranges::any_of(offset, &Scalar::get_bits))
            add(is_constant ? spv::ImageOperandsConstOffsetMask : spv::ImageOperandsOffsetMask, offset);
    }

    Words append_to(Words operands) const {
        if (mask != 0)
            operands.push_back(mask);
        operands.insert(operands.end(), ids.begin(), ids.end());
        return operands;
    }
};

bool has_offset_argument(const MethodCall& call) {
    return call.count_remaining() != 0 && call.info().dimension != spv::DimCube;
}

// Takes the sampler argument, and combines it with the texture.
Id take_sampled_image(MethodCall& call, std::optional<bool> compares) {
    Builder& builder = call.emitter.builder;
    const Value sampler = load(call.emitter, call.take_operand());
    if (!sampler.type.is_object(ObjectInfo::Category::sampler) ||
        (compares && sampler.type.object->has(ObjectInfo::compares) != *compares))
        fail(builder.location, "'{}' takes a {}, not '{}'", call.name,
             compares == true ? "SamplerComparisonState" : "SamplerState", to_string(sampler.type));
    const Id type = builder.declare(spv::OpTypeSampledImage, 0, {call.emitter.types.get(call.object.type).id});
    return builder.emit(spv::OpSampledImage, type,
                        {call.object.components[0].get_id(), sampler.components[0].get_id()});
}

// Returns whether the level is implicit. That needs derivatives, which only pixels have.
bool take_level(MethodCall& call, LevelMode mode, ImageOperands& operands) {
    if (mode == LevelMode::gradients) {
        for (int axis = 0; axis < 2; ++axis)
            operands.add(spv::ImageOperandsGradMask, call.take(ScalarKind::f32, count_axes(call.info())));
        return false;
    }
    const bool has_argument = mode == LevelMode::bias || mode == LevelMode::explicit_level;
    const Scalars level = has_argument ? call.take(ScalarKind::f32)
                                       : Scalars{Scalar::from_number(call.emitter.builder, ScalarType::f32, 0)};
    const bool is_implicit = mode == LevelMode::implicit || mode == LevelMode::bias;
    if (is_implicit)
        call.emitter.require_pixel_stage(call.name);
    if (!is_implicit || has_argument)
        operands.add(is_implicit ? spv::ImageOperandsBiasMask : spv::ImageOperandsLodMask, level);
    return is_implicit;
}

void take_level_clamp(MethodCall& call, bool is_implicit, ImageOperands& operands) {
    const Scalars min_level = call.take(ScalarKind::f32);
    if (min_level[0].is_constant() && min_level[0].get_bits() == 0)
        return;
    if (!is_implicit)
        fail_unsupported(call.emitter.location(), "a level clamp is supported only with an implicit level of detail");
    operands.add(spv::ImageOperandsMinLodMask, min_level);
}

void require_float_texels(const MethodCall& call) {
    if (get_texel_type(call.object.type, call.emitter.location()) != ScalarType::f32)
        fail(call.emitter.location(), "'{}' needs a texture of floats, not '{}'", call.name,
             to_string(call.object.type));
}

Value lower_sample(MethodCall& call, const SampleMethod& method) {
    Builder& builder = call.emitter.builder;
    Words words{take_sampled_image(call, method.compares),
                construct_vector(call.take(ScalarKind::f32, count_coordinates(call.info())))};
    if (method.compares)
        words.push_back(call.take(ScalarKind::f32)[0].get_id());
    ImageOperands operands;
    const bool is_implicit = take_level(call, method.mode, operands);
    if (has_offset_argument(call))
        operands.add_offset(call.take(ScalarKind::i32, count_axes(call.info())));
    if (call.count_remaining() != 0 && method.mode != LevelMode::explicit_level && method.mode != LevelMode::zero)
        take_level_clamp(call, is_implicit, operands);
    call.write_status();
    if (!method.compares)
        return emit_image_read(call.emitter,
                               is_implicit ? spv::OpImageSampleImplicitLod : spv::OpImageSampleExplicitLod,
                               call.object.type, operands.append_to(words), *call.object.type.element);
    require_float_texels(call);
    const Id result = builder.emit(is_implicit ? spv::OpImageSampleDrefImplicitLod : spv::OpImageSampleDrefExplicitLod,
                                   builder.get_scalar_type(ScalarType::f32), operands.append_to(words));
    return make_value(ScalarKind::f32, Scalar::from_id(builder, ScalarType::f32, result));
}

uint32_t get_gather_channel(const MethodCall& call, bool compares) {
    constexpr std::string_view channels[] = {"Red", "Green", "Blue", "Alpha"};
    const std::string_view suffix = call.name.substr(std::string_view(compares ? "GatherCmp" : "Gather").size());
    const auto channel = uint32_t(suffix.empty() ? 0 : std::ranges::find(channels, suffix) - channels);
    if (channel == std::size(channels) ||
        (call.info().dimension != spv::Dim2D && call.info().dimension != spv::DimCube))
        call.fail_no_method();
    if (compares && channel != 0)
        fail_unsupported(call.emitter.location(), "'{}' is not supported; only the red channel can be compared",
                         call.name);
    return channel;
}

// With four offsets, component i is that of a gather with offset i.
Value lower_gather(MethodCall& call) {
    const bool compares = call.name.starts_with("GatherCmp");
    const uint32_t channel = get_gather_channel(call, compares);
    if (compares)
        require_float_texels(call);
    const Words words{take_sampled_image(call, compares),
                      construct_vector(call.take(ScalarKind::f32, count_coordinates(call.info()))),
                      compares ? call.take(ScalarKind::f32)[0].get_id() : call.emitter.builder.get_uint(channel)};
    const Type type =
        make_vector_type(get_component_types(*call.object.type.element, call.emitter.location())[0].scalar, 4);
    const auto gather = [&] {
        ImageOperands operands;
        if (has_offset_argument(call))
            operands.add_offset(call.take(ScalarKind::i32, 2));
        return emit_image_read(call.emitter, compares ? spv::OpImageDrefGather : spv::OpImageGather, call.object.type,
                               operands.append_to(words), type);
    };
    const bool has_four_offsets = has_offset_argument(call) && call.count_remaining() >= 4;
    Value result = gather();
    for (size_t i = 1; has_four_offsets && i < 4; ++i)
        result.components[i] = gather().components[i];
    call.write_status();
    return result;
}

Value lower_level_of_detail(MethodCall& call) {
    Builder& builder = call.emitter.builder;
    call.emitter.require_pixel_stage(call.name);
    const Words words{take_sampled_image(call, std::nullopt),
                      construct_vector(call.take(ScalarKind::f32, count_axes(call.info())))};
    const Id levels = builder.emit(spv::OpImageQueryLod, builder.get_vector_type(ScalarType::f32, 2), words);
    return make_value(ScalarKind::f32, extract_components(builder, levels, ScalarType::f32,
                                                          2)[call.name.ends_with("Unclamped") ? 1 : 0]);
}

Value lower_texture_load(MethodCall& call) {
    const ObjectInfo& info = call.info();
    Texel texel{call.object, call.take(ScalarKind::i32, count_coordinates(info) + (has_mip_levels(info) ? 1 : 0))};
    if (has_mip_levels(info)) {
        texel.level_or_sample = texel.coordinates.back();
        texel.coordinates.pop_back();
    } else if (info.has(ObjectInfo::multisampled)) {
        texel.level_or_sample = call.take(ScalarKind::i32)[0];
    }
    if (texel.level_or_sample && call.count_remaining() != 0) {
        const Scalars offset = call.take(ScalarKind::i32, count_axes(info));
        for (size_t axis = 0; axis < offset.size(); ++axis)
            texel.coordinates[axis] = texel.coordinates[axis] + offset[axis];
    }
    call.write_status();
    return read_texel(call.emitter, texel);
}

Value lower_subpass_load(MethodCall& call) {
    if (call.name != "SubpassLoad")
        call.fail_no_method();
    call.emitter.require_pixel_stage(call.name);
    Texel texel{call.object, Scalars(2, Scalar::from_bits(call.emitter.builder, ScalarType::i32, 0))};
    if (call.info().has(ObjectInfo::multisampled))
        texel.level_or_sample = call.take(ScalarKind::i32)[0];
    return read_texel(call.emitter, texel);
}

// The overload with a level also gives the number of levels.
Value lower_texture_dimensions(MethodCall& call) {
    Builder& builder = call.emitter.builder;
    const ObjectInfo& info = call.info();
    const uint32_t size_count = count_coordinates(info) - (info.dimension == spv::DimCube ? 1 : 0);
    const bool has_level = has_mip_levels(info) && call.count_remaining() > size_count;
    const Id image = call.object.components[0].get_id();
    Words operands{image};
    if (has_mip_levels(info))
        operands.push_back(has_level ? call.take(ScalarKind::u32)[0].get_id() : builder.get_uint(0));
    const Id sizes = builder.emit(has_mip_levels(info) ? spv::OpImageQuerySizeLod : spv::OpImageQuerySize,
                                  builder.get_vector_type(ScalarType::u32, size_count), operands);
    for (const Scalar& size : extract_components(builder, sizes, ScalarType::u32, size_count))
        call.write_output(ScalarKind::u32, size);
    if (has_level || info.has(ObjectInfo::multisampled)) {
        const Id count = builder.emit(has_level ? spv::OpImageQueryLevels : spv::OpImageQuerySamples,
                                      builder.get_scalar_type(ScalarType::u32), {image});
        call.write_output(ScalarKind::u32, Scalar::from_id(builder, ScalarType::u32, count));
    }
    return {};
}

// A multisampled texture has one sample, at the center of the pixel.
Value lower_sample_position(MethodCall& call) {
    call.take(ScalarKind::i32);
    return {make_vector_type(ScalarKind::f32, 2),
            Scalars(2, Scalar::from_number(call.emitter.builder, ScalarType::f32, 0))};
}

}

Value call_texture_method(MethodCall& call) {
    const ObjectInfo& info = call.info();
    const std::string_view name = call.name;
    if (info.dimension == spv::DimSubpassData)
        return lower_subpass_load(call);
    if (name == "GetDimensions")
        return lower_texture_dimensions(call);
    if (name == "Load" && info.dimension != spv::DimCube)
        return lower_texture_load(call);
    if (name == "GetSamplePosition" && info.has(ObjectInfo::multisampled))
        return lower_sample_position(call);
    if (!has_mip_levels(info))
        call.fail_no_method();
    if (name == "CalculateLevelOfDetail" || name == "CalculateLevelOfDetailUnclamped")
        return lower_level_of_detail(call);
    if (name.starts_with("Gather"))
        return lower_gather(call);
    const auto* method = std::ranges::find(sample_methods, name, &SampleMethod::name);
    if (method == std::end(sample_methods) || (method->compares && info.dimension == spv::Dim3D))
        call.fail_no_method();
    return lower_sample(call, *method);
}

Reference index_texture(Emitter& emitter, const Value& texture, const Value& coordinates,
                        std::optional<Scalar> level_or_sample) {
    const ObjectInfo& info = *texture.type.object;
    if (info.dimension == spv::DimCube || info.dimension == spv::DimSubpassData)
        fail(emitter.location(), "'{}' cannot be indexed", to_string(texture.type));
    const Type coordinate_type = make_scalar_or_vector_type(ScalarKind::u32, count_coordinates(info));
    return {.type = *texture.type.element,
            .is_writable = info.has(ObjectInfo::writable),
            .texel =
                Texel{texture, convert_implicitly(emitter, coordinates, coordinate_type).components, level_or_sample}};
}

}
