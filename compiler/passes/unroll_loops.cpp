// Writes out a short loop whose number of trips is known. Besides saving the branches, that turns its counter into
// constants, so that arrays indexed by it can leave memory and loads at it can be merged.
//
// The count is found by running the loop on what is constant in it, so any counter that folds will do.
#include "compiler/analysis/loops.hpp"
#include "compiler/ir/editing.hpp"
#include "compiler/ir/evaluate.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

using Position = Builder::Position;

// In IR instructions, all trips together.
constexpr size_t usual_budget = 400;
constexpr size_t accessing_budget = 1000; // there is more to gain where addresses may become constants
constexpr size_t requested_budget = 20000;

size_t most_trips(const Instruction& loop) {
    size_t size = 0;
    bool accesses = false, is_nest = false;
    for_each_instruction(loop.blocks[0], [&](const Instruction& each) {
        ++size;
        accesses |= is_access(each.op);
        is_nest |= repeats(each);
    });
    return (loop.hint == Hint::expand ? requested_budget
            : accesses && !is_nest    ? accessing_budget
                                      : usual_budget) /
           size;
}

class TripCounter {
public:
    TripCounter(const Shader& shader, const Instruction& loop) : shader_(shader), body_(loop.blocks[0]) {
        start_trip(loop.operands);
    }

    // How many times the loop passes `guard` without leaving.
    std::optional<size_t> count(const Instruction& guard, size_t limit) {
        for (size_t trips = 0; trips <= limit; ++trips) {
            for (const Instruction& each : body_.instructions) {
                if (&each == &guard && known(guard.operands[0]) != 0U)
                    return known(guard.operands[0]) ? std::optional(trips) : std::nullopt;
                step(each);
            }
            start_trip(terminator(body_).operands);
        }
        return std::nullopt;
    }

private:
    std::optional<uint32_t> known(Value value) const {
        const auto place = known_.find(value);
        return place != known_.end() ? place->second : shader_.values.constant_bits(value);
    }

    void start_trip(const Values& arguments) {
        decltype(known_) parameters;
        for (size_t i = 0; i < arguments.size(); ++i)
            if (const auto bits = known(arguments[i]))
                parameters[body_.parameters[i]] = *bits;
        known_ = std::move(parameters);
    }

    void step(const Instruction& instruction) {
        if (!can_speculate(shader_, instruction) ||
            !std::ranges::all_of(instruction.operands, [&](Value each) { return known(each).has_value(); }))
            return;
        OperandBits bits{};
        std::ranges::transform(instruction.operands, bits.begin(), [&](Value each) { return known(each).value(); });
        if (const auto result = evaluate(instruction.op, bits))
            known_[instruction.result()] = *result;
    }

    const Shader& shader_;
    const Block& body_;
    std::unordered_map<Value, uint32_t> known_;
};

class Unroller {
public:
    explicit Unroller(Shader& shader) : shader_(shader), substitution_(shader) {}

    bool run() {
        visit(shader_.body);
        substitution_.apply(shader_.body);
        return changed_;
    }

private:
    void visit(Block& block) {
        for (auto place = block.instructions.begin(); place != block.instructions.end();) {
            substitution_.apply(*place);
            for (Block& inner : place->blocks)
                visit(inner);
            const bool unrolled = repeats(*place) && place->hint != Hint::keep && try_unroll(block, place);
            place = unrolled ? block.instructions.erase(place) : std::next(place);
            changed_ |= unrolled;
        }
    }

    bool try_unroll(Block& block, Position loop) {
        Block& body = loop->blocks[0];
        const std::optional<Position> guard = only_exit(*loop);
        if (!guard)
            return false;
        const std::optional<size_t> trips = TripCounter(shader_, *loop).count(**guard, most_trips(*loop));
        if (!trips)
            return false;

        Values arguments = loop->operands;
        for (size_t trip = 0; trip <= *trips; ++trip) {
            copier_.map(body.parameters, arguments);
            copier_.copy(body.instructions.begin(), *guard, block, loop);
            auto& rest = trip < *trips ? body.instructions : (*guard)->blocks[0].instructions;
            copier_.copy(trip < *trips ? std::next(*guard) : rest.begin(), std::prev(rest.end()), block, loop);
            arguments = copier_(rest.back().operands);
        }
        substitution_.replace(loop->results, arguments);
        return true;
    }

    Shader& shader_;
    Substitution substitution_;
    Copier copier_{shader_};
    bool changed_ = false;
};

}

bool unroll_loops(Shader& shader) { return Unroller(shader).run(); }

}
