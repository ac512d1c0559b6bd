// Describes fetches from buffers and scratch, and writes to them, to the engine.

#include "isa/r600/abi.hpp"
#include "simulator/descriptor.hpp"
#include "simulator/lanes/access.hpp"
#include "simulator/r600/emitter.hpp"
#include "simulator/r600/handlers.hpp"

#include <algorithm>

namespace lanewise::sim::r600 {
namespace {

// clang-format off
#define DOES(behaviour) nullptr
#define LOAD(type) &load_access<type>
#define ATOMIC(...) &atomic_access<arith::__VA_ARGS__>
#define RAT(mnemonic, columns, meaning, help) meaning,
// clang-format on
constexpr const Access* rat_accesses[] = {
#include "isa/r600/table/rat.inc"
};

RowSlot scaled(Emitter& emitter, RowSlot indices, ScalarSlot scale) {
    const RowSlot offsets = emitter.temporary();
    ops::scale_index(emitter, offsets, indices, scale);
    return offsets;
}

RowSlot scaled_by(Emitter& emitter, RowSlot indices, uint32_t stride) {
    return scaled(emitter, indices, emitter.constants({stride, highest_index(stride)}));
}

// Scratch and return buffers lie in the wave's own part of the scratch memory.
BufferOperands private_access(Emitter& emitter, const BufferDescriptor& descriptor, RowSlot offsets,
                              uint32_t immediate) {
    BufferOperands operands = emitter.access_at({emitter.constants(descriptor.words)}, offsets, immediate);
    operands.scalar_offset = slots::scratch_offset;
    return operands;
}

BufferOperands scratch_access(Emitter& emitter, std::optional<RowSlot> indices, uint32_t base, uint32_t element_size) {
    const uint32_t bytes = 4 * (element_size + 1);
    const RowSlot offsets =
        indices ? scaled(emitter, *indices, emitter.constants({bytes, max_scratch_bytes})) : emitter.zeros();
    return private_access(emitter, BufferDescriptor::scratch(), offsets, base * bytes);
}

BufferOperands return_buffer_access(Emitter& emitter, unsigned rat, RowSlot places, uint32_t immediate) {
    BufferDescriptor descriptor = BufferDescriptor::raw(Memory::scratch_address + emitter.return_buffers.at(rat),
                                                        emitter.launch.waves_per_group() * wave_size);
    descriptor.set_stride(4);
    BufferOperands operands = private_access(emitter, descriptor, emitter.zeros(), immediate);
    operands.index = places;
    operands.has_index = true;
    return operands;
}

// Moves the dwords of an element, as many at once as lie side by side both there and in the wave's rows.
void move_dwords(Emitter& emitter, BufferOperands operands, const std::array<RowSlot, channels>& rows,
                 const Swizzle& components, bool loads) {
    const uint32_t start = operands.immediate;
    operands.access = loads ? &load_access<uint32_t> : &store_access<uint32_t>;
    operands.returns = loads;
    for (unsigned channel = 0; channel < channels; channel += operands.rows) {
        unsigned run = 1;
        while (channel + run < channels && components[channel] + run < channels &&
               components[channel + run] == components[channel] + run && rows[channel + run] == rows[channel] + run)
            ++run;
        operands.rows = uint8_t(std::bit_floor(run));
        operands.result = operands.data[0] = rows[channel];
        operands.immediate = start + 4 * components[channel];
        if (components[channel] < channels)
            ops::access_buffer(emitter, operands);
    }
}

// An unknown format has no components.
ElementFormat format_of(const FetchInstruction& fetch) {
    using enum NumberFormat;
    const NumberFormat signed_normalised = fetch.no_zero ? snorm_no_zero : snorm;
    const NumberFormat numbers[4][2] = {{unorm, signed_normalised}, {uint, sint}, {uscaled, sscaled}, {uint, sint}};
    return r600_format(fetch.data_format, numbers[size_t(fetch.numbers)][fetch.is_signed]).value_or(ElementFormat{{0}});
}

// Whether the fetch only picks components that need no conversion.
bool is_plain(const FetchInstruction& fetch, const ElementFormat& format) {
    return (format.is_integer() || format.numbers == NumberFormat::floating) && format.byte_swap == 0 &&
           std::ranges::all_of(fetch.dst_swizzle, [&](uint8_t picked) {
               return picked > pick::one || (picked < channels && format.bits[picked] == 32);
           });
}

// The load that serves a fetch of one byte or short into one channel, if it is that.
const Access* narrow_access(const FetchInstruction& fetch, const ElementFormat& format) {
    if (!format.is_integer() || format.components() != 1 || format.bytes() > 2 || format.byte_swap != 0 ||
        std::ranges::count(fetch.dst_swizzle, 0) != 1 ||
        std::ranges::count(fetch.dst_swizzle, pick::masked) != channels - 1)
        return nullptr;
    if (format.numbers == NumberFormat::sint)
        return format.bytes() == 1 ? &load_access<int8_t> : &load_access<int16_t>;
    return format.bytes() == 1 ? &load_access<uint8_t> : &load_access<uint16_t>;
}

void load_element(Emitter& emitter, const FetchInstruction& fetch, BufferOperands operands, ElementFormat format,
                  unsigned burst = 0) {
    const std::array<RowSlot, channels> rows = destination_rows(emitter, fetch, burst);
    if (fetch.endian_swap != 0) // otherwise the resource may ask for one
        format.byte_swap = uint8_t((1 << fetch.endian_swap) - 1);
    if (emitter.listing.generation() == Generation::cayman && fetch.op == FetchOp::vfetch && !format.is_integer())
        format = apply_alpha_erratum(format);
    operands.returns = true;
    if ((operands.access = narrow_access(fetch, format))) {
        operands.result = rows[size_t(std::ranges::find(fetch.dst_swizzle, 0) - fetch.dst_swizzle.begin())];
        return ops::access_buffer(emitter, operands);
    }
    if (!is_plain(fetch, format))
        return ops::access_typed(emitter, {operands, format_constant(emitter, format), rows, fetch.dst_swizzle});
    const auto is_loaded = [](uint8_t picked) { return picked < channels; };
    RowSlot& address = operands.has_index ? operands.index : operands.offset;
    if (std::ranges::contains(rows, address) && std::ranges::count_if(fetch.dst_swizzle, is_loaded) > 1)
        address = scaled_by(emitter, address, 1);
    move_dwords(emitter, operands, rows, fetch.dst_swizzle, true);
}

void fetch_from_buffer(Emitter& emitter, const FetchInstruction& fetch) {
    if (fetch.structured != 0 || fetch.to_lds)
        return ops::refuse(emitter, "a structured fetch, or one straight into LDS");
    const RowSlot indices = source_row(emitter, fetch, 0);
    if (const unsigned rat = fetch.resource - abi::first_return_resource; emitter.return_buffers.contains(rat)) {
        if (fetch.resource_index != 0)
            return ops::refuse(emitter, "picking a return buffer with an index register");
        return load_element(emitter, fetch, return_buffer_access(emitter, rat, indices, fetch.offset),
                            fetch.use_resource_format ? ElementFormat{} : format_of(fetch));
    }
    const BufferSlots buffer = emitter.buffer(BufferKind::resource, fetch.resource, fetch.resource_index);
    const bool counts_bytes = buffer.bound && buffer.bound->stride == 1;
    const RowSlot offsets = fetch.no_stride ? emitter.zeros()
                            : counts_bytes  ? indices
                                            : scaled(emitter, indices, buffer.scale());
    BufferOperands operands = emitter.access_at(buffer, offsets, fetch.offset);
    if (!fetch.use_resource_format || buffer.bound)
        return load_element(emitter, fetch, operands,
                            fetch.use_resource_format ? buffer.bound->format : format_of(fetch));
    operands.returns = true;
    ops::access_typed(emitter, {operands, buffer.format(), destination_rows(emitter, fetch), fetch.dst_swizzle});
}

void fetch_from_scratch(Emitter& emitter, const FetchInstruction& fetch) {
    if (fetch.to_lds)
        return ops::refuse(emitter, "reading scratch memory straight into LDS");
    const auto indices = fetch.indexed ? std::optional(source_row(emitter, fetch, 0)) : std::nullopt;
    BufferOperands operands = scratch_access(emitter, indices, fetch.offset, fetch.element_size);
    const ElementFormat format = format_of(fetch);
    if (format.bytes() > 4 && !is_plain(fetch, format))
        return ops::refuse(emitter, "converting an element of scratch memory that is wider than a dword");
    for (unsigned burst = 0; burst <= fetch.burst_count; ++burst, operands.immediate += 4 * (fetch.element_size + 1U))
        load_element(emitter, fetch, operands, format, burst);
}

void count_elements(Context& /*context*/, const Op& op, Files files) {
    const auto buffer = op.as<BufferSlots>();
    files[spare_slot] =
        read_unaligned<BufferDescriptor>(&files[buffer.descriptor()]).records() / std::max(files[buffer.scale()], 1U);
}

void fetch_size(Emitter& emitter, const FetchInstruction& fetch) {
    emitter.emit(then_next<count_elements>, emitter.buffer(BufferKind::resource, fetch.resource, fetch.resource_index));
    deliver(emitter, fetch, std::array{emitter.row_of_scalar(spare_slot)});
}

RowSlot data_row(Emitter& emitter, unsigned channel, unsigned burst = 0) {
    const CfInstruction& cf = emitter.cf();
    return emitter.read_gpr(cf.gpr + burst, channel, emitter.loop_index_if(cf.gpr_relative));
}

void store_channels(Emitter& emitter, BufferOperands operands) {
    const CfInstruction& cf = emitter.cf();
    for (unsigned burst = 0; burst <= cf.burst_count; ++burst, operands.immediate += 4 * (cf.element_size + 1U)) {
        std::array<RowSlot, channels> rows{};
        Swizzle components{};
        for (unsigned channel = 0; channel < channels; ++channel) {
            const bool is_chosen = (cf.channel_mask >> channel & 1) != 0;
            components[channel] = uint8_t(is_chosen ? channel : unsigned{pick::masked});
            rows[channel] = is_chosen ? data_row(emitter, channel, burst) : RowSlot{};
            if (is_chosen && cf.rat_op == RatOp::store_raw_fdenorm) {
                const RowSlot given = std::exchange(rows[channel], emitter.staging + channel);
                ops::compute_exactly(emitter, forms_of(emitter.path, Helper::flush),
                                     AluOperands{rows[channel], {given}});
            }
        }
        move_dwords(emitter, operands, rows, components, false);
    }
}

void load_channels(Emitter& emitter, BufferOperands operands) {
    const CfInstruction& cf = emitter.cf();
    FetchInstruction fetch{.dst_gpr = cf.gpr, .dst_relative = cf.gpr_relative};
    for (uint8_t channel = 0; channel < channels; ++channel)
        fetch.dst_swizzle[channel] = (cf.channel_mask >> channel & 1) != 0 ? channel : uint8_t{pick::masked};
    for (unsigned burst = 0; burst <= cf.burst_count; ++burst, operands.immediate += 4 * (cf.element_size + 1U))
        move_dwords(emitter, operands, destination_rows(emitter, fetch, burst), fetch.dst_swizzle, true);
    emitter.finish_writes();
}

std::array<RowSlot, channels> element_rows(Emitter& emitter) {
    return {data_row(emitter, 0), data_row(emitter, 1), data_row(emitter, 2), data_row(emitter, 3)};
}

std::array<RowSlot, 2> atomic_operands(Emitter& emitter) {
    const RatOp op = emitter.cf().rat_op;
    if (op == RatOp::mskor || op == RatOp::mskor_rtn) // the mask is in w
        return {data_row(emitter, 3), data_row(emitter, 0)};
    return {data_row(emitter, 0), data_row(emitter, emitter.listing.has_cayman_channels() ? 2 : 3)};
}

// An atomic has left them in the first staging row.
void return_old_values(Emitter& emitter) {
    const CfInstruction& cf = emitter.cf();
    if (!returns_old_value(cf.rat_op))
        return;
    if (cf.rat_index != 0)
        return ops::refuse(emitter, "picking a return buffer with an index register");
    move_dwords(emitter, return_buffer_access(emitter, cf.rat, data_row(emitter, 1), 0), {emitter.staging},
                {0, pick::masked, pick::masked, pick::masked}, false);
}

void update_target(Emitter& emitter, BufferOperands operands) {
    operands.access = access_of(emitter.cf().rat_op);
    operands.data = atomic_operands(emitter);
    operands.returns = returns_old_value(emitter.cf().rat_op);
    operands.result = emitter.staging;
    ops::access_buffer(emitter, operands);
    return_old_values(emitter);
}

void write_image(Emitter& emitter, const Image& image) {
    if (!access_of(emitter.cf().rat_op))
        return emit_image_write(emitter, image, element_rows(emitter), {});
    const auto [first, second] = atomic_operands(emitter);
    emit_image_write(emitter, image, {first, second}, emitter.staging);
    return_old_values(emitter);
}

void write_target(Emitter& emitter, RowSlot indices) {
    const CfInstruction& cf = emitter.cf();
    const std::vector<BoundImage>& images = emitter.launch.image_rats;
    if (const auto bound = std::ranges::find(images, cf.rat, &BoundImage::slot);
        bound != images.end() && cf.rat_index == 0)
        return write_image(emitter, bound->image);
    const BufferSlots target = emitter.buffer(BufferKind::rat, cf.rat, cf.rat_index);
    if (cf.rat_op == RatOp::store_typed) {
        return ops::access_typed(emitter, {emitter.access_at(target, scaled(emitter, indices, target.scale())),
                                           target.format(), element_rows(emitter)});
    }
    const BufferOperands operands = emitter.access_at(target, scaled_by(emitter, indices, 4));
    if (access_of(cf.rat_op))
        update_target(emitter, operands);
    else
        store_channels(emitter, operands);
}

}

RowSlot source_row(Emitter& emitter, const FetchInstruction& fetch, unsigned number) {
    const uint8_t picked = fetch.src_swizzle[number];
    if (picked >= channels)
        return emitter.row_of_constant(picked == pick::one ? 1 : 0);
    return emitter.read_gpr(fetch.src_gpr, picked, emitter.loop_index_if(fetch.src_relative != 0));
}

std::array<RowSlot, channels> destination_rows(Emitter& emitter, const FetchInstruction& fetch, unsigned burst) {
    const std::optional<RowSlot> index = emitter.loop_index_if(fetch.dst_relative != 0);
    std::array<RowSlot, channels> rows{};
    for (unsigned channel = 0; channel < channels; ++channel) {
        if (fetch.dst_swizzle[channel] <= pick::one)
            rows[channel] = index ? emitter.write_gpr_later(fetch.dst_gpr + burst, channel, index)
                                  : emitter.gpr(fetch.dst_gpr + burst, channel);
    }
    return rows;
}

void deliver(Emitter& emitter, const FetchInstruction& fetch, std::span<const RowSlot> values, uint32_t one) {
    const std::array<RowSlot, channels> rows = destination_rows(emitter, fetch);
    for (unsigned channel = 0; channel < channels; ++channel) {
        const uint8_t picked = fetch.dst_swizzle[channel];
        if (picked <= pick::one)
            ops::copy_row(emitter, rows[channel],
                          picked < values.size() ? values[picked]
                                                 : emitter.row_of_constant(picked == pick::one ? one : 0),
                          slots::exec);
    }
}

const Access* access_of(RatOp op) { return rat_accesses[size_t(op)]; }
bool returns_old_value(RatOp op) { return op >= RatOp::nop_rtn; }

void emit_fetch(Emitter& emitter) {
    const FetchInstruction& fetch = emitter.cf().fetches[emitter.site().member];
    if (fetch.alternate_constants || fetch.fractions)
        ops::refuse(emitter, fetch.fractions ? "bc_frac_mode" : "alt_const");
    if (fetch.op == FetchOp::vfetch)
        fetch_from_buffer(emitter, fetch);
    else if (fetch.op == FetchOp::read_scratch)
        fetch_from_scratch(emitter, fetch);
    else if (fetch.op == FetchOp::get_buffer_resinfo)
        fetch_size(emitter, fetch);
    else if (info(fetch.op).format == FetchFormat::gds)
        emit_global_share_access(emitter, fetch);
    else if (info(fetch.op).format == FetchFormat::texture)
        emit_texture_fetch(emitter, fetch);
    else
        ops::refuse(emitter, info(fetch.op).mnemonic());
    emitter.finish_writes();
}

void emit_memory_access(Emitter& emitter) {
    const CfInstruction& cf = emitter.cf();
    const auto indices =
        (cf.type & CfInstruction::indexed) != 0 ? std::optional(emitter.gpr(cf.index_gpr, 0)) : std::nullopt;
    if (cf.op == CfOp::mem_scratch)
        store_channels(emitter, scratch_access(emitter, indices, cf.array_base, cf.element_size));
    else if (cf.op == CfOp::mem_scratch_read)
        load_channels(emitter, scratch_access(emitter, indices, cf.array_base, cf.element_size));
    else if (cf.op != CfOp::mem_rat && cf.op != CfOp::mem_rat_cacheless)
        ops::refuse(emitter, info(cf.op).mnemonic());
    else if (cf.rat_op != RatOp::nop)
        write_target(emitter, indices.value_or(emitter.zeros()));
}

}
