#pragma once

#include "isa/features.hpp"
#include "isa/interface.hpp"
#include "isa/stage.hpp"

#include <bit>
#include <optional>

// What a compiled shader finds at its start. The compiler reads it and the driver provides it.
namespace lanewise::r600::abi {

inline constexpr unsigned local_id_gpr = 0; // in x, y and z, as the hardware loads them
inline constexpr unsigned group_id_gpr = 1;

// These are numbered as four times the GPR plus the channel.
inline constexpr unsigned vertex_id = 0;
inline constexpr unsigned instance_id = 3;

// The barycentric pairs that are `enabled` come first, two in a GPR, each as i and then j. If any part of the position
// is enabled, all of it fills the next GPR. The facing is in x of the one after.
// Before Evergreen, the `attributes` themselves stand in the place of the pairs, one in each GPR.
inline unsigned register_of(PixelInput input, uint32_t enabled, size_t attributes, Generation generation) {
    const uint32_t pairs = enabled & (bit_of(PixelInput::line_stipple) - 1);
    if (input < PixelInput::line_stipple)
        return 2 * std::popcount(pairs & (bit_of(input) - 1));
    const unsigned position =
        4 * (has_feature(generation, Feature::input_gprs) ? unsigned(attributes) : (std::popcount(pairs) + 1) / 2);
    if (input <= PixelInput::w)
        return position + unsigned(input) - unsigned(PixelInput::x);
    return position + ((enabled & 0xf * bit_of(PixelInput::x)) != 0 ? 4 : 0);
}

// Each block is the fetch resource with its slot's number, addressed in bytes. The images follow, and then the vertex
// inputs, whose resources give their format and stride.
inline constexpr unsigned max_resources = 160;
inline constexpr unsigned fetch_shader_resources = 16; // follow those, before Evergreen
inline constexpr unsigned max_samplers = 18;

inline unsigned image_resource(const ShaderInterface& interface, unsigned slot) {
    return unsigned(interface.blocks.size()) + slot;
}

inline unsigned vertex_resource(const ShaderInterface& interface, unsigned slot) {
    return image_resource(interface, unsigned(interface.images.size()) + slot);
}

// A block that is written is also a random-access target, addressed in dwords. Its atomics leave their results in a
// buffer of dwords that is this resource plus the target's number.
inline constexpr unsigned max_rats = 12;
inline constexpr unsigned first_return_resource = 160;

// Constant bank 0 holds these dwords. The uniform and push-constant blocks follow in the other banks, and then the
// storage blocks that are only read, while the banks last.
inline constexpr unsigned group_count_dword = 0;
inline constexpr unsigned first_block_size_dword = 4; // in bytes, by slot
inline constexpr unsigned constant_banks = 16;
inline constexpr unsigned constant_file_bank = constant_banks; // stands for the constant file of R600 and R700

// Scratch memory is addressed in whole GPRs.
inline constexpr unsigned scratch_element_bytes = 16;

struct Binding {
    std::optional<unsigned> rat;
    std::optional<unsigned> bank;
};

// By slot. Targets may be numbered past max_rats, which the compiler refuses.
inline std::vector<Binding> bindings(const ShaderInterface& interface) {
    std::vector<Binding> all;
    unsigned rats = 0, banks = 1;
    for (const Block& block : interface.blocks) {
        Binding& binding = all.emplace_back();
        if (block.written)
            binding.rat = rats++;
        if (block.kind != Block::Kind::storage && banks < constant_banks)
            binding.bank = banks++;
    }
    for (size_t slot = 0; slot < all.size() && banks < constant_banks; ++slot) {
        if (interface.blocks[slot].kind == Block::Kind::storage && !interface.blocks[slot].written)
            all[slot].bank = banks++;
    }
    return all;
}

struct ImageSlots {
    std::optional<unsigned> rat; // a written image's, addressed by texel. They follow the blocks'
    std::optional<unsigned> sampler;
};

// By slot. Either may be numbered past its limit, which the compiler refuses.
inline std::vector<ImageSlots> image_slots(const ShaderInterface& interface) {
    std::vector<ImageSlots> all;
    unsigned rats = 0, samplers = 0;
    for (const Block& block : interface.blocks)
        rats += block.written ? 1 : 0;
    for (const ImageBinding& image : interface.images) {
        ImageSlots& slots = all.emplace_back();
        if (image.written)
            slots.rat = rats++;
        if (image.used && image.has_sampler())
            slots.sampler = samplers++;
    }
    return all;
}

}
