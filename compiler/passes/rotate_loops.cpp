// Moves a loop's test from its top to its bottom, with a copy of it in front:
//
//     loop { test; if c { break }; work }   becomes   test; if not c { loop { work; test; if c { break } } }
//
// A trip then has one branch rather than two, and on R600 one clause. The work also runs at least once whenever the
// loop is entered, so hoist-invariants may take its loads out.
#include "compiler/analysis/loops.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

using Position = Builder::Position;

// In instructions, of what has to be copied.
constexpr ptrdiff_t longest_test = 6;

bool is_short_and_pure(const Shader& shader, Position first, Position last) {
    return std::distance(first, last) <= longest_test &&
           std::all_of(first, last, [&](const Instruction& each) { return is_pure(shader, each); });
}

class Rotator {
public:
    explicit Rotator(Shader& shader) : shader_(shader), copier_(shader) {}

    bool try_rotate(Block& block, Position loop) {
        Block& body = loop->blocks[0];
        auto& code = body.instructions;
        const Position guard = std::ranges::find_if(code, is_guard);
        if (guard == code.end() || is_guard(*std::prev(code.end(), 2)) ||
            !is_short_and_pure(shader_, code.begin(), guard))
            return false;
        auto& leaving = guard->blocks[0].instructions;
        if (!is_short_and_pure(shader_, leaving.begin(), std::prev(leaving.end())))
            return false;

        // The work may use what the test computed, which now comes from the trip before.
        Block test;
        test.instructions.splice(test.instructions.end(), code, code.begin(), std::next(guard));
        Values tested;
        for (const Instruction& each : test.instructions)
            tested.insert(tested.end(), each.results.begin(), each.results.end());
        repeat(test, body.parameters, tested, body, std::prev(code.end()));
        repeat(test, body.parameters, tested, block, loop);
        body.parameters.insert(body.parameters.end(), tested.begin(), tested.end());
        enclose(block, std::prev(loop), loop);
        return true;
    }

private:
    // Puts the test before `sender`, which is the loop or its `continue`, and has that pass on what it computes.
    void repeat(Block& test, std::span<const Value> parameters, const Values& tested, Block& block, Position sender) {
        copier_.map(parameters, sender->operands);
        copier_.copy(test.instructions.begin(), test.instructions.end(), block, sender);
        std::ranges::copy(copier_(tested), std::back_inserter(sender->operands));
    }

    // Makes the guard in front of the loop an `if` around it.
    void enclose(Block& block, Position guard, Position loop) {
        guard->results = std::exchange(loop->results, copier_.make_like(loop->results));
        terminator(guard->blocks[0]).op = Op::yield;
        Block& entered = guard->blocks[1];
        terminator(entered).operands = loop->results;
        entered.instructions.splice(entered.instructions.begin(), block.instructions, loop);
    }

    Shader& shader_;
    Copier copier_;
};

}

bool rotate_loops(Shader& shader) {
    Rotator rotator(shader);
    return change_loops(shader.body, [&](Block& block, Position loop) { return rotator.try_rotate(block, loop); });
}

}
