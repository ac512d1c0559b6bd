#pragma once

#include "compiler/backend/registers.hpp"
#include "isa/program.hpp"
#include "isa/si/instruction.hpp"
#include "isa/stage.hpp"

// SI code between instruction selection and register allocation: real instructions on virtual registers, in blocks.
// It is not in SSA form. Where the IR passed a value to a result or parameter, there is now a copy, which in a VGPR
// reaches just the lanes that came that way.
namespace lanewise::si::codegen {

using backend::Temp;

// An instruction that writes every lane would wreck what an inactive lane keeps in that register for later, so such
// values have VGPRs to themselves, after the others.
enum File : uint8_t { scalar_file, vector_file, whole_wave_file };

// The hardware hands out registers in blocks. The last two of a wave's SGPRs are VCC.
inline constexpr int vgpr_block = 4;
inline constexpr int sgpr_block = 8;
inline constexpr int vcc_dwords = 2;
constexpr int blocks_for(int registers, int block) { return (registers + block - 1) / block; }

// An operand before allocation.
struct Ref {
    enum class Kind : uint8_t { none, temp, constant, hardware };

    Kind kind = Kind::none;
    File file = scalar_file;
    uint16_t size = 1;  // in dwords
    uint16_t first = 0; // which dword of the temp it starts at
    Temp temp{};
    uint32_t bits = 0; // of a constant, sign-extended if `size` is 2
    Operand hardware;  // EXEC or M0, which are never allocated

    static Ref constant(uint32_t bits, uint16_t size = 1) {
        return {.kind = Kind::constant, .size = size, .bits = bits};
    }

    bool is_temp() const { return kind == Kind::temp; }
    bool is_constant() const { return kind == Kind::constant; }
    bool is_vector() const { return file != scalar_file; }
    bool is_literal() const { return is_constant() && !inline_constant(bits); }
    bool uses_bus() const { return is_literal() || (is_temp() && !is_vector()); }

    Ref part(unsigned from, unsigned dwords = 1) const {
        Ref slice = *this;
        slice.first += from;
        slice.size = dwords;
        return slice;
    }

    bool operator==(const Ref&) const = default;
};

inline constexpr Ref exec_ref{.kind = Ref::Kind::hardware, .size = 2, .hardware = exec};
inline constexpr Ref m0_ref{.kind = Ref::Kind::hardware, .hardware = m0};

constexpr Opcode move_to(Ref dst) {
    return dst.file != scalar_file ? Opcode::v_mov_b32 : dst.size == 2 ? Opcode::s_mov_b64 : Opcode::s_mov_b32;
}

enum class Pseudo : uint8_t {
    none,
    define, // dst starts its life here, holding a start value or nothing in particular
    keep,   // src0 lives at least until here
    copy,   // dst = src0
};

// No instruction that gives a value has a fourth source of its own.
inline constexpr Slot assignment_index = Slot::src3;

struct Binding {
    Slot slot;
    Ref ref;
};

using Bindings = ShortList<Binding, 4>;

struct MachineInstruction {
    Instruction base; // the opcode and the fields that are not operands
    Bindings operands;
    Pseudo pseudo = Pseudo::none;
    Ref array;           // all that a movrel may reach
    uint32_t target = 0; // the block that a branch goes to
    SourceLine line;
    std::string remark;
    std::optional<DebugInfo::Assignment> assignment; // its value is dst, and any index is in `assignment_index`
    DebugInfo::Predication predication;

    Ref operator[](Slot slot) const;
    bool is_branch() const { return pseudo == Pseudo::none && info(base).has(Flag::branches); }
    bool reads(Slot slot) const;
    bool writes(Slot slot) const;
};

// Calls `visit` on each part of a temp that the instruction reads.
template <class Visitor>
void for_each_read(const MachineInstruction& instruction, Visitor visit) {
    for (const auto& [slot, ref] : instruction.operands)
        if (ref.is_temp() && instruction.reads(slot))
            visit(ref);
    if (instruction.array.is_temp())
        visit(instruction.array);
}

// A v_movreld leaves most of its array as it was, which is as if it read and wrote all of it.
template <class Visitor>
void for_each_write(const MachineInstruction& instruction, Visitor visit) {
    for (const auto& [slot, ref] : instruction.operands)
        if (ref.is_temp() && instruction.writes(slot))
            visit(info(instruction.base).has(Flag::relative_destination) ? instruction.array : ref);
}

// A branch may only end a block. The linear graph follows from the branches, and the logical one is recorded.
struct MachineBlock {
    std::string name;
    std::vector<uint32_t> logical_predecessors;
    unsigned loop_depth = 0;
    std::vector<MachineInstruction> instructions;
};

struct MachineFunction {
    std::vector<backend::TempShape> temps;
    std::vector<MachineBlock> blocks;
    uint32_t scratch_bytes = 0;
    Stage stage = Stage::compute;
    uint32_t pixel_inputs = 0;

    Ref make_temp(File file, unsigned size = 1);
    Ref make_fixed(Operand first, unsigned size = 1);
    Ref whole(Temp temp) const;

    // The start value in that register, made on first request.
    Ref input(Operand first, unsigned size = 1);
};

std::vector<uint32_t> count_reads(const MachineFunction& function); // by temp

// The most that a MUBUF instruction's own offset can be.
inline constexpr uint32_t largest_buffer_offset = 4095;

// A load or store of one dword of this lane's scratch. `address` is a VGPR or nothing.
MachineInstruction scratch_access(MachineFunction& function, Binding value, Ref address, uint32_t offset);

std::string print(const MachineFunction& function);
MachineFunction parse_machine_ir(std::string_view text, const std::string& file);

}
