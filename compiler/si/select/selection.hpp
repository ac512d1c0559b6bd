#pragma once

#include "compiler/backend/matcher.hpp"
#include "compiler/pipeline.hpp"
#include "compiler/si/execution_modes.hpp"
#include "compiler/si/machine_ir.hpp"

#include <map>

// A word lives in an SGPR or a VGPR, as find_scalar_values decides. A boolean is always a lane mask in an SGPR pair,
// whose bits for inactive lanes mean nothing.
namespace lanewise::si::codegen {

ir::ValueMap<bool> find_scalar_values(const ir::Shader& shader, const ir::Divergence& divergent);

// What the parts of selection share.
class Selection : public backend::Matcher {
public:
    Selection(const compiler::PlannedShader& planned, bool optimise);

    Ref operator[](ir::Value value) const;
    void bind(ir::Value value, Ref ref) { refs_[value] = ref; }

    // Gives a value a new temp of the right kind.
    Ref define(ir::Value value);

    MachineInstruction& emit(MachineInstruction instruction);
    MachineInstruction& emit(Opcode opcode, Bindings operands = {});
    MachineInstruction& copy(Ref to, Ref from);
    MachineInstruction& scalar(Opcode opcode, Ref dst, Ref a, Ref b = {});

    MachineInstruction& last_emitted() { return function.blocks.back().instructions.back(); }
    // Returns an SGPR pair with what EXEC holds. A saveexec instruction goes on to combine EXEC with `operand`.
    Ref save_exec(std::string_view why, Opcode opcode = Opcode::s_mov_b64, Ref operand = exec_ref);
    // Marks the instruction that has just computed the value, or else a move made for the purpose.
    void assign(const ir::Instruction& assignment);

    Ref make_mask();
    Ref make_vgpr(unsigned size = 1) { return function.make_temp(in_whole_wave ? whole_wave_file : vector_file, size); }
    Ref in_vgpr(Ref ref);
    Ref gather(std::span<const Ref> parts); // into consecutive VGPRs
    Ref gather(std::span<const ir::Value> values);
    Ref in_sgpr(Ref uniform); // a constant too is moved to one

    // In one SGPR or two. Inside a loop, it is put there once, before the loop.
    Ref constant_in_sgprs(uint64_t bits, unsigned dwords);

    // Skips the write if M0 is known to hold that already.
    void set_m0(Ref value, std::string_view why);

    uint32_t current_block() const { return static_cast<uint32_t>(function.blocks.size() - 1); }
    uint32_t start_block(std::string_view role, std::vector<uint32_t> logical_predecessors);

    const compiler::PlannedShader& planned;
    const ir::ValueMap<bool> is_scalar;
    const bool optimise;

    MachineFunction function;
    SourceLine line;
    DebugInfo::Predication predication; // of what is emitted next
    unsigned loop_depth = 0;
    std::optional<uint32_t> before_loops; // the block that leads into the outermost loop being selected
    bool in_whole_wave = false;
    bool m0_never_changes = false; // so what it holds is known from one block to the next

private:
    // One word of a double.
    struct Half {
        ir::Value other;
        unsigned part;
        Ref pair; // once the other has been given its part
    };

    void find_halves();

    ir::ValueMap<Ref> refs_;
    ir::ValueMap<std::optional<Half>> halves_;
    std::map<std::tuple<uint32_t, uint64_t, unsigned>, Ref> constants_; // by block, bits and size
    Ref m0_holds_;
};

// A source of a vector instruction.
struct Source {
    Ref ref;
    bool negate = false;
    bool absolute = false;
};

using Sources = ShortList<Source, 4>;

// Adds sources that are already legal, with their modifiers.
void add_sources(MachineInstruction& instruction, const Sources& sources);

// Emits a vector ALU instruction, moving operands as the encodings and the constant bus demand. `swapped` does the same
// with its first two sources exchanged.
void emit_vector(Selection& s, Opcode opcode, std::optional<Opcode> swapped, Ref dst, Sources sources);

inline Source source_of(const Selection& s, backend::SignedValue operand) {
    return {s[operand.value], operand.negate, operand.absolute};
}
inline Source float_source(const Selection& s, ir::Value value) { return source_of(s, s.float_operand(value)); }

void select_arithmetic(Selection& s, const ir::Instruction& instruction);
void select_wide(Selection& s, const ir::Instruction& instruction);
bool select_combined(Selection& s, const ir::Instruction& each, Ref dst); // false if nothing combines
void select_boolean(Selection& s, const ir::Instruction& instruction);    // comparisons, logic and selects
void select_lane_operation(Selection& s, const ir::Instruction& instruction);
bool select_stage_io(Selection& s, const ir::Instruction& each); // false if it is none of that

Ref swizzle(Selection& s, Ref values, uint32_t pattern);
void point_m0_at_parameters(Selection& s);
Ref load_from_table(Selection& s, uint32_t offset, unsigned dwords, std::string remark);

class ModeSwitcher {
public:
    ModeSwitcher(Selection& s, const ModePlan& plan);

    void prepare_for(const ir::Instruction& instruction, bool is_outermost);
    void find_helpers(Ref dst);
    void demote(Ref condition); // leaves in SCC whether any pixel is left
    void drop_demoted();

private:
    void switch_quads(Mode mode, bool is_outermost);

    Selection& s_;
    const ModePlan& plan_;
    Mode mode_ = Mode::exact; // apart from the whole wave
    Ref live_, with_helpers_, before_whole_wave_;
};

class ImageSelector {
public:
    explicit ImageSelector(Selection& s); // emits the loads of the descriptors
    static bool handles(ir::Op op);
    void select(const ir::Instruction& access);

private:
    Ref descriptor(uint32_t slot, bool is_sampler);

    Selection& s_;
    std::map<std::pair<uint32_t, bool>, Ref> resident_;
};

// Puts a uniform condition in SCC. Returns false if SCC holds its opposite.
bool test_uniform(Selection& s, ir::Value condition);

class BufferSelector {
public:
    explicit BufferSelector(Selection& s); // emits the loads of the descriptors

    static bool handles(ir::Op op);
    void select(const ir::Instruction& access);

private:
    Ref descriptor(uint32_t slot);
    void load_scalars(const ir::Instruction& load);
    void access_buffer(const ir::Instruction& access);
    void access_part(const ir::Instruction& access);

    Selection& s_;
    std::vector<Ref> descriptors_;
};

// A VGPR, or nothing if the address is constant, and an offset that is at most `largest` even `span` bytes further on.
struct VectorAddress {
    Ref base;
    uint32_t offset;
};
VectorAddress split_address(Selection& s, Ref base, uint32_t offset, uint32_t span, uint32_t largest);

void lift_lds_limit(Selection& s);
void select_shared_access(Selection& s, const ir::Instruction& access);

// Private arrays.
class ArraySelector {
public:
    explicit ArraySelector(Selection& s);

    static bool handles(ir::Op op) { return is_variable_access(op); }

    // Starts the life of each array in registers that is first used in `statement`, which is outside any loop.
    void declare_used_in(const ir::Instruction& statement);

    // `accesses` follow one another and have the same index.
    void select(std::span<const ir::Instruction* const> accesses);

private:
    void access_scratch(const ir::Instruction& access, uint32_t start);
    void access_registers(const ir::Instruction& access, bool relative);
    void waterfall(Ref indices, std::span<const ir::Instruction* const> accesses);

    Selection& s_;
    std::vector<Ref> arrays_;
};

}
