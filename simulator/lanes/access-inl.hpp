// Dword loads and stores for a whole wave, with fast paths for the address patterns that kernels mostly use. Bits 1:0
// of an offset are ignored, as the hardware does.
#if defined(LANEWISE_ACCESS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_ACCESS_INL
#undef LANEWISE_ACCESS_INL
#else
#define LANEWISE_ACCESS_INL
#endif

#include "simulator/lanes/access.hpp"
#include "simulator/lanes/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

// Some dwords for each lane, all at one set of offsets.
template <unsigned Dwords, class MaybeConstRow>
struct DwordTransfer {
    std::array<char*, Dwords> bytes; // what each dword's offsets count from
    std::array<MaybeConstRow*, Dwords> rows;
    const Row& offsets;
    uint32_t highest_offset; // that is in range for all of them
    bool is_private = false; // no other thread can be writing next to these bytes
};

template <unsigned Dwords>
using DwordLoad = DwordTransfer<Dwords, Row>;
template <unsigned Dwords>
using DwordStore = DwordTransfer<Dwords, const Row>;

HWY_INLINE bool all_at_most(const Row& offsets, LaneMask lanes, uint32_t limit) {
#if LANEWISE_AVX
    if (lanes == all_lanes) {
        Vector highest = hn::Set(widest, limit);
        HWY_UNROLL(8)
        for (unsigned i = 0; i < wave_size; i += widest_lanes)
            highest = hn::Max(highest, hn::Load(widest, &offsets[i]));
        return hn::AllTrue(widest, hn::Eq(highest, hn::Set(widest, limit)));
    }
#endif
    return (lanes_where([&](unsigned lane) HWY_ATTR { return offsets[lane] <= limit; }) & lanes) == lanes;
}

// These two serve any pattern. Like the others below, they do nothing and return false if a lane is out of range.
template <unsigned Dwords>
HWY_NOINLINE bool gather(const DwordLoad<Dwords> load, LaneMask lanes) {
    if (!all_at_most(load.offsets, lanes, load.highest_offset))
        return false;
#if HWY_TARGET == HWY_AVX3
    // The host's offsets are signed, so these count dwords.
    HWY_UNROLL(4)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        const Vector indices = hn::ShiftRight<2>(hn::Load(widest, &load.offsets[i]));
        for (unsigned dword = 0; dword < Dwords; ++dword) {
            uint32_t* to = &(*load.rows[dword])[i];
            const Vector values{_mm512_mask_i32gather_epi32(hn::Load(widest, to).raw, host_mask(widest, lanes, i).raw,
                                                            indices.raw, load.bytes[dword], 4)};
            hn::Store(values, widest, to);
        }
    }
#else
    for_lanes(lanes, [&](unsigned lane) HWY_ATTR {
        const uint32_t offset = load.offsets[lane] & ~3U;
        for (unsigned i = 0; i < Dwords; ++i)
            (*load.rows[i])[lane] = read_unaligned<uint32_t>(load.bytes[i] + offset);
    });
#endif
    return true;
}

template <unsigned Dwords>
HWY_NOINLINE bool scatter(const DwordStore<Dwords> store, LaneMask lanes) {
    if (!all_at_most(store.offsets, lanes, store.highest_offset))
        return false;
    for (unsigned i = 0; i < Dwords; ++i) {
        for_lanes(lanes, [&offsets = store.offsets, to = store.bytes[i], &data = *store.rows[i]](unsigned lane)
                             HWY_ATTR { write_unaligned(to + (offsets[lane] & ~3U), data[lane]); });
    }
    return true;
}

#if LANEWISE_AVX

HWY_INLINE uint32_t* dwords_at(char* bytes, uint32_t offset) {
    return reinterpret_cast<uint32_t*>(bytes + (offset & ~3U));
}
HWY_INLINE bool is_zero(Vector bits) { return hn::AllTrue(widest, hn::Eq(bits, hn::Zero(widest))); }

template <uint32_t Stride>
alignas(64) inline constexpr std::array<uint32_t, wave_size> lane_multiples = [] {
    std::array<uint32_t, wave_size> multiples{};
    for (unsigned lane = 0; lane < wave_size; ++lane)
        multiples[lane] = Stride * lane;
    return multiples;
}();

// Rows are always written in whole host vectors: the host would stall on reading one that was written in pieces.
HWY_INLINE void write_vector(Row& row, unsigned first, Vector values, LaneMask lanes) {
    if (lanes != all_lanes)
        values = hn::IfThenElse(host_mask(widest, lanes, first), values, hn::Load(widest, &row[first]));
    hn::Store(values, widest, &row[first]);
}

// The commonest patterns: lane n is at byte n * Stride of a stretch that lies in range as a whole.
template <unsigned Stride>
HWY_INLINE bool has_stride(const Row& offsets, LaneMask lanes, uint32_t highest_offset, uint32_t& start) {
    const unsigned last = last_lane(lanes);
    start = offsets[first_lane(lanes)] - Stride * first_lane(lanes);
    if (offsets[last] != start + Stride * last || uint64_t{start} + Stride * (wave_size - 1) > highest_offset)
        return false;
    Vector differences = hn::Zero(widest);
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        const Vector expected = hn::Add(hn::Set(widest, start), hn::Load(widest, &lane_multiples<Stride>[i]));
        const Vector difference = hn::Xor(expected, hn::Load(widest, &offsets[i]));
        differences = hn::Or(
            differences, lanes == all_lanes ? difference : hn::IfThenElseZero(host_mask(widest, lanes, i), difference));
    }
    return is_zero(differences);
}

// An idle lane is rewritten with what it held, unless that could undo another thread.
HWY_INLINE void store_row(uint32_t* to, const Row& from, LaneMask lanes, bool is_private) {
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        const Vector values = hn::Load(widest, &from[i]);
        if (lanes == all_lanes)
            hn::StoreU(values, widest, to + i);
        else if (is_private)
            hn::StoreU(hn::IfThenElse(host_mask(widest, lanes, i), values, hn::LoadU(widest, to + i)), widest, to + i);
        else
            hn::BlendedStore(values, host_mask(widest, lanes, i), widest, to + i);
    }
}

// For lanes at consecutive elements of an array, each of `Count` values of type T. All 64 must be in range. A store
// of anything but single dwords gives up unless all lanes are active.
template <class T, unsigned Count>
HWY_INLINE bool transfer_array(char* bytes, Row* rows, LaneMask lanes, bool /*is_private*/) {
    const T* from = reinterpret_cast<const T*>(bytes);
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        Vector values[Count];
        if constexpr (sizeof(T) < 4)
            values[0] = hn::BitCast(widest, hn::PromoteTo(hn::RebindToSigned<decltype(widest)>(),
                                                          hn::LoadU(hn::Rebind<T, decltype(widest)>(), from + i)));
        else if constexpr (Count == 1)
            values[0] = hn::LoadU(widest, from + i);
        else if constexpr (Count == 2)
            hn::LoadInterleaved2(widest, from + i * Count, values[0], values[1]);
        else
            hn::LoadInterleaved4(widest, from + i * Count, values[0], values[1], values[2], values[3]);
        for (unsigned n = 0; n < Count; ++n)
            write_vector(rows[n], i, values[n], lanes);
    }
    return true;
}

template <class T, unsigned Count>
HWY_INLINE bool transfer_array(char* bytes, const Row* rows, LaneMask lanes, bool is_private) {
    T* to = reinterpret_cast<T*>(bytes);
    if constexpr (sizeof(T) == 4 && Count == 1) {
        store_row(to, *rows, lanes, is_private);
        return true;
    }
    if (lanes != all_lanes)
        return false;
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        const auto values = [&](unsigned n) HWY_ATTR { return hn::Load(widest, &rows[n][i]); };
        constexpr hn::Rebind<T, decltype(widest)> narrow;
        if constexpr (sizeof(T) < 4)
            hn::StoreU(hn::TruncateTo(narrow, values(0)), narrow, to + i);
        else if constexpr (Count == 2)
            hn::StoreInterleaved2(values(0), values(1), widest, to + i * Count);
        else if constexpr (Count == 4)
            hn::StoreInterleaved4(values(0), values(1), values(2), values(3), widest, to + i * Count);
    }
    return true;
}

// The next: each `Width` lanes stay within a window of one host vector, which starts at their first lane's dword or at
// the multiple of `Alignment` bytes below. A load and a permutation then serve them. That covers the rows of a tile,
// clamped edges and exchanges between neighbours, with no branch on which it is.
template <unsigned Width, uint32_t Alignment>
class Windows {
    static constexpr unsigned count = wave_size / Width;

public:
    // An idle lane takes a neighbour's offset, so that it spoils neither pattern nor range.
    HWY_INLINE Windows(const Row& offsets, LaneMask lanes) {
        HWY_UNROLL(8)
        for (unsigned i = 0; i < count; ++i) {
            const LaneMask from_here = lanes >> i * Width << i * Width | lane_bit(last_lane(lanes));
            first_[i] = &offsets[lanes == all_lanes ? i * Width : first_lane(from_here)];
        }
        HWY_UNROLL(8)
        for (unsigned i = 0; i < vectors; ++i) {
            const Vector start = hn::And(spread(first_ + i * count / vectors), hn::Set(widest, ~(Alignment - 1)));
            step_[i] = hn::Sub(hn::Load(widest, &offsets[i * widest_lanes]), start);
            if (lanes != all_lanes)
                step_[i] = hn::IfThenElseZero(host_mask(widest, lanes, i * widest_lanes), step_[i]);
            highest_ = hn::Max(highest_, hn::Add(step_[i], start));
        }
    }

    HWY_INLINE bool fit(uint32_t highest_offset) const {
        Vector bits = step_[0];
        HWY_UNROLL(8)
        for (unsigned i = 1; i < vectors; ++i)
            bits = hn::Or(bits, step_[i]);
        return is_zero(hn::Or(hn::AndNot(hn::Set(widest, 4 * widest_lanes - 1), bits), beyond(highest_offset)));
    }

    HWY_INLINE bool are_consecutive(uint32_t highest_offset) const {
        const Vector in_window = hn::And(hn::Load(widest, lane_multiples<4>.data()), hn::Set(widest, 4 * Width - 1));
        Vector differences = beyond(highest_offset);
        HWY_UNROLL(8)
        for (unsigned i = 0; i < vectors; ++i)
            differences = hn::Or(differences, hn::Xor(step_[i], in_window));
        return is_zero(differences);
    }

    // A destination may be the row of offsets itself, so all starts are read before any is written.
    template <unsigned Dwords>
    HWY_INLINE void load(const DwordLoad<Dwords>& load, LaneMask lanes) const {
        uint32_t starts[count];
        HWY_UNROLL(8)
        for (unsigned i = 0; i < count; ++i)
            starts[i] = *first_[i] & ~(Alignment - 1);
        for (unsigned dword = 0; dword < Dwords; ++dword) {
            HWY_UNROLL(8)
            for (unsigned i = 0; i < vectors; ++i) {
                const Vector values =
                    pick(load.bytes[dword], starts + i * count / vectors, hn::ShiftRight<2>(step_[i]));
                write_vector(*load.rows[dword], i * widest_lanes, values, lanes);
            }
        }
    }

    HWY_INLINE void store(char* bytes, const Row& data) const {
        constexpr hn::FixedTag<uint32_t, Width> window;
        HWY_UNROLL(8)
        for (unsigned i = 0; i < count; ++i)
            hn::StoreU(hn::Load(window, &data[i * Width]), window, dwords_at(bytes, *first_[i]));
    }

private:
    // These two work on the one or two windows of a host vector.
    static HWY_INLINE Vector spread(const uint32_t* const* firsts) {
        const Vector first = hn::Set(widest, *firsts[0]);
        return Width == widest_lanes ? first
                                     : hn::IfThenElse(host_mask(widest, 0xff, 0), first, hn::Set(widest, *firsts[1]));
    }

    static HWY_INLINE Vector pick(char* bytes, const uint32_t* starts, Vector dwords) {
        const Vector first = hn::LoadU(widest, dwords_at(bytes, starts[0]));
#if HWY_TARGET == HWY_AVX3
        if constexpr (Width < widest_lanes) {
            const Vector of_second =
                hn::And(hn::ShiftRight<1>(hn::Load(widest, lane_multiples<4>.data())), hn::Set(widest, 16));
            return {_mm512_permutex2var_epi32(first.raw, hn::Or(dwords, of_second).raw,
                                              hn::LoadU(widest, dwords_at(bytes, starts[1])).raw)};
        }
#endif
        return hn::TableLookupLanes(first, decltype(hn::IndicesFromVec(widest, dwords)){dwords.raw});
    }

    HWY_INLINE Vector beyond(uint32_t limit) const {
        return hn::Xor(hn::Max(highest_, hn::Set(widest, limit)), hn::Set(widest, limit));
    }

    const uint32_t* first_[count];
    Vector step_[vectors];
    Vector highest_ = hn::Zero(widest);
};

template <unsigned Width, uint32_t Alignment, unsigned Dwords>
HWY_INLINE bool try_windows(const DwordLoad<Dwords>& load, LaneMask lanes) {
    const Windows<Width, Alignment> windows(load.offsets, lanes);
    if (!windows.fit(load.highest_offset))
        return false;
    windows.load(load, lanes);
    return true;
}

template <unsigned Dwords>
HWY_INLINE bool try_patterns(const DwordLoad<Dwords>& load, LaneMask lanes) {
    const auto fill_rows = [&](auto values_at) HWY_ATTR {
        for (unsigned dword = 0; dword < Dwords; ++dword) {
            HWY_UNROLL(8)
            for (unsigned i = 0; i < wave_size; i += widest_lanes)
                write_vector(*load.rows[dword], i, values_at(load.bytes[dword], i), lanes);
        }
        return true;
    };
    uint32_t start = 0;
    if (has_stride<4>(load.offsets, lanes, load.highest_offset, start))
        return fill_rows([&](char* bytes, unsigned i)
                             HWY_ATTR { return hn::LoadU(widest, dwords_at(bytes, start) + i); });
    if (has_stride<0>(load.offsets, lanes, load.highest_offset, start))
        return fill_rows([&](char* bytes, unsigned)
                             HWY_ATTR { return hn::Set(widest, read_unaligned<uint32_t>(dwords_at(bytes, start))); });
    if constexpr (Dwords == 2) {
        if (load.bytes[1] == load.bytes[0] + 4 && has_stride<8>(load.offsets, lanes, load.highest_offset, start))
            return transfer_array<uint32_t, 2>(load.bytes[0] + (start & ~3U), load.rows[0], lanes, false);
    }
    // One look spares most scattered lanes the search: a window starts under 32 bytes below lane 0, and has at most 64.
    if (lanes == all_lanes && load.offsets[5] - load.offsets[0] + 32 >= 32 + 64)
        return false;
    if constexpr (widest_lanes == 16) {
        const bool may_fit = lanes == all_lanes && load.offsets[15] - load.offsets[0] < 64;
        return (may_fit && try_windows<16, 4>(load, all_lanes)) || try_windows<8, 32>(load, lanes);
    } else {
        return try_windows<8, 4>(load, lanes);
    }
}

template <unsigned Dwords>
HWY_INLINE bool try_patterns(const DwordStore<Dwords>& store, LaneMask lanes) {
    uint32_t start = 0;
    if (has_stride<4>(store.offsets, lanes, store.highest_offset, start)) {
        for (unsigned i = 0; i < Dwords; ++i)
            store_row(dwords_at(store.bytes[i], start), *store.rows[i], lanes, store.is_private);
        return true;
    }
    if (lanes != all_lanes || store.offsets[7] - store.offsets[0] != 28)
        return false;
    const Windows<8, 4> windows(store.offsets, all_lanes);
    if (!windows.are_consecutive(store.highest_offset))
        return false;
    for (unsigned i = 0; i < Dwords; ++i)
        windows.store(store.bytes[i], *store.rows[i]);
    return true;
}

#else

HWY_INLINE bool try_patterns(const auto& /*transfer*/, LaneMask /*lanes*/) { return false; }

template <unsigned Stride>
HWY_INLINE bool has_stride(const Row& /*offsets*/, LaneMask /*lanes*/, uint32_t /*highest_offset*/,
                           uint32_t& /*start*/) {
    return false;
}

template <class T, unsigned Count, class MaybeConstRow>
HWY_INLINE bool transfer_array(char* bytes, MaybeConstRow* rows, LaneMask lanes, bool /*is_private*/) {
    for_lanes(lanes, [&](unsigned lane) {
        for (unsigned n = 0; n < Count; ++n) {
            char* place = bytes + sizeof(T) * (Count * lane + n);
            if constexpr (std::is_const_v<MaybeConstRow>)
                write_unaligned(place, T(rows[n][lane]));
            else
                set_lane(rows + n, lane, read_unaligned<T>(place));
        }
    });
    return true;
}

#endif

// Does nothing and returns false unless the lanes have a pattern and are all in range.
template <unsigned Dwords, class MaybeConstRow>
HWY_INLINE bool transfer_pattern(const DwordTransfer<Dwords, MaybeConstRow>& transfer, LaneMask lanes) {
    // The first branch gives full waves their own code.
    return lanes == all_lanes ? try_patterns(transfer, all_lanes) : lanes == 0 || try_patterns(transfer, lanes);
}

template <unsigned Dwords, class MaybeConstRow>
HWY_INLINE bool transfer_each(const DwordTransfer<Dwords, MaybeConstRow>& transfer, LaneMask lanes) {
    if constexpr (std::is_const_v<MaybeConstRow>)
        return scatter(transfer, lanes);
    else
        return gather(transfer, lanes);
}

template <class MaybeConstRow>
HWY_NOINLINE void transfer_dwords(const Transfer& given) {
    DwordTransfer<1, MaybeConstRow> transfer{{given.bytes}, {}, *given.offsets, given.highest_offset};
    if constexpr (std::is_const_v<MaybeConstRow>)
        transfer.rows = {given.data};
    else
        transfer.rows = {given.result};
    if (!transfer_pattern(transfer, given.lanes))
        transfer_each(transfer, given.lanes);
}

// The values are taken out of the dwords that hold them, which may have a pattern.
template <class T>
HWY_NOINLINE void load_narrow(const Transfer& given) {
    Row values;
    Row dwords{};
    Transfer whole = given;
    whole.result = &dwords;
    transfer_dwords<Row>(whole);
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        const uint32_t at_top = dwords[lane] << (32 - 8 * sizeof(T) - (*given.offsets)[lane] % 4 * 8) % 32;
        values[lane] = std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>(at_top) >> (32 - 8 * sizeof(T));
    }
    write_row(*given.result, values, given.lanes);
}

// A faster equal of `access`, if there is one.
inline const Access& vectorised(const Access& access) {
    using enum Access::Kind;
    static constexpr std::pair<const Access*, Access> equals[] = {
        {&load_access<uint32_t>, {transfer_dwords<Row>, 4, load}},
        {&load_access<uint16_t>, {load_narrow<uint16_t>, 2, load}},
        {&load_access<int16_t>, {load_narrow<int16_t>, 2, load}},
        {&load_access<uint8_t>, {load_narrow<uint8_t>, 1, load}},
        {&load_access<int8_t>, {load_narrow<int8_t>, 1, load}},
        {&store_access<uint32_t>, {transfer_dwords<const Row>, 4, store}}};
    for (const auto& [plain, faster] : equals) {
        if (plain == &access)
            return faster;
    }
    return access;
}

}
HWY_AFTER_NAMESPACE();

#endif
