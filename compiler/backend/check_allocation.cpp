// Runs the program symbolically, with each register holding the name of the cell last written to it. It works forwards
// and shares nothing with liveness, so that a fault there cannot hide itself.
#include "compiler/backend/registers.hpp"

#include <format>
#include <map>
#include <stdexcept>

namespace lanewise::backend {
namespace {

// (file, register) to what it holds on every path. A register that paths disagree on is absent.
using Contents = std::map<std::pair<uint8_t, uint32_t>, Cell>;

class Checker {
public:
    Checker(const RegisterProblem& problem, const Allocation& allocation, bool linear)
        : problem_(problem), allocation_(allocation), linear_(linear), at_exit_(problem.blocks.size()) {}

    void run() {
        // Contents only shrink as more paths are seen, so a read that fails on the way would fail at the end too.
        for (bool changed = true; changed;) {
            changed = false;
            for (uint32_t block = 0; block < at_exit_.size(); ++block) {
                std::optional<Contents> contents = at_entry(block);
                if (contents)
                    run_block(block, *contents);
                changed |= contents != at_exit_[block];
                at_exit_[block] = std::move(contents);
            }
        }
    }

private:
    Contents::key_type place_of(Cell cell) const {
        const TempShape& shape = problem_.temps[index(cell.temp)];
        return {shape.file, allocation_.register_of(cell, shape)};
    }

    // Nothing for a block that no path has reached yet.
    std::optional<Contents> at_entry(uint32_t block) const {
        std::optional<Contents> common = block == 0 ? std::optional(Contents{}) : std::nullopt;
        for (const uint32_t predecessor : problem_.blocks[block].predecessors(linear_)) {
            const std::optional<Contents>& incoming = at_exit_[predecessor];
            if (incoming && !common)
                common = incoming;
            else if (incoming)
                std::erase_if(*common, [&](const auto& held) { return !holds(*incoming, held.second); });
        }
        return common;
    }

    bool holds(const Contents& contents, Cell cell) const {
        const auto held = contents.find(place_of(cell));
        return held != contents.end() && held->second == cell;
    }

    void require(bool condition, Cell cell, uint32_t block, std::string_view fault) const {
        if (!condition)
            throw std::logic_error(std::format("bad allocation: in block {}, part {} of %{} (register {}) {}", block,
                                               cell.part, index(cell.temp), place_of(cell).second, fault));
    }

    void check_shape(Cell cell, uint32_t block) const {
        const TempShape& shape = problem_.temps[index(cell.temp)];
        const uint32_t base = allocation_.bases[index(cell.temp)];
        require(base % shape.alignment == shape.phase, cell, block, "is misaligned");
        require(base == shape.fixed.value_or(base), cell, block, "is not in its fixed register");
    }

    void run_block(uint32_t block, Contents& contents) const {
        for (const Step& step : problem_.blocks[block].steps) {
            for (const Cell read : step.reads) {
                const bool is_ours = problem_.temps[index(read.temp)].linear == linear_;
                require(!is_ours || holds(contents, read), read, block, "is read after being lost");
            }
            for (const Cell write : step.writes)
                contents.insert_or_assign(place_of(write), write);
            for (const Cell write : step.writes) {
                check_shape(write, block);
                require(holds(contents, write), write, block, "shares its register with another result");
            }
        }
    }

    const RegisterProblem& problem_;
    const Allocation& allocation_;
    const bool linear_;
    std::vector<std::optional<Contents>> at_exit_;
};

}

void check_allocation(const RegisterProblem& problem, const Allocation& allocation) {
    for (const bool linear : {false, true})
        Checker(problem, allocation, linear).run();
}

}
