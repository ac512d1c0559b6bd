#pragma once

#include "simulator/engine/translation.hpp"

#include <map>

namespace lanewise::sim {

class CheckPlan;

// What the engine has to know of an instruction to divide the code into runs.
struct Outline {
    uint32_t address = 0;
    uint32_t next = 0;     // the position that follows
    bool ends_run = false; // its own last op goes elsewhere
    bool changes_exec = false;
    bool uses_lanes = false;
};

// Fills a Translation whose registers have been placed.
class Builder {
public:
    Builder(Translation& translation, VectorPath vector_path) : path(vector_path), translation_(translation) {}

    const VectorPath path;
    bool may_round = false; // whether the mode can ever ask for anything but rounding to nearest
    bool has_scratch = false;
    bool is_watched = false;     // whether accesses to memory must tell an AccessWatcher what they reach
    CheckPlan* checks = nullptr; // null if all are off

    // Has `emit_instruction` make the ops of each position, in runs.
    void build(std::span<const Outline> outlines, const std::function<void(uint32_t)>& emit_instruction);

    uint32_t position() const { return position_; }

    // For an op that goes there.
    const Entry* entry(uint32_t position);
    const std::vector<std::pair<uint32_t, uint32_t>>& branches() const { return branches_; } // from and to

    void emit(Handler handler) { translation_.ops.push_back({handler, position_}); }

    template <class Operands>
    void emit(Handler handler, const Operands& operands) {
        static_assert(sizeof operands <= sizeof(Op::data) && std::is_trivially_copyable_v<Operands>); // NOLINT(*size*)
        emit(handler);
        new (translation_.ops.back().data) Operands(operands);
    }

    // Whether the last op to hand on a result has that of `row`, in all of `lanes`. Ops in between do no harm: they
    // start the next one's plain handler.
    bool can_forward(RowSlot row, ScalarSlot lanes) const;

    // These two are about the op just emitted. Each whose handler hands on a result must say which, or that it is of no
    // use.
    void take_result(ForwardingHandler handler);
    void hand_on(std::optional<RowSlot> row, std::optional<ScalarSlot> only_lanes = {});

    bool is_every_lane(ScalarSlot lanes) const;

    ScalarSlot constant(uint64_t bits) { return constants({uint32_t(bits), uint32_t(bits >> 32)}); }
    ScalarSlot constants(const std::array<uint32_t, 4>& words);
    ScalarSlot table(std::span<const uint32_t> words);

    // Only so many are kept, since they share the host's cache with the registers. Zero always is.
    std::optional<RowSlot> constant_row(uint32_t bits);
    RowSlot zeros() { return *constant_row(0); }

    RowSlot register_row(uint32_t index) const { return RowSlot::at(translation_.row_of_register[index]); }

    // A wave finds these as an earlier one left them, so it has to write them before it reads them.
    RowSlot spare_rows(unsigned count);
    ScalarSlot spare_scalars(unsigned count);

    template <class T>
    const T* keep(T operands) {
        return static_cast<const T*>(translation_.kept.emplace_back(std::make_shared<T>(std::move(operands))).get());
    }

    // Has `emit_ops` make ops that run only while none of `bits` is set in a scalar.
    void unless_set(ScalarSlot slot, uint32_t bits, const std::function<void()>& emit_ops);

private:
    void count_run(std::span<const uint32_t> run);

    Translation& translation_;
    uint32_t position_ = 0;
    std::optional<RowSlot> handed_row_;
    std::optional<ScalarSlot> handed_lanes_;
    std::vector<std::pair<uint32_t, uint32_t>> branches_;
    std::map<std::array<uint32_t, 4>, ScalarSlot> constants_;
    std::map<uint32_t, RowSlot> constant_rows_;
};

}
