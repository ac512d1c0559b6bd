#pragma once

#include "simulator/engine/op.hpp"

// Reads and writes the running wave's shadow on behalf of one op.
namespace lanewise::sim {

// Where an undefined value matters.
enum class Sink : uint8_t { store, export_, address, descriptor, index, limit, branch, exec, discard, mode };

// The undefined part of a value: lanes of a row, or bits of a scalar.
struct Taint {
    uint64_t mask = 0;
    Origin origin;

    explicit operator bool() const { return mask != 0; }
    Taint& operator|=(const Taint& other) {
        origin = mask != 0 ? origin : other.origin;
        mask |= other.mask;
        return *this;
    }
};

class Tracker {
public:
    Tracker(Context& given_context, const Op& given_op, Files given_files)
        : context(given_context), op(given_op), files(given_files), shadow(context.wave->shadow) {}

    Context& context;
    const Op& op;
    const Files files;
    WaveShadow& shadow;

    RowSlot slot_of(const Row* row) const { return RowSlot::at(size_t(row - files.vectors)); }

    Taint read(RowSlot row, LaneMask lanes) const {
        const LaneMask undefined = shadow.lanes[row.index()] & lanes;
        return undefined == 0 ? Taint{} : Taint{undefined, origin_of(row, undefined, Origin::Kind::row)};
    }

    // For an instruction that reads `lanes` on behalf of others. It may warn that they hold an older value.
    Taint read_across(RowSlot row, LaneMask lanes) const;

    uint32_t bits(RowSlot row, unsigned lane) const; // those that are undefined
    Taint read_scalar(ScalarSlot slot, unsigned dwords = 1) const;

    void write(RowSlot row, LaneMask lanes, const Taint& taint = {}) const {
        LaneMask& undefined = shadow.lanes[row.index()];
        if (taint) [[unlikely]]
            spoil(row, taint);
        undefined = (undefined & ~lanes) | taint.mask;
        if (!shadow.latest.empty())
            shadow.latest[row.index()].update(lanes, op.position);
    }

    // The same, given the undefined bits of each of `lanes`.
    void write_bits(RowSlot row, LaneMask lanes, const Row& undefined, const Origin& origin) const;
    void write_scalar(ScalarSlot slot, unsigned dwords, const Taint& taint = {}) const;

    // Reports a taint of lanes. The wave then goes on as if the value had been defined, so that it is reported once.
    void require(const Taint& taint, Sink sink) const;
    void report(const Origin& origin, LaneMask lanes, Sink sink) const;

private:
    Origin origin_of(RowSlot row, LaneMask undefined, Origin::Kind kind) const;
    Origin& origin_at(size_t index) const;
    void spoil(RowSlot row, const Taint& taint) const;
    void forgive(const Origin& origin) const;
    std::string describe(const Origin& origin) const;
    void warn_of_older_value(RowSlot row, LaneMask skipped) const;
};

// The bits of a function's result that depend on the undefined bits of its operands.
uint64_t probe_result(Probe probe, const std::array<uint64_t, 3>& values, const std::array<uint64_t, 3>& undefined);

}
