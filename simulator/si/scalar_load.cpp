// SMRD: loads into SGPRs, from an address or through a buffer descriptor.

#include "simulator/access_watcher.hpp"
#include "simulator/check/flows.hpp"
#include "simulator/descriptor.hpp"
#include "simulator/si/behaviours.hpp"

namespace lanewise::sim::si {
namespace {

struct ScalarLoadOperands {
    ScalarSlot dst;
    ScalarSlot base; // an address or a descriptor
    ScalarSlot offset;
    uint32_t dwords;
};

struct Request {
    uint64_t address;
    uint64_t offset;
    uint64_t size; // what the descriptor allows, in bytes
};

template <bool FromBuffer>
Request request_of(const ScalarLoadOperands& operands, Files files) {
    const uint64_t offset = files[operands.offset];
    if constexpr (!FromBuffer)
        return {(files.halves(operands.base) + offset) & ~uint64_t{3}, offset, UINT64_MAX};
    const auto buffer = read_unaligned<BufferDescriptor>(&files[operands.base]);
    return {(buffer.base() + offset) & ~uint64_t{3}, offset & ~uint64_t{3},
            uint64_t{buffer.records()} * std::max(buffer.stride(), 1U)};
}

// Compilers widen loads past a buffer's end on purpose, so only a first dword out there is worth a warning.
template <bool FromBuffer>
[[gnu::noinline]] void load_dword_by_dword(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<ScalarLoadOperands>();
    const Request request = request_of<FromBuffer>(operands, files);
    std::optional<uint64_t> missed;
    for (uint64_t i = 0; i < operands.dwords; ++i) {
        const uint64_t address = request.address + 4 * i;
        const Region& region = context.space.region_at(address);
        const bool in_range = request.offset + 4 * i < request.size;
        files[ScalarSlot(operands.dst + i)] =
            in_range && region.size != 0 ? read_unaligned<uint32_t>(region.host(address)) : 0;
        if (in_range && region.size == 0 && !missed)
            missed = address;
    }
    if (request.offset >= request.size)
        context.report_past_buffer(op, 0, uint32_t(request.offset), uint32_t(request.size), false);
    if (missed)
        context.report_no_buffer(op, 0, *missed);
}

template <bool FromBuffer, unsigned Dwords>
void load(Context& context, const Op* op, Files files) {
    constexpr unsigned bytes = 4 * Dwords;
    const Request request = request_of<FromBuffer>(op->as<ScalarLoadOperands>(), files);
    const Region& region = context.space.recent_region_near(request.address);
    if (region.bytes_from(request.address) < bytes || request.offset + bytes > request.size) [[unlikely]]
        [[clang::musttail]] return then_next<load_dword_by_dword<FromBuffer>>(context, op, files);
    std::memcpy(&files[op->as<ScalarLoadOperands>().dst], region.host(request.address), bytes);
    [[clang::musttail]] return run_next(context, op, files);
}

template <bool FromBuffer>
void record_load(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<ScalarLoadOperands>();
    if (const Request request = request_of<FromBuffer>(operands, files); request.offset < request.size)
        watcher_of(context).note_scalars(context, op, request.address, 4 * operands.dwords);
}

template <bool FromBuffer>
constexpr Handler loads[] = {load<FromBuffer, 1>, load<FromBuffer, 2>, load<FromBuffer, 4>, load<FromBuffer, 8>,
                             load<FromBuffer, 16>};

}

void behaviours::scalar_load(Emitter& emitter) {
    const Instruction& instruction = emitter.instruction();
    const bool from_buffer = bool(emitter.row().profile[Slot::resource]);
    const uint32_t dwords = emitter.row().profile[Slot::dst].dwords;
    const int size = std::countr_zero(dwords);
    const ScalarLoadOperands operands{emitter.scalar(Slot::dst),
                                      emitter.scalar(from_buffer ? Slot::resource : Slot::address),
                                      instruction.soffset.is_none() ? emitter.constant(uint64_t{4} * instruction.offset)
                                                                    : emitter.scalar(Slot::soffset),
                                      dwords};
    flows::require_scalars(emitter, from_buffer ? Sink::descriptor : Sink::address,
                           {operands.base, uint8_t(from_buffer ? 3 : 2)});
    flows::require_scalars(emitter, Sink::address, {operands.offset, 1});
    flows::define_scalars(emitter, {operands.dst, uint8_t(dwords)});
    if (emitter.is_watched)
        emitter.emit(from_buffer ? then_next<record_load<true>> : then_next<record_load<false>>, operands);
    emitter.emit(from_buffer ? loads<true>[size] : loads<false>[size], operands);
}

}
