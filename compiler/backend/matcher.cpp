#include "compiler/backend/matcher.hpp"

#include <bit>

namespace lanewise::backend {

using ir::Op;

Matcher::Matcher(const ir::Shader& matched)
    : shader(matched), definitions(find_definitions(shader)), uses(count_uses(shader)), ranges(shader) {}

const ir::Instruction* Matcher::match(ir::Value value, Op op) const {
    const ir::Instruction* definition = definitions[value];
    return definition != nullptr && definition->op == op ? definition : nullptr;
}

const ir::Instruction* Matcher::match_if_sole_use(ir::Value value, Op op) const {
    return uses[value] == 1 ? match(value, op) : nullptr;
}

unsigned Matcher::results_wanted(const ir::Instruction& instruction) const {
    auto count = static_cast<unsigned>(instruction.results.size());
    while (count > 1 && uses[instruction.results[count - 1]] == 0)
        --count;
    return count;
}

SignedValue Matcher::float_operand(ir::Value value) const {
    SignedValue operand{value};
    for (const ir::Instruction* sign = definitions[value];
         sign != nullptr && (sign->op == Op::fneg || sign->op == Op::fabs); sign = definitions[operand.value]) {
        operand.negate ^= sign->op == Op::fneg && !operand.absolute;
        operand.absolute |= sign->op == Op::fabs;
        operand.value = sign->operands[0];
    }
    return operand;
}

std::vector<std::array<SignedValue, 3>> Matcher::multiply_adds(const ir::Instruction& add) const {
    std::vector<std::array<SignedValue, 3>> ways;
    for (size_t side = 0; side < 2 && (add.op == Op::fadd || add.op == Op::fsub); ++side) {
        if (const ir::Instruction* product = match_if_sole_use(add.operands[side], Op::fmul)) {
            ways.push_back({float_operand(product->operands[0]), float_operand(product->operands[1]),
                            float_operand(add.operands[1 - side])});
            ways.back()[side == 0 ? 2 : 0].negate ^= add.op == Op::fsub;
        }
    }
    return ways;
}

std::optional<ir::Value> Matcher::saturation(const ir::Instruction& minimum) const {
    if (minimum.op != Op::fmin || shader.values.constant_bits(minimum.operands[1]) != std::bit_cast<uint32_t>(1.0F))
        return std::nullopt;
    const ir::Instruction* maximum = match(minimum.operands[0], Op::fmax);
    const bool from_zero = maximum != nullptr && shader.values.constant_bits(maximum->operands[1]) == 0U;
    return from_zero ? std::optional(maximum->operands[0]) : std::nullopt;
}

bool Matcher::has_24_bit_factors(const ir::Instruction& product) const {
    return product.op == Op::imul && ranges[product.operands[0]].fits(24) && ranges[product.operands[1]].fits(24);
}

std::optional<std::array<ir::Value, 3>> Matcher::multiply_add_24(const ir::Instruction& add) const {
    for (size_t side = 0; side < 2 && add.op == Op::iadd; ++side)
        if (const ir::Instruction* product = match_if_sole_use(add.operands[side], Op::imul);
            product != nullptr && has_24_bit_factors(*product))
            return std::array{product->operands[0], product->operands[1], add.operands[1 - side]};
    return std::nullopt;
}

std::optional<std::array<ir::Value, 3>> Matcher::funnel_shift(const ir::Instruction& join) const {
    for (size_t side = 0; side < 2 && join.op == Op::ior; ++side) {
        const ir::Instruction *left = match(join.operands[side], Op::shl),
                              *right = match(join.operands[1 - side], Op::ushr);
        if (left == nullptr || right == nullptr)
            continue;
        const auto up = shader.values.constant_bits(left->operands[1]),
                   down = shader.values.constant_bits(right->operands[1]);
        if (up && down && *up % 32 + *down % 32 == 32)
            return std::array{left->operands[0], right->operands[0], right->operands[1]};
    }
    return std::nullopt;
}

}
