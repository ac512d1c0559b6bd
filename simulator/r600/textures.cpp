// Describes the texture clause's instructions, and writes to images, to the texture unit.

#include "simulator/check/flows.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/graphics/texture_unit.hpp"
#include "simulator/r600/emitter.hpp"
#include "simulator/r600/handlers.hpp"

#include <algorithm>

namespace lanewise::sim::r600 {
namespace {

using enum FetchOp;
using Kind = TextureRequest::Kind;
using Rows = std::array<RowSlot, channels>;

constexpr unsigned z = 2, w = 3;

// A TextureRequest's operands, as places in a wave.
struct ImageOperands {
    using Place = std::optional<RowSlot>;
    using Vector = std::array<Place, 3>;

    const Image* image = nullptr;
    const Sampler* sampler = nullptr;
    TextureRequest request; // with no rows yet
    Vector coordinates, offsets;
    std::array<Vector, 2> gradients;
    Place layer, level, bias, reference;
    std::array<Place, channels> data;
    Rows results{};
    Swizzle picks{pick::masked, pick::masked, pick::masked, pick::masked};
    uint32_t one = 0; // what pick::one gives
};

void access_image(Context& context, const Op& op, Files files) {
    const ImageOperands& operands = *op.as<const ImageOperands*>();
    const auto find = [&](ImageOperands::Place place) -> const Row* { return place ? files[*place] : nullptr; };
    TextureRequest request = operands.request;
    request.lanes = files.exec();
    std::ranges::transform(operands.coordinates, request.coordinates.begin(), find);
    std::ranges::transform(operands.offsets, request.offsets.begin(), find);
    std::ranges::transform(operands.gradients[0], request.gradients[0].begin(), find);
    std::ranges::transform(operands.gradients[1], request.gradients[1].begin(), find);
    std::ranges::transform(operands.data, request.data.begin(), find);
    request.layer = find(operands.layer);
    request.level = find(operands.level);
    request.bias = find(operands.bias);
    request.reference = find(operands.reference);
    Channels results;
    use_texture_unit(context, op, *operands.image, *operands.sampler, request, results);
    const Taint taint = flows::follow_request({context, op, files}, request);
    for (unsigned channel = 0; channel < channels; ++channel) {
        Row& to = *files[operands.results[channel]];
        if (operands.picks[channel] <= pick::one)
            flows::write_result({context, op, files}, to, operands.picks[channel] < channels ? taint : Taint{});
        if (const uint8_t picked = operands.picks[channel]; picked < channels)
            deliver_result(request.path, to, results[picked], request.lanes);
        for (const unsigned lane : EachLane{operands.picks[channel] / 2 == pick::zero / 2 ? request.lanes : 0})
            to[lane] = operands.picks[channel] == pick::one ? operands.one : 0;
    }
}

// Both neighbours of a gradient: each lane gets the value of the lane that `lanes` names for its place in the quad.
struct QuadShuffle {
    RowSlot to;
    RowSlot from;
    std::array<uint8_t, 4> lanes;
};

void shuffle_quads(Context& /*context*/, const Op& op, Files files) {
    const auto& shuffle = op.as<QuadShuffle>();
    const auto [a, b, c, d] = shuffle.lanes;
    for (unsigned first = 0; first < wave_size; first += 4) {
        const uint32_t* quad = &(*files[shuffle.from])[first];
        write_unaligned(&(*files[shuffle.to])[first], Element{quad[a], quad[b], quad[c], quad[d]});
    }
}

void emit_shuffle(Emitter& emitter, const QuadShuffle& shuffle) {
    flows::Shuffle flow{shuffle.to, shuffle.from};
    for (unsigned lane = 0; lane < wave_size; ++lane)
        flow.source_lanes[lane] = uint8_t((lane & ~3U) + shuffle.lanes[lane % 4]);
    flows::shuffle(emitter, flow);
    emitter.emit(then_next<shuffle_quads>, shuffle);
}

// The texture unit sees the registers of all four lanes, active or not.
RowSlot gradient_of(Emitter& emitter, RowSlot values, bool is_vertical, bool is_fine) {
    using Lanes = std::array<uint8_t, 4>;
    const Lanes from = !is_fine ? Lanes{} : is_vertical ? Lanes{0, 1, 0, 1} : Lanes{0, 0, 2, 2};
    Lanes to = from;
    for (uint8_t& lane : to)
        lane += is_vertical ? 2 : 1;
    const RowSlot result = emitter.temporary();
    emit_shuffle(emitter, {emitter.staging, values, to});
    emit_shuffle(emitter, {emitter.staging + 1, values, from});
    ops::stage_row(emitter, emitter.staging + 1, emitter.staging + 1, InputModifier::of(false, true));
    ops::compute_exactly(emitter, handlers_of(emitter.path, AluOp::add),
                         AluOperands{result, {emitter.staging, emitter.staging + 1}, emitter.every_lane});
    return result;
}

template <class Bound>
const Bound* find_bound(Emitter& emitter, const std::vector<Bound>& all, std::string_view kind, unsigned slot) {
    const auto found = std::ranges::find(all, slot, &Bound::slot);
    if (found != all.end())
        return &*found;
    ops::stop(emitter, Rule::out_of_range,
              std::format("{} uses {}{}, which has no image", emitter.listing.name(emitter.position()), kind, slot),
              std::format("give it one, as with `registers: {{{}{}: picture}}`", kind, slot));
    return nullptr;
}

void place_address(ImageOperands& operands, const Rows& address) {
    std::copy_n(address.begin(), operands.image->axes(), operands.coordinates.begin());
    if (operands.image->is_array || operands.image->dimension == Image::Dimension::cube)
        operands.layer = address[z];
}

class FetchEmitter {
public:
    FetchEmitter(Emitter& emitter, const FetchInstruction& fetch)
        : emitter_(emitter), state_(emitter.texture_state), fetch_(fetch), mnemonic_(info(fetch.op).mnemonic() + "_") {
        const bool takes_integers =
            fetch.op == ld || fetch.op == get_texture_resinfo || fetch.op == set_texture_offsets;
        for (unsigned channel = 0; channel < channels; ++channel) {
            const uint8_t picked = fetch.src_swizzle[channel];
            address_[channel] = picked < channels ? emitter.read_gpr(fetch.src_gpr, picked,
                                                                     emitter.loop_index_if(fetch.src_relative != 0))
                                                  : emitter.row_of_constant(picked != pick::one ? 0
                                                                            : takes_integers    ? 1
                                                                                                : float_one);
        }
    }

    void run() {
        switch (fetch_.op) {
        case get_gradients_h:
        case get_gradients_v: return differentiate();
        case set_gradients_h: return keep(address_, state_.gradients[0]);
        case set_gradients_v: return keep(address_, state_.gradients[1]);
        case set_texture_offsets: return keep(address_, state_.offsets);
        case set_cubemap_index: return keep(address_, state_.cube);
        case get_number_of_samples:
        case get_lerp: return ops::refuse(emitter_, info(fetch_.op).mnemonic());
        case keep_gradients:
            keep(gradients(false), state_.gradients[0]);
            return keep(gradients(true), state_.gradients[1]);
        case pass: return deliver(emitter_, fetch_, copies(), float_one);

        default: return use_image();
        }
    }

private:
    static constexpr uint32_t float_one = std::bit_cast<uint32_t>(1.0F);

    bool has(std::string_view part) const { return mnemonic_.contains(std::format("_{}_", part)); }

    Rows copies() {
        Rows rows = address_;
        for (RowSlot& row : rows)
            ops::stage_row(emitter_, row = emitter_.temporary(), address_[&row - rows.data()]);
        return rows;
    }

    Rows gradients(bool is_vertical, const Swizzle& wanted = {0, 1, 2, pick::masked}) {
        Rows rows{};
        for (unsigned channel = 0; channel < channels; ++channel) {
            if (std::ranges::contains(wanted, channel))
                rows[channel] = gradient_of(emitter_, address_[channel], is_vertical, fetch_.modifier % 2 != 0);
        }
        return rows;
    }

    void differentiate() {
        deliver(emitter_, fetch_, gradients(fetch_.op == get_gradients_v, fetch_.dst_swizzle), float_one);
    }

    // They last until the clause ends.
    void keep(const Rows& values, TextureState::Vector& kept) {
        for (size_t axis = 0; axis < kept.size(); ++axis) {
            kept[axis] = kept[axis] ? *kept[axis] : emitter_.pool.take(emitter_);
            ops::stage_row(emitter_, *kept[axis], values[axis]);
        }
    }

    void add_offsets(ImageOperands& operands) {
        for (size_t axis = 0; axis < operands.offsets.size(); ++axis) {
            if (has("O") && state_.offsets[axis]) {
                operands.offsets[axis] = emitter_.temporary();
                ops::scale_index(emitter_, *operands.offsets[axis], *state_.offsets[axis],
                                 emitter_.constants({2, UINT32_MAX}));
            } else if (const int32_t halves = arith::extract_field(int32_t{fetch_.texel_offsets[axis]}, 0, 5)) {
                operands.offsets[axis] = emitter_.row_of_constant(uint32_t(halves));
            }
        }
    }

    // The texture unit counts eight layers for each cube.
    void add_cube_index(ImageOperands& operands) {
        if (!state_.cube[0] || operands.image->dimension != Image::Dimension::cube || !operands.image->is_array)
            return;
        operands.layer = emitter_.temporary();
        const RowSlot eight = emitter_.row_of_constant(arith::to_bits(8.0F));
        ops::compute_exactly(emitter_, handlers_of(emitter_.path, AluOp::muladd_ieee),
                             AluOperands{*operands.layer, {*state_.cube[0], eight, address_[z]}, emitter_.every_lane});
    }

    void choose_level(ImageOperands& operands) {
        if (has("G")) {
            operands.gradients = state_.gradients;
            operands.gradients[0][0] = operands.gradients[0][0].value_or(emitter_.zeros());
        }
        if (has("L") || has("LZ") || fetch_.op == ld)
            operands.level = has("LZ") ? emitter_.zeros() : address_[w];
        if (has("LB"))
            operands.bias = address_[w];
        if (has("C"))
            operands.reference = address_[has("L") || has("LB") ? z : w];
        operands.request.constant_bias = float(arith::extract_field(int32_t{fetch_.lod_bias}, 0, 7)) / 16;
    }

    // Levels come back in an order of their own, and so do gathers before Cayman.
    Swizzle picks_for(Kind kind) const {
        const Swizzle order = kind == Kind::gather && !emitter_.listing.has_cayman_channels() ? Swizzle{2, 0, 1, 3}
                              : kind == Kind::level_of_detail                                 ? Swizzle{1, 0, 2, 3}
                                                                                              : Swizzle{0, 1, 2, 3};
        Swizzle picks = fetch_.dst_swizzle;
        for (uint8_t& picked : picks)
            picked = picked < channels ? order[picked] : picked;
        return picks;
    }

    void use_image() {
        static constexpr BoundSampler no_sampler;
        const Kind kind = fetch_.op == ld                                           ? Kind::load
                          : fetch_.op == get_texture_resinfo                        ? Kind::size
                          : fetch_.op == get_lod                                    ? Kind::level_of_detail
                          : mnemonic_.starts_with("GATHER4") || fetch_.op == fetch4 ? Kind::gather
                                                                                    : Kind::sample;
        if (fetch_.resource_index != 0 || fetch_.sampler_index != 0)
            return ops::refuse(emitter_, "picking an image or a sampler with an index register");
        const Launch& launch = emitter_.launch;
        const BoundImage* image = find_bound(emitter_, launch.textures, "resource", fetch_.resource);
        const BoundSampler* sampler =
            kind < Kind::size ? find_bound(emitter_, launch.samplers, "sampler", fetch_.sampler) : &no_sampler;
        if (!image || !sampler)
            return;
        ImageOperands operands{&image->image,
                               &sampler->sampler,
                               {.kind = kind,
                                .path = emitter_.path,
                                .normalised = fetch_.normalised,
                                .component = uint8_t(fetch_.modifier % 4),
                                .has_integer_gather_erratum = !emitter_.listing.header().predates_errata}};
        place_address(operands, address_);
        add_cube_index(operands);
        choose_level(operands);
        add_offsets(operands);
        operands.level = kind == Kind::size ? address_[0] : operands.level;
        operands.results = destination_rows(emitter_, fetch_);
        operands.picks = picks_for(kind);
        operands.one = kind == Kind::size ? 1 : image->image.format.one();
        emitter_.emit(then_next<access_image>, emitter_.keep(operands));
        flows::use_texture(emitter_);
    }

    Emitter& emitter_;
    TextureState& state_;
    const FetchInstruction& fetch_;
    const std::string mnemonic_;
    Rows address_{};
};

}

void emit_texture_fetch(Emitter& emitter, const FetchInstruction& fetch) { FetchEmitter(emitter, fetch).run(); }

void start_fetch_clause(Emitter& emitter) {
    const TextureState old = std::exchange(emitter.texture_state, {});
    for (const TextureState::Vector& rows : {old.gradients[0], old.gradients[1], old.offsets, old.cube}) {
        for (const std::optional<RowSlot> row : rows) {
            if (row)
                emitter.pool.give_back(*row);
        }
    }
}

void emit_image_write(Emitter& emitter, const Image& image, const Rows& data, RowSlot old) {
    static constexpr Sampler no_sampler;
    const CfInstruction& cf = emitter.cf();
    ImageOperands operands{
        &image, &no_sampler, {.kind = Kind::store, .path = emitter.path, .atomic = access_of(cf.rat_op)}};
    if (cf.rat_op != RatOp::store_typed && !operands.request.atomic)
        return ops::refuse(emitter, "a raw store to an image");
    Rows address{emitter.zeros(), emitter.zeros(), emitter.zeros()};
    for (unsigned channel = 0; (cf.type & CfInstruction::indexed) != 0 && channel <= z; ++channel)
        address[channel] = emitter.gpr(cf.index_gpr, channel);
    place_address(operands, address);
    std::ranges::copy(data, operands.data.begin());
    if (operands.request.atomic) {
        operands.request.kind = Kind::atomic;
        operands.results[0] = old;
        operands.picks[0] = 0;
    }
    emitter.emit(then_next<access_image>, emitter.keep(operands));
    flows::use_texture(emitter);
}

}
