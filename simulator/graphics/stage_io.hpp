#pragma once

#include "simulator/engine/builder.hpp"

// The ops with which a vertex or pixel wave reads from the stage before it and writes to the next, on either machine.
namespace lanewise::sim {

// What the rasteriser leaves in LDS for one attribute of one triangle: its value at the first vertex, and the
// differences to the other two. A wave finds all of its triangles' for the first attribute, then for the second.
struct Parameters {
    enum Which : uint8_t { p10, p20, p0 }; // as v_interp_mov_f32 numbers them

    std::array<uint32_t, 12> dwords{};

    static constexpr unsigned place_of(Which which, unsigned channel) {
        return which == p20 ? 8 + channel : 2 * channel + (which == p10 ? 1 : 0);
    }
};

// The word that says where they are, as SI's M0 holds it.
struct PrimitiveMask {
    uint16_t lds_offset = 0;
    uint16_t new_primitives = 0; // bit n is set if quad n + 1 is of another triangle than quad n

    unsigned primitive_of(unsigned quad) const { return std::popcount(new_primitives & ((1U << quad) - 1)); }
};

struct ParameterOperands {
    RowSlot to;
    ScalarSlot primitives = slots::primitive_mask;
    uint8_t attribute = 0;
    uint8_t channel = 0;
    Parameters::Which which = Parameters::p0;
};

struct ExportOperands {
    uint8_t target = 0; // an export_target
    std::array<std::optional<RowSlot>, 4> rows;
    bool is_compressed = false;   // each even component is the low half float of its row, and each odd one the high
    bool tells_survivors = false; // the pixels of the lanes that are not active are discarded
};

namespace ops {

// Writes all lanes.
void load_parameter(Builder& builder, const ParameterOperands& operands);

void export_rows(Builder& builder, const ExportOperands& operands);

}

}
