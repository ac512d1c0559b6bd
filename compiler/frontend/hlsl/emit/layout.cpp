#include "compiler/frontend/hlsl/emit/layout.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::compiler::hlsl {
namespace {

constexpr uint32_t register_size = 16;

uint64_t align_up(uint64_t offset, uint32_t alignment) { return (offset + alignment - 1) / alignment * alignment; }

bool is_vulkan(Layout layout) { return layout == Layout::vulkan_constant || layout == Layout::vulkan_storage; }

uint32_t get_aggregate_alignment(Layout layout, uint32_t member_alignment) {
    const bool is_constant = layout == Layout::vulkan_constant || layout == Layout::direct3d_constant;
    return std::max(member_alignment, is_constant ? register_size : 1);
}

}

Footprint get_vector_footprint(Layout layout, uint32_t component_size, uint32_t component_count) {
    return {uint64_t{component_size} * component_count,
            component_size * (is_vulkan(layout) ? std::bit_ceil(component_count) : 1), component_size};
}

Footprint get_array_footprint(Layout layout, const Footprint& element, uint32_t length) {
    const uint32_t alignment = get_aggregate_alignment(layout, element.alignment);
    const uint64_t stride = align_up(element.size, alignment);
    const uint64_t unused_padding = layout == Layout::direct3d_constant && length != 0 ? stride - element.size : 0;
    return {.size = stride * length - unused_padding, .alignment = alignment, .stride = stride};
}

Footprint get_matrix_footprint(Layout layout, const Footprint& vector, uint32_t vector_count) {
    const Footprint array = get_array_footprint(layout, vector, vector_count);
    if (layout == Layout::direct3d_constant && vector_count == 1)
        return {vector.size, vector.alignment, vector.component_size, array.stride};
    return array;
}

Footprint get_structure_footprint(Layout layout, uint64_t end, uint32_t alignment) {
    alignment = get_aggregate_alignment(layout, alignment);
    return {layout == Layout::direct3d_constant ? end : align_up(end, alignment), alignment};
}

uint64_t get_member_offset(Layout layout, uint64_t end, const Footprint& member) {
    if (member.component_size == 0 || (is_vulkan(layout) && member.component_size == 8))
        return align_up(end, member.alignment);
    const uint64_t offset = align_up(end, member.component_size);
    const bool crosses_register = offset % register_size + member.size > register_size;
    return crosses_register && layout != Layout::direct3d_storage ? align_up(offset, register_size) : offset;
}

}
