#pragma once

#include "simulator/formats.hpp"
#include "simulator/memory.hpp"

#include <array>

namespace lanewise::sim {

using ComponentSelects = std::array<uint8_t, 4>; // for each register, a component or component::zero or one

// Decodes the DST_SEL fields in word 3 of a buffer or image descriptor. A select past the format's last component wraps
// around. Returns nothing if a field has a reserved value.
inline std::optional<ComponentSelects> decode_dst_sel(uint32_t word, unsigned component_count) {
    ComponentSelects selects{};
    for (unsigned channel = 0; channel < selects.size(); ++channel) {
        const uint32_t field = word >> 3 * channel & 7;
        if (field == 2 || field == 3)
            return std::nullopt;
        selects[channel] = uint8_t(field < 2 ? component::zero + field : (field - 4) % std::max(component_count, 1U));
    }
    return selects;
}

// A store reduces DST_SEL to one of a few channel orders. Its result is known only if the selects swap components.
inline bool is_storable(const ComponentSelects& selects, unsigned component_count) {
    for (unsigned channel = 0; channel < component_count; ++channel) {
        if (selects[channel] >= component_count || selects[selects[channel]] != channel)
            return false;
    }
    return true;
}

inline constexpr const char* reserved_dst_sel = "a reserved DST_SEL value (2 or 3)";
inline constexpr const char* unstorable_dst_sel = "a store through a DST_SEL that drops, repeats or rotates components";

// SI's buffer resource: four dwords that tell a buffer instruction where its data is and how it is laid out.
struct BufferDescriptor {
    std::array<uint32_t, 4> words;

    uint64_t base() const { return words[0] | uint64_t{words[1] & 0xffff} << 32; }
    uint32_t stride() const { return words[1] >> 16 & 0x3fff; }
    bool swizzled() const { return (words[1] & swizzle_bit) != 0; }
    bool is_raw() const { return stride() == 0 && !swizzled() && is_usable(); }
    uint32_t records() const { return words[2]; } // bytes, if the stride is 0
    std::optional<ElementFormat> format() const { return si_buffer_format(words[3] >> 15 & 15, words[3] >> 12 & 7); }

    uint32_t element_bytes() const { return 2U << (words[3] >> 19 & 3); }
    uint32_t index_stride() const { return 8U << (words[3] >> 21 & 3); }
    bool adds_lane() const { return (words[3] & add_lane_bit) != 0; }

    // DATA_FORMAT 0 marks an unbound resource, even for an instruction that has its own format.
    bool is_bound() const { return (words[3] & data_format_bits) != 0; }
    bool is_usable() const { return is_bound() && (words[3] & (heap_bit | type_bits)) == 0; }

    // The field that is set but not simulated, or null. CACHE_SWIZZLE, HASH_ENABLE, MTYPE and ATC choose only how
    // caches and address translation reach the same bytes.
    const char* get_unsupported_field() const {
        if ((words[3] & type_bits) != 0)
            return "a buffer descriptor whose TYPE is not 0";
        return (words[3] & heap_bit) != 0 ? "a buffer descriptor with HEAP set" : nullptr;
    }

    // As scratch() has it.
    bool interleaves_lanes() const {
        constexpr uint32_t layout_bits = 0x1f << 19;
        return swizzled() && stride() == 0 && (words[3] & layout_bits) == scratch_layout && is_usable();
    }

    void set_stride(uint32_t bytes) { words[1] |= bytes << 16; } // of a raw one

    static BufferDescriptor raw(uint64_t address, uint32_t bytes) {
        return {{uint32_t(address), uint32_t(address >> 32), bytes, dword_format}};
    }

    // Interleaves the lanes' private arrays dword by dword, so that a wave's access to one element is consecutive.
    // It goes with ScalarStart::Source::scratch_offset.
    static BufferDescriptor scratch() {
        BufferDescriptor descriptor = raw(Memory::scratch_address, UINT32_MAX);
        descriptor.words[1] |= swizzle_bit;
        descriptor.words[3] |= scratch_layout;
        return descriptor;
    }

private:
    static constexpr uint32_t swizzle_bit = 1U << 31;
    static constexpr uint32_t data_format_bits = 15U << 15;
    static constexpr uint32_t add_lane_bit = 1U << 23;
    static constexpr uint32_t heap_bit = 1U << 26;
    static constexpr uint32_t type_bits = 3U << 30;
    static constexpr uint32_t scratch_layout = 1U << 19 | 3U << 21 | add_lane_bit; // dwords, of 64 records
    static constexpr uint32_t dword_format = 0x27fac; // 32-bit floats, with x, y, z and w in their own places
};

}
