#pragma once

#include "compiler/backend/registers.hpp"

namespace lanewise::backend {

// Steps are numbered through the blocks in order. Step n reads at time 2n and writes at 2n + 1, so a result may take
// the register of an operand that dies there.
struct Interval {
    uint32_t start;
    uint32_t end; // the first time after it

    auto operator<=>(const Interval&) const = default;
};

// When each cell holds a value that may yet be read: sorted intervals that do not touch.
class Liveness {
public:
    explicit Liveness(const RegisterProblem& problem);

    std::span<const Interval> operator[](Cell cell) const {
        const uint32_t number = first_cell_[index(cell.temp)] + cell.part;
        return {intervals_.data() + first_interval_[number], intervals_.data() + first_interval_[number + 1]};
    }

private:
    std::vector<uint32_t> first_cell_;     // by temp
    std::vector<uint32_t> first_interval_; // by cell
    std::vector<Interval> intervals_;
};

// The cells that are live before each step.
std::vector<std::vector<Cell>> live_cells(const RegisterProblem& problem);

}
