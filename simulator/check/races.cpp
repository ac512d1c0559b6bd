// Each chunk of memory has a list of the accesses that a later one could race with. An access drops those that it comes
// after and makes redundant, so the lists stay short, and shared memory's are emptied at each barrier.

#include "simulator/check/races.hpp"

#include "simulator/engine/kernel.hpp"

#include <algorithm>

namespace lanewise::sim {
namespace {

using Touch = AccessLog::Touch;
using Kind = Access::Kind;

class RaceFinder {
public:
    RaceFinder(Context& context, const Op& op, AccessLog& log, const LaneAccess& access)
        : context_(context), op_(op), log_(log), access_(access), group_(context.group->shadow),
          own_{.time = group_.time,
               .group = access.address == 0 ? 0 : number_of(context),
               .position = op.position,
               .wave = uint8_t(context.group->current),
               .kind = uint8_t(access.kind)},
          updates_freely_(access.kind == Kind::atomic && access.address == 0 && group_.heard.empty() &&
                          !context.kernel.translation.checks.has_unwaited_stores) {}

    void add(uint32_t number, UnitMask units) {
        if (number >= log_.chunks.size())
            log_.chunks.resize(number + 1);
        AccessLog::Chunk& chunk = log_.chunks[number];
        const bool loads = access_.kind == Kind::load;
        if (loads && (units & (chunk.written | ~chunk.read_elsewhere)) == 0)
            return;
        if (updates_freely_ && is_known_update(chunk, units))
            return;
        chunk.loaded_or_stored |= access_.kind == Kind::atomic ? 0 : units;
        if (const Sweep sweep = make_room(chunk, units); sweep.unordered != 0) [[unlikely]]
            examine(number, sweep.unordered, loads ? sweep.own_stores : 0);
        chunk.written |= loads ? 0 : units;
    }

private:
    struct Sweep {
        UnitMask unordered = 0; // those where a conflicting access does not come before this one
        UnitMask own_stores = 0;
    };

    // Whether the list already says all that this atomic would.
    bool is_known_update(AccessLog::Chunk& chunk, UnitMask units) const {
        if (std::exchange(chunk.last_updater, own_.wave) != own_.wave)
            chunk.updated = 0;
        const UnitMask known = (chunk.updated | chunk.updated_twice) & ~chunk.loaded_or_stored;
        chunk.updated |= units;
        return (units & ~known) == 0;
    }

    static uint32_t number_of(const Context& context) {
        const Extent &id = context.group->id, &size = context.kernel.launch.groups;
        return (id[2] * size[1] + id[1]) * size[0] + id[0];
    }

    bool is_own(const Touch& touch) const { return touch.group == own_.group && touch.wave == own_.wave; }

    bool comes_before(const Touch& touch) const {
        return touch.group == own_.group &&
               (touch.wave == own_.wave || touch.time < group_.passed_barrier ||
                (!group_.heard.empty() && touch.time < group_.heard[own_.wave][touch.wave]));
    }

    bool conflicts(const Touch& touch) const { return touch.kind != own_.kind || access_.kind == Kind::store; }

    // Of the accesses of one kind that are in no order, two stand for all: whichever wave comes next, one is another's.
    // A load or an atomic of an earlier workgroup does so alone.
    Sweep make_room(AccessLog::Chunk& chunk, UnitMask units) {
        Sweep sweep;
        UnitMask fresh = units, elsewhere = 0;
        Touch* twin = nullptr;
        for (uint32_t* link = &chunk.first; *link != AccessLog::no_touch;) {
            Touch& touch = log_.touches[*link];
            const bool is_ordered = comes_before(touch);
            const bool is_current = is_own(touch) && touch.time == own_.time;
            sweep.unordered |= !is_ordered && conflicts(touch) ? touch.units & units : 0;
            sweep.own_stores |= is_current && touch.kind == uint8_t(Kind::store) ? touch.units : 0;
            if (touch.kind == own_.kind && is_current && touch.position == own_.position) {
                twin = &touch;
            } else if (touch.kind == own_.kind && is_ordered) {
                touch.units &= ~units;
            } else if (touch.kind == own_.kind && access_.kind == Kind::store) {
                touch.units &= ~(units & elsewhere);
                elsewhere |= touch.units;
            } else if (touch.kind == own_.kind) {
                fresh &= ~(touch.units & (touch.group == own_.group ? elsewhere : touch.units));
                elsewhere |= touch.units;
                chunk.read_elsewhere |= access_.kind == Kind::load && touch.group != own_.group ? touch.units : 0;
            }
            if (touch.units == 0)
                std::tie(*link, touch.next, log_.first_free) = std::tuple(touch.next, log_.first_free, *link);
            else
                link = &touch.next;
        }
        chunk.updated_twice |= access_.kind == Kind::atomic ? elsewhere & units : 0;
        if (twin)
            twin->units |= fresh;
        else if (fresh != 0)
            push(chunk, fresh);
        return sweep;
    }

    void push(AccessLog::Chunk& chunk, UnitMask units) {
        uint32_t index = log_.first_free;
        if (index == AccessLog::no_touch) {
            index = uint32_t(log_.touches.size());
            log_.touches.push_back(own_);
        } else {
            log_.first_free = std::exchange(log_.touches[index], own_).next;
        }
        log_.touches[index].units = units;
        log_.touches[index].next = std::exchange(chunk.first, index);
    }

    // The units in which this store leaves what is there.
    UnitMask unchanged_units(uint32_t chunk) const {
        UnitMask changed = 0;
        for (const unsigned lane : EachLane{access_.lanes}) {
            if (access_.chunk_of(lane) == chunk &&
                std::memcmp(access_.memory + (*access_.offsets)[lane], &(*access_.data)[lane], access_.bytes) != 0)
                changed |= access_.units_of(lane);
        }
        return ~changed;
    }

    // Waves that all store one value do not race, and each may then read it back.
    [[gnu::noinline]] void examine(uint32_t chunk, UnitMask units, UnitMask excused) {
        const uint32_t first = log_.chunks[chunk].first;
        const UnitMask unchanged = access_.kind == Kind::store ? unchanged_units(chunk) : 0;
        for (uint32_t index = first; index != AccessLog::no_touch; index = log_.touches[index].next) {
            if (const Touch& touch = log_.touches[index]; touch.kind == uint8_t(Kind::store) && !comes_before(touch))
                excused |= touch.units & unchanged;
        }
        for (uint32_t index = first; index != AccessLog::no_touch; index = log_.touches[index].next) {
            const Touch& touch = log_.touches[index];
            const UnitMask raced = touch.units & units & ~excused;
            if (raced != 0 && conflicts(touch) && !comes_before(touch) && !std::exchange(has_reported_, true))
                report(touch, chunk, raced);
        }
    }

    std::string name_wave(const Touch& other) const {
        const Extent& size = context_.kernel.launch.groups;
        if (other.group == own_.group)
            return std::format("wave {}", other.wave);
        return std::format("workgroup ({}, {}, {})", other.group % size[0], other.group / size[0] % size[1],
                           other.group / size[0] / size[1]);
    }

    [[gnu::cold]] void report(const Touch& other, uint32_t chunk, UnitMask raced) const {
        constexpr const char *verbs[] = {"reads", "writes", "updates"}, *pasts[] = {"read", "wrote", "updated"};
        LaneMask lanes = 0;
        for (const unsigned lane : EachLane{access_.lanes})
            lanes |= access_.chunk_of(lane) == chunk && (access_.units_of(lane) & raced) != 0 ? lane_bit(lane) : 0;
        const Translation& translation = context_.kernel.translation;
        Finding* finding =
            context_.report(op_, Rule::race, lanes, Severity::error, translation.entries[other.position].address);
        if (!finding)
            return;
        const uint32_t offset = (*access_.offsets)[first_lane(lanes)];
        const std::string place = access_.address == 0 ? std::format("byte {} of shared memory,", offset)
                                                       : context_.space.describe(access_.address + offset) + ",";
        const bool is_same_group = other.group == own_.group;
        finding->message = std::format("{} {} {} {} {} {} with {}, {}", context_.name(op_), verbs[own_.kind], place,
                                       access_.address == 0 ? "which" : "where", name_wave(other), pasts[other.kind],
                                       translation.code->name(other.position),
                                       other.was_unwaited ? "and did not wait for before the barrier"
                                       : is_same_group    ? "and no barrier lies between the two"
                                                          : "and workgroups run in no fixed order");
        finding->fix = other.was_unwaited ? "put `s_waitcnt lgkmcnt(0)` before the barrier"
                       : is_same_group    ? "put a barrier between them, or make both atomic"
                                          : "give each workgroup its own part, make both atomic, or use two dispatches";
    }

    Context& context_;
    const Op& op_;
    AccessLog& log_;
    const LaneAccess& access_;
    const GroupShadow& group_;
    const Touch own_;
    const bool updates_freely_; // it is an atomic, for which an earlier one at the same place can stand
    bool has_reported_ = false;
};

}

void AccessLog::clear() {
    if (touches.empty())
        return;
    std::ranges::fill(chunks, Chunk{});
    touches.clear();
    first_free = no_touch;
}

AccessLog& BufferLogs::of(uint64_t address) {
    const auto found = std::ranges::find(by_address, address, &std::pair<uint64_t, AccessLog>::first);
    return (found != by_address.end() ? *found : by_address.emplace_back(address, AccessLog{})).second;
}

void find_races(Context& context, const Op& op, AccessLog& log, const LaneAccess& access,
                std::span<const Footprint::Piece> pieces) {
    RaceFinder finder(context, op, log, access);
    for (const Footprint::Piece& piece : pieces)
        finder.add(piece.chunk, piece.units);
}

void note_shared_atomic(Context& context, bool returns) {
    GroupShadow& shadow = context.group->shadow;
    shadow.heard.resize(context.group->waves.size() + 1);
    shadow.heard.back()[context.group->current] = ++shadow.time;
    if (returns)
        shadow.heard[context.group->current] = shadow.heard.back();
}

}
