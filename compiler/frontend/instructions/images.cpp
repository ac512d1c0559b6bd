// Handles, and what is done to images without a sampler.
#include "compiler/frontend/instructions/images.hpp"

#include "compiler/frontend/instructions/componentwise.hpp"
#include "compiler/frontend/interface/built_ins.hpp"
#include "compiler/frontend/translate/choices.hpp"
#include "compiler/ir/images.hpp"

#include <algorithm>

namespace lanewise::compiler::spirv {
namespace {

Scalars for_each_choice(Translation& t, const ImageChoice& choice, size_t count,
                        const std::function<Scalars(uint32_t)>& make) {
    if (!choice.dynamic)
        return make(choice.slot);
    // An array of structures has other kinds of image between those that the index can reach.
    const auto shape = [&](uint32_t slot) {
        const ImageBinding& image = t.shader.interface.images[slot];
        return std::tuple(image.kind, image.dimension, image.arrayed, image.type);
    };
    return choose(t, *choice.dynamic, choice.end_slot - choice.slot, count, [&](uint32_t step) {
        return shape(choice.slot + step) == shape(choice.slot) ? make(choice.slot + step) : Scalars();
    });
}

Scalars texel_address(Translation& t, const Handle& handle, Id coordinates) {
    const ImageBinding& image = shape_of(t, handle);
    Scalars address = operand_words(t, coordinates);
    address.resize(ir::axes_of(image) + (ir::has_layers(image) ? 1 : 0), t.build.word(0));
    return address;
}

Scalars load_texel(Translation& t, const Instruction& in) {
    const Handle& handle = handle_of(t, in[0]);
    const ImageOptions options(t, in, 2);
    const bool is_at_pixel = t.type_of(in[0]).is_subpass_input;
    ir::Instruction load{.op = in.op == spv::OpImageFetch || is_at_pixel ? Op::load_texel : Op::load_image,
                         .operands = texel_address(t, handle, in[1]),
                         .coherent = handle.coherent || options.is_coherent};
    for (size_t axis = 0; axis < options.offset.size(); ++axis)
        load.operands.at(axis) = t.build(Op::iadd, load.operands[axis], options.offset[axis]);
    for (uint32_t axis = 0; is_at_pixel && axis < 2; ++axis)
        load.operands.at(axis) = t.build(Op::f2i, read_built_in(t, spv::BuiltInFragCoord, axis));
    if (load.op == Op::load_texel)
        load.operands.push_back(options.level.empty() ? t.build.word(0) : options.level[0]);
    return access_image(t, handle, load);
}

void store_texel(Translation& t, const Instruction& in) {
    const Handle& handle = handle_of(t, in[0]);
    const ImageOptions options(t, in, 3);
    if (!options.level.empty())
        t.refuse("a store to a chosen mip level is not supported");
    Scalars operands = texel_address(t, handle, in[1]), texel = t.value(in[2]);
    texel.resize(4, t.build.word(0));
    operands.insert(operands.end(), texel.begin(), texel.end());
    access_image(t, handle,
                 {.op = Op::store_image, .operands = operands, .coherent = handle.coherent || options.is_coherent});
}

Scalars query(Translation& t, const Instruction& in) {
    const Handle& handle = handle_of(t, in[0]);
    const Value level = in.op == spv::OpImageQuerySizeLod ? t.scalar(in[1]) : t.build.word(0);
    Scalars sizes = access_image(t, handle, {.op = Op::image_size, .operands = {level}});
    if (in.op == spv::OpImageQueryLevels)
        return {sizes[3]};
    // The hardware counts a cube array's faces.
    if (shape_of(t, handle).dimension == ImageBinding::Dimension::cube)
        sizes[2] = t.build(Op::udiv, sizes[2], t.build.word(6));
    return sizes;
}

// An atomic's pointer to a texel is a handle together with coordinates.
void point_to_texel(Translation& t, const Instruction& in) {
    Handle handle = load_handles(t, t.pointer(in[0])).at(0);
    handle.texel = texel_address(t, handle, in[1]);
    t.handles[in.result] = {handle};
}

bool is_comparison(const Translation& t, const Instruction& in) {
    return in.op <= spv::OpImageSampleProjDrefExplicitLod && t.type(in.type).scalars == 1;
}

// All of every image is resident. So a sparse access is the plain one, after a status of 0.
std::optional<spv::Op> plain_form_of(spv::Op op) {
    if (op >= spv::OpImageSparseSampleImplicitLod && op <= spv::OpImageSparseDrefGather)
        return spv::Op(op - spv::OpImageSparseSampleImplicitLod + spv::OpImageSampleImplicitLod);
    return op == spv::OpImageSparseRead ? std::optional(spv::OpImageRead) : std::nullopt;
}

std::optional<Scalars> read(Translation& t, const Instruction& in) {
    if (const std::optional<spv::Op> op = plain_form_of(in.op)) {
        Instruction plain = in;
        plain.op = *op;
        Scalars results = read(t, plain).value();
        results.insert(results.begin(), t.build.word(0));
        return results;
    }
    switch (in.op) {
    case spv::OpImageFetch:
    case spv::OpImageRead: return load_texel(t, in);
    case spv::OpImageQuerySize:
    case spv::OpImageQuerySizeLod:
    case spv::OpImageQueryLevels: return query(t, in);
    case spv::OpImageSparseTexelsResident: return Scalars{t.build.boolean(true)};
    case spv::OpImageQuerySamples: return Scalars{t.build.word(1)};
    default: return sample(t, in);
    }
}

// The image's format decides how a texel is extended, and a job must give one with the sampled type's signedness.
void check_image_operands(Translation& t, const Instruction& in, uint32_t mask) {
    const uint32_t known = 2 * spv::ImageOperandsNontemporalMask - 1;
    if ((mask & spv::ImageOperandsOffsetsMask) != 0)
        t.refuse("the image operand Offsets is not supported");
    if ((mask & ~known) != 0)
        t.refuse("the image operands {:#x} are not supported", mask & ~known);
    const ScalarType sampled_type = shape_of(t, handle_of(t, in[0])).type;
    if ((mask & spv::ImageOperandsSignExtendMask) != 0 && sampled_type == ScalarType::u32)
        t.refuse("the image operand SignExtend is not supported on an image of unsigned integers");
    if ((mask & spv::ImageOperandsZeroExtendMask) != 0 && sampled_type == ScalarType::i32)
        t.refuse("the image operand ZeroExtend is not supported on an image of signed integers");
}

// The texture unit returns 32-bit values, but a query's result type may have any width.
void define_image_result(Translation& t, const Instruction& in, Scalars words) {
    const Type& type = t.type(in.type);
    if (type.leaf().scalar == ScalarType::f64)
        throw NoWideForm();
    words.resize(type.scalars, t.build.word(0));
    define_numbers(t, in, Numbers(words.begin(), words.end()));
}

}

Scalars operand_words(Translation& t, Id operand) {
    Scalars words;
    for (const Number number : numbers_of(t, operand, Reading::signed_integers))
        words.push_back(number.word());
    return words;
}

ImageOptions::ImageOptions(Translation& t, const Instruction& in, size_t first) {
    const uint32_t mask = in.operands.size() > first ? in[first] : 0;
    check_image_operands(t, in, mask);
    is_coherent = (mask & (spv::ImageOperandsMakeTexelAvailableMask | spv::ImageOperandsMakeTexelVisibleMask |
                           spv::ImageOperandsNonPrivateTexelMask | spv::ImageOperandsVolatileTexelMask)) != 0;

    size_t next = first + 1;
    const auto take = [&](uint32_t bit, Scalars& into) {
        if ((mask & bit) != 0)
            std::ranges::copy(operand_words(t, in[next++]), std::back_inserter(into));
    };
    take(spv::ImageOperandsBiasMask, bias);
    take(spv::ImageOperandsLodMask, level);
    take(spv::ImageOperandsGradMask, gradients);
    take(spv::ImageOperandsGradMask, gradients);
    take(spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask, offset);
    take(spv::ImageOperandsConstOffsetsMask, four_offsets);
    next += (mask & spv::ImageOperandsSampleMask) != 0 ? 1 : 0;
    take(spv::ImageOperandsMinLodMask, least_level);
}

Scalars access_image(Translation& t, const Handle& handle, const ir::Instruction& access) {
    const size_t count = ir::info(access.op).results.size();
    const auto build = [&](uint32_t image, uint32_t sampler) {
        std::vector<ImageBinding>& images = t.shader.interface.images;
        images[image].used = true;
        images[image].written |= ir::has(access.op, ir::trait::writes_memory);
        ir::Instruction placed = access;
        placed.slot = image;
        if (ir::uses_sampler(access.op))
            images[placed.offset = sampler].used = true;
        t.spend(access.operands.size());
        return t.build.compute_all(std::move(placed));
    };
    return for_each_choice(t, handle.image, count, [&](uint32_t image) {
        if (!ir::uses_sampler(access.op) || handle.sampler.slot == handle.image.slot)
            return build(image, image);
        return for_each_choice(t, handle.sampler, count, [&](uint32_t sampler) { return build(image, sampler); });
    });
}

bool translate_image(Translation& t, const Instruction& in) {
    if (in.op == spv::OpSampledImage || in.op == spv::OpImage) {
        Handle handle = handle_of(t, in[0]);
        handle.sampler = handle_of(t, in.operands.back()).sampler;
        t.handles[in.result] = {handle};
        t.define(in, {});
    } else if (in.op == spv::OpCompositeConstruct && in.operands.size() == 4 &&
               std::ranges::count(in.operands, in[0]) == 4 && t.old_shadow_results.contains(in[0])) {
        t.define(in, t.old_shadow_results.at(in[0]));
    } else if (in.op == spv::OpImageTexelPointer) {
        point_to_texel(t, in);
    } else if (in.op == spv::OpImageWrite) {
        store_texel(t, in);
    } else if (std::optional<Scalars> results = read(t, in)) {
        if (t.module.source.has_old_shadow_lookups && is_comparison(t, in))
            t.old_shadow_results[in.result] = *results;
        define_image_result(t, in, std::move(*results));
    } else {
        return false;
    }
    return true;
}

}
