#pragma once

#include "compiler/backend/matcher.hpp"
#include "compiler/pipeline.hpp"
#include "compiler/r600/machine_ir.hpp"
#include "isa/features.hpp"
#include "isa/r600/abi.hpp"

#include <map>

// R600 has no scalar unit, so every value is in a GPR channel unless it is a constant or a uniform, which ALU
// instructions read directly. A boolean is 0 or all ones.
namespace lanewise::r600::codegen {

struct ArrayHome {
    bool fills_channels = false;
    Operand registers;          // once declared
    uint32_t first_element = 0; // if it is in scratch memory
};

// An atomic that gives back the old value, and one that need not.
template <class Opcode>
struct AtomicForms {
    Opcode returning;
    Opcode silent;
};

// What the parts of selection share.
class Selection : public backend::Matcher {
public:
    Selection(const compiler::PlannedShader& planned, const Target& target, bool optimise);

    Operand operator[](ir::Value value) const;
    Operand operator[](backend::SignedValue value) const;
    void bind(ir::Value value, Operand operand) { operands_[value] = operand; }
    Operand define(ir::Value value) { return operands_[value] = function.make_temp(); }

    Node& emit(const Node& node);
    Node& alu(AluOp op, Operand dst, std::array<Operand, 3> sources);
    Operand compute(AluOp op, const std::array<Operand, 3>& sources) {
        return alu(op, function.make_temp(), sources).dst;
    }
    Node& copy(Operand to, Operand from) { return alu(AluOp::mov, to, {from}); }

    // Marks the node that has just computed the value, or else a move made for the purpose.
    void assign(const ir::Instruction& assignment);

    // Limits an operation with an effect to the lanes of the predicated arm that is being selected, if there is one.
    void guard(Node& node) const;

    Operand in_gpr(Operand operand) { return operand.is_temp() ? operand : compute(AluOp::mov, {operand}); }
    Operand plus(Operand base, uint32_t offset);
    Operand quarter_of(ir::Value multiple_of_four);
    Operand gather(const std::vector<Operand>& values); // into one GPR from x on, leaving a gap for each that is none
    void bind_results(const ir::Instruction& instruction, Operand tuple);
    Operand input(unsigned gpr, unsigned channel);
    Operand lane_id();

    void end_block(MachineBlock::Ending ending);
    [[noreturn]] void refuse(std::string_view cause) const;
    void require(Feature feature) const { require_feature(target, feature, {shader.files.at(line.file), line.line}); }
    bool can_use(AluOp op) const { return info(op).exists_on(target.generation); }
    bool has_input_gprs() const { return has_feature(target.generation, Feature::input_gprs); }
    unsigned register_of(PixelInput input) const {
        return abi::register_of(input, pixel_inputs, shader.interface.inputs.size(), target.generation);
    }

    const compiler::PlannedShader& planned;
    const Target& target;
    const std::vector<abi::Binding> bindings;
    const std::vector<abi::ImageSlots> image_slots;
    const uint32_t pixel_inputs;
    const bool optimise;

    MachineFunction function;
    SourceLine line;
    Operand predicate;
    bool predicate_inverted = false;
    bool uses_upper_half = false;  // the last double went to channels z and w
    std::vector<ArrayHome> arrays; // by slot

private:
    ir::ValueMap<Operand> operands_;
    std::vector<Operand> inputs_;
    std::map<ir::Value, Operand> quarters_; // that this block has computed
};

void refuse_what_is_lacking(Selection& s);

void select_arithmetic(Selection& s, const ir::Instruction& instruction);
void select_wide(Selection& s, const ir::Instruction& instruction);

// Does the work of an instruction that the chip lacks with others. Returns the last.
Node& emulate(Selection& s, AluOp op, Operand dst, const std::array<Operand, 3>& sources);

// Ends a block with the PRED_SET that is true where `condition` is.
void select_test(Selection& s, ir::Value condition);

bool select_stage_io(Selection& s, const ir::Instruction& each); // false if it is none of that
void select_image(Selection& s, const ir::Instruction& access);

// A store or an atomic on a random-access target. `values` are those of the IR instruction.
void write_target(Selection& s, unsigned rat, RatOp op, const std::vector<Operand>& index,
                  const std::vector<Operand>& data);
void update_target(Selection& s, const ir::Instruction& atomic, unsigned rat, const std::vector<Operand>& index,
                   std::span<const ir::Value> values);

bool reads_constant_cache(const Selection& s, const ir::Instruction& load);
void select_buffer_access(Selection& s, const ir::Instruction& access);
void select_shared_access(Selection& s, const ir::Instruction& access);

// Private arrays.
void lay_out_arrays(Selection& s);
void access_array(Selection& s, const ir::Instruction& access);
bool is_in_registers(const Selection& s, const ir::Instruction& each);
void declare_arrays_used_in(Selection& s, const ir::Instruction& statement);

}
