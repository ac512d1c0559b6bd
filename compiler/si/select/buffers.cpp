// Buffer accesses. A uniform load of data that the dispatch never writes goes through the scalar cache, in the widest
// pieces there are. Everything else uses the vector unit: the scalar cache would not see a store.
#include "compiler/si/select/selection.hpp"
#include "isa/si/abi.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using ir::Op;

// By the logarithm of the width.
constexpr std::array pointer_loads{s_load_dword, s_load_dwordx2, s_load_dwordx4, s_load_dwordx8, s_load_dwordx16};
constexpr std::array scalar_loads{s_buffer_load_dword, s_buffer_load_dwordx2, s_buffer_load_dwordx4,
                                  s_buffer_load_dwordx8, s_buffer_load_dwordx16};
constexpr std::array vector_loads{buffer_load_dword, buffer_load_dwordx2, buffer_load_dwordx4};
constexpr std::array vector_stores{buffer_store_dword, buffer_store_dwordx2, buffer_store_dwordx4};

// In the order of ir::Atomic.
constexpr std::array buffer_atomics{buffer_atomic_add,  buffer_atomic_smin,   buffer_atomic_smax, buffer_atomic_umin,
                                    buffer_atomic_umax, buffer_atomic_and,    buffer_atomic_or,   buffer_atomic_xor,
                                    buffer_atomic_swap, buffer_atomic_cmpswap};

constexpr uint32_t largest_scalar_offset = 255 * 4;
constexpr unsigned descriptor_dwords = abi::descriptor_bytes / 4;

// Descriptors stay in SGPRs from the start, unless that would take about half of them.
constexpr size_t most_resident_descriptors = 12;

struct Piece {
    unsigned first;
    unsigned dwords;

    size_t log_width() const { return std::countr_zero(dwords); }
};

std::vector<Piece> cut(size_t dwords, size_t widest) {
    std::vector<Piece> pieces;
    for (unsigned first = 0; first < dwords; first += pieces.back().dwords)
        pieces.push_back({first, static_cast<unsigned>(std::bit_floor(std::min(dwords - first, widest)))});
    return pieces;
}

// `from` is a pointer or a descriptor.
Ref load_scalar_piece(Selection& s, Ref from, Ref base, uint32_t offset, Piece piece) {
    offset += 4 * piece.first + (base.is_constant() ? base.bits : 0);
    Ref in_register;
    if (!base.is_constant())
        in_register = offset == 0 ? base
                                  : s.scalar(s_add_i32, s.function.make_temp(scalar_file), base,
                                             Ref::constant(offset))[Slot::dst];
    else if (offset > largest_scalar_offset)
        in_register = s.in_sgpr(Ref::constant(offset));

    const bool by_pointer = from.size == 2;
    const Ref dst = s.function.make_temp(scalar_file, piece.dwords);
    s.emit((by_pointer ? pointer_loads : scalar_loads).at(piece.log_width()),
           {{Slot::dst, dst}, {by_pointer ? Slot::address : Slot::resource, from}, {Slot::soffset, in_register}})
        .base.offset = in_register.is_temp() ? 0 : offset / 4;
    return dst;
}

Ref load_descriptors(Selection& s, uint32_t first_slot, Piece piece) {
    std::string remark = piece.dwords == descriptor_dwords ? "descriptor of" : "descriptors of";
    for (unsigned dword = piece.first; dword < piece.first + piece.dwords; dword += descriptor_dwords)
        remark += std::format("{} {}", dword == piece.first ? "" : ",",
                              s.shader.interface.blocks[first_slot + dword / descriptor_dwords].name);
    return load_from_table(s, abi::DescriptorTable::block(first_slot) + 4 * piece.first, piece.dwords, remark);
}

// A fixed place among the push constants needs no range check, and so no descriptor.
bool goes_by_pointer(const Selection& s, const ir::Instruction& access) {
    return access.op == Op::load_buffer && s.shader.interface.blocks[access.slot].kind == Block::Kind::push_constant &&
           !s.shader.values.is_computed(access.operands[0]);
}

void emit_access(Selection& s, Opcode opcode, Binding value, Ref resource, VectorAddress address, bool glc) {
    s.emit({.base = {.opcode = opcode, .offset = uint16_t(address.offset), .offen = address.base.is_temp(), .glc = glc},
            .operands = {
                value, {Slot::address, address.base}, {Slot::resource, resource}, {Slot::soffset, Ref::constant(0)}}});
}

void bind_results(Selection& s, const ir::Instruction& load, Piece piece, Ref loaded) {
    for (unsigned i = 0; i < piece.dwords; ++i)
        s.bind(load.results[piece.first + i], loaded.part(i));
}

}

Ref load_from_table(Selection& s, uint32_t offset, unsigned dwords, std::string remark) {
    const Ref table = s.function.input(sgpr(abi::descriptor_table), 2);
    const Ref loaded = load_scalar_piece(s, table, Ref::constant(0), offset, {0, dwords});
    s.last_emitted().remark = std::move(remark);
    return loaded;
}

VectorAddress split_address(Selection& s, Ref base, uint32_t offset, uint32_t span, uint32_t largest) {
    if (base.is_constant())
        offset += std::exchange(base, {}).bits;
    if (uint64_t{offset} + span <= largest)
        return {base.is_temp() ? s.in_vgpr(base) : base, offset};
    if (!base.is_temp())
        return {s.in_vgpr(Ref::constant(offset)), 0};
    const Ref sum = s.function.make_temp(vector_file);
    emit_vector(s, v_add_i32, {}, sum, {{Ref::constant(offset)}, {base}});
    return {sum, 0};
}

BufferSelector::BufferSelector(Selection& s) : s_(s), descriptors_(s.shader.interface.blocks.size()) {
    std::vector<bool> needed(descriptors_.size() + 1);
    for_each_instruction(s.shader.body, [&](const ir::Instruction& each) {
        if (handles(each.op) && !goes_by_pointer(s, each))
            needed[each.slot] = true;
    });
    if (size_t(std::ranges::count(needed, true)) > most_resident_descriptors)
        return;
    for (uint32_t first = 0, end = 0; first < descriptors_.size(); first = ++end) {
        while (needed[end])
            ++end;
        for (const Piece piece : cut(size_t{end - first} * descriptor_dwords, 16)) {
            const Ref loaded = load_descriptors(s, first, piece);
            for (unsigned dword = 0; dword < piece.dwords; dword += descriptor_dwords)
                descriptors_[first + (piece.first + dword) / descriptor_dwords] = loaded.part(dword, descriptor_dwords);
        }
    }
}

bool BufferSelector::handles(Op op) {
    return op == Op::load_buffer || op == Op::store_buffer || op == Op::atomic_buffer || op == Op::buffer_size ||
           op == Op::load_buffer_part || op == Op::store_buffer_part;
}

Ref BufferSelector::descriptor(uint32_t slot) {
    return descriptors_[slot].is_temp() ? descriptors_[slot] : load_descriptors(s_, slot, {0, descriptor_dwords});
}

void BufferSelector::load_scalars(const ir::Instruction& load) {
    const Ref from =
        goes_by_pointer(s_, load) ? s_.function.input(sgpr(abi::push_constants), 2) : descriptor(load.slot);
    const Ref address = s_[load.operands[0]], base = address.is_constant() ? address : s_.in_sgpr(address);
    for (const Piece piece : cut(load.results.size(), 16))
        bind_results(s_, load, piece, load_scalar_piece(s_, from, base, load.offset, piece));
}

// An SGPR offset would save a move for a uniform address, but gfx6 checks ranges wrongly when there is one.
void BufferSelector::access_buffer(const ir::Instruction& access) {
    const std::span values = std::span(access.operands).subspan(1);
    const size_t dwords = access.op == Op::store_buffer ? values.size() : access.results.size();
    const Ref resource = descriptor(access.slot);
    const VectorAddress address =
        split_address(s_, s_[access.operands[0]], access.offset, 4 * uint32_t(dwords - 1), largest_buffer_offset);
    const auto emit = [&](Opcode opcode, Binding value, Piece piece, bool glc) {
        emit_access(s_, opcode, value, resource, {address.base, address.offset + 4 * piece.first}, glc);
        return value.ref;
    };
    for (const Piece piece : cut(dwords, 4)) {
        if (access.op == Op::load_buffer) {
            const Ref dst = s_.function.make_temp(vector_file, piece.dwords);
            bind_results(s_, access, piece,
                         emit(vector_loads.at(piece.log_width()), {Slot::dst, dst}, piece, access.coherent));
        } else if (access.op == Op::store_buffer) {
            const Ref data = s_.gather(values.subspan(piece.first, piece.dwords));
            emit(vector_stores.at(piece.log_width()), {Slot::data, data}, piece, access.coherent);
        } else {
            const bool returns = s_.uses[access.result()] != 0;
            bind_results(
                s_, access, piece,
                emit(buffer_atomics.at(size_t(access.atomic)), {Slot::data, s_.gather(values)}, piece, returns));
        }
    }
}

void BufferSelector::access_part(const ir::Instruction& access) {
    const bool loads = access.op == Op::load_buffer_part, is_byte = s_[access.operands.back()].bits == 1;
    const Ref resource = descriptor(access.slot);
    const VectorAddress address = split_address(s_, s_[access.operands[0]], access.offset, 0, largest_buffer_offset);
    const Binding value = loads ? Binding{Slot::dst, s_.define(access.result())}
                                : Binding{Slot::data, s_.in_vgpr(s_[access.operands[1]])};
    const Opcode opcode =
        loads ? (is_byte ? buffer_load_ubyte : buffer_load_ushort) : (is_byte ? buffer_store_byte : buffer_store_short);
    emit_access(s_, opcode, value, resource, address, access.coherent);
}

void BufferSelector::select(const ir::Instruction& access) {
    constexpr unsigned num_records = 2; // in a raw buffer's descriptor, its size in bytes
    if (access.op == Op::buffer_size)
        s_.bind(access.result(), descriptor(access.slot).part(num_records));
    else if (access.op == Op::load_buffer && s_.is_scalar[access.result()])
        load_scalars(access);
    else if (has(access.op, ir::trait::narrow))
        access_part(access);
    else
        access_buffer(access);
}

}
