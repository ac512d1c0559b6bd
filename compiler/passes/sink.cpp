// Moves arithmetic into the arm of an `if` that alone uses it, so that a wave which skips the arm skips that too.
//
// Nothing moves into a loop, where it would be repeated. What other lanes read stays where it is, since those that do
// not take the arm would no longer compute it.
#include "compiler/ir/editing.hpp"
#include "compiler/passes/passes.hpp"

namespace lanewise::ir {
namespace {

// A block's place among the others.
struct Scope {
    Block* block;
    const Scope* parent = nullptr;
    unsigned depth = 0;
    bool is_loop = false;
};

const Scope* common_scope(const Scope* a, const Scope* b) {
    while (a != nullptr && b != nullptr && a != b)
        (a->depth > b->depth ? a : b) = (a->depth > b->depth ? a : b)->parent;
    return a != nullptr ? a : b;
}

class Sinker {
public:
    explicit Sinker(Shader& shader) : shader_(shader) {}

    bool run() {
        visit(scopes_.emplace_back(&shader_.body));
        return changed_;
    }

private:
    // Backwards, so that an instruction's users have all found their places before it does.
    void visit(const Scope& scope) {
        auto& code = scope.block->instructions;
        for (auto end = code.end(); end != code.begin();) {
            const auto place = std::prev(end);
            for (Block& inner : place->blocks)
                visit(scopes_.emplace_back(&inner, &scope, scope.depth + 1, place->op == Op::loop));
            const Scope& home = best_scope(*place, scope);
            for (const Value operand : place->operands)
                used_in_[operand] =
                    common_scope(used_in_[operand], has(place->op, trait::cross_lane) ? &scopes_.front() : &home);
            if (&home == &scope) {
                --end;
            } else {
                home.block->instructions.splice(home.block->instructions.begin(), code, place);
                changed_ = true;
            }
        }
    }

    // A load stays, to be under way by the time that it is needed.
    const Scope& best_scope(const Instruction& each, const Scope& own) {
        if (!can_speculate(shader_, each) || has(each.op, trait::reads_memory))
            return own;
        const Scope* best = nullptr;
        for (const Value result : each.results)
            best = common_scope(best, used_in_[result]);
        if (best == nullptr || best->depth <= own.depth)
            return own;
        for (const Scope* around = best; around != &own; around = around->parent)
            if (around->is_loop)
                best = around->parent;
        return *best;
    }

    Shader& shader_;
    std::list<Scope> scopes_;
    ValueMap<const Scope*> used_in_; // the innermost scope around all of a value's uses
    bool changed_ = false;
};

}

bool sink(Shader& shader) { return Sinker(shader).run(); }

}
