// Where a slice's texels lie in an image, when each lane may have a level of its own.
#if defined(LANEWISE_LEVELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_LEVELS_INL
#undef LANEWISE_LEVELS_INL
#else
#define LANEWISE_LEVELS_INL
#endif

#include "simulator/graphics/texels-inl.hpp"
#include "simulator/graphics/texture_unit.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

struct Levels {
    const Texture& texture;
    Ints numbers; // each must be of a level that the texture has

    HWY_INLINE Ints size(unsigned axis) const { return Ints(look_up(texture.table.sizes[axis], numbers)); }

    // A texel's offset is the sum of these three.
    HWY_INLINE Words to_column(Ints x) const { return Words(x) * texture.texel_bytes; }
    HWY_INLINE Words to_row(Ints y) const { return Words(y) * look_up(texture.table.row_bytes, numbers); }
    HWY_INLINE Words to_layer(Ints z) const {
        return look_up(texture.table.offsets, numbers) + Words(z) * look_up(texture.table.slice_bytes, numbers);
    }

    HWY_INLINE Words offset_of(Ints x, Ints y, Ints z) const { return to_column(x) + to_row(y) + to_layer(z); }
};

// Fills Texture::reached, which lists all of one lane's texels before the next one's.
class Trail {
public:
    HWY_INLINE void note(Words offsets, Mask lanes) {
        offsets_[taps_] = offsets;
        lanes_[taps_++] = bits_of(lanes);
    }

    HWY_NOINLINE void end_slice(std::vector<uint32_t>& reached) {
        size_t count = reached.size();
        reached.resize(count + size_t{taps_} * slice_lanes);
        for (unsigned lane = 0; lane < slice_lanes; ++lane) {
            for (unsigned tap = 0; tap < taps_; ++tap) {
                reached[count] = offsets_[tap][lane];
                count += lanes_[tap] >> lane & 1;
            }
        }
        reached.resize(count);
        taps_ = 0;
    }

private:
    static constexpr unsigned most_taps = 16; // two levels of a 3D image

    std::array<Words, most_taps> offsets_;
    std::array<LaneMask, most_taps> lanes_;
    unsigned taps_ = 0;
};

}
HWY_AFTER_NAMESPACE();

#endif
