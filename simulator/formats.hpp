#pragma once

#include <array>
#include <cstdint>
#include <optional>

// How an element of a typed buffer, a vertex, a texel or a pixel lies in memory, on either machine.
namespace lanewise::sim {

// What a component's bits stand for. The first eight are in SI's numbering.
enum class NumberFormat : uint8_t {
    unorm,   // 0 to 1
    snorm,   // -1 to 1, where the two lowest codes are both -1
    uscaled, // an integer that becomes a float
    sscaled,
    uint,
    sint,
    snorm_no_zero, // -1 to 1 in even steps
    floating,      // of 32 or 16 bits, or of 11 or 10 with no sign
    srgb,          // unorm on the sRGB curve, in 8 bits. The fourth component is linear
};

// Four components as registers hold them: integers for uint and sint, and otherwise the bits of floats.
using Element = std::array<uint32_t, 4>;

struct ElementFormat {
    std::array<uint8_t, 4> bits{32}; // of each component, from the lowest bit. Absent ones come last and have 0
    NumberFormat numbers = NumberFormat::uint;
    uint8_t byte_swap = 0;           // 1, 3 or 7 reverses the bytes of each 2, 4 or 8
    bool has_unsigned_alpha = false; // whatever `numbers` says

    unsigned components() const { return (bits[0] != 0) + (bits[1] != 0) + (bits[2] != 0) + (bits[3] != 0); }
    unsigned bytes() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8U; }
    bool is_integer() const { return numbers == NumberFormat::uint || numbers == NumberFormat::sint; }
    uint32_t one() const { return is_integer() ? 1 : 0x3f800000; }

    bool operator==(const ElementFormat&) const = default;
};

// An erratum of buffer loads: the 2-bit alpha of a signed 2_10_10_10 format is read as unsigned.
inline ElementFormat apply_alpha_erratum(ElementFormat format) {
    format.has_unsigned_alpha = format.bits[3] == 2;
    return format;
}

// What a typed access has in one register: a component from 0 to 3, or one of these. R600 numbers them the same.
namespace component {
enum : uint8_t { zero = 4, one = 5, none = 7 };
}

// Absent components read as 0, but the fourth as 1.
Element read_element(const ElementFormat& format, const char* from);

// Rounds to nearest, ties to even, and saturates.
void write_element(const ElementFormat& format, const Element& values, char* to);

// From each machine's DATA_FORMAT and the fields beside it. Nothing if that names no plain format.
std::optional<ElementFormat> si_buffer_format(unsigned data_format, unsigned number_format);
std::optional<ElementFormat> r600_format(unsigned data_format, NumberFormat numbers);

}
