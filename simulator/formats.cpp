#include "simulator/formats.hpp"

#include "simulator/format_codes.hpp"
#include "simulator/lanes/access.hpp"

#include <algorithm>
#include <cstring>

namespace lanewise::sim {
namespace {

using namespace arith;
using enum NumberFormat;
using Layout = std::array<uint8_t, 4>;

// Both machines name a packed format from its highest bit, so these read backwards.
constexpr Layout si_layouts[] = {{},
                                 {8},
                                 {16},
                                 {8, 8},
                                 {32},
                                 {16, 16},
                                 {11, 11, 10},
                                 {10, 11, 11},
                                 {2, 10, 10, 10},
                                 {10, 10, 10, 2},
                                 {8, 8, 8, 8},
                                 {32, 32},
                                 {16, 16, 16, 16},
                                 {32, 32, 32},
                                 {32, 32, 32, 32}};

struct R600Layout {
    unsigned code;
    Layout bits;
    bool next_is_float = false;
};

// clang-format off
constexpr R600Layout r600_layouts[] = {
    {1, {8}},                     {2, {4, 4}},                  {3, {2, 3, 3}},           {5, {16}, true},
    {7, {8, 8}},                  {8, {5, 6, 5}},               {9, {5, 5, 6}},           {10, {5, 5, 5, 1}},
    {11, {4, 4, 4, 4}},           {12, {1, 5, 5, 5}},           {13, {32}, true},         {15, {16, 16}, true},
    {17, {24, 8}},                {19, {8, 24}},                {21, {11, 11, 10}, true}, {23, {10, 11, 11}, true},
    {25, {10, 10, 10, 2}},        {26, {8, 8, 8, 8}},           {27, {2, 10, 10, 10}},    {29, {32, 32}, true},
    {31, {16, 16, 16, 16}, true}, {34, {32, 32, 32, 32}, true}, {44, {8, 8, 8}},          {45, {16, 16, 16}, true},
    {47, {32, 32, 32}, true}};
// clang-format on

// Rounding to a float hides any difference between hosts' pow.
float linear_from_srgb(double code) {
    const double x = code / 255;
    return float(x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4));
}

uint32_t word_of(const ElementFormat& format, const char* element, unsigned index) {
    uint32_t word = 0;
    for (unsigned byte = 4 * index; byte < std::min(4 * index + 4, format.bytes()); ++byte)
        word |= uint32_t{uint8_t(element[byte ^ format.byte_swap])} << byte % 4 * 8;
    return word;
}

template <NumberFormat Numbers>
Row decode_row(const Row& words, unsigned first, unsigned bits) {
    Row values;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        values[lane] = decode(words[lane] >> first & UINT32_MAX >> (32 - bits), bits, Numbers);
    return values;
}

constexpr std::array row_decoders{decode_row<unorm>,
                                  decode_row<snorm>,
                                  decode_row<uscaled>,
                                  decode_row<sscaled>,
                                  decode_row<NumberFormat::uint>,
                                  decode_row<sint>,
                                  decode_row<snorm_no_zero>,
                                  decode_row<floating>,
                                  decode_row<srgb>};

}

SrgbCurve::SrgbCurve() {
    for (unsigned code = 0; code < 256; ++code)
        linear[code] = linear_from_srgb(code);
    uint32_t code = 0, next_code_at = to_bits(linear_from_srgb(0.5));
    for (uint32_t bucket = first_bucket; bucket <= last_bucket; ++bucket) {
        const bool goes_up = next_code_at >> 16 == bucket && code < 255;
        buckets[bucket - first_bucket] = goes_up ? (++code << 16) - (next_code_at & 0xffff) : code << 16;
        if (goes_up)
            next_code_at = to_bits(linear_from_srgb(code + 0.5));
    }
}

const SrgbCurve& SrgbCurve::get() {
    static const SrgbCurve curve;
    return curve;
}

// As read_element, but a component at a time in all lanes. A region's slack allows reading whole dwords.
void load_each_element(const Transfer& transfer) {
    const ElementFormat& format = transfer.format;
    std::array<Row, 4> words{};
    for (unsigned i = 0; 4 * i < format.bytes(); ++i) {
        for (const unsigned lane : EachLane{transfer.lanes})
            words[i][lane] = format.byte_swap == 0 ? read_unaligned<uint32_t>(transfer.at(lane) + size_t{4} * i)
                                                   : word_of(format, transfer.at(lane), i);
    }
    for (unsigned i = 0, first = 0; i < words.size(); first += format.bits[i++]) {
        Row values;
        if (format.bits[i] != 0)
            values = row_decoders[size_t(numbers_of(format, i))](words[first / 32], first % 32, format.bits[i]);
        else
            values.fill(i == 3 ? format.one() : 0);
        if (transfer.lanes == all_lanes)
            transfer.result[i] = values;
        else
            for (const unsigned lane : EachLane{transfer.lanes})
                transfer.result[i][lane] = values[lane];
    }
}

// No component crosses from one dword to the next.
Element read_element(const ElementFormat& format, const char* from) {
    Element words{};
    for (unsigned i = 0; 4 * i < format.bytes(); ++i)
        words[i] = word_of(format, from, i);
    Element values{0, 0, 0, format.one()};
    for (unsigned i = 0, first = 0; i < format.components(); first += format.bits[i++])
        values[i] =
            decode(extract_field(words[first / 32], first, format.bits[i]), format.bits[i], numbers_of(format, i));
    return values;
}

void write_element(const ElementFormat& format, const Element& values, char* to) {
    Element words{};
    for (unsigned i = 0, first = 0; i < format.components(); first += format.bits[i++]) {
        const uint32_t code = encode(values[i], format.bits[i], numbers_of(format, i));
        words[first / 32] |= shift_left(extract_field(code, 0, format.bits[i]), first);
    }
    for (unsigned byte = 0; byte < format.bytes(); ++byte)
        to[byte ^ format.byte_swap] = char(byte_of(words[byte / 4], byte % 4));
}

std::optional<ElementFormat> si_buffer_format(unsigned data_format, unsigned number_format) {
    if (data_format == 0 || data_format >= std::size(si_layouts))
        return std::nullopt;
    const ElementFormat format{si_layouts[data_format], NumberFormat(number_format)};
    const bool has_floats = format.bits[0] >= 16 || format.bits[1] == 11;
    return format.numbers != floating || has_floats ? std::optional(format) : std::nullopt;
}

std::optional<ElementFormat> r600_format(unsigned data_format, NumberFormat numbers) {
    for (const R600Layout& layout : r600_layouts) {
        if (data_format == layout.code || (layout.next_is_float && data_format == layout.code + 1))
            return ElementFormat{layout.bits, data_format == layout.code ? numbers : floating};
    }
    return std::nullopt;
}

}
