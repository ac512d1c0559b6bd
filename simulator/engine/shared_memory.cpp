// Loads, stores and atomics on the workgroup's shared memory (LDS), and on the whole chip's (GDS).

#include "simulator/access_watcher.hpp"
#include "simulator/check/memory_watch.hpp"
#include "simulator/engine/ops.hpp"
#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/engine/shared_memory.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/lanes/access-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

HWY_INLINE uint32_t own_limit(const SharedOperands& operands, Files files) { return files[operands.limit] & 0x1ffff; }
HWY_INLINE int32_t limit_of(const SharedOperands& operands, Files files) {
    return int32_t(std::min(operands.size, own_limit(operands, files)));
}

// The bytes that an instruction may reach.
struct Window {
    char* bytes;
    int32_t size;
};

HWY_INLINE Window window_of(Context& context, const SharedOperands& operands, Files files) {
    if (!operands.is_global)
        return {context.lds, limit_of(operands, files)};
    context.wait_for_earlier_groups();
    const uint32_t base = files[operands.limit] >> 16;
    return {context.space.region_at(Memory::gds_address).host(Memory::gds_address + base),
            int32_t(std::min(files[operands.limit] & 0xffff, Memory::gds_bytes - base))};
}

HWY_NOINLINE void report_outside(Context& context, const Op& op, Files files, Window window, LaneMask lanes,
                                 unsigned value) {
    Finding* finding = context.is_checking() ? context.report(op, Rule::out_of_range, lanes) : nullptr;
    if (!finding)
        return;
    const auto& operands = op.as<SharedOperands>();
    const auto base = int32_t((*files[operands.address])[first_lane(lanes)]);
    finding->message = std::format("{} accesses byte {} of shared memory, but ", context.name(op),
                                   base < 0 ? base : int64_t{base} + operands.offsets[value]);
    if (operands.is_global) {
        finding->message += std::format("its window on the global data share has {} bytes", window.size);
        finding->fix = "check the address, and the base and size in M0";
    } else if (base >= 0 && own_limit(operands, files) < operands.size) {
        finding->message += std::format("M0 limits it to {} bytes", own_limit(operands, files));
        finding->fix = "put `s_mov_b32 m0, -1` before it";
    } else {
        finding->message += std::format("the workgroup has {} bytes", operands.size);
        finding->fix = base < 0 ? "keep the address register from being negative, whatever offset is added to it"
                                : "check the index, or ask for more shared memory";
    }
}

// Returns the lanes that are out of range.
HWY_INLINE LaneMask transfer_value(Window window, const SharedOperands& operands, Files files, unsigned value,
                                   Row* result) {
    const Access& access = *operands.access;
    const uint32_t bytes = operands.value_dwords == 2 ? 8 : access.bytes;
    const Row& addresses = *files[operands.address];
    const int32_t highest = window.size - int32_t(bytes);
    Row offsets;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        offsets[lane] = offset_in_shared(addresses[lane], operands.offsets[value], bytes);
    const LaneMask outside = lanes_where([&](unsigned lane) HWY_ATTR { return int32_t(offsets[lane]) > highest; });
    const LaneMask lanes = files.pair(operands.lanes);
    const Row* data = files[operands.data[value]];
    for (uint32_t part = 0; part * access.bytes < bytes && (lanes & ~outside) != 0; ++part) {
        access.run({window.bytes + size_t{4} * part, &offsets, uint32_t(highest), lanes & ~outside, result + part,
                    data + part, files[operands.data[1]]});
    }
    return lanes & outside;
}

// Serves every instruction. Results wait in spare rows, since they may replace the address or the data.
HWY_NOINLINE void access_any(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<SharedOperands>();
    const Window window = window_of(context, operands, files);
    Row results[4];
    for (unsigned i = 0; i < operands.result_rows; ++i)
        fill_row(results[i], 0);
    for (unsigned value = 0; value < operands.values; ++value) {
        Row* result = results + size_t{value} * operands.value_dwords;
        if (const LaneMask outside = transfer_value(window, operands, files, value, result); outside != 0)
            report_outside(context, op, files, window, outside, value);
    }
    for (unsigned i = 0; i < operands.result_rows; ++i)
        write_row(files[operands.result][i], results[i], files.pair(operands.lanes));
}

template <unsigned Values, class MaybeConstRow, bool ByPattern>
HWY_INLINE bool try_dwords(const Context& context, const SharedOperands& operands, Files files) {
    const int32_t highest =
        limit_of(operands, files) - 4 - int32_t(std::max(operands.offsets[0], operands.offsets[Values - 1]));
    if (highest < 0)
        return false;
    DwordTransfer<Values, MaybeConstRow> transfer{{}, {}, *files[operands.address], uint32_t(highest), true};
    for (unsigned i = 0; i < Values; ++i) {
        transfer.bytes[i] = context.lds + operands.offsets[i];
        transfer.rows[i] = std::is_const_v<MaybeConstRow> ? files[operands.data[i]] : files[operands.result] + i;
    }
    const LaneMask lanes = files.pair(operands.lanes);
    return ByPattern ? transfer_pattern(transfer, lanes) : transfer_each(transfer, lanes);
}

template <unsigned Values, class MaybeConstRow>
HWY_NOINLINE void access_scattered(Context& context, const Op* op, Files files) {
    if (!try_dwords<Values, MaybeConstRow, false>(context, op->as<SharedOperands>(), files))
        access_any(context, *op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

// The fast path, for aligned dwords that are all in range.
template <unsigned Values, class MaybeConstRow>
HWY_FLATTEN void access_dwords(Context& context, const Op* op, Files files) {
    if (!try_dwords<Values, MaybeConstRow, true>(context, op->as<SharedOperands>(), files)) [[clang::musttail]]
        return access_scattered<Values, MaybeConstRow>(context, op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

Handler handler_for(const SharedOperands& operands) {
    const Access& access = *operands.access;
    if (access.kind == Access::Kind::atomic || access.bytes != 4 || operands.value_dwords != 1 ||
        operands.offsets[0] % 4 != 0 || operands.is_global)
        return then_next<access_any>;
    if (access.kind == Access::Kind::load)
        return operands.values == 2 ? access_dwords<2, Row> : access_dwords<1, Row>;
    return operands.values == 2 ? access_dwords<2, const Row> : access_dwords<1, const Row>;
}

void emit_access(Builder& builder, SharedOperands operands) {
    operands.access = &vectorised(*operands.access);
    builder.emit(handler_for(operands), operands);
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {
namespace {

void record_banks(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<SharedOperands>();
    for (unsigned value = 0; value < operands.values; ++value)
        watcher_of(context).note_shared(context, op, *files[operands.address], operands.offsets[value],
                                        files.pair(operands.lanes), operands.value_dwords,
                                        operands.access->kind == Access::Kind::atomic);
}

}

void ops::access_shared(Builder& builder, const SharedOperands& operands) {
    watch_shared(builder, operands);
    if (builder.is_watched)
        builder.emit(then_next<record_banks>, operands);
    LANEWISE_ON_PATH(builder.path, emit_access)(builder, operands);
}

}
#endif
