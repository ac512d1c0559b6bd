#include "simulator/graphics/output_merger.hpp"

#include "simulator/engine/op.hpp"
#include "simulator/lanes/per_path.hpp"
#include "simulator/timing/recorder.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/graphics/output_merger.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/graphics/quads-inl.hpp"
#include "simulator/graphics/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

// Unlike load_packed(), this reads no byte but those of the lanes' own pixels. The next one may be another thread's.
HWY_NOINLINE Packed load_exactly(unsigned pixel_bytes, const char* bytes, Words offsets, LaneMask lanes) {
    Packed packed{};
    for (const unsigned lane : EachLane{lanes}) {
        std::array<uint32_t, 4> words{};
        std::memcpy(words.data(), bytes + offsets[lane], std::min<size_t>(pixel_bytes, sizeof words));
        for (unsigned n = 0; n < words.size(); ++n)
            packed[n][lane] = words[n];
    }
    return packed;
}

// How a slice's quads lie in a surface.
enum class Fit : uint8_t {
    overhanging, // a pixel is past an edge
    inside,
    apart, // inside, and no two at one place
};

// A slice's pixels in a surface. Lanes 2n and 2n + 1 lie side by side, so pixels of four bytes move in pairs.
class Spots {
public:
    // `corner_of(n)` is the place of the slice's quad n.
    HWY_INLINE Spots(const Surface& surface, unsigned pixel_bytes, const Pixels& pixels, auto corner_of, Fit fit)
        : bytes_(surface.bytes), row_bytes_(surface.row_bytes), pixel_bytes_(pixel_bytes), pixels_(pixels), fit_(fit) {
        for (unsigned n = 0; n < pairs_.size(); ++n) {
            const Place corner = corner_of(n / 2);
            pairs_[n] = ((corner >> 16) + n % 2) * row_bytes_ + (corner & 0xffff) * 4;
        }
    }

    // What the other lanes get has no meaning.
    HWY_INLINE Packed load(LaneMask lanes) const {
        if (fit_ == Fit::overhanging || (pixel_bytes_ != 4 && pixel_bytes_ % 8 != 0)) [[unlikely]]
            return load_exactly(pixel_bytes_, bytes_, offsets(), lanes);
        return pixel_bytes_ == 4 ? Packed{load_pairs()} : load_packed(pixel_bytes_, bytes_, offsets());
    }

    // Writing the other lanes back as they were is quicker than leaving them out.
    HWY_INLINE void store(const Packed& packed, LaneMask lanes) const {
        if (pixel_bytes_ != 4 || (lanes != whole_slice && fit_ != Fit::apart))
            return store_packed(pixel_bytes_, bytes_, offsets(), packed, lanes);
        const auto merged = WordPairs(lanes == whole_slice ? packed[0] : mask_of(lanes, 0) ? packed[0] : load_pairs());
        for (unsigned n = 0; n < pairs_.size(); ++n)
            write_unaligned<uint64_t>(bytes_ + pairs_[n], merged[n]);
    }

private:
    HWY_INLINE Words offsets() const { return Words(pixels_.row()) * row_bytes_ + Words(pixels_.x()) * pixel_bytes_; }

    HWY_INLINE Words load_pairs() const {
        return Words(
            vector_of<WordPairs>([&](unsigned n) HWY_ATTR { return read_unaligned<uint64_t>(bytes_ + pairs_[n]); }));
    }

    char* bytes_;
    uint32_t row_bytes_;
    unsigned pixel_bytes_;
    Pixels pixels_;
    Fit fit_;
    std::array<uint32_t, slice_lanes / 2> pairs_; // their offsets
};

HWY_INLINE Spots spots_of(const Surface& surface, unsigned pixel_bytes, const WaveQuads& quads, unsigned first) {
    const unsigned quad = first / 4;
    const Pixels pixels = pixels_of(quads, first);
    const bool overhangs = (surface.columns | surface.rows) % 2 != 0 &&
                           any((Words(pixels.x()) >= surface.columns) | (Words(pixels.row()) >= surface.rows));
    const bool are_of_one_triangle =
        (quads.starts >> quad & ((1U << slice_quads) - 2)) == 0 && quad + slice_quads <= quads.count;
    return {surface, pixel_bytes, pixels, [&](unsigned n) { return quads.corners[quad + n]; },
            overhangs             ? Fit::overhanging
            : are_of_one_triangle ? Fit::apart
                                  : Fit::inside};
}

HWY_INLINE Spots spots_of(const Surface& surface, const PixelBlock& block, unsigned first) {
    const Place start = block.corner + places_in_block[first];
    const bool overhangs = (start & 0xffff) + 2 * slice_quads > surface.columns || (start >> 16) + 2 > surface.rows;
    return {surface, sizeof(float), pixels_of(block, first), [&](unsigned n) { return start + place_of(2 * n, 0); },
            overhangs ? Fit::overhanging : Fit::apart};
}

// All slices are tested before any is written, so that the host need not wait for one to start on the next.
// `spots(first)` and `depths(first)` give a slice's. Returns those of `lanes` that pass.
HWY_INLINE LaneMask test_depths(const Pipeline& pipeline, LaneMask lanes, auto spots, auto depths) {
    Row values;
    LaneMask passed = 0;
    for (const unsigned first : slices_of(lanes)) {
        const Floats slice = depths(first);
        set_slice(values, first, slice);
        const auto stored = Floats(spots(first).load(lanes >> first & whole_slice)[0]);
        passed |= bits_of(passes(pipeline.depth_test, slice, stored)) << first;
    }
    passed &= lanes;
    for (const unsigned first : slices_of(pipeline.writes_depth ? passed : 0))
        spots(first).store({slice_of<Words>(&values, first)}, passed >> first & whole_slice);
    return passed;
}

HWY_FLATTEN void test_blocks(const OutputMerger& merger, const Triangle& triangle, std::span<PixelBlock> blocks) {
    const Surface surface = merger.depth;
    for (PixelBlock& block : blocks) {
        block.covered = test_depths(
            merger.pipeline, block.covered, [&](unsigned first) HWY_ATTR { return spots_of(surface, block, first); },
            [&](unsigned first) HWY_ATTR { return pixels_of(block, first).depth(triangle); });
    }
}

const Export* find_export(const Wave& wave, uint8_t target) {
    for (const Export& each : wave.exports) {
        if (each.target == target)
            return &each;
    }
    return nullptr;
}

// Triangles of one wave may cover the same pixel, and the later must then see what the earlier left. So this gives
// `work` the lanes in parts, within which that does not happen.
HWY_INLINE void in_order(const WaveQuads& quads, LaneMask lanes, auto work) {
    LaneMask cuts = 0;
    if (quads.starts > 1) {
        std::array<uint8_t, 256> seen{}; // the pixels of each quad. Distant quads that share an entry only cost a cut
        for (unsigned quad = 0; quad < quads.count; ++quad) {
            const Place corner = quads.corners[quad];
            uint8_t& pixels = seen[(corner >> 1 & 15) | (corner >> 13 & 0xf0)];
            const auto own = uint8_t(lanes >> 4 * quad & 15);
            if ((pixels & own) != 0) {
                cuts |= lane_bit(4 * quad);
                seen = {};
            }
            pixels |= own;
        }
    }
    for (; lanes != 0; cuts &= cuts - 1) {
        const LaneMask before_cut = (cuts - 1) & ~cuts;
        work(lanes & before_cut);
        lanes &= ~before_cut;
    }
}

HWY_NOINLINE HWY_FLATTEN LaneMask test_late(const OutputMerger& merger, const Wave& wave, const WaveQuads& quads,
                                            LaneMask lanes) {
    const Export* exported = find_export(wave, export_target::depth);
    const auto spots = [&](unsigned first) HWY_ATTR { return spots_of(merger.depth, sizeof(float), quads, first); };
    const auto depths = [&](unsigned first) HWY_ATTR {
        const Pixels pixels = pixels_of(quads, first);
        const Floats own =
            by_triangle(quads, first, [&](unsigned quad) HWY_ATTR { return pixels.depth(*quads.triangles[quad]); });
        return !exported                            ? own
               : mask_of(exported->lanes[0], first) ? limit(slice_of<Floats>(exported->values.data(), first), 0, 1)
                                                    : own;
    };
    LaneMask passed = 0;
    in_order(quads, lanes,
             [&](LaneMask part) HWY_ATTR { passed |= test_depths(merger.pipeline, part, spots, depths); });
    return passed;
}

HWY_INLINE Floats weight_of(Blend::Factor factor, const Colours& source, const Colours& target, unsigned channel) {
    using Factor = Blend::Factor;
    const auto plain = Factor(unsigned(factor) & ~1U);
    const Floats weight = plain == Factor::zero           ? Floats{}
                          : plain == Factor::source_alpha ? source[3]
                          : plain == Factor::source       ? source[channel]
                          : plain == Factor::target_alpha ? target[3]
                                                          : target[channel];
    return factor == plain ? weight : 1 - weight;
}

HWY_INLINE Floats apply(const Blend::Equation& equation, const Colours& source, const Colours& target,
                        unsigned channel) {
    const Floats from_source = source[channel] * weight_of(equation.source, source, target, channel);
    const Floats from_target = target[channel] * weight_of(equation.target, source, target, channel);
    if (equation.operation == Blend::Operation::add) [[likely]]
        return from_source + from_target;
    switch (equation.operation) {
    case Blend::Operation::subtract: return from_source - from_target;
    case Blend::Operation::reverse_subtract: return from_target - from_source;
    case Blend::Operation::min: return lesser(source[channel], target[channel]);
    default: return greater(source[channel], target[channel]);
    }
}

// A normalised target limits the source to its own range first.
HWY_INLINE Colours blend(const Blend& how, NumberFormat numbers, Colours source, const Colours& target) {
    const bool has_floats = numbers == NumberFormat::floating;
    if (!has_floats)
        source = colours_of([&](unsigned n)
                                HWY_ATTR { return limit(source[n], numbers == NumberFormat::snorm ? -1 : 0, 1); });
    return colours_of([&](unsigned n) HWY_ATTR {
        const Floats blended = apply(n == 3 ? how.alpha : how.colour, source, target, n);
        return has_floats ? with_plain_nans(blended) : blended;
    });
}

// A component that was not exported stays as it is.
template <class Format>
HWY_NOINLINE HWY_FLATTEN void write_colours(Format stored, const Surface& surface, const std::optional<Blend>& how,
                                            const Export& exported, const WaveQuads& quads, LaneMask lanes) {
    const ElementFormat& format = stored.format;
    const auto store = [&](const Channels& values, LaneMask part) HWY_ATTR {
        for (const unsigned first : slices_of(part))
            spots_of(surface, format.bytes(), quads, first)
                .store(stored.encode(colours_in(values, first)), part >> first & whole_slice);
    };
    LaneMask whole = lanes;
    for (unsigned channel = 0; channel < format.components(); ++channel)
        whole &= exported.lanes[channel];
    const bool blends = how && !format.is_integer();
    if (!blends && whole == lanes)
        return store(exported.values, lanes);
    in_order(quads, lanes, [&](LaneMask part) HWY_ATTR {
        Channels merged;
        for (const unsigned first : slices_of(part)) {
            const Colours old =
                stored.decode(spots_of(surface, format.bytes(), quads, first).load(part >> first & whole_slice));
            Colours colours = colours_in(exported.values, first);
            colours[3] = mask_of(exported.lanes[3], first) ? colours[3] : splat(1.0F);
            if (blends)
                colours = blend(*how, format.numbers, colours, old);
            if (whole != lanes)
                colours = colours_of([&](unsigned n)
                                         HWY_ATTR { return mask_of(exported.lanes[n], first) ? colours[n] : old[n]; });
            set_colours(merged, first, colours);
        }
        store(merged, part);
    });
}

LaneMask merge_wave(const OutputMerger& merger, const Wave& wave, const WaveQuads& quads) {
    const Pipeline& pipeline = merger.pipeline;
    LaneMask lanes = quads.covered & read_unaligned<LaneMask>(&wave.scalars[slots::valid_pixels]);
    if (pipeline.depth && !pipeline.tests_early)
        lanes = test_late(merger, wave, quads, lanes);
    for (size_t n = 0; n < pipeline.colours.size(); ++n) {
        if (const Export* exported = find_export(wave, pipeline.colours[n].source)) {
            with_format(pipeline.colours[n].image.format, [&](auto stored) HWY_ATTR {
                write_colours(stored, merger.colours[n], pipeline.blend, *exported, quads, lanes);
            });
        }
    }
    return lanes;
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {
namespace {

Surface surface_of(const Image& image, Memory& memory, const Rectangle& scissor) {
    const Region region = memory.region_at(image.address);
    const Image::Level level = image.level(image.first_level);
    if (region.bytes_from(image.address) < image.bytes() || scissor.left < 0 || scissor.first_row < 0 ||
        scissor.right > int64_t{level.size[0]} || scissor.end_row > int64_t{level.size[1]})
        throw InputError({}, "a draw's target must lie in a buffer, and hold all of the scissor rectangle");
    const uint64_t address = image.address + level.offset + image.first_layer * level.slice_bytes();
    return {region.host(address), level.row_bytes, image.format.bytes(), level.size[0], level.size[1], address};
}

}

OutputMerger::OutputMerger(const Pipeline& given_pipeline, Memory& memory, VectorPath path)
    : pipeline(given_pipeline), path_(path) {
    if (pipeline.depth)
        depth = surface_of(*pipeline.depth, memory, pipeline.scissor);
    for (const ColourTarget& target : pipeline.colours)
        colours.push_back(surface_of(target.image, memory, pipeline.scissor));
}

void OutputMerger::prefetch(const Rectangle& tile) const {
    const Rectangle area = tile.within(pipeline.scissor);
    const auto fetch = [&](const Surface& surface) {
        for (int32_t row = area.first_row; surface.bytes && row < area.end_row; ++row)
            prefetch_bytes(surface.bytes + size_t{surface.row_bytes} * row + size_t{surface.pixel_bytes} * area.left,
                           size_t{surface.pixel_bytes} * (area.right - area.left));
    };
    fetch(depth);
    std::ranges::for_each(colours, fetch);
}

void OutputMerger::test_early(const Triangle& triangle, std::span<PixelBlock> blocks) const {
    if (pipeline.depth && pipeline.tests_early)
        LANEWISE_ON_PATH(path_, test_blocks)(*this, triangle, blocks);
}

LaneMask OutputMerger::merge(const Wave& wave, const WaveQuads& quads) const {
    return LANEWISE_ON_PATH(path_, merge_wave)(*this, wave, quads);
}

void OutputMerger::record(timing::Recorder& recorder, const WaveQuads& quads) const {
    const auto note = [&](const Surface& surface, bool reads, bool writes) {
        Row offsets{};
        for (const unsigned lane : EachLane{quads.covered}) {
            const Place place = quads.corners[lane / 4] + PixelBlock::place_of_lane(lane % 4);
            offsets[lane] = (place >> 16) * surface.row_bytes + (place & 0xffff) * surface.pixel_bytes;
        }
        recorder.note_target(surface.address, offsets, quads.covered, reads, writes);
    };
    if (pipeline.depth)
        note(depth, true, pipeline.writes_depth);
    for (const Surface& surface : colours) {
        note(surface, pipeline.blend.has_value(), true);
        recorder.pixels.target_pixels += 4 * quads.count * (surface.pixel_bytes > 8 ? 2 : 1);
    }
    for (unsigned n = 0; n < quads.count; ++n) {
        const Quad quad = quads[n];
        recorder.pixels.quads.push_back({quad.left, quad.first_row, quad.covered});
    }
    recorder.pixels.triangles += std::popcount(quads.starts);
}

}
#endif
