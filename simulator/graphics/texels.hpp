#pragma once

#include "isa/arithmetic/convert.hpp"
#include "simulator/lanes/lanes.hpp"

#include <bit>

// Reads one texel at a time, with short cuts for the common formats. They give what formats.hpp does.
namespace lanewise::sim {

// An Element as floats that the host works on together. An integer format's values only pass through it.
using Colour = float __attribute__((vector_size(sizeof(Element))));

using Channels = std::array<Row, 4>;

inline Colour colour_in(const Channels& channels, unsigned lane) {
    return std::bit_cast<Colour>(Element{channels[0][lane], channels[1][lane], channels[2][lane], channels[3][lane]});
}

class TexelReader {
public:
    explicit TexelReader(const ElementFormat& format);

    [[gnu::always_inline]] Colour operator()(const char* from) const {
        const auto* bytes = reinterpret_cast<const uint8_t*>(from);
        const auto half = [&](size_t n) { return arith::f16_to_f32(read_unaligned<uint16_t>(from + 2 * n)); };
        switch (layout_) {
        case Layout::bytes:
            return Colour{colours_[bytes[0]], colours_[bytes[1]], colours_[bytes[2]], alphas_[bytes[3]]};
        case Layout::halves: return Colour{half(0), half(1), half(2), half(3)};
        case Layout::dwords: return read_unaligned<Colour>(from);
        case Layout::one_float: return Colour{read_unaligned<float>(from), 0, 0, 1};
        default: return std::bit_cast<Colour>(read_element(format_, from));
        }
    }

private:
    enum class Layout : uint8_t { bytes, halves, dwords, one_float, other };

    ElementFormat format_;
    Layout layout_ = Layout::other;
    const float* colours_ = nullptr; // by byte
    const float* alphas_ = nullptr;
};

}
