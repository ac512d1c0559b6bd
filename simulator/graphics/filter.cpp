// Sampling, after section 8.14 of the OpenGL 4.6 specification. As on the hardware, a position between texels has eight
// fractional bits, and a quad has one level of detail, from the differences along its top row and its left column.
// Those read the other lanes' registers whether or not they are active, which is why shaders need helper lanes.

#include "isa/arithmetic/transcendental.hpp"
#include "simulator/graphics/cube.hpp"
#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/graphics/filter.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/graphics/levels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

using Filter = Sampler::Filter;
using Wrap = Sampler::Wrap;
using Points = std::array<Floats, 3>;

constexpr int fraction_bits = 8;
constexpr float steps = 1 << fraction_bits;

HWY_INLINE Ints fixed_point_below(Floats x) { return rounded_down(limit(x, -0x1p22F, 0x1p22F) * steps); }
HWY_INLINE Floats fraction_of(Ints fixed) { return to_floats(fixed & ((1 << fraction_bits) - 1)) * (1 / steps); }

HWY_INLINE Floats wrap_position(Floats x, Floats length, Wrap wrap) {
    if (wrap <= Wrap::mirror_once)
        return x;
    const bool mirrors = wrap != Wrap::half_border && wrap != Wrap::border;
    const bool has_half_border = wrap == Wrap::half_border || wrap == Wrap::mirror_once_half_border;
    x = mirrors ? greater(x, -x) : x;
    return has_half_border ? limit(x, Floats{}, length - 1 / steps) : x;
}

// An index has at most 23 bits, so the quotient is never rounded up to a whole number.
HWY_INLINE Ints modulo(Ints index, Ints period, bool is_power_of_two) {
    return is_power_of_two ? index & (period - 1) : index - period * rounded_down(to_floats(index) / to_floats(period));
}

// With a border, an index may be left outside the image.
HWY_INLINE Ints wrap_texel(Ints index, Ints length, Wrap wrap, bool is_power_of_two) {
    if (wrap == Wrap::repeat)
        return modulo(index, length, is_power_of_two);
    if (wrap == Wrap::mirror) {
        const Ints within = modulo(index, 2 * length, is_power_of_two);
        return lesser(within, 2 * length - 1 - within);
    }
    if (wrap == Wrap::mirror_once)
        return lesser(greater(index, -1 - index), length - 1);
    return wrap == Wrap::edge ? lesser(greater(index, Ints{}), length - 1) : index;
}

// A weight of zero leaves the second out altogether, so that it cannot spread an infinity.
HWY_INLINE Colours mix(const Colours& first, const Colours& second, Floats weight) {
    return colours_of([&](unsigned n)
                          HWY_ATTR { return weight == 0 ? first[n] : first[n] * (1 - weight) + second[n] * weight; });
}

// Two neighbouring texels along one axis, and how much the second counts.
struct Span {
    std::array<Ints, 2> texels;
    Floats weight;
};

// Two by two texels of one layer, row by row. Without a linear filter, only the first is there.
struct Patch {
    std::array<Words, 4> offsets;
    std::array<Mask, 4> in_border; // only if `has_border`
    Floats across;
    Floats down;
    bool is_linear;
    bool has_border;
};

// Adding this before truncation rounds a position to fixed point.
constexpr float half_step = 0.5F / steps;

float get_linear_shift(const Image& image, const TextureRequest& request) {
    const bool is_unshifted =
        request.kind == TextureRequest::Kind::gather && image.format.is_integer() && request.has_integer_gather_erratum;
    return is_unshifted ? half_step : half_step - 0.5F;
}

class Sampling {
public:
    Sampling(const Texture& texture, const Sampler& sampler, const TextureRequest& request)
        : texture_(texture), image_(texture.image), sampler_(sampler), request_(request), axes_(image_.axes()),
          is_cube_(image_.dimension == Image::Dimension::cube), crosses_faces_(is_cube_ && sampler.is_seamless),
          may_leave_image_(crosses_faces_ || sampler.wrap[0] > Wrap::mirror_once ||
                           sampler.wrap[1] > Wrap::mirror_once || sampler.wrap[2] > Wrap::mirror_once),
          normalised_(is_cube_                ? 7
                      : sampler.counts_texels ? 0
                                              : request.normalised),
          min_level_(std::min(float(image_.min_level) / steps, float(texture.levels - 1))),
          last_level_(sampler.between_levels == Filter::none ? std::floor(min_level_) : float(texture.levels - 1)),
          linear_shift_(get_linear_shift(image_, request)) {}

    // All levels of detail come first, so that the host can overlap their long chains of arithmetic.
    HWY_FLATTEN void sample_wave(Channels& results) {
        const bool minds_level = last_level_ > 0 || sampler_.magnify != sampler_.minify;
        std::array<Floats, wave_size / slice_lanes> wanted;
        for (const unsigned first : slices_of(request_.lanes))
            wanted[first / slice_lanes] = minds_level ? clamped(level_of_detail(first), first) : Floats{};
        blend_ = with_format(image_.format, []<class Format>(Format) { return &blend<Format>; });
        each_slice(results, [&](unsigned first) HWY_ATTR { return sample(wanted[first / slice_lanes]); });
    }

    void gather_wave(Channels& results) {
        each_slice(results, [&](unsigned first) HWY_ATTR {
            return gather(request_.gathers_first_level ? Ints{} : level_for(clamped(level_of_detail(first), first)));
        });
    }

    void find_levels(Channels& results) {
        each_slice(results, [&](unsigned first) HWY_ATTR {
            const Floats wanted = level_of_detail(first);
            return Colours{to_floats(level_for(clamped(wanted, first))) / steps, wanted};
        });
    }

private:
    HWY_INLINE void each_slice(Channels& results, auto work) {
        for (const unsigned first : slices_of(request_.lanes)) {
            first_ = first;
            layers_ = layers_of(first);
            set_colours(results, first, work(first));
            if (texture_.reached)
                trail_.end_slice(*texture_.reached);
        }
    }

    bool is_normalised(unsigned axis) const { return (normalised_ >> axis & 1) != 0; }

    Floats position_along(unsigned axis, unsigned first) const {
        const auto given = slice_of<Floats>(request_.coordinates[axis], first);
        return is_cube_ ? given - 1 : given;
    }

    Ints layers_of(unsigned first) const {
        if (!request_.layer)
            return Ints{};
        const Ints given = truncated(limit(slice_of<Floats>(request_.layer, first), 0, 8 * max_image_layers));
        if (!is_cube_)
            return lesser(given, splat(int(texture_.layers - 1)));
        return lesser(given >> 3, splat(int(texture_.layers / cube_faces - 1))) * int{cube_faces} +
               lesser(given & 7, splat(int{cube_faces} - 1));
    }

    // Moves each quad's points to the plane of the face that its first lane is on.
    HWY_NOINLINE void share_faces(Points& points, unsigned first) const {
        const Ints layers = layers_of(first), shared = from_pixel<0>(layers);
        for (const unsigned lane : EachLane{bits_of(layers != shared)}) {
            const CubePoint own{layers[lane] % cube_faces, points[0][lane], points[1][lane]};
            const CubePoint seen = own.seen_on(shared[lane] % cube_faces);
            points[0][lane] = seen.s;
            points[1][lane] = seen.t;
        }
    }

    // From the changes across and down the screen, which `changes(axis)` gives.
    HWY_INLINE Floats level_from(auto changes) const {
        Floats across{}, down{};
        for (unsigned axis = 0; axis < axes_; ++axis) {
            const float scale = is_normalised(axis) ? float(texture_.level(0).size[axis]) : 1;
            const std::array<Floats, 2> change = changes(axis);
            across += (change[0] * scale) * (change[0] * scale);
            down += (change[1] * scale) * (change[1] * scale);
        }
        const Floats squared_texels = limit(greater(down, across), 0x1p-64F, 0x1p64F);
        return each_lane<Floats>([](float x) HWY_ATTR { return arith::log2_f32(x); }, squared_texels) / 2;
    }

    Floats level_of_detail(unsigned first) const {
        const Floats bias =
            float(sampler_.bias) / steps + request_.constant_bias + slice_of<Floats>(request_.bias, first);
        if (request_.level)
            return slice_of<Floats>(request_.level, first) + bias;
        if (request_.gradients[0][0]) {
            return bias + level_from([&](unsigned axis) HWY_ATTR {
                       return std::array{slice_of<Floats>(request_.gradients[0][axis], first),
                                         slice_of<Floats>(request_.gradients[1][axis], first)};
                   });
        }
        Points points{position_along(0, first), position_along(1, first), position_along(2, first)};
        if (is_cube_)
            share_faces(points, first);
        return bias + level_from([&](unsigned axis) HWY_ATTR {
                   const Floats corner = from_pixel<0>(points[axis]);
                   return std::array{from_pixel<1>(points[axis]) - corner, from_pixel<2>(points[axis]) - corner};
               });
    }

    Floats clamped(Floats level, unsigned first) const {
        const Floats lowest =
            greater(slice_of<Floats>(request_.min_level, first), splat(float(sampler_.min_level) / steps));
        return limit(level, lowest, splat(float(sampler_.max_level) / steps));
    }

    // In fixed point: its fraction is how much the next level counts. Of two that are equally near, the lower is taken.
    Ints level_for(Floats wanted) const {
        const Floats level = limit(wanted, std::min(min_level_, last_level_), last_level_);
        if (sampler_.between_levels == Filter::linear && !image_.format.is_integer())
            return truncated((level + 0.5F / steps) * steps);
        return -rounded_down(0.5F - level) << fraction_bits;
    }

    HWY_INLINE Span span_along(unsigned axis, Ints length, Mask is_linear) const {
        const Wrap wrap = crosses_faces_ ? Wrap::edge : sampler_.wrap[axis];
        Floats x = position_along(axis, first_);
        if (is_normalised(axis))
            x *= to_floats(length);
        if (request_.offsets[axis])
            x += to_floats(slice_of<Ints>(request_.offsets[axis], first_)) / 2;
        x = wrap_position(x, to_floats(length), wrap);
        const Floats shift = is_linear ? splat(linear_shift_) : splat(sampler_.rounds_point_samples ? half_step : 0.0F);
        const Ints fixed = fixed_point_below(x + shift), first = fixed >> fraction_bits;
        const bool is_power_of_two = (image_.size[axis] & (image_.size[axis] - 1)) == 0;
        Span span{
            {wrap_texel(first, length, wrap, is_power_of_two), wrap_texel(first + 1, length, wrap, is_power_of_two)},
            fraction_of(fixed & is_linear)};
        if (crosses_faces_)
            span.texels = {is_linear ? first : span.texels[0], is_linear ? first + 1 : span.texels[1]};
        return span;
    }

    // Past a face's edge lies the nearest texel of the next face.
    HWY_NOINLINE void cross_faces(const Levels& levels, std::array<Ints, 3>& texels, Mask is_outside) const {
        Ints &x = texels[0], &y = texels[1], &z = texels[2];
        for (const unsigned lane : EachLane{bits_of(is_outside)}) {
            const Extent& size = texture_.level(levels.numbers[lane]).size;
            const auto width = float(size[0]), height = float(size[1]);
            const unsigned face = z[lane] % cube_faces;
            const CubePoint point =
                CubePoint{face, (float(x[lane]) + 0.5F) / width, (float(y[lane]) + 0.5F) / height}.on_cube();
            x[lane] = int(std::clamp(point.s * width, 0.0F, width - 1));
            y[lane] = int(std::clamp(point.t * height, 0.0F, height - 1));
            z[lane] += int(point.face - face);
        }
    }

    HWY_NOINLINE HWY_FLATTEN void bring_inside(Patch& patch, const Levels& levels, const Span& x, const Span& y,
                                               Ints z) const {
        const auto beyond = [&](unsigned axis, Ints index)
                                HWY_ATTR { return Words(index) >= Words(levels.size(axis)); };
        for (unsigned n = 0; n < patch.offsets.size(); ++n) {
            std::array texels{x.texels[n % 2], y.texels[n / 2], z};
            const Mask is_outside = beyond(0, texels[0]) | beyond(1, texels[1]) | beyond(2, z);
            patch.in_border[n] = crosses_faces_ ? Mask{} : is_outside;
            if (!any(is_outside))
                continue;
            if (crosses_faces_)
                cross_faces(levels, texels, is_outside);
            patch.offsets[n] = patch.in_border[n] ? Words{} : levels.offset_of(texels[0], texels[1], texels[2]);
            patch.has_border = !crosses_faces_;
        }
    }

    HWY_INLINE void find_patch(Patch& patch, const Levels& levels, Ints z, Mask is_linear) const {
        const Span x = span_along(0, levels.size(0), is_linear);
        const Span y = axes_ > 1 ? span_along(1, levels.size(1), is_linear) : Span{};
        for (unsigned n = 0; n < patch.offsets.size(); ++n)
            patch.offsets[n] = levels.offset_of(x.texels[n % 2], y.texels[n / 2], z);
        patch.across = x.weight;
        patch.down = y.weight;
        patch.is_linear = any(is_linear);
        patch.has_border = false;
        if (may_leave_image_)
            bring_inside(patch, levels, Span(x), Span(y), z);
    }

    void note(const Patch& patch, unsigned n, Mask is_used) {
        is_used &= mask_of(request_.lanes, first_);
        trail_.note(patch.offsets[n], patch.has_border ? is_used & ~patch.in_border[n] : is_used);
    }

    // What a texel counts as, given what is in memory.
    HWY_INLINE Colours texel(Colours colours, const Patch& patch, unsigned n) const {
        if (patch.has_border) {
            const uint32_t one = image_.format.one(), grey = sampler_.border == Sampler::Border::white ? one : 0;
            const uint32_t alpha = sampler_.border == Sampler::Border::transparent ? 0 : one;
            colours = colours_of([&](unsigned channel) HWY_ATTR {
                if (channel >= image_.format.components()) // an absent component keeps its default
                    return colours[channel];
                return patch.in_border[n] ? Floats(splat(channel == 3 ? alpha : grey)) : colours[channel];
            });
        }
        if (!request_.reference)
            return colours;
        const auto given = slice_of<Floats>(request_.reference, first_);
        const Floats reference = image_.format.numbers == NumberFormat::unorm ? limit(given, 0, 1) : given;
        const Floats passed = passes(sampler_.comparison, reference, colours[0]) ? splat(1.0F) : Floats{};
        return {passed, passed, passed, splat(1.0F)};
    }

    template <class Format>
    HWY_FLATTEN static Colours blend(const Sampling& sampling, const Patch& patch) {
        const Format stored{sampling.image_.format};
        const unsigned bytes = stored.format.bytes();
        const auto load = [&](unsigned n)
                              HWY_ATTR { return load_packed(bytes, sampling.texture_.bytes, patch.offsets[n]); };
        const auto texel = [&](const Packed& packed, unsigned n)
                               HWY_ATTR { return sampling.texel(stored.decode(packed), patch, n); };
        if (!patch.is_linear)
            return texel(load(0), 0);
        const auto row = [&](unsigned n) HWY_ATTR {
            // Small texels come two at a load, unless the row ends between them.
            const Packed left = load(n);
            const bool has_both = bytes <= 4 && !any(patch.offsets[n + 1] != patch.offsets[n] + bytes);
            const Packed right =
                !has_both ? load(n + 1)
                          : Packed{bytes == 4 ? left[1] : left[0] >> 8 * (bytes % 4) | left[1] << 8 * (-bytes % 4)};
            return mix(texel(left, n), texel(right, n + 1), patch.across);
        };
        return mix(row(0), row(2), patch.down);
    }

    HWY_INLINE Colours sample_layer(const Levels& levels, Ints z, Mask is_linear, Mask is_used) {
        Patch patch;
        find_patch(patch, levels, z, is_linear);
        for (unsigned n = 0; texture_.reached && n < patch.offsets.size(); ++n)
            note(patch, n, is_used & (n % 2 == 0 ? is_used : patch.across != 0) & (n < 2 ? is_used : patch.down != 0));
        return blend_(*this, patch);
    }

    HWY_NOINLINE HWY_FLATTEN Colours sample_volume(const Levels& levels, Mask is_linear, Mask is_used) {
        const bool blends_slices = sampler_.between_slices == Filter::linear && !image_.format.is_integer();
        const Span z = span_along(2, levels.size(2),
                                  sampler_.between_slices == Filter::none ? is_linear : splat(blends_slices ? -1 : 0));
        const Colours near = sample_layer(levels, z.texels[0], is_linear, is_used);
        if (!any(z.weight != 0))
            return near;
        return mix(near, sample_layer(levels, z.texels[1], is_linear, is_used & (z.weight != 0)), z.weight);
    }

    HWY_INLINE Colours sample_level(Ints numbers, Mask is_linear, Mask is_used) {
        const Levels levels{texture_, numbers};
        return axes_ < 3 ? sample_layer(levels, layers_, is_linear, is_used)
                         : sample_volume(levels, is_linear, is_used);
    }

    HWY_INLINE Colours sample(Floats wanted) {
        const auto filters = [&](Filter filter) HWY_ATTR {
            return splat(filter == Filter::linear && !image_.format.is_integer() ? -1 : 0);
        };
        const Mask is_linear = wanted > 0 ? filters(sampler_.minify) : filters(sampler_.magnify);
        const Ints level = last_level_ > 0 ? level_for(wanted) : Ints{}, first = level >> fraction_bits;
        Colours colours = sample_level(first, is_linear, splat(-1));
        if (const Mask has_next = fraction_of(level) != 0; any(has_next))
            colours = mix(colours, sample_level(has_next ? first + 1 : first, is_linear, has_next), fraction_of(level));
        if (image_.format.numbers != NumberFormat::floating)
            return colours;
        return colours_of([&](unsigned n) HWY_ATTR { return with_plain_nans(colours[n]); });
    }

    Colours gather(Ints level) {
        const uint8_t picked = request_.reference ? 0 : image_.swizzle[request_.component];
        if (picked >= component::zero)
            return colours_of(
                [&](unsigned) HWY_ATTR { return Floats(splat(picked == component::one ? image_.format.one() : 0)); });
        const Levels levels{texture_, level >> fraction_bits};
        Patch patch;
        find_patch(patch, levels, axes_ < 3 ? layers_ : span_along(2, levels.size(2), splat(-1)).texels[0], splat(-1));
        return colours_of([&](unsigned channel) HWY_ATTR {
            const unsigned n = std::array{2, 3, 1, 0}[channel];
            if (texture_.reached)
                note(patch, n, splat(-1));
            const Packed packed = load_packed(texture_.texel_bytes, texture_.bytes, patch.offsets[n]);
            return texel(AnyFormat{image_.format}.decode(packed), patch, n)[picked];
        });
    }

    const Texture& texture_;
    const Image& image_;
    const Sampler& sampler_;
    const TextureRequest& request_;

    const unsigned axes_;
    const bool is_cube_;
    const bool crosses_faces_;
    const bool may_leave_image_;
    const unsigned normalised_;
    const float min_level_;
    const float last_level_;
    const float linear_shift_; // from a position to the first texel of a bilinear footprint
    Colours (*blend_)(const Sampling&, const Patch&) = nullptr;

    unsigned first_ = 0; // the lane that the current slice starts at
    Ints layers_{};
    Trail trail_;
};

void filter_wave(const Texture& texture, const Sampler& sampler, const TextureRequest& request, Channels& results) {
    Sampling sampling(texture, sampler, request);
    switch (request.kind) {
    case TextureRequest::Kind::sample: return sampling.sample_wave(results);
    case TextureRequest::Kind::gather: return sampling.gather_wave(results);
    default: return sampling.find_levels(results);
    }
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {

void filter(const Texture& texture, const Sampler& sampler, const TextureRequest& request, Channels& results) {
    LANEWISE_ON_PATH(request.path, filter_wave)(texture, sampler, request, results);
}

}
#endif
