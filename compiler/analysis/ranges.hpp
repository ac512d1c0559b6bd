#pragma once

#include "compiler/ir/editing.hpp"

namespace lanewise::ir {

// What is known of a word: it is one of the integers from `least` to `most`, taken modulo 2^32. That serves signed and
// unsigned numbers alike, since addition and multiplication do not tell them apart.
struct Range {
    int64_t least = 0;
    int64_t most = UINT32_MAX;
    unsigned low_zeros = 0; // this many of its lowest bits are zero

    // The bounds of the number that the word stands for.
    Range as_unsigned() const;
    Range as_signed() const;
    Range read(bool is_signed) const { return is_signed ? as_signed() : as_unsigned(); }

    bool fits(unsigned bits) const { return least >= 0 && most >> bits == 0; }
    bool fits_signed(unsigned bits) const { return least >> (bits - 1) >= -1 && most >> (bits - 1) <= 0; }
    bool can_add(uint32_t addend) const { return as_unsigned().most + addend <= UINT32_MAX; } // without wrapping round
};

// The range of every word in a shader.
class Ranges {
public:
    explicit Ranges(const Shader& shader);

    Range operator[](Value value) const;
    // What an operation on two words would give.
    static Range of(Op op, Range a, Range b);

private:
    void visit(const Block& block, Definitions& definitions);
    Range of_result(const Instruction& instruction) const;
    void bound_parameters(const Instruction& loop, const Definitions& definitions);

    const Shader& shader_;
    ValueMap<Range> ranges_;
};

}
