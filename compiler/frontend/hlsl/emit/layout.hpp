#pragma once

#include <cstdint>

// The rules that give offsets and strides in buffers. All sizes are in bytes.
namespace lanewise::compiler::hlsl {

enum class Layout : uint8_t {
    none,              // of variables, which have no offsets
    vulkan_constant,   // std140, except that a vector needs only its component's alignment
    vulkan_storage,    // std430, with the same exception
    direct3d_constant, // registers of 16 bytes; later members may fill the rest of an aggregate's last register
    direct3d_storage,  // as in C
};

struct Footprint {
    uint64_t size = 0;
    uint32_t alignment = 1;
    uint32_t component_size = 0; // of a scalar or a vector; 0 for an aggregate
    uint64_t stride = 0;         // of an array, or between the vectors of a matrix
};

Footprint get_vector_footprint(Layout layout, uint32_t component_size, uint32_t component_count);
Footprint get_array_footprint(Layout layout, const Footprint& element, uint32_t length);
Footprint get_matrix_footprint(Layout layout, const Footprint& vector, uint32_t vector_count);

// `end` is the offset after the last member, and `alignment` the maximum of the members'.
Footprint get_structure_footprint(Layout layout, uint64_t end, uint32_t alignment);

// The offset of a member whose predecessor ends at `end`.
uint64_t get_member_offset(Layout layout, uint64_t end, const Footprint& member);

}
