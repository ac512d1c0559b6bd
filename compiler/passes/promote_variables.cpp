// Builds SSA form: each element of a variable that is only indexed by constants becomes a series of values.
//
// Structured code needs no dominance frontiers for this. One walk carries the current value of every element, and an
// `if` or loop passes on exactly the elements that are stored inside it. Those that nobody reads afterwards are left
// for remove-dead-code.
#include "compiler/ir/editing.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>
#include <map>

namespace lanewise::ir {
namespace {

struct Element {
    uint32_t slot;
    uint32_t position;

    auto operator<=>(const Element&) const = default;
};

using Elements = std::vector<Element>;

class Promoter {
public:
    explicit Promoter(Shader& shader)
        : shader_(shader), substitution_(shader), indexed_(shader.variables.size()), current_(shader.variables.size()) {
    }

    bool run() {
        for_each_instruction(shader_.body, [&](const Instruction& instruction) {
            if (is_variable_access(instruction.op) && !shader_.values.constant_bits(instruction.operands[0]))
                indexed_[instruction.slot] = true;
        });
        if (std::ranges::all_of(indexed_, std::identity()))
            return false;
        for (size_t slot = 0; const Variable& variable : shader_.variables)
            current_[slot++].resize(variable.size + 1, shader_.values.undefined(variable.type));
        find_stores(shader_.body);
        promote(shader_.body, {}, {});
        drop_promoted_variables();
        return true;
    }

private:
    bool is_promoted_access(const Instruction& instruction) const {
        return is_variable_access(instruction.op) && !indexed_[instruction.slot];
    }

    // All accesses out of bounds share one spare element, where they can do no harm.
    Element element_of(const Instruction& access) const {
        const uint32_t position = *shader_.values.constant_bits(access.operands[0]) + access.offset;
        return {access.slot, std::min(position, shader_.variables[access.slot].size)};
    }

    Value& current(Element element) { return current_[element.slot][element.position]; }

    Elements find_stores(const Block& block) {
        Elements stored;
        for (const Instruction& instruction : block.instructions) {
            if (instruction.op == Op::store_variable && is_promoted_access(instruction))
                stored.push_back(element_of(instruction));
            if (instruction.blocks.empty())
                continue;
            Elements& inside = stored_inside_[&instruction];
            for (const Block& inner : instruction.blocks)
                std::ranges::copy(find_stores(inner), std::back_inserter(inside));
            std::ranges::sort(inside);
            inside.erase(std::unique(inside.begin(), inside.end()), inside.end());
            stored.insert(stored.end(), inside.begin(), inside.end());
        }
        return stored;
    }

    void assign(Element element, Value value) {
        current(element) = value;
        const Variable& variable = shader_.variables[element.slot];
        if (element.position < variable.element_names.size())
            shader_.values.suggest_name(value, variable.element_names[element.position]);
        else if (variable.size == 1 || variable.name.empty())
            shader_.values.suggest_name(value, variable.name);
        else
            shader_.values.suggest_name(value, std::format("{}[{}]", variable.name, element.position));
    }

    void pass(const Elements& elements, Values& operands) {
        for (const Element element : elements)
            operands.push_back(current(element));
    }

    void receive(const Elements& elements, Values& definitions) {
        for (const Element element : elements) {
            definitions.push_back(shader_.values.make(shader_.variables[element.slot].type));
            assign(element, definitions.back());
        }
    }

    void promote_if(Instruction& branch, const Elements& in_loop) {
        const Elements& stored = stored_inside_.at(&branch);
        Values before;
        pass(stored, before);
        promote(branch.blocks[0], stored, in_loop);
        for (size_t i = 0; i < stored.size(); ++i)
            current(stored[i]) = before[i];
        promote(branch.blocks[1], stored, in_loop);
        receive(stored, branch.results);
    }

    void promote_loop(Instruction& loop) {
        const Elements& stored = stored_inside_.at(&loop);
        Block& body = loop.blocks[0];
        if (terminator(body).op == Op::continue_) {
            pass(stored, loop.operands);
            receive(stored, body.parameters);
        }
        promote(body, {}, stored);
        receive(stored, loop.results);
    }

    void promote(Block& block, const Elements& in_if, const Elements& in_loop) {
        for (auto place = block.instructions.begin(); place != block.instructions.end();) {
            Instruction& instruction = *place;
            substitution_.apply(instruction);
            if (is_promoted_access(instruction)) {
                if (instruction.op == Op::load_variable)
                    substitution_.replace(instruction.result(), current(element_of(instruction)));
                else
                    assign(element_of(instruction), instruction.operands[1]);
                place = block.instructions.erase(place);
                continue;
            }
            if (instruction.op == Op::if_)
                promote_if(instruction, in_loop);
            else if (instruction.op == Op::loop)
                promote_loop(instruction);
            else if (has(instruction.op, trait::ends_block))
                pass(instruction.op == Op::yield ? in_if : in_loop, instruction.operands);
            ++place;
        }
    }

    void drop_promoted_variables() {
        std::vector<Variable> kept;
        std::vector<uint32_t> new_slot;
        for (size_t slot = 0; slot < indexed_.size(); ++slot) {
            new_slot.push_back(static_cast<uint32_t>(kept.size()));
            if (indexed_[slot])
                kept.push_back(std::move(shader_.variables[slot]));
        }
        shader_.variables = std::move(kept);
        for_each_instruction(shader_.body, [&](Instruction& instruction) {
            if (is_variable_access(instruction.op))
                instruction.slot = new_slot[instruction.slot];
        });
    }

    Shader& shader_;
    Substitution substitution_;
    std::vector<bool> indexed_; // by slot: whether some access has a run-time index
    std::vector<Values> current_;
    std::map<const Instruction*, Elements> stored_inside_;
};

}

bool promote_variables(Shader& shader) { return !shader.variables.empty() && Promoter(shader).run(); }

}
