// Unrolls a short loop whose count is known only at run time. A new loop makes several trips at once for as long as
// that many are left, and the old one follows to make the rest:
//
//     for (; i < n - 3; i += 4) { body(i); body(i + 1); body(i + 2); body(i + 3); }
//     for (; i < n; i++) body(i);
//
// Besides testing less often, that lets the trips' loads start together, and gives R600 more to put in a group.
#include "compiler/analysis/divergence.hpp"
#include "compiler/analysis/loops.hpp"
#include "compiler/analysis/ranges.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::ir {
namespace {

using Position = Builder::Position;

constexpr size_t most_grouped_trips = 4;
constexpr size_t budget = 200; // in IR instructions, a group's trips together
constexpr int32_t largest_step = 1 << 24;

class Grouper {
public:
    explicit Grouper(Shader& shader)
        : shader_(shader), definitions_(find_definitions(shader)), divergent_(find_divergence(shader)), ranges_(shader),
          copier_(shader) {}

    bool try_group(Block& block, Position loop) {
        Block& body = loop->blocks[0];
        const size_t trips = std::bit_floor(std::min(budget / body.instructions.size(), most_grouped_trips));
        const std::optional<Position> guard = trips > 1 && loop->hint != Hint::keep ? only_exit(*loop) : std::nullopt;
        const std::optional<ExitTest> test = guard ? exit_test(shader_, definitions_, *loop, **guard) : std::nullopt;
        if (!guard || !test || !is_worth_grouping(*loop, **guard, *test))
            return false;

        Builder before(shader_, block, loop);
        before.line = (*guard)->line;
        const Value limit = limit_for(before, *test, trips);
        Instruction& grouped = before.insert({.op = Op::loop,
                                              .results = copier_.make_like(body.parameters),
                                              .operands = loop->operands,
                                              .blocks = {{copier_.make_like(body.parameters)}}});
        fill(grouped.blocks[0], body, *guard, *test, limit, trips);
        loop->operands = grouped.results;
        return true;
    }

private:
    // Where lanes make different numbers of trips, those that leave the first loop early wait for the others. That must
    // change nothing that they can see, nor make a uniform counter differ between them.
    bool is_worth_grouping(const Instruction& loop, const Instruction& guard, const ExitTest& test) const {
        const Block& body = loop.blocks[0];
        const bool lanes_part = divergent_[guard.operands[0]];
        bool is_plain = true;
        for_each_instruction(body, [&](const Instruction& each) {
            const bool minds_others = has(each.op, trait::cross_lane) || each.op == Op::memory_barrier || each.coherent;
            is_plain &=
                (&each == &guard || each.blocks.empty()) && each.op != Op::barrier && !(lanes_part && minds_others);
        });
        const Range counter = ranges_[body.parameters[test.counter]];
        const bool may_be_long =
            (counter.most - counter.least) / std::abs(int64_t{test.step}) >= int64_t(2 * most_grouped_trips);
        return may_be_long && !test.after_step && test.step > -largest_step && test.step < largest_step &&
               lanes_part == divergent_[body.parameters[test.counter]] && is_plain &&
               !LoopValues(loop).contains(test.bound);
    }

    // A whole group is left while the counter has not reached this. It stops at the end of the type, and never wraps.
    static Value limit_for(Builder& b, const ExitTest& test, size_t trips) {
        const int64_t span = int64_t(trips - 1) * std::abs(test.step) - (test.inclusive ? 1 : 0);
        const Range type = Range{}.read(test.is_signed);
        const auto word = [&](int64_t number) { return b.word(uint32_t(number)); };
        if (test.step > 0)
            return b(Op::isub, b(test.is_signed ? Op::imax : Op::umax, test.bound, word(type.least + span)),
                     word(span));
        return b(Op::iadd, b(test.is_signed ? Op::imin : Op::umin, test.bound, word(type.most - span)), word(span));
    }

    void fill(Block& group, Block& body, Position guard, const ExitTest& test, Value limit, size_t trips) {
        Builder b(shader_, group);
        b.line = guard->line;
        const Value counter = group.parameters[test.counter];
        const Op reaches = test.is_signed ? Op::ige : Op::uge;
        const Value done = test.step > 0 ? b(reaches, counter, limit) : b(reaches, limit, counter);
        b.break_if(done, group.parameters);

        Values arguments = group.parameters;
        for (size_t trip = 0; trip < trips; ++trip) {
            copier_.map(body.parameters, arguments);
            copier_.copy(body.instructions.begin(), guard, group, group.instructions.end());
            copier_.copy(std::next(guard), std::prev(body.instructions.end()), group, group.instructions.end());
            arguments = copier_(terminator(body).operands);
        }
        b.insert({.op = Op::continue_, .operands = arguments});
    }

    Shader& shader_;
    const Definitions definitions_;
    const Divergence divergent_;
    const Ranges ranges_;
    Copier copier_;
};

}

bool group_trips(Shader& shader) {
    Grouper grouper(shader);
    return change_loops(shader.body, [&](Block& block, Position loop) { return grouper.try_group(block, loop); });
}

}
