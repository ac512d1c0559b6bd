// Value numbering: an instruction that repeats one whose results are still in scope is replaced by it.
//
// A load from memory that can change repeats an earlier load or store only if nothing that may alias it was stored in
// between. Lane reads are left alone, since they depend on which lanes are active.
//
// A branch's condition is known inside its arms, and after a guard.
#include "compiler/analysis/loops.hpp"
#include "compiler/ir/editing.hpp"
#include "compiler/passes/passes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lanewise::ir {
namespace {

struct Expression {
    Op op;
    bool precise;
    uint32_t slot, offset, width;
    uint32_t memory_version;
    std::array<Value, 6> operands;

    bool operator==(const Expression&) const = default;
};

// The expressions in scope. They leave in the reverse of the order in which they came, so each bucket is a stack.
class Available {
public:
    explicit Available(size_t expected) : newest_(std::bit_ceil(expected + 1)) { entries_.reserve(expected / 2); }

    // The values that it already has, if any.
    std::optional<std::span<const Value>> find_or_add(const Expression& expression, std::span<const Value> values) {
        uint32_t& newest = bucket_of(expression);
        for (uint32_t at = newest; at != 0; at = entries_[at - 1].older)
            if (entries_[at - 1].expression == expression)
                return entries_[at - 1].values;
        entries_.push_back({expression, newest, values});
        newest = static_cast<uint32_t>(entries_.size());
        return std::nullopt;
    }

    size_t size() const { return entries_.size(); }

    void shrink_to(size_t size) {
        for (; entries_.size() > size; entries_.pop_back())
            bucket_of(entries_.back().expression) = entries_.back().older;
    }

private:
    struct Entry {
        Expression expression;
        uint32_t older;
        std::span<const Value> values;
    };

    // Neighbouring values get neighbouring buckets, which a long shader needs in order to stay in the host's cache.
    uint32_t& bucket_of(const Expression& each) {
        const size_t hash = index(each.operands[0]) + 3 * index(each.operands[1]) + 5 * index(each.operands[2]) +
                            7 * (size_t(each.op) + each.slot + each.offset + each.memory_version);
        return newest_[hash & (newest_.size() - 1)];
    }

    std::vector<Entry> entries_;
    std::vector<uint32_t> newest_; // counted from 1
};

class Numbering {
public:
    explicit Numbering(Shader& shader) : shader_(shader), substitution_(shader) {}

    bool run() {
        number(shader_.body);
        return !substitution_.empty() || used_condition_;
    }

private:
    std::optional<Expression> expression_of(const Instruction& instruction) const {
        const bool pure = is_pure(shader_, instruction);
        const bool plain_load = has(instruction.op, trait::reads_memory) &&
                                !has(instruction.op, trait::writes_memory) && !instruction.coherent;
        if ((!pure && !plain_load) || instruction.operands.size() > Expression().operands.size() ||
            instruction.sampling != Sampling())
            return std::nullopt;
        Expression expression{instruction.op,
                              instruction.precise,
                              instruction.slot,
                              instruction.offset,
                              static_cast<uint32_t>(instruction.results.size()),
                              pure ? 0 : version_of(instruction),
                              {}};
        std::ranges::copy(instruction.operands, expression.operands.begin());
        if (has(instruction.op, trait::commutative) && expression.operands[1] < expression.operands[0])
            std::swap(expression.operands[0], expression.operands[1]);
        return expression;
    }

    // Buffers and images may all be the same memory. Shared memory, and each variable, is apart.
    static size_t memory_of(const Instruction& access) {
        if (is_variable_access(access.op))
            return 2 + access.slot;
        return is_shared_access(access.op) ? 1 : 0;
    }

    // A loop's later trips come after its own stores.
    void note_writes(const Instruction& each) {
        if (each.op == Op::loop || each.coherent || each.op == Op::barrier || each.op == Op::memory_barrier)
            all_changed_ = ++clock_;
        else if (has(each.op, trait::writes_memory))
            changed_[memory_of(each)] = ++clock_;
    }

    // A buffer may drop a store that is out of range, so only the others are sure to give back what was stored.
    std::optional<Expression> load_after(const Instruction& store) const {
        if ((store.op != Op::store_variable && store.op != Op::store_shared) || store.coherent)
            return std::nullopt;
        return Expression{store.op == Op::store_shared ? Op::load_shared : Op::load_variable,
                          false,
                          store.slot,
                          store.offset,
                          uint32_t(store.operands.size() - 1),
                          version_of(store),
                          {store.operands[0]}};
    }

    uint32_t version_of(const Instruction& access) const { return std::max(all_changed_, changed_[memory_of(access)]); }

    void use_known_conditions(Instruction& each) {
        for (Value& operand : each.operands) {
            if (const std::optional<bool> truth = std::as_const(known_)[operand]) {
                operand = shader_.values.constant(*truth, Type::boolean);
                used_condition_ = true;
            }
        }
    }

    void number_blocks(Instruction& structure) {
        const bool learns = structure.op == Op::if_ && shader_.values.is_computed(structure.operands[0]);
        for (Block& inner : structure.blocks) {
            if (learns)
                known_[structure.operands[0]] = &inner == structure.blocks.data();
            number(inner);
        }
        if (learns)
            known_[structure.operands[0]] = is_guard(structure) ? std::optional(false) : std::nullopt;
    }

    void number(Block& block) {
        const size_t outer = available_.size();
        for (auto place = block.instructions.begin(); place != block.instructions.end();) {
            substitution_.apply(*place);
            use_known_conditions(*place);
            note_writes(*place);
            number_blocks(*place);
            const std::optional<Expression> stored = load_after(*place),
                                            expression = stored ? stored : expression_of(*place);
            if (expression) {
                const std::span<const Value> values = stored ? std::span(place->operands).subspan(1) : place->results;
                if (const auto known = available_.find_or_add(*expression, values)) {
                    substitution_.replace(place->results, *known);
                    place = block.instructions.erase(place);
                    continue;
                }
            }
            ++place;
        }
        if (&block == &shader_.body)
            return;
        available_.shrink_to(outer);
        for (const Instruction& each : block.instructions)
            if (is_guard(each))
                known_[each.operands[0]].reset();
    }

    Shader& shader_;
    Substitution substitution_;
    Available available_{shader_.values.size() / 2};
    ValueMap<std::optional<bool>> known_;
    bool used_condition_ = false;
    // When each memory last changed.
    uint32_t clock_ = 0;
    uint32_t all_changed_ = 0;
    std::vector<uint32_t> changed_ = std::vector<uint32_t>(2 + shader_.variables.size());
};

}

bool number_values(Shader& shader) { return Numbering(shader).run(); }

}
