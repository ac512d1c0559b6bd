#pragma once

#include "compiler/ir/ir.hpp"

#include <bit>

namespace lanewise::ir {

// Inserts instructions at one place in a block, stamped with the current source line.
class Builder {
public:
    using Position = Instructions::iterator;

    Builder(Shader& shader, Block& block) : Builder(shader, block, block.instructions.end()) {}
    Builder(Shader& shader, Block& block, Position before) : shader_(&shader), block_(&block), before_(before) {}

    Shader& shader() const { return *shader_; }

    Value word(uint32_t bits) const { return shader_->values.constant(bits); }
    Value real(float number) const { return word(std::bit_cast<uint32_t>(number)); }
    Value boolean(bool truth) const { return shader_->values.constant(truth, Type::boolean); }

    // An operation with one result, whose type follows from the signature.
    template <class... Values>
    Value operator()(Op op, Values... operands) {
        return compute({.op = op, .operands = {operands...}});
    }
    Value compute(Instruction instruction);
    Values compute_all(Instruction instruction); // for an operation with a fixed number of results

    Instruction& insert(Instruction instruction);
    void break_if(Value condition, Values results); // a guard, which gives these to the loop around it

    SourceLine line;
    bool precise = false;

private:
    Shader* shader_;
    Block* block_;
    Position before_;
};

// The type of the results of anything but an `if` or a loop.
Type result_type(const Shader& shader, const Instruction& instruction);

}
