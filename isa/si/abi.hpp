#pragma once

#include "isa/interface.hpp"
#include "isa/stage.hpp"

// The registers that a compiled shader finds at its start. The compiler reads them and the driver fills them.
// As on the hardware, the user SGPRs come first and those that the dispatcher writes follow.
namespace lanewise::si::abi {

inline constexpr unsigned descriptor_table = 0;   // s[0:1]: address of the DescriptorTable
inline constexpr unsigned push_constants = 2;     // s[2:3]: address of the push-constant block
inline constexpr unsigned group_count = 4;        // s[4:6]
inline constexpr unsigned scratch_descriptor = 8; // s[8:11]: swizzled by dword, adding the lane's number
inline constexpr unsigned group_id = 12;          // s[12:14]
inline constexpr unsigned primitive_mask = 12;    // a pixel shader's: what M0 has to hold for interpolation
inline constexpr unsigned start_sgprs = 16;

// Where this wave's scratch starts.
constexpr unsigned scratch_offset(Stage stage) {
    return stage == Stage::compute ? 15 : stage == Stage::fragment ? 13 : 12;
}

inline constexpr unsigned local_id = 0; // v[0:2]
inline constexpr unsigned vertex_id = 0;
inline constexpr unsigned stepped_instance_id = 1; // divided by the step rate, which is 1
inline constexpr unsigned instance_id = 3;

// The inputs that are `enabled` fill the VGPRs in order, with no gaps.
constexpr unsigned vgpr_of(PixelInput input, uint32_t enabled) {
    unsigned number = 0;
    for (auto each = PixelInput(); each != input; each = PixelInput(unsigned(each) + 1))
        if ((enabled & bit_of(each)) != 0)
            number += values_in(each);
    return number;
}

inline constexpr unsigned descriptor_bytes = 16; // of a buffer or a sampler
inline constexpr unsigned image_descriptor_bytes = 32;

// Offsets in bytes. The table has a raw buffer descriptor for each block, a formatted one with a stride for each vertex
// input, and an image descriptor and a sampler for each of the interface's images.
class DescriptorTable {
public:
    DescriptorTable(const ShaderInterface& interface, Stage stage)
        : blocks_(uint32_t(interface.blocks.size())),
          inputs_(stage == Stage::vertex ? uint32_t(interface.inputs.size()) : 0),
          images_(uint32_t(interface.images.size())) {}

    static uint32_t block(uint32_t slot) { return slot * descriptor_bytes; }
    uint32_t vertex_input(uint32_t slot) const { return block(blocks_ + slot); }
    uint32_t image(uint32_t slot) const {
        return vertex_input(inputs_) + slot * (image_descriptor_bytes + descriptor_bytes);
    }
    uint32_t sampler(uint32_t slot) const { return image(slot) + image_descriptor_bytes; }
    uint32_t size() const { return image(images_); }

private:
    uint32_t blocks_, inputs_, images_;
};

}
