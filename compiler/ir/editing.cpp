#include "compiler/ir/editing.hpp"

#include <utility>

namespace lanewise::ir {

Definitions find_definitions(const Shader& shader) {
    Definitions definitions;
    for_each_instruction(shader.body, [&](const Instruction& instruction) {
        for (const Value result : instruction.results)
            definitions[result] = &instruction;
    });
    return definitions;
}

ValueMap<uint32_t> count_uses(const Shader& shader) {
    ValueMap<uint32_t> uses;
    for_each_instruction(shader.body, [&](const Instruction& instruction) {
        for (const Value operand : instruction.operands)
            ++uses[operand];
    });
    return uses;
}

void Substitution::replace(Value old, Value with) {
    with = (*this)(with);
    shader_.values.suggest_name(with, old);
    replacements_[old] = with;
    empty_ = false;
}

void Substitution::replace(std::span<const Value> old, std::span<const Value> with) {
    for (size_t i = 0; i < old.size(); ++i)
        replace(old[i], with[i]);
}

Value Substitution::operator()(Value value) const {
    while (replacements_[value])
        value = *replacements_[value];
    return value;
}

void Substitution::apply(Instruction& instruction) const {
    if (empty_)
        return;
    for (Value& operand : instruction.operands)
        operand = (*this)(operand);
}

void Substitution::apply(Block& block) const {
    if (!empty_)
        for_each_instruction(block, [&](Instruction& instruction) { apply(instruction); });
}

void Copier::map(std::span<const Value> old, std::span<const Value> with) {
    for (size_t i = 0; i < old.size(); ++i)
        copies_[old[i]] = with[i];
}

Values Copier::operator()(Values values) const {
    for (Value& value : values)
        value = copies_[value].value_or(value);
    return values;
}

void Copier::copy(Builder::Position first, Builder::Position last, Block& to, Builder::Position place) {
    Instructions copies(first, last);
    for (Instruction& each : copies)
        rename(each);
    to.instructions.splice(place, copies);
}

Values Copier::make_like(std::span<const Value> values) {
    Values made;
    for (const Value value : values) {
        made.push_back(shader_.values.make(shader_.values.type(value)));
        shader_.values.suggest_name(made.back(), value);
    }
    return made;
}

void Copier::rename(Instruction& instruction) {
    const auto define = [&](Values& definitions) {
        const Values old = std::exchange(definitions, make_like(definitions));
        map(old, definitions);
    };
    instruction.operands = (*this)(std::move(instruction.operands));
    for (Block& inner : instruction.blocks) {
        define(inner.parameters);
        for (Instruction& each : inner.instructions)
            rename(each);
    }
    define(instruction.results);
}

void move_contents(Block& from, Block& to, Builder::Position place) {
    to.instructions.splice(place, from.instructions, from.instructions.begin(), std::prev(from.instructions.end()));
}

void erase_where(Values& values, const std::vector<bool>& unwanted) {
    size_t kept = 0;
    for (size_t i = 0; i < values.size(); ++i)
        if (!unwanted[i])
            values[kept++] = values[i];
    values.resize(kept);
}

}
