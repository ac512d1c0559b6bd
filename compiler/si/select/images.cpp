// Images. Each instruction takes all of its address in consecutive VGPRs, and an image descriptor of eight SGPRs.
#include "compiler/ir/images.hpp"

#include "compiler/si/select/selection.hpp"
#include "isa/si/abi.hpp"

#include <set>

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using ir::Op;

// With more, descriptors are loaded where they are used.
constexpr unsigned most_resident_dwords = 36;

// In the order of ir::Atomic.
constexpr std::array image_atomics{image_atomic_add,  image_atomic_smin,   image_atomic_smax, image_atomic_umin,
                                   image_atomic_umax, image_atomic_and,    image_atomic_or,   image_atomic_xor,
                                   image_atomic_swap, image_atomic_cmpswap};

// Level 0 has instructions of its own, which take one VGPR fewer.
bool is_first_level(const Selection& s, const ir::Instruction& access) {
    return (access.op == Op::sample_level || access.op == Op::load_texel) &&
           s[access.operands.back()] == Ref::constant(0);
}

// Each way to sample comes with and without a comparison and an offset, and the mnemonic says which.
Opcode sampling_opcode(const Selection& s, const ir::Instruction& access) {
    const std::string_view level = access.op == Op::gather || is_first_level(s, access) ? "_lz"
                                   : access.op == Op::sample_level                      ? "_l"
                                   : access.op == Op::sample_bias                       ? "_b"
                                   : access.op == Op::sample_gradients                  ? "_d"
                                                                                        : "";
    return find_opcode(std::format("image_{}{}{}{}", access.op == Op::gather ? "gather4" : "sample",
                                   access.sampling.compares ? "_c" : "", level, access.sampling.has_offset ? "_o" : ""))
        .value();
}

Opcode opcode_for(const Selection& s, const ir::Instruction& access) {
    switch (access.op) {
    case Op::query_level: return image_get_lod;
    case Op::image_size: return image_get_resinfo;
    case Op::load_texel: return is_first_level(s, access) ? image_load : image_load_mip;
    case Op::load_image: return image_load;
    case Op::store_image: return image_store;
    case Op::atomic_image: return image_atomics.at(size_t(access.atomic));
    default: return sampling_opcode(s, access);
    }
}

// Six bits for each axis, a byte apart.
Ref pack_offsets(Selection& s, std::span<const ir::Value> offsets) {
    const auto apply = [&](Opcode opcode, Ref a, Ref b) {
        const Ref dst = s.function.make_temp(vector_file);
        emit_vector(s, opcode, {}, dst, {{a}, {b}});
        return dst;
    };
    Ref packed = Ref::constant(0);
    for (uint32_t shift = 0; const ir::Value offset : offsets) {
        if (s[offset].is_constant() && packed.is_constant())
            packed.bits |= (s[offset].bits & 63) << shift;
        else
            packed = apply(v_or_b32, packed,
                           apply(v_lshlrev_b32, Ref::constant(shift), apply(v_and_b32, Ref::constant(63), s[offset])));
        shift += 8;
    }
    return packed;
}

Ref gather_address(Selection& s, const ir::Instruction& access, const ir::ImageOperands& operands) {
    std::vector<Ref> parts;
    const auto add = [&](std::span<const ir::Value> values, bool wanted = true) {
        for (const ir::Value value : wanted ? values : values.first(0))
            parts.push_back(s[value]);
    };
    if (!operands.offsets.empty())
        parts.push_back(pack_offsets(s, operands.offsets));
    add(operands.rest, access.op == Op::sample_bias);
    add(operands.reference);
    add(operands.rest, access.op == Op::sample_gradients);
    add(operands.coordinates);
    add(operands.rest, access.op == Op::image_size || ((access.op == Op::sample_level || access.op == Op::load_texel) &&
                                                       !is_first_level(s, access)));
    return s.gather(parts);
}

// The components that are asked for come back side by side.
Ref bind_results(Selection& s, const ir::Instruction& access, uint8_t& dmask) {
    if (access.op == Op::gather) {
        dmask = 1 << access.sampling.component;
    } else {
        for (size_t i = 0; i < access.results.size(); ++i)
            dmask |= s.uses[access.results[i]] != 0 ? 1 << i : 0;
        dmask = std::max<uint8_t>(dmask, 1);
    }
    const unsigned returned = access.op == Op::gather ? 0xf : dmask;
    const Ref dst = s.function.make_temp(vector_file, std::popcount(returned));
    for (unsigned i = 0, next = 0; i < access.results.size(); ++i)
        if ((returned >> i & 1) != 0)
            s.bind(access.results[i], dst.part(next++));
    return dst;
}

void find_cube_face(Selection& s, const ir::Instruction& each) {
    for (size_t i = 0; const Opcode opcode : {v_cubetc_f32, v_cubesc_f32, v_cubema_f32, v_cubeid_f32}) {
        const Ref dst = s.function.make_temp(vector_file);
        emit_vector(
            s, opcode, {}, dst,
            {float_source(s, each.operands[0]), float_source(s, each.operands[1]), float_source(s, each.operands[2])});
        s.bind(each.results[i++], dst);
    }
}

}

ImageSelector::ImageSelector(Selection& s) : s_(s) {
    std::set<std::pair<uint32_t, bool>> wanted;
    for_each_instruction(s.shader.body, [&](const ir::Instruction& each) {
        if (is_image_operation(each.op))
            wanted.emplace(each.slot, false);
        if (uses_sampler(each.op))
            wanted.emplace(each.offset, true);
    });
    unsigned dwords = 0;
    for (const auto& [slot, is_sampler] : wanted)
        dwords += (is_sampler ? abi::descriptor_bytes : abi::image_descriptor_bytes) / 4;
    if (dwords <= most_resident_dwords)
        for (const auto& key : wanted)
            resident_.emplace(key, descriptor(key.first, key.second));
}

bool ImageSelector::handles(Op op) { return is_image_operation(op) || op == Op::cube_face; }

Ref ImageSelector::descriptor(uint32_t slot, bool is_sampler) {
    if (const auto known = resident_.find({slot, is_sampler}); known != resident_.end())
        return known->second;
    const abi::DescriptorTable table(s_.shader.interface, s_.shader.stage);
    const std::string& name = s_.shader.interface.images[slot].name;
    return is_sampler
               ? load_from_table(s_, table.sampler(slot), abi::descriptor_bytes / 4, "sampler of " + name)
               : load_from_table(s_, table.image(slot), abi::image_descriptor_bytes / 4, "descriptor of " + name);
}

void ImageSelector::select(const ir::Instruction& access) {
    if (access.op == Op::cube_face)
        return find_cube_face(s_, access);
    const ImageBinding& image = s_.shader.interface.images[access.slot];
    const ir::ImageOperands operands(s_.shader, access);
    MachineInstruction each{
        .base = {.opcode = opcode_for(s_, access),
                 .glc = access.coherent,
                 .unorm = !uses_sampler(access.op) || image.dimension == ImageBinding::Dimension::rectangle,
                 .da = ir::has_layers(image)},
        .operands = {{Slot::resource, descriptor(access.slot, false)}},
        .remark = image.name};
    if (uses_sampler(access.op))
        each.operands.push_back({Slot::sampler, descriptor(access.offset, true)});
    each.operands.push_back({Slot::address, gather_address(s_, access, operands)});

    if (has(access.op, ir::trait::writes_memory)) {
        const Ref data = s_.gather(operands.rest);
        each.operands.push_back({Slot::data, data});
        each.base.dmask = (1 << data.size) - 1;
        if (access.op == Op::atomic_image) {
            each.base.glc = s_.uses[access.result()] != 0;
            s_.bind(access.result(), data.part(0));
        }
    } else {
        each.operands.push_back({Slot::dst, bind_results(s_, access, each.base.dmask)});
    }
    s_.emit(each);
}

}
