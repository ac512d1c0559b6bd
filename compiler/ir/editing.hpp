#pragma once

#include "compiler/ir/builder.hpp"

// What passes need in order to change a shader.
namespace lanewise::ir {

// A table with an entry for every value, those made after it included.
template <class T>
class ValueMap {
public:
    ValueMap() = default;
    explicit ValueMap(T absent) : absent_{absent} {}

    T& operator[](Value value) {
        if (index(value) >= entries_.size()) [[unlikely]]
            entries_.resize(index(value) * 3 / 2 + 256, absent_);
        return entries_[index(value)].item;
    }
    const T& operator[](Value value) const {
        return (index(value) < entries_.size() ? entries_[index(value)] : absent_).item;
    }

private:
    struct Entry {
        T item;
    };

    Entry absent_{};
    std::vector<Entry> entries_;
};

// The instruction that gives each value. Constants and loop parameters have none.
using Definitions = ValueMap<const Instruction*>;
Definitions find_definitions(const Shader& shader);

ValueMap<uint32_t> count_uses(const Shader& shader);

// Values keep no lists of their uses. A pass notes replacements here instead and applies them to each instruction as
// it comes to it, which is enough because a use always follows its definition.
class Substitution {
public:
    explicit Substitution(Shader& shader) : shader_(shader) {}

    void replace(Value old, Value with);
    void replace(std::span<const Value> old, std::span<const Value> with);
    bool empty() const { return empty_; }

    Value operator()(Value value) const;
    void apply(Instruction& instruction) const; // to its own operands
    void apply(Block& block) const;             // to everything in it

private:
    Shader& shader_;
    ValueMap<std::optional<Value>> replacements_;
    bool empty_ = true;
};

// Repeats code at another place, with values of its own.
class Copier {
public:
    explicit Copier(Shader& shader) : shader_(shader) {}

    // From now on, copies read `with` in place of `old`.
    void map(std::span<const Value> old, std::span<const Value> with);
    // What stands for each value in the latest copy.
    Values operator()(Values values) const;
    void copy(Builder::Position first, Builder::Position last, Block& to, Builder::Position place);
    // A new value with the type and name of each.
    Values make_like(std::span<const Value> values);

private:
    void rename(Instruction& instruction);

    Shader& shader_;
    ValueMap<std::optional<Value>> copies_;
};

// Moves all of `from` but its terminator to before `place` in `to`.
void move_contents(Block& from, Block& to, Builder::Position place);

// Removes the items at the positions that are set.
void erase_where(Values& values, const std::vector<bool>& unwanted);

// The terminators whose operands become the results of an `if` or a loop.
template <class InstructionType>
std::vector<InstructionType*> exits_of(InstructionType& structure) {
    std::vector<InstructionType*> exits;
    for (auto& block : structure.blocks) {
        if (structure.op == Op::loop)
            for_each_break(block, [&](InstructionType& jump) { exits.push_back(&jump); });
        else if (terminator(block).op == Op::yield)
            exits.push_back(&terminator(block));
    }
    return exits;
}

// Calls `lower` on each instruction, with a builder placed before it. If that gives a value, the instruction is
// replaced by it. Returns whether any was.
template <class Lowering>
bool replace_instructions(Shader& shader, Lowering&& lower) {
    Substitution substitution(shader);
    const auto walk = [&](const auto& self, Block& block) -> void {
        for (auto place = block.instructions.begin(); place != block.instructions.end();) {
            substitution.apply(*place);
            for (Block& inner : place->blocks)
                self(self, inner);
            Builder builder(shader, block, place);
            builder.line = place->line;
            builder.precise = place->precise;
            const std::optional<Value> replacement = lower(builder, *place);
            if (replacement)
                substitution.replace(place->result(), *replacement);
            place = replacement ? block.instructions.erase(place) : std::next(place);
        }
    };
    walk(walk, shader.body);
    return !substitution.empty();
}

// The same for a pass that changes instructions in place. `edit` returns whether it did.
template <class Edit>
bool edit_instructions(Shader& shader, Edit&& edit) {
    bool changed = false;
    replace_instructions(shader, [&](Builder& builder, Instruction& each) {
        changed |= edit(builder, each);
        return std::optional<Value>();
    });
    return changed;
}

}
