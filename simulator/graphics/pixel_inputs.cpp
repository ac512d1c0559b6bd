#include "simulator/graphics/pixel_inputs.hpp"

#include "isa/features.hpp"
#include "isa/r600/abi.hpp"
#include "isa/si/abi.hpp"
#include "simulator/graphics/parameters.hpp"
#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/graphics/pixel_inputs.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/graphics/quads-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

// Lanes that have no quad get zeros.
HWY_INLINE void fill_slices(Row& row, const WaveQuads& quads, auto values) {
    for (unsigned first = 0; first < wave_size; first += slice_lanes)
        set_slice(row, first, Ints(values(first)) & (lane_numbers() < int(4 * quads.count - first)));
}

// With one sample in a pixel, the sample, the centre and the centroid are one place.
HWY_NOINLINE HWY_FLATTEN void fill(Row& row, PixelInput input, unsigned part, const WaveQuads& quads,
                                   const Pipeline& pipeline) {
    using enum PixelInput;
    const auto from_place = [&](auto value) HWY_ATTR {
        fill_slices(row, quads, [&](unsigned first) HWY_ATTR { return value(pixels_of(quads, first)); });
    };
    const auto from_triangle = [&](auto value) HWY_ATTR {
        fill_slices(row, quads, [&](unsigned first) HWY_ATTR {
            const Pixels pixels = pixels_of(quads, first);
            return by_triangle(quads, first,
                               [&](unsigned quad) HWY_ATTR { return value(pixels, *quads.triangles[quad]); });
        });
    };
    switch (input) {
    case perspective_sample:
    case perspective_centre:
    case perspective_centroid:
        return from_triangle([&](const Pixels& at, const Triangle& of)
                                 HWY_ATTR { return at.quotient(of.weights_over_w[part], of.inverse_w); });
    case perspective_pull:
        return from_triangle([&](const Pixels& at, const Triangle& of)
                                 HWY_ATTR { return at.value(part == 2 ? of.inverse_w : of.weights_over_w[part]); });
    case linear_sample:
    case linear_centre:
    case linear_centroid:
        return from_triangle([&](const Pixels& at, const Triangle& of)
                                 HWY_ATTR { return at.value(of.linear_weights[part]); });
    case x: return from_place([](const Pixels& at) HWY_ATTR { return to_floats(at.x()) + 0.5F; });
    case y:
        return from_place([&](const Pixels& at) HWY_ATTR {
            const Floats centre = to_floats(at.row()) + 0.5F;
            return pipeline.mirrored_height ? float(*pipeline.mirrored_height) - centre : centre;
        });
    case z: return from_triangle([](const Pixels& at, const Triangle& of) HWY_ATTR { return at.depth(of); });
    case w:
        return from_triangle([](const Pixels& at, const Triangle& of)
                                 HWY_ATTR { return at.quotient({1, 0, 0}, of.inverse_w); });
    case facing:
        return from_triangle([](const Pixels&, const Triangle& of)
                                 HWY_ATTR { return splat(of.faces_front ? 1.0F : -1.0F); });
    case coverage:
        return fill_slices(row, quads, [&](unsigned first) HWY_ATTR { return mask_of(quads.covered, first) & 1; });
    case fixed_position: return from_place([](const Pixels& at) HWY_ATTR { return at.places; });
    case line_stipple:
    case ancillary: return fill_row(row, 0); // there are no lines, and one sample and one layer
    }
}

// `parameters` are by quad. With no `weights`, the attribute is flat and its bits are copied.
HWY_FLATTEN void interpolate_channel(Row& row, unsigned channel, const WaveQuads& quads, const Parameters* parameters,
                                     const Row* weights) {
    fill_slices(row, quads, [&](unsigned first) HWY_ATTR {
        const auto parameter = [&](Parameters::Which which) HWY_ATTR {
            return Floats(by_triangle(quads, first, [&](unsigned quad) HWY_ATTR {
                return splat(parameters[quad].dwords[Parameters::place_of(which, channel)]);
            }));
        };
        if (!weights)
            return parameter(Parameters::p0);
        const auto step = [](float a, float b, float c) HWY_ATTR { return arith::mad_f32(a, b, c); };
        const auto half = each_lane<Floats>(step, parameter(Parameters::p10), slice_of<Floats>(&weights[0], first),
                                            parameter(Parameters::p0));
        return with_plain_nans(
            each_lane<Floats>(step, parameter(Parameters::p20), slice_of<Floats>(&weights[1], first), half));
    });
}

// In the same steps as a later chip's shader would take, so that all give the same picture.
HWY_NOINLINE void interpolate(const PixelLauncher& launcher, Wave& wave, const WaveQuads& quads) {
    const Pipeline& pipeline = launcher.pipeline;
    Row weights[2][2]; // with perspective, and without
    std::array<bool, 2> has_weights{};
    std::array<Parameters, quads_in_wave> parameters;
    for (uint32_t gpr = 0; gpr < pipeline.attributes.size(); ++gpr) {
        const Attribute& attribute = pipeline.attributes[gpr];
        if (attribute.source >= Attribute::Source::position)
            continue;
        const bool is_flat = attribute.is_flat || attribute.source == Attribute::Source::primitive_id;
        Row* pair = is_flat ? nullptr : weights[attribute.is_linear];
        if (pair && !std::exchange(has_weights[attribute.is_linear], true)) {
            for (const unsigned part : {0, 1})
                fill(pair[part], attribute.is_linear ? PixelInput::linear_centre : PixelInput::perspective_centre, part,
                     quads, pipeline);
        }
        for (const unsigned quad : EachLane{quads.starts})
            parameters[quad] =
                parameters_of(attribute, quads.triangles[quad]->primitive, launcher.vertices, pipeline.api);
        for (unsigned channel = 0; channel < 4; ++channel) {
            if (Row* row = launcher.kernel.start_row_of(wave, 4 * gpr + channel, quads.lanes()))
                interpolate_channel(*row, channel, quads, parameters.data(), pair);
        }
    }
}

// They follow the shader's own LDS. Returns the PrimitiveMask.
HWY_FLATTEN uint32_t store_parameters(const PixelLauncher& launcher, Workgroup& group, const WaveQuads& quads) {
    const Pipeline& pipeline = launcher.pipeline;
    PrimitiveMask mask{uint16_t(launcher.kernel.translation.lds_bytes)};
    for (const Triangle* before = quads.triangles[0]; const unsigned quad : EachLane{quads.starts & ~1U})
        mask.new_primitives |=
            (std::exchange(before, quads.triangles[quad])->primitive != quads.triangles[quad]->primitive) << (quad - 1);
    const size_t count = pipeline.attributes.size() * (std::popcount(mask.new_primitives) + 1);
    if (count != 0)
        group.lds.resize(mask.lds_offset + count * sizeof(Parameters) + Region::slack);
    char* next = group.lds.data() + mask.lds_offset;
    for (const Attribute& attribute : pipeline.attributes) {
        for (const unsigned quad : EachLane{LaneMask{mask.new_primitives} << 1 | 1}) {
            write_unaligned(
                next, parameters_of(attribute, quads.triangles[quad]->primitive, launcher.vertices, pipeline.api));
            next += sizeof(Parameters);
        }
    }
    return std::bit_cast<uint32_t>(mask);
}

// SI starts only the covered pixels' lanes, and leaves it to the shader to wake the helpers. R600 starts whole quads.
void start_wave(const PixelLauncher& launcher, Workgroup& group, const WaveQuads& quads) {
    Wave& wave = group.waves[0];
    const Files files{wave.scalars.data()};
    files.set_pair(slots::valid_pixels, quads.covered);
    files.set_pair(slots::exec, launcher.is_r600 ? quads.lanes() : quads.covered);
    if (launcher.interpolates)
        interpolate(launcher, wave, quads);
    else
        files[slots::primitive_mask] = store_parameters(launcher, group, quads);
    for (const ScalarSlot slot : launcher.primitive_masks)
        files[slot] = files[slots::primitive_mask];
    for (unsigned quad = 0; quad < quads_in_wave; ++quad) {
        const Place corner = quad < quads.count ? quads.corners[quad] : 0;
        group.shadow.quads[quad] = {uint16_t(corner), uint16_t(corner >> 16)};
    }
    for (const auto& [input, part, number] : launcher.inputs) {
        if (Row* row = launcher.kernel.start_row_of(wave, number, quads.lanes()))
            fill(*row, input, part, quads, launcher.pipeline);
    }
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {

PixelLauncher::PixelLauncher(const Kernel& given_kernel, const Vertices& given_vertices, const Pipeline& given_pipeline)
    : kernel(given_kernel), vertices(given_vertices), pipeline(given_pipeline),
      path(chosen_vector_path(kernel.options)), is_r600(kernel.program.target.generation != Generation::gfx6),
      interpolates(has_feature(kernel.program.target.generation, Feature::input_gprs)) {
    const uint32_t enabled = kernel.program.header.pixel_inputs;
    for (auto input = PixelInput(); input <= PixelInput::fixed_position; input = PixelInput(unsigned(input) + 1)) {
        if ((enabled & bit_of(input)) == 0 || (interpolates && values_in(input) == 2))
            continue;
        if (is_r600 &&
            (input == PixelInput::perspective_pull || input == PixelInput::line_stipple || input > PixelInput::facing))
            throw InputError({}, "this target has no pixel input {}", unsigned(input));
        const unsigned first = is_r600 ? lanewise::r600::abi::register_of(input, enabled, pipeline.attributes.size(),
                                                                          kernel.program.target.generation)
                                       : lanewise::si::abi::vgpr_of(input, enabled);
        for (unsigned part = 0; part < values_in(input); ++part)
            inputs.push_back({input, part, first + part});
    }
    for (uint32_t gpr = 0; interpolates && gpr < pipeline.attributes.size(); ++gpr) {
        const Attribute::Source source = pipeline.attributes[gpr].source;
        for (uint32_t channel = 0; source == Attribute::Source::position && channel < 4; ++channel)
            inputs.push_back({PixelInput(unsigned(PixelInput::x) + channel), 0, 4 * gpr + channel});
        if (source == Attribute::Source::facing)
            inputs.push_back({PixelInput::facing, 0, 4 * gpr});
    }
    for (const ScalarStart& start : kernel.launch.scalars) {
        if (start.source == ScalarStart::Source::primitive_mask)
            primitive_masks.push_back(kernel.translation.slot_of_register[start.index]);
    }
}

void PixelLauncher::start(Workgroup& group, const WaveQuads& quads) const {
    LANEWISE_ON_PATH(path, start_wave)(*this, group, quads);
}

}
#endif
