// Every Southern Islands instruction. Define OP and include this file, or one of its parts:
//
//     OP(mnemonic, format, gfx6 opcode, operand profile, timing class, flags, meaning, help)
//
// Only the simulator expands the meaning, which is one of
//
//     ARITH(f)   lanewise::arith::f of the sources. A tied destination is one more source, and SCC if it is read
//     LOAD(t)    values of the C++ type t come from memory, each extended to fill a register
//     STORE(t)   the low part of each data register goes to memory as a t
//     ATOMIC(f)  memory becomes lanewise::arith::f of its old value and the data
//     DOES(b)    any other behaviour: the function b of simulator/si/behaviours.hpp
//
// The help calls the sources a, b and c.

#include "isa/si/table/scalar.inc"
#include "isa/si/table/vector.inc"
#include "isa/si/table/compare.inc"
#include "isa/si/table/memory.inc"
#include "isa/si/table/graphics.inc"
