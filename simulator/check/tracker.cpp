#include "simulator/check/tracker.hpp"

#include "simulator/engine/kernel.hpp"

#include <algorithm>

namespace lanewise::sim {
namespace {

using Kind = Origin::Kind;

constexpr const char* phrases[] = {"stores an undefined value",
                                   "exports an undefined value",
                                   "has an undefined address",
                                   "has an undefined descriptor",
                                   "has an undefined index",
                                   "depends on M0, which is undefined",
                                   "branches on an undefined value",
                                   "lets an undefined value decide which lanes run",
                                   "lets an undefined value decide which pixels are discarded",
                                   "sets the mode from an undefined value"};

std::string row_name(const Translation& translation, size_t row) {
    const auto number = std::ranges::find(translation.row_of_register, row) - translation.row_of_register.begin();
    return translation.code->vector_name(uint32_t(number));
}

std::string fix_for(const Origin& origin, Sink sink, const Translation& translation) {
    switch (origin.kind) {
    case Kind::shared: return "store to that part of shared memory first, with a barrier between if another wave does";
    case Kind::scratch: return "give that variable or element a value first";
    case Kind::idle_lane: return "keep whole quads running, as `s_wqm_b64 exec, exec` does, until the last derivative";
    case Kind::other_lane:
        return std::format("write {} while lane {} is active, or skip this code when that lane is not",
                           row_name(translation, origin.place), origin.lane);
    case Kind::scalar:
        return sink == Sink::limit ? "set M0 first: to -1 for shared memory, or to the primitive mask for interpolation"
                                   : std::format("write {} first, or give it a start value under `registers`",
                                                 translation.code->scalar_name(origin.place));
    default:
        return std::format("give {}, or the variable that it holds, a value on every path that leads here",
                           row_name(translation, origin.place));
    }
}

}

Origin& Tracker::origin_at(size_t index) const {
    if (shadow.origins.empty()) {
        shadow.origins.resize(shadow.lanes.size() + slots::reset_count);
        shadow.partial.assign(shadow.lanes.size(), 0);
    }
    return shadow.origins[index];
}

Origin Tracker::origin_of(RowSlot row, LaneMask undefined, Kind kind) const {
    if (!shadow.origins.empty() && shadow.origins[row.index()].kind != Kind::none)
        return shadow.origins[row.index()];
    return {kind, uint8_t(first_lane(undefined)), op.position, row.index()};
}

Taint Tracker::read_across(RowSlot row, LaneMask lanes) const {
    const LaneMask undefined = shadow.lanes[row.index()] & lanes;
    if (!shadow.latest.empty())
        warn_of_older_value(row, lanes & ~undefined & ~shadow.latest[row.index()].lanes);
    return undefined == 0 ? Taint{} : Taint{undefined, origin_of(row, undefined, Kind::other_lane)};
}

void Tracker::warn_of_older_value(RowSlot row, LaneMask skipped) const {
    const Translation& translation = context.kernel.translation;
    if (skipped == 0 || row.index() >= translation.register_rows)
        return;
    const uint32_t writer = shadow.latest[row.index()].position;
    Finding* finding =
        context.report(op, Rule::undefined_value, skipped, Severity::warning, translation.entries[writer].address);
    if (!finding)
        return;
    finding->message =
        std::format("{} reads lane {} of {}, which {} skipped, and so gets an older value", context.name(op),
                    first_lane(skipped), row_name(translation, row.index()), translation.code->name(writer));
    finding->fix = "if the new value is meant, write it while that lane is active";
}

uint32_t Tracker::bits(RowSlot row, unsigned lane) const {
    if ((shadow.lanes[row.index()] & lane_bit(lane)) == 0)
        return 0;
    const bool is_partial = !shadow.origins.empty() && (shadow.partial[row.index()] & lane_bit(lane)) != 0;
    return is_partial ? shadow.bits[row.index()][lane] : UINT32_MAX;
}

Taint Tracker::read_scalar(ScalarSlot slot, unsigned dwords) const {
    const uint64_t undefined = dwords == 2 ? read_unaligned<uint64_t>(&shadow.scalars[slot]) : shadow.scalars[slot];
    if (undefined == 0)
        return {};
    const ScalarSlot half = slot + (uint32_t(undefined) == 0);
    if (!shadow.origins.empty() && shadow.origins[shadow.lanes.size() + half].kind != Kind::none)
        return {undefined, shadow.origins[shadow.lanes.size() + half]};
    return {undefined, {Kind::scalar, 0, op.position, half}};
}

void Tracker::spoil(RowSlot row, const Taint& taint) const {
    origin_at(row.index()) = taint.origin;
    shadow.partial[row.index()] &= ~taint.mask;
    shadow.proofs.era += (taint.mask & ~shadow.lanes[row.index()]) != 0;
}

void Tracker::write_bits(RowSlot row, LaneMask lanes, const Row& undefined, const Origin& origin) const {
    LaneMask any = 0, partial = 0;
    for (const unsigned lane : EachLane{lanes}) {
        any |= undefined[lane] != 0 ? lane_bit(lane) : 0;
        partial |= undefined[lane] != 0 && undefined[lane] != UINT32_MAX ? lane_bit(lane) : 0;
    }
    write(row, lanes, {any, origin});
    if (partial == 0)
        return;
    shadow.bits.resize(shadow.lanes.size());
    shadow.partial[row.index()] |= partial;
    copy_lanes(shadow.bits[row.index()], undefined, partial);
}

// EXEC is never left undefined, since everything depends on it.
void Tracker::write_scalar(ScalarSlot slot, unsigned dwords, const Taint& taint) const {
    if (taint && slot / 2 == slots::exec / 2)
        return require({(dwords == 1 ? uint32_t(taint.mask) : taint.mask) << slot % 2 * 32, taint.origin}, Sink::exec);
    for (unsigned i = 0; i < dwords; ++i) {
        const uint32_t undefined = i < 2 ? uint32_t(taint.mask >> 32 * i) : 0;
        shadow.proofs.era += (undefined & ~shadow.scalars[slot + i]) != 0;
        shadow.scalars[slot + i] = undefined;
        if (undefined != 0)
            origin_at(shadow.lanes.size() + slot + i) = taint.origin;
    }
}

// Nothing that a helper lane does is seen.
void Tracker::require(const Taint& taint, Sink sink) const {
    if (!taint)
        return;
    const bool has_helpers = context.kernel.program.header.stage == Stage::fragment;
    if (const LaneMask lanes = taint.mask & (has_helpers ? files.pair(slots::valid_pixels) : all_lanes); lanes != 0)
        report(taint.origin, lanes, sink);
}

void Tracker::report(const Origin& origin, LaneMask lanes, Sink sink) const {
    const Translation& translation = context.kernel.translation;
    const bool is_own = origin.position == op.position;
    const auto cause = is_own ? std::nullopt : std::optional(translation.entries[origin.position].address);
    if (Finding* finding = context.report(op, Rule::undefined_value, lanes, Severity::error, cause)) {
        finding->message =
            std::format("{} {}: {} {}", context.name(op), phrases[size_t(sink)],
                        is_own ? "it reads" : translation.code->name(origin.position) + " read", describe(origin));
        finding->fix = fix_for(origin, sink, translation);
        finding->spoils_address = sink == Sink::address || sink == Sink::descriptor;
    }
    forgive(origin);
}

std::string Tracker::describe(const Origin& origin) const {
    const Translation& translation = context.kernel.translation;
    switch (origin.kind) {
    case Kind::scalar: return translation.code->scalar_name(origin.place) + ", which nothing has written";
    case Kind::shared: return std::format("byte {} of shared memory, which nothing has written", origin.place);
    case Kind::scratch:
        return std::format("byte {} of lane {}'s scratch memory, which nothing has written",
                           origin.place / sizeof(Row) * 4 + origin.place % 4, origin.lane);
    case Kind::idle_lane: return std::format("lane {}, which was not active, for a derivative", origin.lane);
    case Kind::other_lane:
        return std::format("lane {} of {}, which nothing has written", origin.lane,
                           row_name(translation, origin.place));
    default:
        return std::format("{}, which nothing has written in lane {}", row_name(translation, origin.place),
                           origin.lane);
    }
}

void Tracker::forgive(const Origin& origin) const {
    const size_t rows = shadow.lanes.size();
    const auto has_same_source = [&](const Origin& other) {
        return other.kind == origin.kind && (other.position == origin.position || other.place == origin.place);
    };
    for (size_t index = 0; index < shadow.origins.size(); ++index) {
        if (has_same_source(shadow.origins[index]) && index < rows)
            shadow.lanes[index] = 0;
        else if (has_same_source(shadow.origins[index]))
            shadow.scalars[index - rows] = 0;
    }
    if (origin.kind == Kind::scalar)
        shadow.scalars[origin.place] = 0;
    else if (origin.kind == Kind::row || origin.kind == Kind::other_lane)
        shadow.lanes[origin.place] = 0;
}

// All zeros and all ones decide every bitwise function. A positive number also tries a comparison with zero both ways.
uint64_t probe_result(Probe probe, const std::array<uint64_t, 3>& values, const std::array<uint64_t, 3>& undefined) {
    constexpr uint64_t guesses[] = {0, UINT64_MAX, std::bit_cast<uint32_t>(1.0F)};
    const auto count = [&](size_t i) { return undefined[i] != 0 ? std::size(guesses) : 1; };
    const auto guess = [&](size_t i, size_t n) { return (values[i] & ~undefined[i]) | (guesses[n] & undefined[i]); };
    uint64_t ever = 0, always = UINT64_MAX;
    for (size_t a = 0; a < count(0); ++a) {
        for (size_t b = 0; b < count(1); ++b) {
            for (size_t c = 0; c < count(2); ++c) {
                const uint64_t result = probe(guess(0, a), guess(1, b), guess(2, c));
                ever |= result;
                always &= result;
            }
        }
    }
    return ever & ~always;
}

}
