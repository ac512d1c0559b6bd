// Moves a slice's texels or pixels in and out of memory. The results are those of formats.hpp.
#if defined(LANEWISE_TEXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_TEXELS_INL
#undef LANEWISE_TEXELS_INL
#else
#define LANEWISE_TEXELS_INL
#endif

#include "simulator/format_codes.hpp"
#include "simulator/graphics/slices-inl.hpp"
#include "simulator/graphics/texels.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

using Colours = std::array<Floats, 4>; // by component. An integer format's values only pass through them
using Packed = std::array<Words, 4>;   // by dword, as in memory

HWY_INLINE Colours colours_of(auto component) { return {component(0), component(1), component(2), component(3)}; }

HWY_INLINE Colours colours_in(const Channels& channels, unsigned first) {
    return colours_of([&](unsigned n) HWY_ATTR { return slice_of<Floats>(&channels[n], first); });
}

HWY_INLINE void set_colours(Channels& channels, unsigned first, const Colours& colours) {
    for (unsigned n = 0; n < colours.size(); ++n)
        set_slice(channels[n], first, colours[n]);
}

// Gives `Convert` its number format as a constant.
template <auto Convert, NumberFormat Tried = NumberFormat::unorm>
HWY_INLINE Words convert_lanes(Words words, unsigned bits, NumberFormat numbers) {
    if constexpr (Tried < NumberFormat::floating) {
        if (numbers != Tried)
            return convert_lanes<Convert, static_cast<NumberFormat>(unsigned(Tried) + 1)>(words, bits, numbers);
    }
    return each_lane<Words>([bits](uint32_t word) HWY_ATTR { return Convert(word, bits, Tried); }, words);
}

HWY_INLINE Floats decode_codes(Words codes, unsigned bits, NumberFormat numbers) {
    if (numbers == NumberFormat::unorm && bits == 8) // for each of the 256 codes, this rounds as the division does
        return to_floats(Ints(codes)) * 3 * (1.0F / (3 * 255));
    if (numbers == NumberFormat::srgb)
        return Floats(gather_two(SrgbCurve::get().linear.data(), codes * 4)[0]);
    return Floats(convert_lanes<decode>(codes, bits, numbers));
}

// The bits above `bits` are left over from the sums.
HWY_INLINE Words encode_values(Floats values, unsigned bits, NumberFormat numbers) {
    if (on_avx_path && numbers == NumberFormat::unorm && bits <= 16) { // only the sum is rounded
        const auto top = float(highest_code(bits));
        return Words(each_lane<Floats>([top](float x) HWY_ATTR { return __builtin_fmaf(x, top, 0x1p23F); },
                                       limit(values, 0, 1)));
    }
    if (numbers == NumberFormat::srgb) {
        const auto clamped = Words(limit(values, SrgbCurve::lowest, 1));
        const Words places = ((clamped >> 16) - SrgbCurve::first_bucket) * 4;
        return (gather_two(SrgbCurve::get().buckets.data(), places)[0] + (clamped & 0xffff)) >> 16;
    }
    return convert_lanes<encode>(Words(values), bits, numbers);
}

HWY_INLINE unsigned first_bit_of(const ElementFormat& format, unsigned component) {
    return (component > 0 ? format.bits[0] : 0) + (component > 1 ? format.bits[1] : 0) +
           (component > 2 ? format.bits[2] : 0);
}

HWY_INLINE Floats decode_component(const ElementFormat& format, const Packed& packed, unsigned component) {
    const unsigned first = first_bit_of(format, component), bits = format.bits[component];
    if (bits == 0)
        return Floats(splat(component == 3 ? format.one() : 0));
    return decode_codes(packed[first / 32] >> first % 32 & UINT32_MAX >> (32 - bits), bits,
                        numbers_of(format, component));
}

HWY_INLINE void encode_component(const ElementFormat& format, Packed& packed, unsigned component, Floats values) {
    const unsigned first = first_bit_of(format, component), bits = format.bits[component];
    if (bits != 0)
        packed[first / 32] |= (encode_values(values, bits, numbers_of(format, component)) & UINT32_MAX >> (32 - bits))
                              << first % 32;
}

// Code that takes a format is compiled once for each of the commonest, with its fields as constants, and once for all.
template <ElementFormat Format>
struct KnownFormat {
    static constexpr ElementFormat format = Format;

    explicit KnownFormat(const ElementFormat& /*same*/) {}

    HWY_INLINE Colours decode(const Packed& packed) const {
        return {decode_component(format, packed, 0), decode_component(format, packed, 1),
                decode_component(format, packed, 2), decode_component(format, packed, 3)};
    }

    HWY_INLINE Packed encode(const Colours& colours) const {
        Packed packed{};
        encode_component(format, packed, 0, colours[0]);
        encode_component(format, packed, 1, colours[1]);
        encode_component(format, packed, 2, colours[2]);
        encode_component(format, packed, 3, colours[3]);
        return packed;
    }
};

struct AnyFormat {
    const ElementFormat& format;

    HWY_NOINLINE HWY_FLATTEN Colours decode(const Packed& packed) const {
        Colours colours;
#pragma GCC unroll 1
        for (unsigned n = 0; n < colours.size(); ++n)
            colours[n] = decode_component(format, packed, n);
        return colours;
    }

    HWY_NOINLINE HWY_FLATTEN Packed encode(const Colours& colours) const {
        Packed packed{};
#pragma GCC unroll 1
        for (unsigned n = 0; n < colours.size(); ++n)
            encode_component(format, packed, n, colours[n]);
        return packed;
    }
};

inline constexpr ElementFormat common_formats[] = {{{8, 8, 8, 8}, NumberFormat::unorm},
                                                   {{8, 8, 8, 8}, NumberFormat::srgb},
                                                   {{16, 16, 16, 16}, NumberFormat::floating},
                                                   {{32}, NumberFormat::floating}};

template <size_t Tried = 0>
HWY_INLINE auto with_format(const ElementFormat& format, auto action) {
    if constexpr (Tried == std::size(common_formats))
        return action(AnyFormat{format});
    else if (format == common_formats[Tried])
        return action(KnownFormat<common_formats[Tried]>{format});
    else
        return with_format<Tried + 1>(format, action);
}

// Every lane's offset must be that of a texel. A region's slack allows reading past the last one.
HWY_INLINE Packed load_packed(unsigned texel_bytes, const char* bytes, Words offsets) {
    const std::array<Words, 2> low = gather_two(bytes, offsets);
    const std::array<Words, 2> high = texel_bytes > 8 ? gather_two(bytes + 8, offsets) : std::array<Words, 2>{};
    return {low[0], low[1], high[0], high[1]};
}

// Where several lanes have one place, the highest wins.
HWY_INLINE void store_packed(unsigned texel_bytes, char* bytes, Words offsets, const Packed& packed, LaneMask lanes) {
    const auto store = [&](unsigned size) HWY_ATTR {
        for (const unsigned lane : EachLane{lanes}) {
            for (unsigned n = 0; 4 * n < size; ++n) {
                const uint32_t word = packed[n][lane];
                std::memcpy(bytes + offsets[lane] + 4 * n, &word, size % 4 == 0 ? 4 : std::min(size - 4 * n, 4U));
            }
        }
    };
    switch (texel_bytes) {
    case 1: return store(1);
    case 2: return store(2);
    case 4: return store(4);
    case 8: return store(8);
    case 16: return store(16);
    default: return store(std::min<unsigned>(texel_bytes, sizeof(Element)));
    }
}

}
HWY_AFTER_NAMESPACE();

#endif
