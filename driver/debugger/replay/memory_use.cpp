#include "driver/debugger/replay/memory_use.hpp"

#include "simulator/graphics/texture_unit.hpp"
#include "simulator/timing/chip.hpp"

#include <algorithm>
#include <map>

namespace lanewise::debugger {
namespace {

using Kind = sim::TextureRequest::Kind;
using sim::timing::line_bytes;

constexpr unsigned half_wave = wave_size / 2;

float float_in(const sim::Row* row, unsigned lane) { return row ? std::bit_cast<float>((*row)[lane]) : 0; }

Lookup::Texel texel_at(const sim::Texture& texture, uint32_t offset) {
    unsigned number = 0;
    while (number + 1 < texture.levels && offset >= texture.level(number + 1).offset)
        ++number;
    const sim::Image::Level& level = texture.level(number);
    const uint64_t within = offset - level.offset;
    return {number,
            {uint32_t(within % level.row_bytes / texture.image.format.bytes()),
             uint32_t(within / level.row_bytes % level.size[1]), uint32_t(within / level.slice_bytes())},
            texture.image.address + offset,
            std::bit_cast<sim::Element>(texture.read(texture.bytes + offset))};
}

// The filter is asked again, for this lane alone.
Lookup::Lane filtered_lane(const sim::Texture& given, const sim::Sampler& sampler, sim::TextureRequest request,
                           unsigned lane) {
    Lookup::Lane found{.layer = float_in(request.layer, lane)};
    const unsigned corner = lane & ~3U;
    for (unsigned axis = 0; axis < given.image.axes(); ++axis) {
        const sim::Row* along = request.coordinates[axis];
        found.coordinates[axis] =
            float_in(along, lane) - (given.image.dimension == sim::Image::Dimension::cube ? 1.0F : 0.0F);
        for (unsigned way = 0; way < 2; ++way)
            found.derivatives[way][axis] = request.gradients[0][0]
                                               ? float_in(request.gradients[way][axis], lane)
                                               : float_in(along, corner + 1 + way) - float_in(along, corner);
    }
    std::vector<uint32_t> reached;
    sim::Texture texture(given.image, given.bytes);
    texture.reached = &reached;
    sim::Channels results{};
    request.lanes = lane_bit(lane);
    filter(texture, sampler, request, results);
    found.result = std::bit_cast<sim::Element>(sim::colour_in(results, lane));
    for (const uint32_t offset : reached)
        found.texels.push_back(texel_at(given, offset));
    request.kind = Kind::level_of_detail;
    filter(texture, sampler, request, results);
    found.level = float_in(&results[0], lane);
    found.wanted_level = float_in(&results[1], lane);
    return found;
}

// Lanes inside the image have reached one texel each, in their order. `rest` is what is left of those.
Lookup::Lane unfiltered_lane(const sim::Texture& texture, const sim::TextureRequest& request, unsigned lane,
                             std::span<const uint32_t>& rest) {
    const auto whole = [&](const sim::Row* row) { return row ? int32_t((*row)[lane]) : 0; };
    Lookup::Lane found{.layer = double(whole(request.layer)), .level = float(whole(request.level))};
    bool is_inside = unsigned(found.level) < texture.levels && unsigned(found.layer) < texture.layers;
    for (unsigned axis = 0; axis < texture.image.axes(); ++axis) {
        const int32_t along = whole(request.coordinates[axis]) + whole(request.offsets[axis]) / 2;
        found.coordinates[axis] = along;
        is_inside = is_inside && uint32_t(along) < texture.level(unsigned(found.level)).size[axis];
    }
    if (is_inside && !rest.empty()) {
        found.result = found.texels.emplace_back(texel_at(texture, rest[0])).value;
        rest = rest.subspan(1);
    }
    return found;
}

}

void MemoryTap::note_buffer(const sim::Context& /*context*/, const sim::Op& /*op*/, uint64_t base,
                            const sim::Row& offsets, LaneMask lanes, unsigned bytes, bool is_atomic) {
    if (!use)
        return;
    use->is_atomic = is_atomic;
    for (const unsigned lane : sim::EachLane{lanes})
        use->pieces.push_back({(base + offsets[lane]) % sim::Memory::address_limit, uint8_t(lane), uint8_t(bytes)});
}

void MemoryTap::note_shared(const sim::Context& /*context*/, const sim::Op& /*op*/, const sim::Row& addresses,
                            uint32_t offset, LaneMask lanes, unsigned dwords, bool is_atomic) {
    if (!use)
        return;
    use->is_lds = true;
    use->is_atomic = is_atomic;
    const auto round = uint8_t(use->pieces.empty() ? 0 : use->pieces.back().round + 1);
    for (const unsigned lane : sim::EachLane{lanes})
        use->pieces.push_back(
            {(addresses[lane] + offset) & ~(4 * dwords - 1), uint8_t(lane), uint8_t(4 * dwords), round});
}

void MemoryTap::note_scalars(const sim::Context& /*context*/, const sim::Op& /*op*/, uint64_t address, unsigned bytes) {
    for (uint8_t lane = 0; use && lane < wave_size; ++lane)
        use->pieces.push_back({address, lane, uint8_t(bytes)});
}

void MemoryTap::note_texels(const sim::Context& /*context*/, const sim::Op& /*op*/, const sim::Texture& texture,
                            const sim::Sampler& sampler, const sim::TextureRequest& request) {
    if (!use || request.kind == Kind::size)
        return;
    using enum Lookup::Level;
    const bool filters = request.kind <= Kind::level_of_detail;
    Lookup& lookup = use->lookup.emplace(texture.image, sampler);
    lookup.level = !filters ? unfiltered : request.level ? given : request.gradients[0][0] ? from_gradients : from_quad;
    lookup.counts_texels = !filters || sampler.counts_texels || (request.normalised & 1) == 0;
    lookup.lanes = request.lanes;
    std::span<const uint32_t> rest = *texture.reached;
    for (const unsigned lane : sim::EachLane{request.lanes}) {
        lookup.each[lane] =
            filters ? filtered_lane(texture, sampler, request, lane) : unfiltered_lane(texture, request, lane, rest);
        for (const Lookup::Texel& texel : lookup.each[lane].texels)
            use->pieces.push_back({texel.address, uint8_t(lane), uint8_t(texture.image.format.bytes())});
    }
}

std::vector<MemoryUse::Share> MemoryUse::lines() const {
    std::map<uint64_t, Share> by_line;
    for (const Piece& piece : pieces) {
        for (uint64_t address = piece.address; address < piece.address + piece.bytes; ++address) {
            Share& line = by_line[address / line_bytes];
            line = {address - address % line_bytes, line.lanes | lane_bit(piece.lane),
                    line.bytes | uint64_t{1} << address % line_bytes};
        }
    }
    std::vector<Share> all;
    for (const auto& [number, line] : by_line)
        all.push_back(line);
    return all;
}

// Lanes at one address share a cycle, unless each has to see what the one before it left.
std::vector<MemoryUse::HalfWave> MemoryUse::half_waves(unsigned banks) const {
    std::vector<HalfWave> halves;
    for (const Piece& piece : pieces) {
        const Piece* last = &piece == pieces.data() ? nullptr : &piece - 1;
        if (!last || last->round != piece.round || last->lane / half_wave != piece.lane / half_wave)
            halves.push_back({piece.lane / half_wave * half_wave, std::vector<std::vector<Share>>(banks), 0,
                              (piece.bytes / 4 * half_wave + banks - 1) / banks});
        HalfWave& half = halves.back();
        for (uint64_t address = piece.address; address < piece.address + piece.bytes; address += 4) {
            std::vector<Share>& bank = half.banks[address / 4 % banks];
            const auto known = is_atomic ? bank.end() : std::ranges::find(bank, address, &Share::address);
            (known != bank.end() ? *known : bank.emplace_back(Share{address})).lanes |= lane_bit(piece.lane);
            half.cycles = std::max(half.cycles, unsigned(bank.size()));
        }
    }
    return halves;
}

LaneMask MemoryUse::lanes_at(Place place) const {
    LaneMask lanes = 0;
    for (const Piece& piece : pieces)
        lanes |= is_lds == (place.kind == Place::Kind::lds) && place.number - piece.address < piece.bytes
                     ? lane_bit(piece.lane)
                     : 0;
    return lanes;
}

}
