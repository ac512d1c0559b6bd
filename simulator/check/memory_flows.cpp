// Follows undefined values through shared and scratch memory.

#include "simulator/check/memory_watch.hpp"

namespace lanewise::sim {
namespace {

uint32_t undefined_bits(const MemoryShadow& memory, const LaneAccess& access, unsigned lane) {
    const UnitMask units = (~memory.defined[access.chunk_of(lane)] & access.units_of(lane)) >> access.unit_of(lane);
    if (access.unit_bits != 0)
        return flag_of(units != 0);
    uint32_t bits = 0;
    for (const unsigned byte : EachLane{units})
        bits |= 0xffU << 8 * byte;
    return bits;
}

[[gnu::noinline]] void load_undefined(const Tracker& tracker, const MemoryShadow& memory, const LaneAccess& access,
                                      RowSlot result, LaneMask lanes) {
    Row undefined{};
    Origin origin;
    for (const unsigned lane : EachLane{access.lanes}) {
        undefined[lane] = undefined_bits(memory, access, lane);
        if (undefined[lane] == 0 || origin.kind != Origin::Kind::none)
            continue;
        origin = memory.origins.empty() ? Origin{} : memory.origins[access.chunk_of(lane)];
        if (origin.kind == Origin::Kind::none)
            origin = {access.address == 0 ? Origin::Kind::shared : Origin::Kind::scratch, uint8_t(lane),
                      tracker.op.position, (*access.offsets)[lane]};
    }
    tracker.write_bits(result, lanes, undefined, origin);
}

[[gnu::noinline]] void store_undefined(const Tracker& tracker, MemoryShadow& memory, const LaneAccess& access,
                                       const Taint& taint) {
    memory.origins.resize(memory.defined.size());
    memory.defined_bytes = 0;
    for (const unsigned lane : EachLane{taint.mask}) {
        const uint32_t bits = tracker.bits(tracker.slot_of(access.data), lane);
        for (unsigned byte = 0; byte < access.bytes; ++byte) {
            if ((bits >> 8 * byte & 0xff) == 0)
                continue;
            memory.defined[access.chunk_of(lane)] &=
                ~(UnitMask{1} << (access.unit_of(lane) + (byte >> access.unit_bits)));
            memory.origins[access.chunk_of(lane)] = taint.origin;
        }
    }
}

}

void follow_load(const Tracker& tracker, const MemoryShadow& memory, const LaneAccess& access,
                 const Footprint& footprint, RowSlot result, LaneMask lanes) {
    UnitMask undefined = 0;
    for (const Footprint::Piece& piece : footprint.all())
        undefined |= piece.units & ~memory.defined[piece.chunk];
    if (undefined != 0)
        return load_undefined(tracker, memory, access, result, lanes);
    tracker.write(result, lanes);
}

void follow_store(const Tracker& tracker, MemoryShadow& memory, const LaneAccess& access, const Footprint& footprint,
                  bool replaces) {
    for (const Footprint::Piece& piece : footprint.all())
        memory.defined[piece.chunk] |= replaces ? piece.units : 0;
    if (const Taint taint = tracker.read(tracker.slot_of(access.data), access.lanes))
        store_undefined(tracker, memory, access, taint);
}

}
