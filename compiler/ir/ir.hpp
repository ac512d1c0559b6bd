#pragma once

#include "compiler/ir/slabs.hpp"
#include "compiler/short_list.hpp"
#include "isa/program.hpp"

#include <deque>
#include <list>
#include <unordered_map>
#include <utility>

// The one machine-independent IR: scalar, in SSA form, and structured, because both machines run control flow by
// masking lanes and need to know where the lanes meet again. docs/compiler.md shows its text form.
namespace lanewise::ir {

enum class Op : uint8_t {
#define ARITHMETIC(name, ...) name,
#define OTHER(name, ...) name,
#include "compiler/ir/ops.inc"
#undef ARITHMETIC
#undef OTHER
};

namespace trait {
enum : unsigned {
    none = 0,
    commutative = 1 << 0, // in its first two operands
    slow = 1 << 1,        // runs on the transcendental unit, or multiplies doubles
    has_slot = 1 << 2,
    per_lane = 1 << 3,   // lanes may get different results from equal operands
    cross_lane = 1 << 4, // the result depends on which lanes are active
    reads_memory = 1 << 5,
    writes_memory = 1 << 6,
    ends_block = 1 << 7,
    observed = 1 << 8,     // a debugger wants to see it run
    uniform = 1 << 9,      // all lanes get the same result, whatever the operands
    addressed = 1 << 10,   // its first operand is an address
    fetches = 1 << 11,     // goes through the texture unit
    needs_quads = 1 << 12, // reads its operands in all four lanes of a quad
    visible = 1 << 13,     // has an effect outside the shader, which a helper lane must not have
    wide = 1 << 14,        // computes with 64-bit numbers
    narrow = 1 << 15,      // accesses one or two bytes
};
}

struct OpInfo {
    std::string_view name;
    std::string_view results; // the two halves of the signature in ops.inc
    std::string_view operands;
    unsigned traits;
};

extern const OpInfo op_table[]; // indexed by Op
std::span<const OpInfo> all_ops();
std::optional<Op> find_op(std::string_view name);
inline const OpInfo& info(Op op) { return op_table[static_cast<size_t>(op)]; }
inline bool has(Op op, unsigned any_trait) { return (info(op).traits & any_trait) != 0; }

// A load, store or atomic, but not on an image.
inline bool is_access(Op op) { return has(op, trait::addressed); }

inline bool is_variable_access(Op op) { return op == Op::load_variable || op == Op::store_variable; }
inline bool is_shared_access(Op op) {
    return op == Op::load_shared || op == Op::store_shared || op == Op::atomic_shared || op == Op::load_shared_part ||
           op == Op::store_shared_part;
}

enum class Type : uint8_t { word, boolean };

enum class Value : uint32_t {};
inline size_t index(Value value) { return static_cast<size_t>(value); }
using Values = ShortList<Value, 4>;

enum class Atomic : uint8_t { add, imin, imax, umin, umax, iand, ior, ixor, exchange, compare_exchange };

// What the source asked for: to flatten an `if` or unroll a loop, or not to.
enum class Hint : uint8_t { none, expand, keep };

enum class Derivative : uint8_t { x_coarse, y_coarse, x_fine, y_fine };

struct Sampling {
    bool compares = false;
    bool has_offset = false;
    uint8_t component = 0; // to gather

    bool operator==(const Sampling&) const = default;
};

struct Instruction;
using Instructions = std::list<Instruction, SlabAllocator<Instruction>>;

// Straight-line code in which `if` and `loop` are single instructions. It ends in its only terminator. A value is in
// scope from its definition to the end of its block, so one that outlives an `if` or loop does so as a result of it.
struct Block {
    Values parameters; // only a loop's body has any
    Instructions instructions;
};

// Control flow passes values as operands, in place of phis:
//  - `if_` has two blocks. Its results are the operands of the `yield` that ends the block taken.
//  - `loop` has one block, whose parameters are the loop's operands on the first trip and the operands of `continue_`
//    on later ones. Its results are the operands of the `break_` that leaves it.
//  - `break_` may end any block in a loop, and leaves the innermost. `continue_` may end only the loop's own block, so
//    all lanes start each trip together. A loop whose block ends in `break_` runs once: a way to jump forwards.
//  - The shader's body ends in a `yield` of nothing.
struct Instruction {
    Op op;
    Values results;
    Values operands;
    uint32_t slot = 0;
    uint32_t offset = 0;
    Atomic atomic = Atomic::add;
    Hint hint = Hint::none;
    Sampling sampling;
    bool precise = false;  // not to be fused or reassociated
    bool coherent = false; // an access that other waves may race with, so each one must reach memory
    SourceLine line;
    std::vector<Block> blocks;

    Value result() const { return results.front(); }
};

// Storage of a lane's own, outside SSA. Only those that are indexed at run time outlast promote-variables.
struct Variable {
    std::string name;
    Type type = Type::word; // a boolean variable has one element
    uint32_t size = 1;
    std::vector<std::string> element_names; // such as "p.x"; if empty, elements are named by their index
    std::optional<uint32_t> source;         // its index in Shader::source_variables, unless the compiler made it up
};

// Constants and `undefined` belong to no block and are in scope everywhere. Equal ones are the same Value.
class ValueTable {
public:
    Value make(Type type);
    Value constant(uint32_t bits, Type type = Type::word); // a boolean's bits are 0 or 1
    Value undefined(Type type);

    size_t size() const { return entries_.size(); }
    Type type(Value value) const { return entries_[index(value)].type; }
    bool is_computed(Value value) const { return entries_[index(value)].kind == Kind::computed; }
    bool is_undefined(Value value) const { return entries_[index(value)].kind == Kind::undefined; }
    std::optional<uint32_t> constant_bits(Value value) const {
        const Entry& entry = entries_[index(value)];
        return entry.kind == Kind::constant ? std::optional(entry.bits) : std::nullopt;
    }

    // The source variable that a value was first assigned to, or nothing.
    std::string_view name(Value value) const;
    void suggest_name(Value value, std::string_view name);
    void suggest_name(Value value, Value namesake);

private:
    enum class Kind : uint8_t { computed, constant, undefined };
    struct Entry {
        Kind kind;
        Type type;
        uint32_t bits;
        uint32_t name = 0;
    };

    Value intern(Entry entry);

    std::vector<Entry> entries_;
    std::unordered_map<uint64_t, Value> interned_;
    std::deque<std::string> names_{""};
};

struct Shader {
    Stage stage = Stage::compute;
    Extent group_size{1, 1, 1};
    uint32_t shared_bytes = 0;
    ShaderInterface interface;
    std::vector<std::string> files; // those that SourceLines refer to; the first is the shader's own
    std::vector<Variable> variables;
    std::vector<DebugInfo::Variable> source_variables;
    std::optional<std::pair<std::string, SourceLine>> first_lane_operation; // for a machine that has none to refuse
    ValueTable values;
    Block body;
};

// Calls `visit` on each instruction in program order, an `if` or loop before its contents.
template <class BlockType, class Visitor>
void for_each_instruction(BlockType& block, Visitor&& visit) {
    for (auto& instruction : block.instructions) {
        visit(instruction);
        for (auto& inner : instruction.blocks)
            for_each_instruction(inner, visit);
    }
}

// The same for one instruction and all that is inside it.
template <class Visitor>
void for_each_within(const Instruction& outer, Visitor&& visit) {
    visit(outer);
    for (const Block& inner : outer.blocks)
        for_each_instruction(inner, visit);
}

// Whether an instruction, or any inside it, passes the test.
template <class Test>
bool any_within(const Instruction& outer, Test&& test) {
    bool found = false;
    for_each_within(outer, [&](const Instruction& each) { found = found || test(each); });
    return found;
}

// Calls `visit` on each `break_` that leaves the loop around `block`.
template <class BlockType, class Visitor>
void for_each_break(BlockType& block, Visitor&& visit) {
    for (auto& instruction : block.instructions) {
        if (instruction.op == Op::break_)
            visit(instruction);
        else if (instruction.op == Op::if_)
            for (auto& arm : instruction.blocks)
                for_each_break(arm, visit);
    }
}

inline Instruction& terminator(Block& block) { return block.instructions.back(); }
inline const Instruction& terminator(const Block& block) { return block.instructions.back(); }

// The values that a block's terminator gives its operands to. The block is one of `owner`'s, and lies in `loop`.
inline const Values& receivers_of(const Block& block, const Instruction& owner, const Instruction* loop) {
    const Op jump = terminator(block).op;
    return jump == Op::yield ? owner.results : jump == Op::break_ ? loop->results : block.parameters;
}

// Whether the results depend on the operands alone, so that the instruction may be moved, merged or dropped.
bool is_pure(const Shader& shader, const Instruction& instruction);

// Whether it is also harmless to run where the source would not have: it is pure, and any address is surely in range.
bool can_speculate(const Shader& shader, const Instruction& instruction);

// ProgramHeader::pixel_inputs, for the code as it is.
uint32_t pixel_inputs_read(const Shader& shader);

// Whether it loads from a block that nothing writes during the dispatch.
bool is_constant_load(const Shader& shader, const Instruction& instruction);

}
