#pragma once

#include "simulator/engine/op.hpp"

#include <memory>

namespace lanewise::sim {

struct WaveDetails;

// A machine's own view of the instructions, by position.
class DecodedCode {
public:
    virtual ~DecodedCode() = default;

    // For messages: "`v_mov_b32 v1, v2` (line 7, address 0x1c)".
    virtual std::string name(uint32_t position) const = 0;

    // Registers, by VectorStart::index and by slot. A slot that is no register has an empty name.
    virtual std::string vector_name(uint32_t number) const = 0;
    virtual std::string scalar_name(ScalarSlot slot) const = 0;

    // Those that are instructions, rather than dead ends or data that a computed jump might reach.
    virtual std::vector<uint32_t> instruction_positions() const = 0;

    virtual WaveDetails details(const Wave& wave) const = 0;
};

std::string name_instruction(std::string_view text, const Program& program, uint32_t address);

// What a machine turns a program into. Ops point into it, so it can be moved but not copied.
struct Translation {
    static constexpr uint32_t no_row = UINT32_MAX;

    std::unique_ptr<const DecodedCode> code;
    std::vector<Op> ops;
    std::vector<Op> quick_ops; // see check/summaries.cpp
    std::vector<Entry> entries;
    std::vector<std::shared_ptr<const void>> kept; // operands that do not fit an op
    std::vector<Finding> findings;                 // those that need no run. The first workgroup reports them
    uint32_t first_position = 0;
    CheckSetup checks;

    // A wave's files at its start: each scalar, and one value for each row.
    std::vector<uint32_t> scalars = std::vector<uint32_t>(slots::reset_count);
    std::vector<uint32_t> rows;

    // Where the registers are, by ScalarStart::index and VectorStart::index. Clearing vector registers is much of a
    // short wave's cost, so one that the code cannot reach has no row. The others have the first rows.
    std::vector<ScalarSlot> slot_of_register;
    std::vector<uint32_t> row_of_register;
    uint32_t register_rows = 0;

    std::optional<uint32_t> group_id_register; // the first of three vector registers that start as the group id
    uint32_t lds_bytes = 0;
    uint32_t extra_scratch_bytes = 0; // for each wave, after what the program asks for

    // Gives a row to each register that is `reached`.
    void place_vector_registers(const std::vector<bool>& reached);
};

// The header's request, rounded up as the hardware does.
uint32_t lds_allocation(const ProgramHeader& header);
uint32_t scratch_allocation(const ProgramHeader& header); // for a whole wave

}
