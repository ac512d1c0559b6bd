#include "compiler/frontend/hlsl/emit/constant_folder.hpp"

#include "compiler/frontend/hlsl/emit/builder.hpp"
#include "compiler/frontend/translate/constants.hpp"

namespace lanewise::compiler::hlsl {

// The translator's view of a module that declares only the scalar types.
struct ConstantFolder::State {
    State() {
        for (const spirv::Instruction& declaration : module.globals)
            (translation.types[declaration.result] = make_type(translation, declaration)).id = declaration.result;
    }

    SpirvModule declare_types() {
        for (auto type = ScalarType::boolean; type <= ScalarType::f16; type = ScalarType(uint8_t(type) + 1))
            builder.get_scalar_type(type);
        return {.words = builder.assemble(Stage::compute, 0, "", {})};
    }

    void define(spv::Op op, ScalarType type, Id result, const Words& operands) {
        define_constant(translation, {op, builder.get_scalar_type(type), result, operands});
    }

    Builder builder;
    const SpirvModule source = declare_types();
    const spirv::Module module{source};
    const FrontendOptions options;
    spirv::Translation translation{module, options};
    const Id result_id = builder.allocate_id(); // the operands take the ids after it
};

ConstantFolder::ConstantFolder() = default;
ConstantFolder::~ConstantFolder() = default;

uint64_t ConstantFolder::fold(Operation operation, ScalarType result_type, std::span<const Constant> operands) {
    if (!state_)
        state_ = std::make_unique<State>();
    Words words{operation.op};
    if (operation.op == spv::OpExtInst)
        words.insert(words.end(), {state_->builder.get_extended_set(), operation.extended_instruction});
    for (Id id = state_->result_id; const auto& [type, bits] : operands) {
        const spv::Op boolean_op = bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse;
        state_->define(type == ScalarType::boolean ? boolean_op : spv::OpConstant, type, words.emplace_back(++id),
                       {uint32_t(bits), uint32_t(bits >> 32)});
    }
    state_->define(spv::OpSpecConstantOp, result_type, state_->result_id, words);
    uint64_t bits = 0;
    for (unsigned shift = 0; const ir::Value word : state_->translation.value(state_->result_id))
        bits |= uint64_t{state_->translation.shader.values.constant_bits(word).value()} << std::exchange(shift, 32);
    return bits;
}

}
