#pragma once

#include "isa/si/instruction.hpp"

// Which registers an instruction reads and writes, named or not.
namespace lanewise::si {

// Consecutive registers. SCC is the range {scc, 1}.
struct RegisterRange {
    Operand first;
    uint8_t count = 0;

    constexpr bool overlaps(RegisterRange other) const {
        return first.code() < other.first.code() + other.count && other.first.code() < first.code() + count;
    }
    bool operator==(const RegisterRange&) const = default;
};

using RegisterList = FixedList<RegisterRange, 8>;

// Includes a tied destination, VCC for VCCZ and EXEC for EXECZ. A movrel lists the register that it names, to which
// the hardware adds M0.
RegisterList registers_read(const Instruction& instruction);
RegisterList registers_written(const Instruction& instruction);

// Empty if the slot holds no register.
RegisterRange registers_in(const Instruction& instruction, Slot slot);

bool overlaps(const RegisterList& list, RegisterRange range);
bool overlaps(const RegisterList& a, const RegisterList& b);

}
