#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// The two headers that LLVM gives a kernel: amd_kernel_code_t before its code, or amdhsa's descriptor among the data.
namespace lanewise::si {

struct HeaderField {
    uint8_t byte;
    uint8_t first_bit;
    uint8_t bits;

    uint64_t max() const { return ~uint64_t{0} >> (64 - bits); }
    uint64_t read(std::string_view header) const;
    void write(std::string& header, uint64_t value) const;
};

// Both have these in the same places.
inline constexpr HeaderField entry_offset_field{16, 0, 64};
inline constexpr HeaderField rsrc1_field{48, 0, 32};
inline constexpr HeaderField vgpr_blocks_field{48, 0, 6};
inline constexpr HeaderField sgpr_blocks_field{48, 6, 4};
inline constexpr HeaderField rsrc2_field{52, 0, 32};
inline constexpr HeaderField user_sgpr_count_field{52, 1, 5};

struct HeaderLayout {
    uint32_t bytes;
    HeaderField lds_bytes;
    HeaderField scratch_bytes;
    HeaderField argument_bytes;
    HeaderField user_sgprs;
    HeaderField dynamic_stack;
};

inline constexpr HeaderLayout kernel_code_layout{256, {64, 0, 32}, {60, 0, 32}, {72, 0, 64}, {56, 0, 10}, {56, 20, 1}};
inline constexpr HeaderLayout descriptor_layout{64, {0, 0, 32}, {4, 0, 32}, {8, 0, 32}, {56, 0, 7}, {56, 11, 1}};

// What a kernel may ask to find in its first SGPRs, in this order.
enum class UserSgpr : uint8_t {
    scratch_descriptor,
    dispatch_packet,
    queue,
    arguments,
    dispatch_id,
    flat_scratch,
    scratch_size,
    group_count_x,
    group_count_y,
    group_count_z,
};

inline constexpr unsigned user_sgpr_kinds = 10;

constexpr unsigned size_of(UserSgpr kind) {
    return kind == UserSgpr::scratch_descriptor ? 4 : kind < UserSgpr::scratch_size ? 2 : 1;
}

// A field as assembly names it in each header. The name is empty where it has none.
struct NamedField {
    std::string_view kernel_code_name;
    std::string_view descriptor_name; // without ".amdhsa_"
    HeaderField field;
    uint64_t kernel_code_default = 0;
    uint64_t descriptor_default = 0;
};

std::span<const NamedField> header_fields();

enum class HeaderKind : uint8_t { kernel_code, descriptor };

// What assembly starts from.
std::string default_header(HeaderKind kind);

}
