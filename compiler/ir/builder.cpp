#include "compiler/ir/builder.hpp"

namespace lanewise::ir {

Type result_type(const Shader& shader, const Instruction& instruction) {
    if (instruction.op == Op::select)
        return shader.values.type(instruction.operands.at(1));
    if (instruction.op == Op::assign)
        return shader.values.type(instruction.operands.at(0));
    if (instruction.op == Op::load_variable)
        return shader.variables.at(instruction.slot).type;
    return info(instruction.op).results == "b" ? Type::boolean : Type::word;
}

Value Builder::compute(Instruction instruction) {
    instruction.results = {shader_->values.make(result_type(*shader_, instruction))};
    instruction.precise |= precise && info(instruction.op).results == "f";
    return insert(std::move(instruction)).result();
}

Values Builder::compute_all(Instruction instruction) {
    while (instruction.results.size() < info(instruction.op).results.size())
        instruction.results.push_back(shader_->values.make(result_type(*shader_, instruction)));
    instruction.precise |= precise && info(instruction.op).results == "dd";
    return insert(std::move(instruction)).results;
}

void Builder::break_if(Value condition, Values results) {
    Instruction& guard = insert({.op = Op::if_, .operands = {condition}, .blocks = {{}, {}}});
    guard.blocks[0].instructions = {{.op = Op::break_, .operands = std::move(results), .line = line}};
    guard.blocks[1].instructions = {{.op = Op::yield}};
}

Instruction& Builder::insert(Instruction instruction) {
    instruction.line = line;
    return *block_->instructions.insert(before_, std::move(instruction));
}

}
