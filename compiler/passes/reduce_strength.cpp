// An address such as `(i * n + column) * 4` grows by the same amount on every trip of the loop over i. This pass gives
// it a parameter of its own, so that a trip costs one addition and no multiplication.
#include "compiler/analysis/loops.hpp"
#include "compiler/analysis/ranges.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

using Position = Builder::Position;

// Each holds a register, and may need another for its step.
constexpr size_t most_added = 4;
constexpr unsigned multiply_cost = 4;
constexpr unsigned highest_cost = 24;

class Reducer {
public:
    Reducer(Shader& shader, const Definitions& definitions, Block& outside, Position loop)
        : shader_(shader), loop_(*loop), body_(loop->blocks[0]), varying_(*loop), before_(shader, outside, loop) {
        for (size_t i = 0; i < body_.parameters.size(); ++i)
            if (const auto step = step_of(loop_, i, definitions); step && !varying_.contains(*step))
                linear_[body_.parameters[i]] = {.series = Series{loop_.operands[i], *step}};
        for (const Instruction& each : body_.instructions)
            if (const std::optional<unsigned> cost = cost_if_linear(each))
                linear_[each.result()] = {&each, *cost};
    }

    // A small value has cheap multiplications, and a range that would be lost.
    bool run(std::optional<Ranges>& ranges, Substitution& substitution) {
        size_t added = 0;
        for (const Value value : find_final_values()) {
            if (linear_.at(value).cost < 2 || added == most_added ||
                (ranges ? *ranges : ranges.emplace(shader_))[value].fits_signed(24))
                continue;
            substitution.replace(value, add_parameter(value));
            ++added;
        }
        return added != 0;
    }

private:
    struct Series {
        Value first;
        Value step;
    };
    struct Linear {
        const Instruction* definition = nullptr;
        unsigned cost = 0; // of computing it from the counters
        std::optional<Series> series;
    };

    bool is_linear(Value value) const { return linear_.contains(value); }

    std::optional<unsigned> cost_if_linear(const Instruction& each) const {
        if (each.op != Op::iadd && each.op != Op::isub && each.op != Op::imul && each.op != Op::shl)
            return std::nullopt;
        const Value a = each.operands[0], b = each.operands[1];
        unsigned cost = each.op == Op::imul ? multiply_cost : 1;
        for (const Value operand : {a, b}) {
            if (!is_linear(operand) && varying_.contains(operand))
                return std::nullopt;
            cost += is_linear(operand) ? linear_.at(operand).cost : 0;
        }
        const bool scales = each.op == Op::imul || each.op == Op::shl;
        const bool fits = scales ? is_linear(a) != is_linear(b) && (each.op == Op::imul || is_linear(a))
                                 : is_linear(a) || is_linear(b);
        return fits ? std::optional(std::min(cost, highest_cost)) : std::nullopt;
    }

    // The linear values that other work uses, less any constant added last: neighbouring addresses share a parameter.
    Values find_final_values() const {
        Values finals;
        for_each_instruction(body_, [&](const Instruction& each) {
            if (has(each.op, trait::ends_block) || (each.results.size() == 1 && is_linear(each.result())))
                return;
            for (Value operand : each.operands) {
                const Instruction* sum = is_linear(operand) ? linear_.at(operand).definition : nullptr;
                if (sum != nullptr && sum->op == Op::iadd && !shader_.values.is_computed(sum->operands[1]))
                    operand = sum->operands[0];
                if (is_linear(operand))
                    finals.push_back(operand);
            }
        });
        std::ranges::sort(finals);
        finals.erase(std::unique(finals.begin(), finals.end()), finals.end());
        return finals;
    }

    Series series_of(Value value) {
        if (!is_linear(value))
            return {value, before_.word(0)};
        if (const std::optional<Series> known = linear_.at(value).series)
            return *known;
        const Instruction& each = *linear_.at(value).definition;
        const Series a = series_of(each.operands[0]), b = series_of(each.operands[1]);
        before_.line = each.line;
        const Value first = before_(each.op, a.first, b.first);
        const Value step = each.op == Op::iadd || each.op == Op::isub ? before_(each.op, a.step, b.step)
                           : is_linear(each.operands[0])              ? before_(each.op, a.step, b.first)
                                                                      : before_(each.op, a.first, b.step);
        return linear_.at(value).series.emplace(first, step);
    }

    Value add_parameter(Value value) {
        const Series series = series_of(value);
        const Value parameter = body_.parameters.emplace_back(shader_.values.make(Type::word));
        Builder at_end(shader_, body_, std::prev(body_.instructions.end()));
        at_end.line = linear_.at(value).definition->line;
        loop_.operands.push_back(series.first);
        terminator(body_).operands.push_back(at_end(Op::iadd, parameter, series.step));
        return parameter;
    }

    Shader& shader_;
    Instruction& loop_;
    Block& body_;
    const LoopValues varying_;
    Builder before_;
    std::unordered_map<Value, Linear> linear_; // the values that change by a fixed step
};

}

bool reduce_strength(Shader& shader) {
    const Definitions definitions = find_definitions(shader);
    std::optional<Ranges> ranges;
    Substitution substitution(shader);
    const bool changed = change_loops(shader.body, [&](Block& outside, Position loop) {
        return Reducer(shader, definitions, outside, loop).run(ranges, substitution);
    });
    substitution.apply(shader.body);
    return changed;
}

}
