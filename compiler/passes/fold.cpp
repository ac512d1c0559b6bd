// Computes operations on constants, with the simulator's own arithmetic, and applies the table in rewrites.cpp.
// What a rewrite builds is folded in turn. The instructions that it leaves unused are for remove-dead-code.
#include "compiler/ir/editing.hpp"
#include "compiler/ir/evaluate.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/pattern.hpp"
#include "compiler/passes/rewrites.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

// What makes an operand: an operation, or else one of these.
using Shape = uint16_t;
constexpr Shape constant_shape = 256, any_shape = 257;
using Shapes = std::array<Shape, 3>;

struct Rule {
    const Rewrite* rewrite;
    Pattern pattern;
    Pattern replacement;
    Shape needed; // by one of the pattern's operands. Looking for this first spares trying most rules
};

Shape rarest_shape(const Pattern& pattern) {
    Shape needed = any_shape;
    for (const Pattern& operand : pattern.operands)
        if (operand.kind != Pattern::Kind::any_value)
            needed = std::min(needed, operand.kind == Pattern::Kind::operation ? Shape(operand.op) : constant_shape);
    return needed;
}

bool may_match(const Rule& rule, const Shapes& shapes) {
    return rule.needed == any_shape || std::ranges::find(shapes, rule.needed) != shapes.end();
}

const std::vector<Rule>& rules_for(Op op) {
    static const auto by_op = [] {
        std::vector<std::vector<Rule>> rules(all_ops().size());
        for (const Rewrite& rewrite : all_rewrites()) {
            const Pattern pattern = parse_pattern(rewrite.pattern);
            rules.at(size_t(pattern.op))
                .push_back({&rewrite, pattern, parse_pattern(rewrite.replacement), rarest_shape(pattern)});
        }
        return rules;
    }();
    return by_op[size_t(op)];
}

class Folder {
public:
    explicit Folder(Shader& shader) : shader_(shader), values_(shader.values) {}

    // A value that already equals the instruction's result, or a cheaper way to compute it.
    std::optional<Value> fold(Builder& builder, Instruction& instruction) {
        if (instruction.results.size() != 1 || !instruction.blocks.empty() || has(instruction.op, trait::fetches))
            return std::nullopt;
        put_constant_last(instruction);
        const std::optional<Value> better = improve(builder, instruction);
        if (!better)
            definitions_[instruction.result()] = &instruction;
        return better;
    }

private:
    using Bindings = std::array<std::optional<Value>, 4>;

    Shapes shapes_of(const Instruction& each) const {
        Shapes shapes{any_shape, any_shape, any_shape};
        for (size_t i = 0; i < each.operands.size(); ++i) {
            const Instruction* maker = definitions_[each.operands[i]];
            shapes.at(i) = maker != nullptr                        ? Shape(maker->op)
                           : values_.is_computed(each.operands[i]) ? any_shape
                                                                   : constant_shape;
        }
        return shapes;
    }

    // Later passes then need look on one side only.
    void put_constant_last(Instruction& each) const {
        if (has(each.op, trait::commutative) && each.operands.size() == 2 && !values_.is_computed(each.operands[0]))
            std::swap(each.operands[0], each.operands[1]);
    }

    std::optional<Value> improve(Builder& builder, const Instruction& instruction) {
        if (const auto constant = compute(instruction))
            return values_.constant(*constant, result_type(shader_, instruction));
        if (instruction.op == Op::select)
            for (const size_t arm : {1, 2})
                if (values_.is_undefined(instruction.operands[arm]))
                    return instruction.operands[3 - arm];
        const std::vector<Rule>& rules = rules_for(instruction.op);
        const Shapes shapes = rules.empty() ? Shapes{} : shapes_of(instruction);
        for (const Rule& rule : rules)
            if (Bindings bound;
                may_match(rule, shapes) && matches(rule, rule.pattern, instruction, bound) && allows(rule, bound))
                return build(builder, rule.replacement, bound);
        return std::nullopt;
    }

    std::optional<uint32_t> compute(const Instruction& instruction) const {
        if (instruction.op == Op::local_id && shader_.group_size[instruction.slot] == 1)
            return 0;
        const std::optional<OperandBits> bits = constant_operands(values_, instruction);
        return bits ? evaluate(instruction.op, *bits) : std::nullopt;
    }

    bool matches(const Rule& rule, const Pattern& pattern, const Instruction& instruction, Bindings& bound) const {
        if (instruction.op != pattern.op || (instruction.precise && rule.rewrite->exactness == Rewrite::inexact))
            return false;
        for (size_t swapped = 0; swapped <= (has(pattern.op, trait::commutative) ? 1 : 0); ++swapped) {
            Bindings attempt = bound;
            bool all = true;
            for (size_t i = 0; all && i < pattern.operands.size(); ++i)
                all = matches(rule, pattern.operands[i], instruction.operands[i < 2 ? i ^ swapped : i], attempt);
            if (all) {
                bound = attempt;
                return true;
            }
        }
        return false;
    }

    bool matches(const Rule& rule, const Pattern& pattern, Value value, Bindings& bound) const {
        if (pattern.kind == Pattern::Kind::operation)
            return definitions_[value] != nullptr && matches(rule, pattern, *definitions_[value], bound);
        if (pattern.kind == Pattern::Kind::literal)
            return values_.constant_bits(value) == pattern.bits && values_.type(value) == pattern.type;
        if (pattern.kind == Pattern::Kind::any_constant && !values_.constant_bits(value))
            return false;
        return std::exchange(bound[pattern.letter], value).value_or(value) == value;
    }

    bool allows(const Rule& rule, const Bindings& bound) const {
        const auto bits = [&](size_t i) { return bound[i] ? values_.constant_bits(*bound[i]).value_or(0) : 0; };
        return rule.rewrite->condition == nullptr || rule.rewrite->condition({bits(0), bits(1), bits(2), bits(3)});
    }

    Value build(Builder& builder, const Pattern& pattern, const Bindings& bound) {
        if (pattern.kind == Pattern::Kind::literal)
            return values_.constant(pattern.bits, pattern.type);
        if (pattern.kind != Pattern::Kind::operation)
            return bound[pattern.letter].value();
        Instruction instruction{.op = pattern.op, .precise = builder.precise};
        for (const Pattern& operand : pattern.operands)
            instruction.operands.push_back(build(builder, operand, bound));
        put_constant_last(instruction);
        if (const auto better = improve(builder, instruction))
            return *better;
        const Value result = values_.make(result_type(shader_, instruction));
        instruction.results = {result};
        definitions_[result] = &builder.insert(std::move(instruction));
        return result;
    }

    Shader& shader_;
    ValueTable& values_;
    Definitions definitions_;
};

}

bool fold(Shader& shader) {
    Folder folder(shader);
    Substitution wide_results(shader);
    const bool changed = replace_instructions(shader, [&](Builder& builder, Instruction& each) {
        if (!wide_results.empty())
            wide_results.apply(each);
        if (!has(each.op, trait::wide))
            return folder.fold(builder, each);
        if (const Values constants = fold_wide(shader.values, each); !constants.empty())
            wide_results.replace(each.results, constants);
        return std::optional<Value>();
    });
    return changed || !wide_results.empty();
}

}
