#pragma once

#include "simulator/engine/ops.hpp"

// Gathers what the checks' ops do while code is translated, and then makes the code that mostly runs without them.
namespace lanewise::sim {

// A load or store of shared memory, as the check before it sees it.
struct SharedWatch {
    SharedOperands operands;
    uint32_t position = 0;
    bool may_order_waves = false; // it is an atomic, and the program uses some atomic's result
    bool is_contested = true;     // some store may come between the same two barriers
};

// The operands of an op that follows values through shared memory. In the quick ops it may take registers to be as the
// summary says. If it leaves one otherwise, the wave has to go on in the full ops.
struct Guard {
    const Op* in_full = nullptr; // its own twin there. This is null in that one
    const SharedWatch* watch = nullptr;
};

class CheckPlan {
public:
    // What an op does with the shadow.
    struct Use {
        enum class Kind : uint8_t {
            summarised, // it only follows values, and the uses after this one say from where to where
            reads_row,
            writes_row,
            reads_scalar,
            writes_scalar,
            guard, // it stays in the quick ops, as a Guard, and a summary counts on it
            fence, // no summary can stand for it, or reach past it
        };

        Kind kind;
        uint32_t op;
        uint32_t place;
    };

    // Gives the builder this plan, unless the options turn the checks off.
    CheckPlan(Builder& builder, Translation& translation, const Program& program, const Launch& launch,
              const Options& options);

    CheckSetup& setup;
    const bool finds_divergence;
    const bool has_scratch;
    const bool stores_padding;

    bool may_skip_ops = false; // some ops run or not by a mode
    bool has_computed_jumps = false;
    bool has_barriers = false;
    bool reads_across_lanes = false;
    bool stores_to_buffers = false;
    std::vector<SharedWatch*> shared_watches;
    std::vector<std::pair<uint32_t, uint32_t>> barriers; // each one's position, and the next

    // These two are about the op that was emitted last.
    void note(Use::Kind kind, uint32_t place = 0) { uses_.push_back({kind, last_op(), place}); }
    void note(Use::Kind kind, uint32_t first, unsigned count);

    // A temporary that is written in every lane is only read in the active ones.
    ScalarSlot lanes_that_count(ScalarSlot lanes) const;

    // Once the builder has made all ops.
    void finish(std::span<const Outline> outlines);

private:
    uint32_t last_op() const { return uint32_t(translation_.ops.size() - 1); }
    void find_uncontested_loads(std::span<const Outline> outlines);

    Builder& builder_;
    Translation& translation_;
    const bool checks_all_;
    std::vector<Use> uses_;
};

// Fills Translation::quick_ops, and has each position that `is_entered` start there.
void summarise(Translation& translation, std::span<const CheckPlan::Use> uses, const std::vector<bool>& is_entered);

}
