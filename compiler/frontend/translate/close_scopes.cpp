// In SPIR-V a value may be used wherever its definition dominates, such as after the loop that computed it. In the IR
// it ends with its block. So such a value is stored where it is defined and loaded where it is used.
#include "compiler/frontend/translate/control_flow.hpp"
#include "compiler/frontend/translate/variables.hpp"

namespace lanewise::compiler::spirv {
namespace {

class ScopeCloser {
public:
    explicit ScopeCloser(ir::Shader& shader) : shader_(shader), definitions_(shader.values.size()) {}

    void visit(ir::Block& block) {
        for (auto at = block.instructions.begin(); at != block.instructions.end(); ++at) {
            for (Value& operand : at->operands)
                if (definitions_[ir::index(operand)].has_ended)
                    operand = reload(operand, block, at);
            for (ir::Block& inner : at->blocks)
                visit(inner);
            for (const Value result : at->results)
                definitions_[ir::index(result)] = {&block, at};
        }
        for (const ir::Instruction& instruction : block.instructions)
            for (const Value result : instruction.results)
                if (ir::index(result) < definitions_.size())
                    definitions_[ir::index(result)].has_ended = true;
    }

private:
    struct Definition {
        ir::Block* block = nullptr;
        ir::Builder::Position position;
        bool has_ended = false;
        std::optional<Temporary> copy;
    };

    Value reload(Value value, ir::Block& block, ir::Builder::Position use) {
        Definition& definition = definitions_[ir::index(value)];
        if (!definition.copy) {
            ir::Builder after_definition(shader_, *definition.block, std::next(definition.position));
            after_definition.line = definition.position->line;
            definition.copy.emplace(shader_, shader_.values.type(value)).store(after_definition, value);
        }
        ir::Builder before_use(shader_, block, use);
        before_use.line = use->line;
        return definition.copy->load(before_use);
    }

    ir::Shader& shader_;
    std::vector<Definition> definitions_;
};

}

void close_scopes(ir::Shader& shader) { ScopeCloser(shader).visit(shader.body); }

}
