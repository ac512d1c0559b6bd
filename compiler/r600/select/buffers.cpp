// Buffer accesses. Uniforms at fixed places are ALU operands, through the constant cache. Other loads are vertex
// fetches, and stores and atomics are control-flow instructions on a random-access target.
#include "compiler/r600/select/selection.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

using enum AluOp;
using ir::Op;

constexpr uint32_t largest_fetch_offset = 0xffff;
constexpr uint32_t bank_bytes = 256 * kcache_line * 16;

// In the order of ir::Atomic.
constexpr std::array<AtomicForms<RatOp>, 10> buffer_atomics{{
    {RatOp::add_rtn, RatOp::add},
    {RatOp::min_int_rtn, RatOp::min_int},
    {RatOp::max_int_rtn, RatOp::max_int},
    {RatOp::min_uint_rtn, RatOp::min_uint},
    {RatOp::max_uint_rtn, RatOp::max_uint},
    {RatOp::and_rtn, RatOp::and_},
    {RatOp::or_rtn, RatOp::or_},
    {RatOp::xor_rtn, RatOp::xor_},
    {RatOp::xchg_rtn, RatOp::xchg_rtn},
    {RatOp::cmpxchg_int_rtn, RatOp::cmpxchg_int},
}};

void load_buffer(Selection& s, const ir::Instruction& load) {
    const auto dwords = static_cast<uint32_t>(load.results.size());
    if (reads_constant_cache(s, load)) {
        for (uint32_t i = 0; i < dwords; ++i)
            s.bind(load.results[i],
                   Operand::uniform(*s.bindings[load.slot].bank, (s[load.operands[0]].number + load.offset) / 4 + i));
        return;
    }
    const uint32_t offset = load.offset <= largest_fetch_offset - 4 * dwords ? load.offset : 0;
    const Operand address = s.in_gpr(s.plus(s[load.operands[0]], load.offset - offset));
    for (uint32_t first = 0; first < dwords; first += channels) {
        const uint32_t width = std::min(dwords - first, channels);
        const Operand dst = width == 1 ? s.function.make_temp() : s.function.make_tuple(width);
        s.emit({.kind = is_constant_load(s.shader, load) ? Node::Kind::load_constant : Node::Kind::load,
                .dst = dst,
                .src = {address},
                .resource = load.slot,
                .offset = offset + 4 * first});
        for (uint32_t i = 0; i < width; ++i)
            s.bind(load.results[first + i], dst.part(i));
    }
}

void store_buffer(Selection& s, const ir::Instruction& store) {
    const Operand base = s.quarter_of(store.operands[0]);
    for (uint32_t first = 0; first + 1 < store.operands.size(); first += channels) {
        std::vector<Operand> data;
        for (size_t i = first + 1; i < store.operands.size() && data.size() < channels; ++i)
            data.push_back(s[store.operands[i]]);
        write_target(s, s.bindings[store.slot].rat.value(), RatOp::store_raw, {s.plus(base, store.offset / 4 + first)},
                     data);
    }
}

// A number that no other lane on the chip has while this wave runs.
Operand place_in_return_buffer(Selection& s) {
    constexpr uint32_t waves_in_engine = 256;
    const Operand wave = s.compute(muladd_uint24, {Operand::special(sel::se_id), Operand::constant(waves_in_engine),
                                                   Operand::special(sel::hw_wave_id)});
    return s.compute(muladd_uint24, {wave, Operand::constant(wave_size), s.lane_id()});
}

void atomic_buffer(Selection& s, const ir::Instruction& atomic) {
    update_target(s, atomic, s.bindings[atomic.slot].rat.value(),
                  {s.plus(s.quarter_of(atomic.operands[0]), atomic.offset / 4)}, std::span(atomic.operands).subspan(1));
}

// A random-access target takes only whole dwords, but it can leave some bits of one as they are.
void store_part(Selection& s, const ir::Instruction& store, Operand address, uint32_t bytes) {
    const Operand shift = s.compute(lshl_int, {address, Operand::constant(3)}); // shifts count modulo 32
    const Operand ones = Operand::constant((1U << 8 * bytes) - 1);
    const Operand bits = s.compute(lshl_int, {s.compute(and_int, {s[store.operands[1]], ones}), shift});
    write_target(s, s.bindings[store.slot].rat.value(), RatOp::mskor,
                 {s.compute(lshr_int, {address, Operand::constant(2)})},
                 {bits, {}, {}, s.compute(lshl_int, {ones, shift})});
}

void access_part(Selection& s, const ir::Instruction& access) {
    const Operand address = s.plus(s[access.operands[0]], access.offset);
    const uint32_t bytes = s[access.operands.back()].number;
    if (access.op == Op::store_buffer_part)
        store_part(s, access, address, bytes);
    else
        s.emit({.kind = s.shader.interface.blocks[access.slot].written ? Node::Kind::load : Node::Kind::load_constant,
                .dst = s.define(access.result()),
                .src = {s.in_gpr(address)},
                .resource = access.slot,
                .part_bytes = static_cast<uint8_t>(bytes)});
}

}

bool reads_constant_cache(const Selection& s, const ir::Instruction& load) {
    const auto address = s.shader.values.constant_bits(load.operands[0]);
    const bool is_storage = s.shader.interface.blocks[load.slot].kind == Block::Kind::storage;
    return s.bindings[load.slot].bank && address && (!is_storage || (s.optimise && is_constant_load(s.shader, load))) &&
           uint64_t{*address} + load.offset + 4 * load.results.size() <= bank_bytes;
}

void write_target(Selection& s, unsigned rat, RatOp op, const std::vector<Operand>& index,
                  const std::vector<Operand>& data) {
    if (rat >= abi::max_rats)
        s.refuse(std::format("a shader can write to at most {} buffers and images on this target", abi::max_rats));
    const Operand address = s.gather(index), values = s.gather(data);
    s.emit({.kind = Node::Kind::store, .rat_op = op, .src = {address, values}, .resource = rat});
}

// The old value cannot come back to a register. It is left in a buffer, to be fetched once the write is acknowledged.
void update_target(Selection& s, const ir::Instruction& atomic, unsigned rat, const std::vector<Operand>& index,
                   std::span<const ir::Value> values) {
    const AtomicForms<RatOp> forms = buffer_atomics.at(size_t(atomic.atomic));
    const bool is_used = s.uses[atomic.result()] != 0;
    const RatOp op = is_used ? forms.returning : forms.silent;

    std::vector data{s[values[0]]};
    const Operand place = op == forms.returning ? place_in_return_buffer(s) : Operand{};
    if (op == forms.returning || atomic.atomic == ir::Atomic::compare_exchange)
        data.push_back(place);
    if (atomic.atomic == ir::Atomic::compare_exchange) { // Cayman compares with z, and Evergreen with w
        data.resize(s.function.generation == Generation::cayman ? 2 : 3);
        data.push_back(s[values[1]]);
    }
    write_target(s, rat, op, index, data);
    if (is_used)
        s.emit({.kind = Node::Kind::load,
                .dst = s.define(atomic.result()),
                .src = {place},
                .resource = abi::first_return_resource + rat});
}

void select_buffer_access(Selection& s, const ir::Instruction& access) {
    switch (access.op) {
    case Op::load_buffer: return load_buffer(s, access);
    case Op::store_buffer: return store_buffer(s, access);
    case Op::atomic_buffer: return atomic_buffer(s, access);
    default: return access_part(s, access);
    }
}

}
