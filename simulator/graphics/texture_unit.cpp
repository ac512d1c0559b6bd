#include "simulator/graphics/texture_unit.hpp"

#include "simulator/access_watcher.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/lanes/access.hpp"
#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/graphics/texture_unit.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/graphics/levels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

using Kind = TextureRequest::Kind;

struct Places {
    Row offsets;        // zero outside the image
    LaneMask lanes = 0; // those that are inside it
};

HWY_FLATTEN Places find_texels(const Texture& texture, const TextureRequest& request) {
    const bool has_depth = texture.image.axes() == 3;
    Places places;
    for (unsigned first = 0; first < wave_size; first += slice_lanes) {
        const auto along = [&](unsigned axis) HWY_ATTR {
            return slice_of<Words>(request.coordinates[axis], first) +
                   Words(slice_of<Ints>(request.offsets[axis], first) / 2);
        };
        const auto numbers = slice_of<Words>(request.level, first);
        const Mask has_level = numbers < texture.levels;
        const Levels levels{texture, Ints(numbers) & has_level};
        const Words x = along(0), y = along(1), z = has_depth ? along(2) : slice_of<Words>(request.layer, first);
        const Mask is_inside =
            has_level & (x < Words(levels.size(0))) & (y < Words(levels.size(1))) & (z < Words(levels.size(2)));
        set_slice(places.offsets, first, levels.offset_of(Ints(x), Ints(y), Ints(z)) & Words(is_inside));
        places.lanes |= bits_of(is_inside) << first;
    }
    places.lanes &= request.lanes;
    for (const unsigned lane : EachLane{texture.reached ? places.lanes : 0})
        texture.reached->push_back(places.offsets[lane]);
    return places;
}

HWY_FLATTEN void load(const Texture& texture, const TextureRequest& request, Channels& results) {
    const Places places = find_texels(texture, request);
    with_format(texture.image.format, [&](auto stored) HWY_ATTR {
        for (const unsigned first : slices_of(request.lanes)) {
            const auto offsets = slice_of<Words>(&places.offsets, first);
            const Colours texels = stored.decode(load_packed(stored.format.bytes(), texture.bytes, offsets));
            const Mask is_inside = mask_of(places.lanes, first);
            set_colours(results, first,
                        colours_of([&](unsigned n) HWY_ATTR { return is_inside ? texels[n] : Floats{}; }));
        }
    });
}

// A store goes through the swizzle backwards.
HWY_FLATTEN void store(const Texture& texture, const TextureRequest& request) {
    std::array<const Row*, 4> rows{};
    for (size_t channel = rows.size(); channel-- > 0;) {
        if (const uint8_t picked = texture.image.swizzle[channel]; picked < rows.size() && request.data[channel])
            rows[picked] = request.data[channel];
    }
    const Places places = find_texels(texture, request);
    with_format(texture.image.format, [&](auto stored) HWY_ATTR {
        for (const unsigned first : slices_of(places.lanes)) {
            const Colours texels = colours_of([&](unsigned n) HWY_ATTR { return slice_of<Floats>(rows[n], first); });
            store_packed(stored.format.bytes(), texture.bytes, slice_of<Words>(&places.offsets, first),
                         stored.encode(texels), places.lanes >> first & whole_slice);
        }
    });
}

void update(Context& context, const Op& op, const Texture& texture, const TextureRequest& request, Channels& results) {
    if (texture.texel_bytes != request.atomic->bytes)
        context.refuse(op, "an atomic on texels that do not have 32 bits");
    const Places places = find_texels(texture, request);
    results = {};
    context.wait_for_earlier_groups();
    request.atomic->run({.bytes = texture.bytes,
                         .offsets = &places.offsets,
                         .lanes = places.lanes,
                         .result = results.data(),
                         .data = request.data[0],
                         .data1 = request.data[1]});
}

void measure(const Texture& texture, const TextureRequest& request, Channels& results) {
    const unsigned axes = texture.image.axes();
    for (const unsigned first : slices_of(request.lanes)) {
        const auto numbers = slice_of<Words>(request.level, first);
        const Mask has_level = numbers < texture.levels;
        const Levels levels{texture, Ints(numbers) & has_level};
        for (unsigned n = 0; n < 3; ++n)
            set_slice(results[n], first, n <= axes ? levels.size(n < axes ? n : 2) & has_level : Ints{});
        set_slice(results[3], first, splat(texture.levels));
    }
}

void apply_swizzle(const Image& image, LaneMask lanes, Channels& results) {
    if (image.swizzle == Image().swizzle)
        return;
    for (const unsigned first : slices_of(lanes)) {
        const Colours texels = colours_in(results, first);
        set_colours(results, first, colours_of([&](unsigned channel) HWY_ATTR {
                        const uint8_t picked = image.swizzle[channel];
                        return picked < texels.size()
                                   ? texels[picked]
                                   : Floats(splat(picked == component::one ? image.format.one() : 0));
                    }));
    }
}

void serve(Context& context, const Op& op, const Texture& texture, const Sampler& sampler,
           const TextureRequest& request, Channels& results) {
    switch (request.kind) {
    case Kind::gather:
    case Kind::level_of_detail: return filter(texture, sampler, request, results);
    case Kind::size: return measure(texture, request, results);
    case Kind::store: return store(texture, request);
    case Kind::atomic: return update(context, op, texture, request, results);
    case Kind::sample: filter(texture, sampler, request, results); break;
    case Kind::load: load(texture, request, results); break;
    }
    apply_swizzle(texture.image, request.lanes, results);
}

void write_lanes(Row& to, const Row& from, LaneMask lanes) { write_row(to, from, lanes); }

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {
namespace {

// Laying out an image's levels takes as long as filtering it, and an instruction mostly keeps to one image.
Texture& texture_for(const Op& op, const Image& image) {
    thread_local std::array<std::optional<Texture>, 32> by_position;
    std::optional<Texture>& known = by_position[op.position % by_position.size()];
    return known && known->image == image ? *known : known.emplace(image, nullptr);
}

}

Texture::Texture(const Image& given, char* first_byte)
    : image(given), bytes(first_byte), read(given.format), levels(given.last_level - given.first_level + 1U),
      layers(std::min(given.last_layer + 1, given.size[2]) - given.first_layer), texel_bytes(given.format.bytes()) {
    for (unsigned number = 0; number < levels; ++number) {
        const Image::Level& level = levels_[number] = image.level(image.first_level + number);
        table.sizes[0][number] = level.size[0];
        table.sizes[1][number] = level.size[1];
        table.sizes[2][number] = image.axes() == 3 ? level.size[2] : layers;
        table.offsets[number] = uint32_t(level.offset + image.first_layer * level.slice_bytes());
        table.row_bytes[number] = level.row_bytes;
        table.slice_bytes[number] = uint32_t(level.slice_bytes());
    }
}

void use_texture_unit(Context& context, const Op& op, const Image& image, const Sampler& sampler,
                      const TextureRequest& request, Channels& results) {
    if (request.lanes == 0)
        return;
    Texture& texture = texture_for(op, image);
    const Region& region = context.space.region_at(image.address);
    if (const uint64_t available = region.bytes_from(image.address); available < texture.end()) {
        results = {};
        return context.report_no_buffer(op, request.lanes, image.address + available);
    }
    context.host.read_as_zero(false);
    std::vector<uint32_t> reached;
    texture.bytes = region.host(image.address);
    texture.reached = context.kernel.options.watches_accesses() ? &reached : nullptr;
    LANEWISE_ON_PATH(request.path, serve)(context, op, texture, sampler, request, results);
    if (texture.reached)
        watcher_of(context).note_texels(context, op, texture, sampler, request);
}

void deliver_result(VectorPath path, Row& to, const Row& result, LaneMask lanes) {
    LANEWISE_ON_PATH(path, write_lanes)(to, result, lanes);
}

}
#endif
