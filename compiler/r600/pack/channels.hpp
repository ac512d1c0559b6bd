#pragma once

#include "compiler/r600/schedule.hpp"

namespace lanewise::r600::codegen {

// Hands out channels. A shader needs as many GPRs as its fullest channel has values, so this keeps a rough count of the
// live cells in each, and prefers the emptiest.
class Channels {
public:
    Channels(const MachineFunction& function, Schedule& schedule);

    std::optional<unsigned> chosen(Cell cell) const;

    // `allowed` has a bit for each channel.
    unsigned emptiest(unsigned allowed = 0xf) const;

    // Gives the temp a channel if it has none.
    void note_write(const Operand& dst, unsigned channel);
    void note_read(Cell cell);

    int live_cells() const { return load_[0] + load_[1] + load_[2] + load_[3]; }
    // By how many the step would raise that.
    int growth(const backend::Step& step) const;

private:
    Schedule& schedule_;
    std::vector<uint32_t> reads_left_; // by temp
    std::vector<bool> counted_;
    std::array<int, channels> load_{};
};

// The most cells that are live at once in the program's own order, by the same rough count.
unsigned peak_in_program_order(const MachineFunction& function);

}
