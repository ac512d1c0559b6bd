// Moves the constant part of an address into the access, where the hardware adds it for nothing.
//
// That is right only if the sum cannot wrap round. With a[i + 2] and i = -1, a register index of i and a base moved up
// by 2 would put -1 in M0, which the hardware reads as a huge unsigned number. Buffer and LDS addresses fail alike.
#include "compiler/analysis/ranges.hpp"
#include "compiler/ir/evaluate.hpp"
#include "compiler/passes/passes.hpp"

namespace lanewise::ir {
namespace {

// Larger offsets fit no instruction, and would have to be added back.
constexpr uint32_t largest_offset = 0xffff;

// How far into an address's arithmetic constants are looked for.
constexpr unsigned deepest = 5;

// A value seen as a base plus a constant.
struct Sum {
    Range base;
    uint32_t constant = 0;
};

class OffsetFolder {
public:
    explicit OffsetFolder(Shader& shader) : shader_(shader), definitions_(find_definitions(shader)), ranges_(shader) {}

    // All the constants that can be found, or else only the one that is added last.
    bool fold(Builder& b, Instruction& access) { return fold(b, access, deepest) || fold(b, access, 1); }

private:
    bool fold(Builder& b, Instruction& access, unsigned depth) {
        const Sum sum = split(access.operands[0], depth);
        if (sum.constant == 0 || !sum.base.can_add(sum.constant) ||
            uint64_t{access.offset} + sum.constant > limit(access))
            return false;
        access.operands[0] = build_base(b, access.operands[0], depth);
        access.offset += sum.constant;
        return true;
    }

    uint32_t limit(const Instruction& access) const {
        if (is_variable_access(access.op))
            return shader_.variables[access.slot].size - 1;
        return shader_.values.is_computed(access.operands[0]) ? largest_offset : ~0U;
    }

    // The sum, or the product with a constant, that gives a value.
    const Instruction* sum_behind(Value value, unsigned depth) const {
        const Instruction* definition = depth == 0 ? nullptr : definitions_[value];
        if (definition != nullptr && definition->op == Op::iadd)
            return definition;
        const bool scales = definition != nullptr && (definition->op == Op::shl || definition->op == Op::imul);
        return scales && shader_.values.constant_bits(definition->operands[1]) ? definition : nullptr;
    }

    Sum split(Value value, unsigned depth) const {
        if (const auto bits = shader_.values.constant_bits(value))
            return {{0, 0, 31}, *bits};
        const Instruction* each = sum_behind(value, depth);
        if (each == nullptr)
            return {ranges_[value]};
        const Sum left = split(each->operands[0], depth - 1), right = split(each->operands[1], depth - 1);
        const Range other = each->op == Op::iadd ? right.base : ranges_[each->operands[1]];
        return {Ranges::of(each->op, left.base, other), evaluate(each->op, {left.constant, right.constant}).value()};
    }

    Value build_base(Builder& b, Value value, unsigned depth) const {
        if (split(value, depth).constant == 0)
            return value;
        const Instruction* each = sum_behind(value, depth);
        if (each == nullptr)
            return b.word(0);
        const Value left = build_base(b, each->operands[0], depth - 1);
        const Value right = each->op == Op::iadd ? build_base(b, each->operands[1], depth - 1) : each->operands[1];
        if (each->op == Op::iadd && (left == b.word(0) || right == b.word(0)))
            return left == b.word(0) ? right : left;
        return b(each->op, left, right);
    }

    Shader& shader_;
    const Definitions definitions_;
    const Ranges ranges_;
};

}

bool fold_offsets(Shader& shader) {
    OffsetFolder folder(shader);
    return edit_instructions(shader,
                             [&](Builder& b, Instruction& each) { return is_access(each.op) && folder.fold(b, each); });
}

}
