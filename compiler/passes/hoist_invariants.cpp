// Moves work that is the same on every trip to before its loop. A load or sample moves only if it comes before every
// break: a loop that ends before reaching it may be all that keeps its address in range.
#include "compiler/analysis/loops.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

// Each value that the loop is left reading holds a register all through it.
constexpr size_t most_held = 24;

class Hoister {
public:
    explicit Hoister(Shader& shader) : shader_(shader), uses_(count_uses(shader)) {}

    bool hoist(Block& outside, Builder::Position loop) {
        Block& body = loop->blocks[0];
        for (const Value parameter : body.parameters)
            varies_in_[parameter] = &body;
        size_t held = 0;
        bool surely_runs = true, changed = false;
        for (auto next = body.instructions.begin(); next != body.instructions.end();) {
            const auto place = next++;
            const size_t held_after = held + place->results.size() - count_freed(*place, body);
            const bool moves = held_after <= most_held && can_hoist(*place, body, surely_runs);
            for (const Value result : place->results)
                (moves ? hoisted_from_ : varies_in_)[result] = &body;
            if (moves) {
                outside.instructions.splice(loop, body.instructions, place);
                held = held_after;
                changed = true;
            }
            surely_runs &= !holds_break(*place) && place->op != Op::demote;
        }
        return changed;
    }

private:
    size_t count_freed(const Instruction& each, const Block& body) const {
        return std::ranges::count_if(each.operands,
                                     [&](Value value) { return hoisted_from_[value] == &body && uses_[value] == 1; });
    }

    // A comparison is cheaper to repeat than its mask is to keep.
    bool can_hoist(const Instruction& each, const Block& body, bool surely_runs) const {
        return (surely_runs ? is_pure(shader_, each) : can_speculate(shader_, each)) && info(each.op).results != "b" &&
               std::ranges::none_of(each.operands, [&](Value value) { return varies_in_[value] == &body; });
    }

    Shader& shader_;
    const ValueMap<uint32_t> uses_;
    ValueMap<const Block*> varies_in_, hoisted_from_;
};

}

bool hoist_invariants(Shader& shader) {
    Hoister hoister(shader);
    return change_loops(shader.body,
                        [&](Block& outside, Builder::Position loop) { return hoister.hoist(outside, loop); });
}

}
