// A few moves on one side of a branch take a clause of their own, which costs far more than they do. This makes them in
// all lanes, before the branch, where the lanes that go the other way have no use for what they overwrite. That empties
// an `else` that only sets the results, and whatever follows the test at the bottom of a loop.
#include "compiler/backend/liveness.hpp"
#include "compiler/r600/passes.hpp"

#include <algorithm>

namespace lanewise::r600::codegen {
namespace {

using Ending = MachineBlock::Ending;

constexpr size_t most_moves = 2 * slot_count;

bool is_plain_move(const Node& node) {
    return node.op == AluOp::mov && !node.assignment && !node.condition.is_temp() && !node.index.is_temp();
}

class Hoister {
public:
    explicit Hoister(MachineFunction& function) : function_(function), blocks_(function.blocks) {}

    void run() {
        std::vector<size_t> tests;
        for (size_t block = 0; block < blocks_.size(); ++block) {
            if (blocks_[block].ending == Ending::if_) {
                tests.push_back(block);
            } else if (blocks_[block].ending == Ending::endif) {
                visit_branch(tests.back(), block);
                tests.pop_back();
            }
        }
    }

private:
    void visit_branch(size_t test, size_t last) {
        if (const auto exit = bottom_exit(function_.blocks, test)) {
            const bool emptied = blocks_[*exit].nodes.empty() || try_hoist(*exit, test, start_of(last + 1));
            if (emptied)
                try_hoist(last + 1, test, start_of(*exit) + 1);
        } else if (blocks_[last - 1].ending == Ending::else_) {
            try_hoist(last, test, start_of(test + 1));
        }
    }

    // Each block has two places at which to ask what is live: its start, and then its end.
    static size_t start_of(size_t block) { return 2 * block; }

    void find_liveness() {
        backend::RegisterProblem problem = flow_of(function_);
        uint32_t steps_so_far = 0;
        for (size_t block = 0; block < blocks_.size(); ++block) {
            std::vector<backend::Step>& steps = problem.blocks[block].steps;
            steps.emplace_back();
            for (const Node& node : blocks_[block].nodes)
                steps.push_back(step_of(function_, node));
            steps.emplace_back();
            times_.push_back(2 * steps_so_far);
            steps_so_far += uint32_t(steps.size());
            times_.push_back(2 * (steps_so_far - 1));
        }
        liveness_.emplace(problem);
    }

    bool is_live(Cell cell, size_t place) {
        if (!liveness_)
            find_liveness();
        const std::span<const backend::Interval> intervals = liveness_.value()[cell];
        const auto next = std::ranges::upper_bound(intervals, times_[place], {}, &backend::Interval::end);
        return next != intervals.end() && next->start <= times_[place];
    }

    // A move leaves liveness as it was everywhere but between the test and the move's old place.
    bool try_hoist(size_t from, size_t test, size_t other_way) {
        std::vector<Node>&moves = blocks_[from].nodes, &before = blocks_[test].nodes;
        const auto is_harmless = [&](const Node& move) {
            const auto is_overwritten = [&](const Operand& each) {
                return each.is_temp() && each.cell == move.dst.cell;
            };
            return std::ranges::none_of(before.back().src, is_overwritten) && !is_live(move.dst.cell, other_way);
        };
        if (moves.size() > most_moves || !std::ranges::all_of(moves, is_plain_move) ||
            !std::ranges::all_of(moves, is_harmless))
            return false;
        before.insert(std::prev(before.end()), moves.begin(), moves.end());
        moves.clear();
        return true;
    }

    MachineFunction& function_;
    std::vector<MachineBlock>& blocks_;
    std::optional<backend::Liveness> liveness_; // found before the first change, if it is needed at all
    std::vector<uint32_t> times_;               // by place
};

}

void hoist_moves(MachineFunction& function) { Hoister(function).run(); }

}
