// Loads and stores whose lanes are all in range, in one raw buffer or in scratch. Each handler tries one kind of
// address, the commonest first, and otherwise does nothing and passes the op on.
// They stand here from last to first:
//
//   access_scratch, access_array, access_pattern, access_dwords or access_values, and then buffer.cpp's general one.

#include "simulator/descriptor.hpp"
#include "simulator/engine/ops.hpp"
#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/engine/buffer_shortcuts.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/lanes/access-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

void access_any_buffer(Context& context, const Op& op, Files files);

namespace {

constexpr uint32_t host_line_bytes = 64;
constexpr uint32_t waves_ahead = 2;

// The host sees too few ops ahead to overlap one wave's cache misses with another's. The place need not exist.
HWY_INLINE void prefetch(const char* bytes, uint64_t offset) {
    __builtin_prefetch(reinterpret_cast<const char*>(uintptr_t(bytes) + offset)); // NOLINT(*int-to-ptr)
}

// Where the lanes' values are.
struct Reach {
    char* bytes = nullptr;
    int64_t size = 0;             // 0 if there is no shortcut
    const Row* offsets = nullptr; // from `bytes`
    uint32_t dword_step = 4;
};

HWY_INLINE BufferDescriptor descriptor_of(const BufferOperands& operands, Files files) {
    const uint32_t* words = &files[operands.descriptor];
    return {{words[0], words[1], words[2], words[3]}};
}

HWY_INLINE Region& last_buffer_of(Context& context, const Op& op) {
    return context.last_buffers[op.position % context.last_buffers.size()];
}

template <class MaybeConstRow>
HWY_INLINE MaybeConstRow* rows_of(const BufferOperands& operands, Files files) {
    return files[std::is_const_v<MaybeConstRow> ? operands.data[0] : operands.result];
}

// The buffer is that of the first lane. LLVM's code has bases that lie outside it, even at zero. `offsets` is a place
// to put Reach::offsets.
HWY_INLINE Reach reach_buffer(Context& context, const Op& op, Files files, const BufferDescriptor& buffer,
                              Row& offsets) {
    const auto& operands = op.as<BufferOperands>();
    const Row* given = files[operands.offset];
    const unsigned first = first_lane(files.exec());
    const uint32_t high = operands.has_address ? given[1][first] : 0;
    if (operands.has_address ? !buffer.is_usable() || !holds_only(given[1], high, files.exec()) : !buffer.is_raw())
        return {};
    const int64_t skipped = int64_t{files[operands.scalar_offset]} + operands.immediate;
    const uint64_t start = buffer.base() + skipped + (uint64_t{high} << 32);
    const uint64_t address = start + given[0][first];
    Region& region = last_buffer_of(context, op);
    if (!region.holds(address) && address < Memory::scratch_address)
        region = context.space.region_at(address);
    if ((start & (operands.access->bytes - 1)) != 0 || !region.holds(address))
        return {};
    const auto lowest = uint32_t(std::max<int64_t>(int64_t(region.address - start), 0));
    if (lowest != 0) {
        Row moved;
        for (unsigned lane = 0; lane < wave_size; ++lane)
            moved[lane] = given[0][lane] - lowest;
        copy_row(offsets, moved);
    }
    const int64_t allowed = operands.has_address ? int64_t{1} << 32 : buffer.records() - skipped;
    return {region.host(start + lowest), std::min(allowed, int64_t(region.address + region.size - start)) - lowest,
            lowest != 0 ? &offsets : given};
}

template <unsigned Dwords, class MaybeConstRow>
HWY_INLINE bool try_dwords(const BufferOperands& operands, Files files, const Reach& reach) {
    const int64_t highest = reach.size - 4 - reach.dword_step * (Dwords - 1);
    if (highest < 0)
        return false;
    DwordTransfer<Dwords, MaybeConstRow> transfer{{}, {}, *reach.offsets, uint32_t(highest)};
    for (unsigned i = 0; i < Dwords; ++i) {
        transfer.bytes[i] = reach.bytes + size_t{reach.dword_step} * i;
        transfer.rows[i] = rows_of<MaybeConstRow>(operands, files) + i;
    }
    const bool may_have_pattern = reach.dword_step == 4;
    return (may_have_pattern && transfer_pattern(transfer, files.exec())) || transfer_each(transfer, files.exec());
}

// Scratch is rows, like registers. One element of all lanes is a whole row.
template <unsigned Dwords, class MaybeConstRow>
HWY_INLINE bool try_scratch(Context& context, const BufferOperands& operands, Files files) {
    const BufferDescriptor buffer = descriptor_of(operands, files);
    const uint64_t start = buffer.base() + files[operands.scalar_offset];
    const Region& region = context.space.scratch();
    if (start % 4 != 0 || !region.holds(start))
        return false;
    const int64_t size =
        std::min(int64_t{buffer.records()} - files[operands.scalar_offset], int64_t(region.bytes_from(start)));
    const LaneMask lanes = files.exec();
    const Row& given = *files[operands.offset];
    const auto row_at = [immediate = operands.immediate](uint32_t offset)
                            HWY_ATTR { return ((offset + immediate) & ~3U) * wave_size; };
    if (const uint32_t first = given[first_lane(lanes)]; holds_only(given, first, lanes)) {
        if (int64_t{row_at(first)} + Dwords * int64_t{sizeof(Row)} > size)
            return false;
        for (unsigned i = 0; i < Dwords; ++i)
            transfer_array<uint32_t, 1>(region.host(start) + row_at(first) + i * sizeof(Row),
                                        rows_of<MaybeConstRow>(operands, files) + i, lanes, true);
        return true;
    }
    Row offsets;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        offsets[lane] = row_at(given[lane]) + 4 * lane;
    return try_dwords<Dwords, MaybeConstRow>(operands, files, {region.host(start), size, &offsets, sizeof(Row)});
}

template <unsigned Dwords, class MaybeConstRow>
HWY_NOINLINE HWY_FLATTEN void access_dwords(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<BufferOperands>();
    Row offsets;
    const Reach reach = reach_buffer(context, op, files, descriptor_of(operands, files), offsets);
    if (!try_dwords<Dwords, MaybeConstRow>(operands, files, reach))
        access_any_buffer(context, op, files);
}

// Bytes, shorts and atomics on dwords.
HWY_NOINLINE HWY_FLATTEN void access_values(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<BufferOperands>();
    const uint32_t bytes = operands.access->bytes;
    Row offsets;
    const Reach reach = reach_buffer(context, op, files, descriptor_of(operands, files), offsets);
    const auto highest = uint32_t(reach.size - bytes);
    if (reach.size < bytes || !all_at_most(*reach.offsets, files.exec(), highest))
        return access_any_buffer(context, op, files);
    Row aligned;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        aligned[lane] = (*reach.offsets)[lane] & ~(bytes - 1);
    Row unwanted;
    const bool is_atomic = operands.access->kind == Access::Kind::atomic;
    (is_atomic ? take_turn(context, operands) : operands.access->run)(
        {reach.bytes, &aligned, highest, files.exec(), operands.returns ? files[operands.result] : &unwanted,
         files[operands.data[0]], files[operands.data[1]]});
}

void access_atomic(Context& context, const Op& op, Files files) {
    if (files.exec() != 0)
        access_values(context, op, files);
}

template <class T, unsigned Count, class MaybeConstRow>
HWY_NOINLINE void access_other(Context& context, const Op* op, Files files) {
    if constexpr (sizeof(T) != 4)
        access_values(context, *op, files);
    else
        access_dwords<Count, MaybeConstRow>(context, *op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

// The lanes are at consecutive elements of an array, so one range check serves them all. The buffer is the one that the
// instruction reached last.
template <class T, unsigned Count, class MaybeConstRow>
HWY_INLINE bool try_array(Context& context, const Op& op, Files files, LaneMask lanes) {
    constexpr uint32_t stride = sizeof(T) * Count, bytes = stride * wave_size;
    const auto& operands = op.as<BufferOperands>();
    const Row* given = files[operands.offset];
    uint32_t start = 0;
    if (!has_stride<stride>(*given, lanes, UINT32_MAX, start))
        return false;
    const BufferDescriptor buffer = descriptor_of(operands, files);
    uint64_t offset = uint64_t{files[operands.scalar_offset]} + operands.immediate + start;
    if (operands.has_address) {
        const uint32_t high = given[1][first_lane(lanes)];
        if (!buffer.is_usable() || !holds_only(given[1], high, lanes))
            return false;
        offset += uint64_t{high} << 32;
    } else if (!buffer.is_raw() || offset + bytes > buffer.records()) {
        return false;
    }
    const uint64_t address = buffer.base() + offset;
    const Region& region = last_buffer_of(context, op);
    if (address % sizeof(T) != 0 || region.bytes_from(address) < bytes)
        return false;
    for (uint32_t line = 0; line < bytes; line += host_line_bytes)
        prefetch(region.host(address), waves_ahead * bytes + line);
    return transfer_array<T, Count>(region.host(address), rows_of<MaybeConstRow>(operands, files), lanes, false);
}

// Any pattern of single dwords, in a buffer that the descriptor points into.
template <class MaybeConstRow>
HWY_INLINE bool try_own_buffer(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<BufferOperands>();
    const BufferDescriptor buffer = descriptor_of(operands, files);
    const int64_t skipped = int64_t{files[operands.scalar_offset]} + operands.immediate;
    const uint64_t start = buffer.base() + skipped;
    const Region& region = last_buffer_of(context, op);
    const Row* given = files[operands.offset];
    if (start % 4 != 0 || !region.holds(start) ||
        !(operands.has_address ? buffer.is_usable() && holds_only(given[1], 0, files.exec()) : buffer.is_raw()))
        return false;
    const int64_t allowed = operands.has_address ? int64_t{1} << 32 : buffer.records() - skipped;
    const int64_t highest = std::min(allowed, int64_t(region.bytes_from(start))) - 4;
    const DwordTransfer<1, MaybeConstRow> transfer{
        {region.host(start)}, {rows_of<MaybeConstRow>(operands, files)}, *given, uint32_t(highest)};
    return highest >= 0 && (transfer_pattern(transfer, files.exec()) || transfer_each(transfer, files.exec()));
}

template <class T, unsigned Count, class MaybeConstRow>
HWY_NOINLINE HWY_FLATTEN void access_pattern(Context& context, const Op* op, Files files) {
    const LaneMask lanes = files.exec();
    bool is_done = lanes == 0;
    if constexpr (sizeof(T) == 4 && Count == 1)
        is_done = is_done || try_own_buffer<MaybeConstRow>(context, *op, files);
    else
        is_done = is_done || (lanes != all_lanes && try_array<T, Count, MaybeConstRow>(context, *op, files, lanes));
    if (!is_done) [[clang::musttail]]
        return access_other<T, Count, MaybeConstRow>(context, op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

// Each lane has `Count` values of type T.
template <class T, unsigned Count, class MaybeConstRow>
HWY_NOINLINE HWY_FLATTEN void access_array(Context& context, const Op* op, Files files) {
    if (files.exec() != all_lanes || !try_array<T, Count, MaybeConstRow>(context, *op, files, all_lanes))
        [[clang::musttail]]
        return access_pattern<T, Count, MaybeConstRow>(context, op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

template <unsigned Dwords, class MaybeConstRow>
HWY_FLATTEN void access_scratch(Context& context, const Op* op, Files files) {
    const auto& operands = op->as<BufferOperands>();
    if (files.exec() == 0 || !descriptor_of(operands, files).interleaves_lanes() ||
        !try_scratch<Dwords, MaybeConstRow>(context, operands, files)) [[clang::musttail]]
        return access_array<uint32_t, Dwords, MaybeConstRow>(context, op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

Handler shortcut_for(const BufferOperands& operands, bool has_scratch) {
    static constexpr struct {
        const Access* access;
        unsigned rows;
        Handler handler;
        Handler scratch_first = handler;
    } shortcuts[] = {{&load_access<uint32_t>, 1, access_array<uint32_t, 1, Row>, access_scratch<1, Row>},
                     {&load_access<uint32_t>, 2, access_array<uint32_t, 2, Row>, access_scratch<2, Row>},
                     {&load_access<uint32_t>, 4, access_array<uint32_t, 4, Row>, access_scratch<4, Row>},
                     {&load_access<uint16_t>, 1, access_array<uint16_t, 1, Row>},
                     {&load_access<int16_t>, 1, access_array<int16_t, 1, Row>},
                     {&load_access<uint8_t>, 1, access_array<uint8_t, 1, Row>},
                     {&load_access<int8_t>, 1, access_array<int8_t, 1, Row>},
                     {&store_access<uint32_t>, 1, access_array<uint32_t, 1, const Row>, access_scratch<1, const Row>},
                     {&store_access<uint32_t>, 2, access_array<uint32_t, 2, const Row>, access_scratch<2, const Row>},
                     {&store_access<uint32_t>, 4, access_array<uint32_t, 4, const Row>, access_scratch<4, const Row>},
                     {&store_access<uint16_t>, 1, access_array<uint16_t, 1, const Row>},
                     {&store_access<uint8_t>, 1, access_array<uint8_t, 1, const Row>}};
    if (operands.has_index)
        return nullptr;
    if (operands.access->kind == Access::Kind::atomic && operands.access->bytes == 4)
        return then_next<access_atomic>;
    for (const auto& [access, rows, handler, scratch_first] : shortcuts) {
        if (access == operands.access && rows == operands.rows)
            return has_scratch && !operands.has_address ? scratch_first : handler;
    }
    return nullptr;
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {

Handler buffer_shortcut(const Builder& builder, const BufferOperands& operands) {
    return LANEWISE_ON_PATH(builder.path, shortcut_for)(operands, builder.has_scratch);
}

}
#endif
