#pragma once

#include "compiler/analysis/ranges.hpp"

namespace lanewise::backend {

// A float operand with the signs that both machines apply for nothing.
struct SignedValue {
    ir::Value value;
    bool negate = false;
    bool absolute = false;
};

// Finds the groups of IR instructions that both machines have single instructions for. Selection takes each IR
// instruction where it stands, and one that can absorb its operand's definition simply reads past it. Whatever nobody
// read in the end is dropped afterwards.
class Matcher {
public:
    explicit Matcher(const ir::Shader& matched);

    // The instruction that defines a value, if it has that operation.
    const ir::Instruction* match(ir::Value value, ir::Op op) const;
    const ir::Instruction* match_if_sole_use(ir::Value value, ir::Op op) const;

    SignedValue float_operand(ir::Value value) const;

    // How many of its results have to be computed, from the first to the last that is used. At least one.
    unsigned results_wanted(const ir::Instruction& instruction) const;

    // Each way to see an fadd or fsub as a * b + c. Both machines' multiply-add rounds the product, so it gives the
    // same bits as two instructions, and serves `precise` code too.
    std::vector<std::array<SignedValue, 3>> multiply_adds(const ir::Instruction& add) const;

    // The 24-bit multiplier is four or five times as fast as the 32-bit one.
    bool has_24_bit_factors(const ir::Instruction& product) const;
    std::optional<std::array<ir::Value, 3>> multiply_add_24(const ir::Instruction& add) const;

    // (high << 32 - count) | (low >> count), of which a rotation is the usual case.
    std::optional<std::array<ir::Value, 3>> funnel_shift(const ir::Instruction& join) const;

    // The x of min(max(x, 0), 1), which both machines' clamp modifier gives.
    std::optional<ir::Value> saturation(const ir::Instruction& minimum) const;

    const ir::Shader& shader;
    const ir::Definitions definitions;
    const ir::ValueMap<uint32_t> uses;
    const ir::Ranges ranges;
};

}
