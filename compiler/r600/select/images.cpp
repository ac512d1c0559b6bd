// Work for the texture unit, which also takes derivatives. A fetch's whole address is one GPR: coordinates in x and y,
// depth or layer in z, and in w a level, a bias or the depth to compare with.
#include "compiler/ir/images.hpp"

#include "compiler/r600/select/selection.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

using enum FetchOp;
using ir::Op;

constexpr unsigned z = 2, w = 3;

using Operands = std::vector<Operand>;

Operands operands_of(const Selection& s, std::span<const ir::Value> values) {
    Operands operands;
    for (const ir::Value value : values)
        operands.push_back(s[value]);
    return operands;
}

void put(Operands& address, unsigned channel, Operand value) {
    address.resize(std::max<size_t>(address.size(), channel + 1));
    address[channel] = value;
}

Operands place_coordinates(const Selection& s, const ImageBinding& image, std::span<const ir::Value> coordinates) {
    Operands address = operands_of(s, coordinates.first(ir::axes_of(image)));
    if (ir::has_layers(image))
        put(address, z, s[coordinates.back()]);
    return address;
}

Operand fetch(Selection& s, Node node, const Operands& address, unsigned width) {
    node.kind = Node::Kind::texture;
    node.src[0] = s.gather(address);
    node.dst = s.function.make_tuple(width);
    return s.emit(node).dst;
}

void find_cube_face(Selection& s, const ir::Instruction& each) {
    const Operand x = s.in_gpr(s[each.operands[0]]), y = s.in_gpr(s[each.operands[1]]),
                  depth = s.in_gpr(s[each.operands[2]]);
    s.bind_results(each, s.emit({.op = AluOp::cube, .dst = s.function.make_tuple(channels), .src = {x, y, depth}}).dst);
}

void differentiate(Selection& s, const ir::Instruction& each) {
    const auto derivative = ir::Derivative(each.slot);
    const Operand source = s.in_gpr(s[each.operands[0]]);
    s.emit({.kind = Node::Kind::texture,
            .fetch_op = derivative == ir::Derivative::x_coarse || derivative == ir::Derivative::x_fine
                            ? get_gradients_h
                            : get_gradients_v,
            .dst = s.define(each.result()),
            .src = {source},
            .component = derivative >= ir::Derivative::x_fine});
}

class SampleSelector {
public:
    SampleSelector(Selection& s, const ir::Instruction& access)
        : s_(s), access_(access), image_(s.shader.interface.images[access.slot]), operands_(s.shader, access),
          axes_(ir::axes_of(image_)), address_(place_coordinates(s, image_, operands_.coordinates)),
          node_{.resource = abi::image_resource(s.shader.interface, access.slot)} {}

    void run() {
        const unsigned sampler = s_.image_slots[access_.offset].sampler.value();
        if (sampler >= abi::max_samplers)
            s_.refuse(std::format("a shader can use at most {} samplers on this target", abi::max_samplers));
        node_.sampler = static_cast<uint8_t>(sampler);
        // A rectangle's x and y count texels, and an array's z counts layers.
        node_.normalised = image_.dimension == ImageBinding::Dimension::rectangle ? 0b1100
                           : image_.arrayed                                       ? 0b1011
                                                                                  : 0b1111;

        choose_operation();
        if (access_.sampling.compares)
            put(address_, address_.size() > w ? z : w, s_[operands_.reference[0]]);
        if (access_.sampling.has_offset)
            add_offsets();
        s_.bind_results(access_, fetch(s_, node_, address_, s_.results_wanted(access_)));
    }

private:
    void choose(FetchOp plain, FetchOp comparing) { node_.fetch_op = access_.sampling.compares ? comparing : plain; }

    void use_gradients(const Operands& across, const Operands& down) {
        choose(sample_g, sample_c_g);
        node_.src[1] = s_.gather(across);
        node_.src[2] = s_.gather(down);
    }

    // With a layer and a depth to compare with, no channel is left for a level or a bias. Gradients say the same.
    void replace_level_by_gradients() {
        const Operand scale = s_.compute(AluOp::exp_ieee, {s_[operands_.rest[0]]}), zero = Operand::constant(0);
        if (access_.op == Op::sample_level) {
            const Operand width = fetch(s_, {.fetch_op = get_texture_resinfo, .resource = node_.resource}, {zero}, 1);
            const Operand texel = s_.compute(AluOp::recip_ieee, {s_.compute(AluOp::int_to_flt, {width})});
            return use_gradients({s_.compute(AluOp::mul_ieee, {texel, scale})}, {zero});
        }
        std::array<Operands, 2> gradients;
        for (size_t i = 0; const FetchOp direction : {get_gradients_h, get_gradients_v}) {
            const Operand slopes =
                fetch(s_, {.fetch_op = direction}, {address_.begin(), address_.begin() + axes_}, axes_);
            for (unsigned axis = 0; axis < axes_; ++axis)
                gradients[i].push_back(s_.compute(AluOp::mul_ieee, {slopes.part(axis), scale}));
            ++i;
        }
        use_gradients(gradients[0], gradients[1]);
    }

    void use_level_or_bias() {
        const bool is_bias = access_.op == Op::sample_bias;
        if (!is_bias && s_[operands_.rest[0]] == Operand::constant(0))
            return choose(sample_lz, sample_c_lz);
        if (access_.sampling.compares && address_.size() > z)
            return replace_level_by_gradients();
        choose(is_bias ? sample_lb : sample_l, is_bias ? sample_c_lb : sample_c_l);
        put(address_, w, s_[operands_.rest[0]]);
    }

    void choose_operation() {
        switch (access_.op) {
        case Op::sample: return choose(sample, sample_c);
        case Op::sample_gradients:
            return use_gradients(operands_of(s_, operands_.rest.first(axes_)),
                                 operands_of(s_, operands_.rest.last(axes_)));
        // These two return their results in an order of their own, except for a gather on Cayman.
        case Op::gather:
            node_.component = access_.sampling.component;
            if (s_.function.generation != Generation::cayman)
                node_.picks = 0x3021;
            return choose(gather4, gather4_c);
        case Op::query_level: node_.picks = 0x3201; return choose(get_lod, get_lod);
        default: return use_level_or_bias();
        }
    }

    void add_offsets() {
        const Operands offsets = operands_of(s_, operands_.offsets);
        if (std::ranges::all_of(offsets, [](Operand each) { return each.is_constant() && each.number + 8 < 16; })) {
            for (size_t axis = 0; axis < offsets.size(); ++axis)
                node_.offset |= (offsets[axis].number & 0xff) << 8 * axis;
        } else if (access_.op == Op::gather) {
            choose(gather4_o, gather4_c_o);
            node_.src[1] = s_.gather(offsets);
        } else {
            s_.refuse("a sample's offset must be a constant from -8 to 7 on this target");
        }
    }

    Selection& s_;
    const ir::Instruction& access_;
    const ImageBinding& image_;
    const ir::ImageOperands operands_;
    const unsigned axes_;
    Operands address_;
    Node node_;
};

void access_texels(Selection& s, const ir::Instruction& access) {
    const ImageBinding& image = s.shader.interface.images[access.slot];
    const ir::ImageOperands operands(s.shader, access);
    Node load{.fetch_op = access.op == Op::image_size ? get_texture_resinfo : ld,
              .resource = abi::image_resource(s.shader.interface, access.slot),
              .is_writable = access.op == Op::load_image};
    Operands address = access.op == Op::image_size ? Operands() : place_coordinates(s, image, operands.coordinates);
    if (has(access.op, ir::trait::writes_memory)) {
        const unsigned rat = s.image_slots[access.slot].rat.value();
        if (access.op == Op::atomic_image)
            return update_target(s, access, rat, address, operands.rest);
        return write_target(s, rat, RatOp::store_typed, address, operands_of(s, operands.rest));
    }
    if (!operands.rest.empty() && (address.empty() || s[operands.rest[0]] != Operand::constant(0)))
        put(address, address.empty() ? 0 : w, s[operands.rest[0]]);
    s.bind_results(access, fetch(s, load, address, s.results_wanted(access)));
}

}

void select_image(Selection& s, const ir::Instruction& access) {
    if (access.op == Op::cube_face)
        find_cube_face(s, access);
    else if (access.op == Op::derivative)
        differentiate(s, access);
    else if (uses_sampler(access.op))
        SampleSelector(s, access).run();
    else
        access_texels(s, access);
}

}
