#pragma once

#include "isa/assembly/reader.hpp"
#include "isa/si/registers.hpp"

namespace lanewise::si {

// An operand as it was written, before the instruction's form is chosen.
struct WrittenOperand {
    enum class Kind : uint8_t { off, registers, integer, real };

    Kind kind = Kind::off;
    const assembly::Token* start = nullptr; // null if it was left out
    RegisterRange registers;
    assembly::Value integer;
    double real = 0;
    bool neg = false;
    bool abs = false;
    bool forced_literal = false;

    bool is_constant() const { return kind == Kind::integer || kind == Kind::real; }
};

std::optional<RegisterRange> accept_registers(assembly::Reader& in);
WrittenOperand read_operand(assembly::Reader& in);

struct Constant {
    Operand operand;
    uint32_t literal = 0;
};

// With `fold_signs`, neg and abs change the constant itself, as they must in a form that has no bits for them.
Constant encode_constant(const assembly::Reader& in, const WrittenOperand& written, OperandSpec spec, bool fold_signs);

}
