#pragma once

#include "isa/si/opcodes.hpp"

namespace lanewise::si {

enum class OutputModifier : uint8_t { none, times2, times4, half };

// One machine instruction of any format. Its profile says which operands it has; all else keeps its default.
//
//     {.opcode = Opcode::v_add_i32, .dst = vgpr(2), .carry = vcc, .src = {inline_integer(1), vgpr(2)}}
//     {.opcode = Opcode::buffer_load_dword, .dst = vgpr(2), .address = vgpr(1), .resource = sgpr(0),
//      .soffset = inline_integer(0), .offen = true}
//
// Whatever assembly spells out is an operand here, even where the encoding implies it: the VCC of a short compare,
// carry or select, and the literal of v_madak_f32, v_madmk_f32 and s_setreg_imm32_b32.
struct Instruction {
    Opcode opcode = Opcode::s_nop;
    bool vop3 = false; // a VOP1, VOP2 or VOPC opcode takes its 64-bit form. Never set for any other opcode

    Operand dst;                // also the mask that a vector compare writes
    Operand carry;              // the mask that a vector add or v_div_scale writes beside its result
    std::array<Operand, 4> src; // only an export has four. A mask that is read is the third
    uint32_t literal = 0;
    uint16_t immediate = 0; // of SOPK, SOPP and v_interp_mov_f32; the profile gives its meaning

    // The VOP3 form's modifiers. Bit n of `neg` and `abs` is for source n.
    uint8_t neg = 0;
    uint8_t abs = 0;
    bool clamp = false;
    OutputModifier omod = OutputModifier::none;

    Operand address;     // VGPRs, or the SGPR pair of s_load
    Operand data;        // what is stored. A buffer or image atomic with `glc` returns the old value here
    Operand data1;       // a DS instruction's second value
    Operand resource;    // the buffer or image descriptor
    Operand sampler;     //
    Operand soffset;     // in bytes. An SMRD has either this or `offset`
    uint16_t offset = 0; // in bytes, but in dwords for SMRD and in values for DS with two offsets
    uint8_t offset1 = 0; // the second of those two
    bool offen = false;  // `address` holds an offset
    bool idxen = false;  // `address` holds an index, before any offset
    bool addr64 = false; // `address` holds a 64-bit address
    bool glc = false;    // bypass the first-level cache; for an atomic, return the old value
    bool slc = false;    // stream through the second-level cache
    bool tfe = false;    // return a fault status in one more VGPR
    bool lds = false;    // load into shared memory; `dst` is then unused
    bool gds = false;    // use the global data share
    uint8_t format = 0;  // of MTBUF: the data format, and the number format from bit 4
    uint8_t dmask = 0;   // which components an image instruction moves
    bool unorm = false;  // coordinates are in texels
    bool da = false;     // the image is an array
    bool r128 = false;   // the descriptor has four dwords
    bool lwe = false;    // return a level-of-detail warning in one more VGPR
    uint8_t attribute = 0;
    uint8_t channel = 0;
    uint8_t target = 0;      // of an export
    bool compressed = false; // sources 0 and 2 hold two halves each; 1 and 3 repeat them
    bool done = false;       // the last export of its kind
    bool valid_mask = false; // EXEC says which pixels survive

    Operand& operator[](Slot slot);
    Operand operator[](Slot slot) const;

    bool operator==(const Instruction&) const = default;
};

constexpr const OpcodeInfo& info(const Instruction& instruction) { return info(instruction.opcode); }

// The format of its machine words, as against that of its table row.
constexpr Format encoded_format(const Instruction& instruction) {
    return instruction.vop3 ? Format::vop3 : info(instruction).format;
}

// How many registers an operand covers, 0 if there is none. For an image's address it is the least that there can be,
// since the descriptor decides.
unsigned operand_dwords(const Instruction& instruction, Slot slot);

bool has_literal(const Instruction& instruction);

constexpr bool has_modifiers(const Instruction& instruction) {
    return instruction.neg != 0 || instruction.abs != 0 || instruction.clamp ||
           instruction.omod != OutputModifier::none;
}

// Where the branch at byte address `address` goes.
constexpr int64_t branch_target(const Instruction& branch, uint32_t address) {
    return int64_t{address} + 4 + int64_t{4} * static_cast<int16_t>(branch.immediate);
}

// The immediate of s_getreg and s_setreg.
struct HardwareField {
    enum Register : uint8_t { mode = 1, status, trapsts, hw_id, gpr_alloc, lds_alloc, ib_sts };

    unsigned id = 0;
    unsigned first_bit = 0;
    unsigned bits = 32;

    static constexpr HardwareField decode(unsigned immediate) {
        return {immediate & 63, immediate >> 6 & 31, (immediate >> 11) + 1};
    }
    constexpr uint16_t encode() const { return static_cast<uint16_t>(id | first_bit << 6 | (bits - 1) << 11); }
};

}
