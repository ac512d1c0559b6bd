#pragma once

#include "simulator/engine/ops.hpp"
#include "simulator/si/listing.hpp"

namespace lanewise::sim::si {

struct VectorHandlers {
    AluForms exact;
    AluForms without_carry;
};

// The two are apart only so that they build side by side.
VectorHandlers arithmetic_handlers(VectorPath path, Opcode opcode);
VectorHandlers compare_handlers(VectorPath path, Opcode opcode);

}

// For the table's rows inside a switch on the opcode.
#define LANEWISE_VECTOR_CASE(mnemonic, format, gfx6, profile, timing, flags, meaning, help)                            \
    case Opcode::mnemonic: return handlers_for<Opcode::mnemonic>(meaning);
