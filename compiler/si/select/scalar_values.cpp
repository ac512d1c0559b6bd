// Decides which words live in SGPRs. Being uniform is not enough: the scalar unit has no floats and no path to LDS or
// to writable memory, and it is cheaper to leave such a value, and what is computed from it, in a VGPR than to fetch
// it.
#include "compiler/si/select/selection.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using ir::Op;

class Classifier {
public:
    Classifier(const ir::Shader& shader, const ir::Divergence& divergent) : shader_(shader), scalar_(true) {
        for (size_t i = 0; i < shader.values.size(); ++i)
            scalar_[ir::Value(i)] = !divergent[ir::Value(i)];
    }

    ir::ValueMap<bool> run() {
        do {
            parameter_changed_ = false;
            visit(shader_.body);
        } while (parameter_changed_);
        return std::move(scalar_);
    }

private:
    // Returns whether any receiver was scalar until now.
    bool pass(const ir::Values& operands, const ir::Values& receivers) {
        bool changed = false;
        for (size_t i = 0; i < operands.size(); ++i)
            if (!scalar_[operands[i]])
                changed |= std::exchange(scalar_[receivers[i]], false);
        return changed;
    }

    bool can_be_scalar(const ir::Instruction& each) const {
        if (has(each.op, ir::trait::reads_memory | ir::trait::fetches) || each.op == Op::cube_face)
            return is_constant_load(shader_, each);
        // An integer made from a float is likely to be an index or a count.
        if (has(each.op, ir::trait::uniform) || each.op == Op::f2i || each.op == Op::f2u ||
            info(each.op).results == "b")
            return true;
        if (has(each.op, ir::trait::wide) && info(each.op).results != "ll")
            return false;
        if (info(each.op).results == "f" && each.op != Op::fneg && each.op != Op::fabs)
            return false;
        return std::ranges::all_of(each.operands, [&](ir::Value operand) { return scalar_[operand]; });
    }

    void visit(const ir::Block& block) {
        for (const ir::Instruction& each : block.instructions) {
            if (each.op == Op::loop)
                pass(each.operands, each.blocks[0].parameters);
            for (const ir::Block& inner : each.blocks)
                visit(inner);
            if (!each.blocks.empty()) {
                for (const ir::Instruction* exit : exits_of(each))
                    pass(exit->operands, each.results);
            } else if (each.op == Op::continue_) {
                parameter_changed_ |= pass(each.operands, block.parameters);
            } else if (!can_be_scalar(each)) {
                for (const ir::Value result : each.results)
                    scalar_[result] = false;
            }
        }
    }

    const ir::Shader& shader_;
    ir::ValueMap<bool> scalar_;
    bool parameter_changed_ = false;
};

}

ir::ValueMap<bool> find_scalar_values(const ir::Shader& shader, const ir::Divergence& divergent) {
    return Classifier(shader, divergent).run();
}

}
