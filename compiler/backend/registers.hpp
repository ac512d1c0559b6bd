#pragma once

#include "compiler/short_list.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// Register allocation as both back ends see it: which dwords each step reads and writes, and nothing else about the
// machine. The code need not be in SSA form.
namespace lanewise::backend {

// A virtual register of one or more dwords.
enum class Temp : uint32_t {};
inline size_t index(Temp temp) { return static_cast<size_t>(temp); }

// One dword of a temp. Each has a lifetime of its own.
struct Cell {
    Temp temp;
    uint32_t part = 0;

    bool operator==(const Cell&) const = default;
};

// Where a temp may lie: part i is in register `base + i * stride`, and `base % alignment == phase`.
struct TempShape {
    uint8_t file = 0;
    uint16_t size = 1;
    uint8_t alignment = 1;
    uint8_t phase = 0;
    uint8_t stride = 1;

    // A wave runs both arms of a divergent branch, one after the other, and a lane only one of them. A register that is
    // written whatever the mask says must survive the wave's path: the linear control-flow graph. Any other need only
    // survive a lane's: the logical graph.
    bool linear = false;

    bool spillable = true;
    std::optional<uint16_t> fixed;
    std::optional<uint16_t> preferred;
};

using Cells = ShortList<Cell, 3>;
using CellPairs = ShortList<std::pair<Cell, Cell>, 1>;

struct Step {
    Cells reads;
    Cells writes;
    CellPairs copies; // (to, from) pairs that cost nothing if they share a register
    CellPairs hints;  // pairs that are merely a little better off sharing one
};

struct FlowBlock {
    std::vector<Step> steps;
    std::vector<uint32_t> logical_predecessors;
    std::vector<uint32_t> linear_predecessors;
    unsigned loop_depth = 0;

    const std::vector<uint32_t>& predecessors(bool linear) const {
        return linear ? linear_predecessors : logical_predecessors;
    }
};

struct RegisterProblem {
    std::vector<uint32_t> file_sizes; // fixed and preferred registers may lie beyond these
    std::vector<TempShape> temps;
    std::vector<FlowBlock> blocks; // the first is the entry
};

struct Allocation {
    std::vector<uint16_t> bases;         // by temp
    std::vector<uint32_t> used;          // by file: one more than the highest register within its size
    std::vector<Temp> must_spill;        // if there are any, the rest means nothing: spill these and try again
    bool impossible = false;             // what cannot be spilled does not fit
    std::vector<std::vector<Cell>> live; // before each step, if a debugger is to be told

    uint32_t register_of(Cell cell, const TempShape& shape) const {
        return bases[index(cell.temp)] + cell.part * shape.stride;
    }
};

Allocation allocate_registers(const RegisterProblem& problem);

// Throws a std::logic_error unless, on every path, each read finds the cell that it expects in its register.
void check_allocation(const RegisterProblem& problem, const Allocation& allocation);

}
