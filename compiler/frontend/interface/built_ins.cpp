// The built-in inputs, each computed from the few values that the hardware gives a wave.
#include "compiler/frontend/interface/built_ins.hpp"

#include "compiler/frontend/math/real.hpp"

namespace lanewise::compiler::spirv {
namespace {

Value along(ir::Builder& b, Op op, uint32_t axis) { return b.compute({.op = op, .slot = axis}); }

Value local_id(ir::Builder& b, uint32_t axis) {
    return b.shader().group_size[axis] == 1 ? b.word(0) : along(b, Op::local_id, axis);
}

Value global_id(ir::Builder& b, uint32_t axis) {
    const Value first = b(Op::imul, along(b, Op::group_id, axis), b.word(b.shader().group_size[axis]));
    return b(Op::iadd, first, local_id(b, axis));
}

Value local_index(ir::Builder& b) {
    const Extent& size = b.shader().group_size;
    Value index = local_id(b, 0);
    for (const uint32_t axis : {1, 2}) {
        const uint32_t stride = axis == 1 ? size[0] : size[0] * size[1];
        if (size[axis] != 1)
            index = b(Op::iadd, index, b(Op::imul, local_id(b, axis), b.word(stride)));
    }
    return index;
}

// Waves take a workgroup's invocations in the order of their local index.
Value wave_index(ir::Builder& b) {
    return b(Op::read_first_lane, b(Op::ushr, local_index(b), b.word(std::countr_zero(wave_size))));
}

std::optional<Value> of_compute(ir::Builder& b, spv::BuiltIn which, uint32_t component) {
    const Extent& size = b.shader().group_size;
    switch (which) {
    case spv::BuiltInLocalInvocationId: return local_id(b, component);
    case spv::BuiltInGlobalInvocationId: return global_id(b, component);
    case spv::BuiltInLocalInvocationIndex: return local_index(b);
    case spv::BuiltInWorkgroupId: return along(b, Op::group_id, component);
    case spv::BuiltInNumWorkgroups: return along(b, Op::group_count, component);
    case spv::BuiltInWorkgroupSize: return b.word(size[component]);
    case spv::BuiltInSubgroupId: return wave_index(b);
    case spv::BuiltInNumSubgroups: return b.word((size[0] * size[1] * size[2] + wave_size - 1) / wave_size);
    default: return std::nullopt;
    }
}

// A draw's first instance is always 0.
std::optional<Value> of_vertex(Translation& t, spv::BuiltIn which) {
    ir::Builder& b = t.build;
    switch (which) {
    case spv::BuiltInVertexId:
    case spv::BuiltInVertexIndex: return b(Op::vertex_id);
    case spv::BuiltInInstanceId:
    case spv::BuiltInInstanceIndex: return b(Op::instance_id);
    case spv::BuiltInBaseVertex: return b.word(t.shader.interface.api == Api::vulkan ? t.options.base_vertex : 0);
    case spv::BuiltInBaseInstance:
    case spv::BuiltInDrawIndex: return b.word(0);
    default: return std::nullopt;
    }
}

Value fragment_coordinate(Translation& t, uint32_t axis) {
    const Real given(t.build, along(t.build, Op::pixel_input, uint32_t(PixelInput::x) + axis));
    return axis == 3 ? given.apply(Op::frcp) : axis < 2 && t.has_integer_centres ? given - 0.5F : given;
}

// A pixel has one sample, at its centre.
std::optional<Value> of_fragment(Translation& t, spv::BuiltIn which, uint32_t component) {
    ir::Builder& b = t.build;
    switch (which) {
    case spv::BuiltInFragCoord: return fragment_coordinate(t, component);
    case spv::BuiltInFrontFacing: return 0 < Real(b, along(b, Op::pixel_input, uint32_t(PixelInput::facing)));
    case spv::BuiltInHelperInvocation: return b(Op::is_helper);
    case spv::BuiltInLayer:
    case spv::BuiltInViewportIndex:
    case spv::BuiltInSampleId: return b.word(0);
    case spv::BuiltInSamplePosition: return b.real(0.5F);
    case spv::BuiltInSampleMask: return b(Op::select, b(Op::is_helper), b.word(0), b.word(1));
    default: return std::nullopt;
    }
}

std::optional<Value> of_subgroup(ir::Builder& b, spv::BuiltIn which, uint32_t word) {
    const auto below = [&](uint32_t extra) { return lanes_below(b, b(Op::iadd, b(Op::lane_id), b.word(extra)), word); };
    const auto opposite = [&](Value mask) { return word < 2 ? b(Op::inot, mask) : mask; };
    switch (which) {
    case spv::BuiltInSubgroupSize: return b.word(wave_size);
    case spv::BuiltInSubgroupLocalInvocationId: return b(Op::lane_id);
    case spv::BuiltInSubgroupLtMask: return below(0);
    case spv::BuiltInSubgroupLeMask: return below(1);
    case spv::BuiltInSubgroupGeMask: return opposite(below(0));
    case spv::BuiltInSubgroupGtMask: return opposite(below(1));
    case spv::BuiltInSubgroupEqMask: {
        const Value lower = below(0);
        return b(Op::ixor, lower, below(1));
    }
    default: return std::nullopt;
    }
}

}

Value lanes_below(ir::Builder& b, Value lane, uint32_t word) {
    if (word >= wave_size / 32)
        return b.word(0);
    const Value count = b(Op::imax, b(Op::isub, lane, b.word(32 * word)), b.word(0));
    const Value some = b(Op::isub, b(Op::shl, b.word(1), count), b.word(1));
    return b(Op::select, b(Op::uge, count, b.word(32)), b.word(~0U), some);
}

uint32_t components_of(spv::BuiltIn which) {
    return which >= spv::BuiltInNumWorkgroups && which <= spv::BuiltInGlobalInvocationId ? 3 : 4;
}

void check_built_in_width(const Translation& t, spv::BuiltIn which, const Type& type) {
    const bool is_mask = which >= spv::BuiltInSubgroupEqMask && which <= spv::BuiltInSubgroupLtMask;
    if (const uint32_t bits = 8 * bytes_in(type.leaf().scalar); bits != 32 && !(is_mask && type.is_wide()))
        t.refuse("the built-in {} is not supported with {}-bit components", spelling(which), bits);
}

Value read_built_in(Translation& t, spv::BuiltIn which, uint32_t component) {
    if (component >= components_of(which))
        t.refuse("invalid SPIR-V: the built-in {} has the wrong type", spelling(which));
    if (which == spv::BuiltInViewIndex || which == spv::BuiltInDeviceIndex)
        return t.build.word(0);
    std::optional<Value> value = of_subgroup(t.build, which, component);
    if (!value)
        value = t.shader.stage == Stage::compute  ? of_compute(t.build, which, component)
                : t.shader.stage == Stage::vertex ? of_vertex(t, which)
                                                  : of_fragment(t, which, component);
    if (!value)
        t.refuse("the built-in {} is not supported in a {} shader", spelling(which), name_of(t.shader.stage));
    return *value;
}

}
