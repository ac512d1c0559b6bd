// The operations of the local data share, which ALU instructions start, and their twins in the global one.

#include "simulator/lanes/access.hpp"
#include "simulator/r600/emitter.hpp"

#include <algorithm>

namespace lanewise::sim::r600 {

FixedList<RowSlot, 2> emit_shared_access(Emitter& emitter, const SharedRequest& request) {
    using enum AluOp;
    const auto [a, b, c] = request.sources;
    FixedList<RowSlot, 2> results;
    const auto access = [&](const Access& what, RowSlot address, uint32_t dwords, std::array<RowSlot, 2> data) {
        const bool returns = info(request.op).has(flag::fills_a) && what.kind != Access::Kind::store;
        if (returns)
            results.push_back(emitter.pool.take(emitter));
        if (returns && request.lanes != slots::exec) // the row may have had any use before
            ops::copy_row(emitter, results[results.size() - 1], emitter.zeros(), slots::exec);
        ops::access_shared(emitter, {.access = &what,
                                     .result = returns ? results[results.size() - 1] : RowSlot{},
                                     .address = address,
                                     .data = data,
                                     .offsets = {request.base + 4 * dwords},
                                     .lanes = request.lanes,
                                     .limit = emitter.constant(0xffff),
                                     .size = emitter.lds_bytes,
                                     .result_rows = returns,
                                     .is_global = request.is_global});
    };
    const Access& own = *access_of(request.op);
    access(own, a, 0, {b, c});
    if (request.op == lds_write_rel || request.op == lds_xchg_rel_ret || request.op == lds_read_rel_ret)
        access(own, a, request.second_offset, {c});
    else if (request.op == lds_write2 || request.op == lds_xchg2_ret)
        access(own, a, 64U * request.second_offset, {c});
    else if (request.op == lds_read2_ret)
        access(own, b, 0, {});
    else if (request.op == lds_readwrite_ret)
        access(store_access<uint32_t>, b, 0, {c});
    return results;
}

// With `consume`, the address counts from the append counter of a UAV. Counter n is dword n.
void emit_global_share_access(Emitter& emitter, const FetchInstruction& fetch) {
    const uint16_t opcode = info(fetch.op).on(emitter.listing.generation()).opcode;
    const auto* twin = std::ranges::find_if(table::alu, [&](const AluInfo& row) {
        return row.form == AluForm::lds && row.on(emitter.listing.generation()).opcode == opcode;
    });
    if (twin == std::end(table::alu))
        return ops::refuse(emitter, info(fetch.op).mnemonic());
    if (fetch.resource_index != 0 || fetch.broadcast_first || fetch.src_relative > 1 || fetch.dst_relative > 1)
        return ops::refuse(emitter, "an index register, a shared GPR or a broadcast with the global data share");
    emitter.memory.provide_gds();
    const FixedList<RowSlot, 2> results = emit_shared_access(
        emitter,
        {.op = AluOp(twin - std::begin(table::alu)),
         .sources = {source_row(emitter, fetch, 0), source_row(emitter, fetch, 1), source_row(emitter, fetch, 2)},
         .base = fetch.consume ? 4U * fetch.resource : 0,
         .second_offset = fetch.second_src_gpr,
         .is_global = true});
    if (!results.empty())
        deliver(emitter, fetch, results);
    for (const RowSlot row : results)
        emitter.pool.give_back(row);
}

}
