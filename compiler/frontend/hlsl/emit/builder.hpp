#pragma once

#include "compiler/frontend/hlsl/emit/constant_folder.hpp"
#include "compiler/frontend/hlsl/syntax/diagnostics.hpp"
#include "isa/stage.hpp"

#include <map>
#include <unordered_set>

namespace lanewise::compiler::hlsl {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

struct ExecutionMode {
    spv::ExecutionMode mode;
    Words operands;
};

// Assembles a SPIR-V module, section by section. It knows nothing of HLSL.
class Builder {
public:
    Builder();

    Id allocate_id() { return next_id_++; }

    // Types and constants. The same operands give the same id, except with declare_distinct().
    Id declare(spv::Op op, Id type, const Words& operands);
    Id declare_distinct(spv::Op op, Id type, const Words& operands);
    Id get_void_type() { return declare(spv::OpTypeVoid, 0, {}); }
    Id get_scalar_type(ScalarType type);
    Id get_vector_type(ScalarType type, size_t size); // the scalar type if `size` is 1
    Id get_pointer_type(spv::StorageClass storage, Id pointee) {
        return declare(spv::OpTypePointer, 0, {storage, pointee});
    }
    Id get_constant(ScalarType type, uint64_t bits);
    Id declare_specialization_constant(ScalarType type, uint64_t bits);
    Id get_uint(uint32_t value) { return get_constant(ScalarType::u32, value); }
    Id get_extended_set() const { return extended_set_; } // GLSL.std.450

    // Defines `variable`, from allocate_id(), in the module or, for StorageClassFunction, in the current function.
    void define_variable(Id variable, spv::StorageClass storage, Id pointee, std::string_view name, Id initializer = 0);

    void set_name(Id target, std::string_view name);
    void set_member_name(Id structure, uint32_t member, std::string_view name);
    void set_semantic(Id variable, std::string_view semantic);
    void decorate(Id target, spv::Decoration decoration, std::optional<uint32_t> operand = {});
    void decorate_member(Id structure, uint32_t member, spv::Decoration decoration,
                         std::optional<uint32_t> operand = {});

    // Returns the ids of the parameters.
    Words begin_function(Id function, Id return_type, const Words& parameter_types);
    void end_function();

    // Instructions are dropped while no branch or merge instruction leads to the current block.
    Id emit(spv::Op op, Id type, const Words& operands);
    void emit_void(spv::Op op, const Words& operands);
    void terminate_block(spv::Op op, const Words& operands = {}, const Words& targets = {});
    void branch(Id target) { terminate_block(spv::OpBranch, {target}, {target}); }
    void branch_if(Id condition, Id if_true, Id if_false);
    void declare_selection(Id merge_block, spv::SelectionControlMask control = spv::SelectionControlMaskNone);
    void declare_loop(Id merge_block, Id continue_block, spv::LoopControlMask control);
    void begin_block(Id label); // the current block falls through to it
    void forget_blocks() {
        reachable_blocks_.clear();
    } // of finished functions, which then no longer count as blocks of the module
    Id get_current_block() const { return current_block_; }

    // Counts work against the limit that bounds compile time and memory.
    void count_operations(size_t count);

    Words assemble(Stage stage, Id entry, std::string_view entry_name, const std::vector<ExecutionMode>& modes);

    SourceLocation location; // of the next instructions, and of errors
    bool is_precise = false; // no floating-point operations may be fused
    ConstantFolder folder;

private:
    void append(Words& section, spv::Op op, const Words& operands);
    void append_with_result(Words& section, spv::Op op, Id type, Id result, const Words& operands);
    void append_line(Words& section);

    Id next_id_ = 1;
    Id extended_set_;
    Words strings_, names_, decorations_, globals_, functions_; // sections of the module
    Words local_variables_, body_;                              // of the current function
    Words global_variables_;
    std::map<Words, Id> declarations_;
    std::map<const std::string*, Id> file_names_;
    std::unordered_set<Id> reachable_blocks_;
    Id current_block_ = 0; // 0 in unreachable code
    SourceLocation last_line_;
    size_t operation_count_ = 0;
};

}
