#pragma once

#include "isa/r600/opcodes.hpp"
#include "simulator/engine/ops.hpp"

namespace lanewise::sim::r600 {

struct AluHandlers : AluForms {
    std::array<bool, 3> takes_wide{}; // which operands have 64 bits
    bool gives_wide = false;
};

// Arithmetic that is only a part of some row's meaning.
enum class Helper : uint8_t {
    select,
    subtract,
    pack_byte,
    flush,
    exponent,
    cube_t,
    cube_s,
    cube_major_axis,
    cube_face,
    fit_address
};

AluHandlers handlers_of(VectorPath path, lanewise::r600::AluOp op);
const AluForms& forms_of(VectorPath path, Helper helper);

}
