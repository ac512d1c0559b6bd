#include "compiler/analysis/loops.hpp"

#include <algorithm>

namespace lanewise::ir {

bool is_guard(const Instruction& each) {
    return each.op == Op::if_ && each.results.empty() && terminator(each.blocks[0]).op == Op::break_ &&
           each.blocks[1].instructions.size() == 1 && terminator(each.blocks[1]).op == Op::yield;
}

std::optional<Builder::Position> only_exit(Instruction& loop) {
    auto& body = loop.blocks[0].instructions;
    const auto guard = std::ranges::find_if(body, is_guard);
    return guard != body.end() && exits_of(loop).size() == 1 ? std::optional(guard) : std::nullopt;
}

bool holds_break(const Instruction& each) {
    bool found = false;
    if (each.op == Op::if_)
        for (const Block& arm : each.blocks)
            for_each_break(arm, [&](const Instruction&) { found = true; });
    return found;
}

LoopValues::LoopValues(const Instruction& loop) {
    for_each_within(loop, [&](const Instruction& each) {
        sorted_.insert(sorted_.end(), each.results.begin(), each.results.end());
        for (const Block& block : each.blocks)
            sorted_.insert(sorted_.end(), block.parameters.begin(), block.parameters.end());
    });
    std::ranges::sort(sorted_);
}

std::optional<Value> step_of(const Instruction& loop, size_t parameter, const Definitions& definitions) {
    const Block& body = loop.blocks[0];
    const Instruction* next = definitions[terminator(body).operands[parameter]];
    for (size_t side = 0; side < 2 && next != nullptr && next->op == Op::iadd; ++side)
        if (next->operands[side] == body.parameters[parameter])
            return next->operands[1 - side];
    return std::nullopt;
}

std::optional<ExitTest> exit_test(const Shader& shader, const Definitions& definitions, const Instruction& loop,
                                  const Instruction& guard) {
    const Instruction* test = is_guard(guard) ? definitions[guard.operands[0]] : nullptr;
    if (test == nullptr || (test->op != Op::ilt && test->op != Op::ult && test->op != Op::ige && test->op != Op::uge))
        return std::nullopt;
    const Block& body = loop.blocks[0];
    const bool leaves_if_less = test->op == Op::ilt || test->op == Op::ult;
    for (size_t counter = 0; counter < body.parameters.size(); ++counter) {
        const std::optional<Value> added = step_of(loop, counter, definitions);
        const auto step = int32_t(added ? shader.values.constant_bits(*added).value_or(0) : 0);
        // A counter that goes up leaves when `counter >= bound` or `bound < counter`, and the reverse going down.
        const size_t side = (step > 0) == leaves_if_less ? 1 : 0;
        const bool after_step = test->operands[side] == terminator(body).operands[counter];
        if (step != 0 && (after_step || test->operands[side] == body.parameters[counter]))
            return ExitTest{.counter = counter,
                            .step = step,
                            .bound = test->operands[1 - side],
                            .is_signed = test->op == Op::ilt || test->op == Op::ige,
                            .inclusive = leaves_if_less,
                            .after_step = after_step};
    }
    return std::nullopt;
}

}
