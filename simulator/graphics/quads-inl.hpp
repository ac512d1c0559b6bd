// The pixels that a slice's lanes stand for, and what their triangles have there.
#if defined(LANEWISE_QUADS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_QUADS_INL
#undef LANEWISE_QUADS_INL
#else
#define LANEWISE_QUADS_INL
#endif

#include "simulator/graphics/rasteriser.hpp"
#include "simulator/graphics/slices-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

// Planes are evaluated in doubles, half a slice at a time: GCC builds a vector that is wider than the host's on the
// stack.
using Doubles = double __attribute__((vector_size(4 * slice_lanes)));
using HalfFloats = float __attribute__((vector_size(2 * slice_lanes)));

template <class Indices>
struct SliceHalvesOf;

template <unsigned... Lane>
struct SliceHalvesOf<std::integer_sequence<unsigned, Lane...>> {
    template <unsigned Half>
    static HWY_INLINE Doubles widen(Ints values) {
        return __builtin_convertvector(__builtin_shufflevector(values, values, Half * sizeof...(Lane) + Lane...),
                                       Doubles);
    }

    static HWY_INLINE Floats narrow(Doubles low, Doubles high) {
        return __builtin_shufflevector(__builtin_convertvector(low, HalfFloats),
                                       __builtin_convertvector(high, HalfFloats), Lane..., sizeof...(Lane) + Lane...);
    }
};

using SliceHalves = SliceHalvesOf<std::make_integer_sequence<unsigned, slice_lanes / 2>>;

inline constexpr Row places_in_block = [] {
    Row places{};
    for (unsigned lane = 0; lane < wave_size; ++lane)
        places[lane] = PixelBlock::place_of_lane(lane);
    return places;
}();

struct Pixels {
    Words places;

    HWY_INLINE Ints x() const { return Ints(places & 0xffff); }
    HWY_INLINE Ints row() const { return Ints(places >> 16); }

    HWY_INLINE Floats value(const Plane& plane) const {
        return SliceHalves::narrow(evaluate<0>(plane), evaluate<1>(plane));
    }
    HWY_INLINE Floats quotient(const Plane& above, const Plane& below) const {
        return SliceHalves::narrow(evaluate<0>(above) / evaluate<0>(below), evaluate<1>(above) / evaluate<1>(below));
    }
    HWY_INLINE Floats depth(const Triangle& triangle) const { return limit(value(triangle.depth), 0, 1); }

private:
    template <unsigned Half>
    HWY_INLINE Doubles evaluate(const Plane& plane) const {
        return plane.at_origin + plane.across * SliceHalves::widen<Half>(x()) +
               plane.down * SliceHalves::widen<Half>(row());
    }
};

HWY_INLINE Pixels pixels_of(const PixelBlock& block, unsigned first) {
    return {block.corner + slice_of<Words>(&places_in_block, first)};
}

HWY_INLINE Pixels pixels_of(const WaveQuads& quads, unsigned first) {
    Words corners{};
    if constexpr (slice_lanes == 16)
        corners = look_up(quads.corners, (lane_numbers() + int(first)) >> 2);
    else
        corners =
            lane_numbers() < 4 ? splat(quads.corners[first / 4]) : splat(quads.corners[first / 4 + slice_quads - 1]);
    return {corners + vector_of<Words>([](unsigned lane) { return PixelBlock::place_of_lane(lane % 4); })};
}

// Each lane gets its part of `values(quad)`, for the quad at which its triangle starts.
HWY_INLINE auto by_triangle(const WaveQuads& quads, unsigned first, auto values) {
    const unsigned quad = first / 4;
    auto chosen = values(last_lane(quads.starts & ((2U << quad) - 1)));
    for (const unsigned later : EachLane{quads.starts >> quad & ((1U << slice_quads) - 2)})
        chosen = lane_numbers() >= int(4 * later) ? values(quad + later) : chosen;
    return chosen;
}

}
HWY_AFTER_NAMESPACE();

#endif
