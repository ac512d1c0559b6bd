#include "compiler/r600/encode_nodes.hpp"

namespace lanewise::r600::codegen {
namespace {

constexpr uint8_t whole_gpr = channels - 1; // as an element size

Source register_of(Cell cell, const Allocated& allocated) {
    const uint32_t number = allocated.allocation.register_of(cell, allocated.schedule.temps[index(cell.temp)]);
    return Source::gpr(number / channels, number % channels);
}

uint8_t gpr_of(const Operand& operand, const Allocated& allocated) {
    return operand.is_temp() ? static_cast<uint8_t>(register_of(operand.cell, allocated).selector) : 0;
}

// The highest index that a scratch access may have.
uint16_t elements_after(const Node& node, const MachineFunction& function) {
    return static_cast<uint16_t>(std::min(function.scratch_elements - node.offset, max_indexed_elements) - 1);
}

FetchInstruction encode_load(const Node& node, const MachineFunction& function, const Allocated& allocated) {
    constexpr std::array<uint8_t, channels> formats{data_format::r32, data_format::rg32, data_format::rgb32,
                                                    data_format::rgba32};
    FetchInstruction fetch{.src_gpr = gpr_of(node.src[0], allocated),
                           .dst_gpr = gpr_of(node.dst, allocated),
                           .dst_swizzle = {pick::masked, pick::masked, pick::masked, pick::masked},
                           .numbers = FetchInstruction::Numbers::integer,
                           .no_zero = true,
                           .offset = static_cast<uint16_t>(node.offset)};
    if (node.src[0].is_temp())
        fetch.src_swizzle[0] = register_of(node.src[0].cell, allocated).channel;
    for (unsigned i = 0; i < node.dst.width; ++i)
        fetch.dst_swizzle.at(register_of(node.dst.part(i).cell, allocated).channel) =
            static_cast<uint8_t>(node.component + i);
    if (node.kind == Node::Kind::load_scratch) {
        fetch.op = FetchOp::read_scratch;
        fetch.data_format = data_format::rgba32;
        fetch.element_size = whole_gpr;
        fetch.array_size = elements_after(node, function);
        fetch.uncached = true;
        fetch.indexed = node.src[0].is_temp();
    } else if (node.kind == Node::Kind::load_vertex) {
        fetch.resource = static_cast<uint8_t>(node.resource);
        fetch.use_resource_format = fetch.mega_fetch = true;
        fetch.mega_fetch_count = 4 * channels - 1;
        fetch.numbers = {};
        fetch.no_zero = false;
    } else {
        fetch.resource = static_cast<uint8_t>(node.resource);
        fetch.index = FetchInstruction::Index::plain;
        fetch.data_format = node.part_bytes == 1   ? uint8_t{data_format::r8}
                            : node.part_bytes == 2 ? uint8_t{data_format::r16}
                                                   : formats.at(node.dst.width - 1);
        fetch.mega_fetch = true;
        fetch.mega_fetch_count =
            static_cast<uint8_t>((node.part_bytes != 0 ? node.part_bytes : 4 * node.dst.width) - 1);
    }
    return fetch;
}

// An export's type, and its base among those of that type.
std::pair<unsigned, unsigned> place_of_export(unsigned target) {
    constexpr unsigned pixel = 0, position = 1, parameter = 2;
    constexpr unsigned position_base = 60, depth_base = 61;
    if (target >= export_target::first_parameter)
        return {parameter, target - export_target::first_parameter};
    if (target >= export_target::position)
        return {position, target - export_target::position + position_base};
    return {pixel, target == export_target::depth ? depth_base : target == export_target::nothing ? 0 : target};
}

// With no result yet.
FetchInstruction encode_texture(const Node& node, FetchOp op, const Operand& source, const Allocated& allocated) {
    FetchInstruction fetch{.op = op,
                           .resource = static_cast<uint8_t>(node.resource),
                           .src_gpr = gpr_of(source, allocated),
                           .src_swizzle = {pick::zero, pick::zero, pick::zero, pick::zero},
                           .dst_swizzle = {pick::masked, pick::masked, pick::masked, pick::masked},
                           .sampler = node.sampler,
                           .normalised = node.normalised};
    for (unsigned i = 0; source.is_temp() && i < source.width; ++i)
        fetch.src_swizzle[i] = register_of(source.part(i).cell, allocated).channel;
    return fetch;
}

}

Listing::Origin origin_of(const Node& node, const Allocated& allocated) {
    const auto place_of = [&](Cell cell) {
        return DebugInfo::Place{.number =
                                    allocated.allocation.register_of(cell, allocated.schedule.temps[index(cell.temp)])};
    };
    Listing::Origin origin{node.line, node.assignment};
    if (origin.assignment)
        origin.assignment->value = place_of(node.dst.cell);
    if (origin.assignment && node.op == AluOp::mov && node.src[2].is_temp())
        origin.assignment->index = place_of(node.src[2].cell);
    return origin;
}

Group encode_group(const PackedGroup& packed, const Locks& locks, const Allocated& allocated) {
    Group group = to_machine(packed.members, locks, [&](Cell cell) { return register_of(cell, allocated); });
    for (size_t i = 0; i < packed.members.size(); ++i) {
        AluInstruction& instruction = group.instructions[i];
        instruction.write = allocated.writes_gpr(packed.members[i].node);
        instruction.dst_gpr = instruction.write ? gpr_of(packed.members[i].node.dst, allocated) : 0;
    }
    return group;
}

std::vector<FetchInstruction> encode_fetches(const Node& node, const MachineFunction& function,
                                             const Allocated& allocated) {
    if (node.kind != Node::Kind::texture && node.kind != Node::Kind::clear_valid)
        return {encode_load(node, function, allocated)};

    std::vector<FetchInstruction> fetches;
    if (node.src[1].is_temp())
        fetches.push_back(
            encode_texture(node, node.src[2].is_temp() ? FetchOp::set_gradients_h : FetchOp::set_texture_offsets,
                           node.src[1], allocated));
    if (node.src[2].is_temp())
        fetches.push_back(encode_texture(node, FetchOp::set_gradients_v, node.src[2], allocated));
    FetchInstruction& fetch = fetches.emplace_back(encode_texture(node, node.fetch_op, node.src[0], allocated));
    fetch.dst_gpr = gpr_of(node.dst, allocated);
    for (unsigned i = 0; i < node.dst.width; ++i)
        fetch.dst_swizzle.at(register_of(node.dst.part(i).cell, allocated).channel) = node.pick(i);
    fetch.modifier = node.component;
    // They are encoded in half texels.
    for (unsigned axis = 0; axis < fetch.texel_offsets.size(); ++axis)
        fetch.texel_offsets[axis] = (node.offset >> 8 * axis) * 2 % 32;
    return fetches;
}

CfInstruction encode_export(const Node& node, const Allocated& allocated) {
    const auto [type, base] = place_of_export(node.resource);
    CfInstruction result{.op = node.is_last ? CfOp::export_done : CfOp::export_,
                         .type = static_cast<uint8_t>(type),
                         .gpr = gpr_of(node.src[1], allocated),
                         .element_size = whole_gpr,
                         .array_base = static_cast<uint16_t>(base)};
    for (unsigned channel = 0; channel < channels; ++channel)
        result.swizzle[channel] = node.pick(channel) < channels
                                      ? register_of(node.src[1].part(node.pick(channel)).cell, allocated).channel
                                      : node.pick(channel);
    return result;
}

CfInstruction encode_memory_access(const Node& node, const MachineFunction& function, const Allocated& allocated) {
    const bool reads = node.kind == Node::Kind::load_scratch;
    const Operand &address = node.src[0], &data = reads ? node.dst : node.src[1];
    CfInstruction store{
        .type = static_cast<uint8_t>(address.is_temp() ? CfInstruction::indexed : 0),
        .gpr = gpr_of(data, allocated),
        .index_gpr = gpr_of(address, allocated),
        .channel_mask = static_cast<uint8_t>(((1U << data.width) - 1) << register_of(data.cell, allocated).channel)};
    if (node.kind != Node::Kind::store) {
        store.op = reads ? CfOp::mem_scratch_read : CfOp::mem_scratch;
        store.element_size = whole_gpr;
        store.array_base = static_cast<uint16_t>(node.offset);
        store.array_size = elements_after(node, function);
    } else {
        store.op = node.rat_op == RatOp::store_raw ? CfOp::mem_rat_cacheless : CfOp::mem_rat;
        store.rat_op = info(node.rat_op).exists_on(function.generation) ? node.rat_op : RatOp::store_dword;
        store.valid_pixel_mode = function.stage == Stage::fragment;
        store.rat = static_cast<uint8_t>(node.resource);
        store.channel_mask = node.rat_op == RatOp::store_raw ? store.channel_mask : 0xf;
    }
    return store;
}

}
