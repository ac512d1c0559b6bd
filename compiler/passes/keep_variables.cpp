// For debugging: passes each value that is stored to a source variable through an `assign`. That survives as a real
// instruction, so a debugger which sees it run knows the variable's new value in each active lane. Nothing has to stay
// in a register for the debugger's sake, and the code is otherwise what it would have been.
#include "compiler/ir/editing.hpp"
#include "compiler/passes/passes.hpp"

namespace lanewise::ir {

bool keep_variables(Shader& shader) {
    return edit_instructions(shader, [&](Builder& b, Instruction& store) {
        if (store.op != Op::store_variable || !shader.variables[store.slot].source)
            return false;
        store.operands[1] = b.compute({.op = Op::assign,
                                       .operands = {store.operands[1], store.operands[0]},
                                       .slot = *shader.variables[store.slot].source,
                                       .offset = store.offset});
        return true;
    });
}

}
