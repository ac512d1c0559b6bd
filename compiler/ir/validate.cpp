#include "compiler/ir/validate.hpp"

#include "compiler/ir/builder.hpp"
#include "compiler/ir/images.hpp"
#include "compiler/ir/text.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

class Validator {
public:
    explicit Validator(const Shader& shader)
        : shader_(shader), defined_(shader.values.size()), in_scope_(shader.values.size()) {}

    void check_block(const Block& block, const Instruction* owner, const Instruction* loop) {
        require(!block.instructions.empty() && has(terminator(block).op, trait::ends_block), owner,
                "a block ends in a terminator");
        define(block.parameters, owner);
        for (const Instruction& instruction : block.instructions) {
            check_operands(instruction);
            if (has(instruction.op, trait::ends_block))
                check_terminator(instruction, block, owner, loop);
            else if (instruction.op == Op::if_ || instruction.op == Op::loop)
                check_structure(instruction, loop);
            else
                check_plain(instruction);
            define(instruction.results, &instruction);
        }
        retire(block.parameters);
        for (const Instruction& instruction : block.instructions)
            retire(instruction.results);
    }

private:
    void require(bool holds, const Instruction* culprit, std::string_view rule) const {
        if (holds)
            return;
        const auto mark = [&](const Instruction& each) { return &each == culprit ? "<-- here" : ""; };
        throw std::logic_error(std::format("invalid IR: {}\n{}", rule, print(shader_, mark)));
    }

    void define(const Values& values, const Instruction* by) {
        for (const Value value : values) {
            require(shader_.values.is_computed(value) && !defined_[index(value)], by, "a value has one definition");
            defined_[index(value)] = in_scope_[index(value)] = true;
        }
    }

    void retire(const Values& values) {
        for (const Value value : values)
            in_scope_[index(value)] = false;
    }

    bool same_types(const Values& given, const Values& wanted) const {
        const auto type = [&](Value value) { return shader_.values.type(value); };
        return std::ranges::equal(given, wanted, {}, type, type);
    }

    bool fits(const Values& values, std::string_view letters, Type any) const {
        const bool repeats = letters.ends_with('*');
        letters.remove_suffix(repeats ? 1 : 0);
        if (repeats ? values.size() + 1 < letters.size() : values.size() != letters.size())
            return false;
        for (size_t i = 0; i < values.size(); ++i) {
            const char letter = letters[std::min(i, letters.size() - 1)];
            if (shader_.values.type(values[i]) != (letter == 't' ? any : letter == 'b' ? Type::boolean : Type::word))
                return false;
        }
        return true;
    }

    void check_operands(const Instruction& instruction) const {
        for (const Value operand : instruction.operands)
            require(!shader_.values.is_computed(operand) || in_scope_[index(operand)], &instruction,
                    "an operand is in scope");
    }

    size_t slot_count(Op op) const {
        switch (op) {
        case Op::load_variable:
        case Op::store_variable: return shader_.variables.size();
        case Op::local_id:
        case Op::group_id:
        case Op::group_count: return 3;
        case Op::load_vertex:
        case Op::interpolate:
        case Op::load_flat: return shader_.interface.inputs.size();
        case Op::pixel_input: return size_t(PixelInput::facing) + 1;
        case Op::derivative: return size_t(Derivative::y_fine) + 1;
        case Op::export_: return export_target::first_parameter + max_parameters;
        case Op::assign: return SIZE_MAX;
        default: return is_image_operation(op) ? shader_.interface.images.size() : shader_.interface.blocks.size();
        }
    }

    void check_plain(const Instruction& instruction) const {
        const Op op = instruction.op;
        const bool on_variable = is_variable_access(op);
        require(!has(op, trait::has_slot) || instruction.slot < slot_count(op), &instruction, "a slot exists");
        Type any = on_variable ? shader_.variables[instruction.slot].type : Type::word;
        if ((op == Op::select || op == Op::assign) && !instruction.results.empty())
            any = shader_.values.type(instruction.result());
        require(fits(instruction.operands, info(op).operands, any) && fits(instruction.results, info(op).results, any),
                &instruction, "operands and results fit the signature");
        if (op == Op::store_buffer || op == Op::store_buffer_part || op == Op::atomic_buffer)
            require(shader_.interface.blocks[instruction.slot].written, &instruction,
                    "a store's block is marked as written");
    }

    void check_structure(const Instruction& instruction, const Instruction* loop) {
        const bool is_loop = instruction.op == Op::loop;
        require(instruction.blocks.size() == (is_loop ? 1 : 2), &instruction, "an if has two blocks and a loop one");
        require(is_loop ? same_types(instruction.operands, instruction.blocks[0].parameters)
                        : fits(instruction.operands, "b", Type::boolean),
                &instruction, "an if takes a condition, and a loop a value for each parameter");
        for (const Block& block : instruction.blocks)
            check_block(block, &instruction, is_loop ? &instruction : loop);
    }

    void check_terminator(const Instruction& jump, const Block& block, const Instruction* owner,
                          const Instruction* loop) const {
        require(&jump == &terminator(block), &jump, "nothing follows a terminator");
        const bool ends_loop = owner != nullptr && owner == loop;
        Values receivers;
        if (jump.op == Op::break_) {
            require(loop != nullptr, &jump, "a break is in a loop");
            receivers = loop->results;
        } else if (jump.op == Op::continue_) {
            require(ends_loop, &jump, "a continue ends a loop's own block");
            receivers = block.parameters;
        } else {
            require(!ends_loop, &jump, "a loop's block ends in a continue or a break");
            if (owner != nullptr)
                receivers = owner->results;
        }
        require(same_types(jump.operands, receivers), &jump, "a terminator passes the values that its target takes");
    }

    const Shader& shader_;
    std::vector<bool> defined_;
    std::vector<bool> in_scope_;
};

}

void validate(const Shader& shader) { Validator(shader).check_block(shader.body, nullptr, nullptr); }

}
