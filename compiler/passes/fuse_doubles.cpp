// Makes one instruction of a product of doubles and the sum that is its only use. Unlike the multiply-add for floats,
// that for doubles rounds only once. So it changes the last bit, and `precise` forbids it.
#include "compiler/ir/editing.hpp"
#include "compiler/passes/passes.hpp"

namespace lanewise::ir {
namespace {

class Fuser {
public:
    explicit Fuser(Shader& shader) : definitions_(find_definitions(shader)), uses_(count_uses(shader)) {}

    bool fuse(Builder& b, Instruction& sum) const {
        for (const size_t side : {0, 2}) {
            const Value low = sum.operands[side], high = sum.operands[side + 1];
            const Instruction *product = definitions_[low], *sign = definitions_[high];
            const bool is_negated = sign != nullptr && sign->op == Op::fneg;
            if (product == nullptr || product->op != Op::dmul || product->precise || uses_[low] != 1 ||
                product->results != Values{low, is_negated ? sign->operands[0] : high})
                continue;
            Values operands = product->operands;
            if (is_negated)
                operands[1] = b(Op::fneg, operands[1]);
            operands.insert(operands.end(), {sum.operands[2 - side], sum.operands[3 - side]});
            sum.op = Op::dfma;
            sum.operands = std::move(operands);
            return true;
        }
        return false;
    }

private:
    const Definitions definitions_;
    const ValueMap<uint32_t> uses_;
};

}

bool fuse_doubles(Shader& shader) {
    std::optional<Fuser> fuser; // most shaders have no doubles
    return edit_instructions(shader, [&](Builder& b, Instruction& each) {
        return each.op == Op::dadd && !each.precise && (fuser ? *fuser : fuser.emplace(shader)).fuse(b, each);
    });
}

}
