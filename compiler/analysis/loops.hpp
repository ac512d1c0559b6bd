// What the loop passes need to know of a loop.
#pragma once

#include "compiler/ir/editing.hpp"

#include <algorithm>

namespace lanewise::ir {

// Whether it is a loop that can make more than one trip.
inline bool repeats(const Instruction& each) {
    return each.op == Op::loop && terminator(each.blocks[0]).op == Op::continue_;
}

// A guard is `if c { ...; break }`, with no results and nothing in its other arm.
bool is_guard(const Instruction& each);

// The guard in a loop's own block, if that is the only way out.
std::optional<Builder::Position> only_exit(Instruction& loop);

// Whether lanes may leave the loop around the instruction from inside it.
bool holds_break(const Instruction& each);

// Calls `change(block, loop)` for each loop that repeats, inner ones first. Returns whether any call did.
template <class Change>
bool change_loops(Block& block, const Change& change) {
    bool changed = false;
    for (auto next = block.instructions.begin(); next != block.instructions.end();) {
        const auto place = next++;
        for (Block& inner : place->blocks)
            changed |= change_loops(inner, change);
        changed |= repeats(*place) && change(block, place);
    }
    return changed;
}

// The values that a loop makes, its parameters among them. All others are the same on every trip.
class LoopValues {
public:
    explicit LoopValues(const Instruction& loop);
    bool contains(Value value) const { return std::ranges::binary_search(sorted_, value); }

private:
    std::vector<Value> sorted_;
};

// What is added to a loop's parameter on each trip, if that is how it changes.
std::optional<Value> step_of(const Instruction& loop, size_t parameter, const Definitions& definitions);

// A guard that keeps a loop going while a counter, moving by a constant step, has not reached a bound.
struct ExitTest {
    size_t counter; // among the parameters
    int32_t step;
    Value bound;
    bool is_signed;
    bool inclusive;  // the counter may equal the bound
    bool after_step; // it is the next trip's counter that is tested
};

std::optional<ExitTest> exit_test(const Shader& shader, const Definitions& definitions, const Instruction& loop,
                                  const Instruction& guard);

}
