#include "compiler/r600/pack/channels.hpp"

namespace lanewise::r600::codegen {

Channels::Channels(const MachineFunction& function, Schedule& schedule)
    : schedule_(schedule), reads_left_(count_reads(function)), counted_(function.temps.size()) {}

std::optional<unsigned> Channels::chosen(Cell cell) const {
    return schedule_.temps[index(cell.temp)].alignment == 1 ? std::nullopt : std::optional(schedule_.channel_of(cell));
}

unsigned Channels::emptiest(unsigned allowed) const {
    std::optional<unsigned> best;
    for (unsigned channel = 0; channel < channels; ++channel)
        if ((allowed >> channel & 1) != 0 && (!best || load_[channel] < load_[*best]))
            best = channel;
    return best.value();
}

void Channels::note_write(const Operand& dst, unsigned channel) {
    if (!dst.is_temp())
        return;
    const size_t temp = index(dst.cell.temp);
    backend::TempShape& shape = schedule_.temps[temp];
    if (shape.alignment == 1) {
        shape.alignment = channels;
        shape.phase = static_cast<uint8_t>(channel);
    }
    for (uint32_t part = 0; part < shape.size && !counted_[temp] && reads_left_[temp] != 0; ++part)
        ++load_[schedule_.channel_of({dst.cell.temp, part})];
    counted_[temp] = true;
}

void Channels::note_read(Cell cell) {
    const size_t temp = index(cell.temp);
    const bool dies = --reads_left_[temp] == 0 && counted_[temp];
    for (uint32_t part = 0; dies && part < schedule_.temps[temp].size; ++part)
        --load_[schedule_.channel_of({cell.temp, part})];
}

int Channels::growth(const backend::Step& step) const {
    int cells = 0;
    for (const Cell cell : step.writes)
        cells += index(cell.temp) < counted_.size() && !counted_[index(cell.temp)] ? 1 : 0;
    for (const Cell cell : step.reads) {
        if (index(cell.temp) < counted_.size() && reads_left_[index(cell.temp)] == 1)
            cells -= schedule_.temps[index(cell.temp)].size;
    }
    return cells;
}

unsigned peak_in_program_order(const MachineFunction& function) {
    Schedule schedule{function.temps};
    Channels counts(function, schedule);
    int peak = 0;
    for (const MachineBlock& block : function.blocks) {
        for (const Node& node : block.nodes) {
            for_each_read(function, node, [&](Cell cell) { counts.note_read(cell); });
            counts.note_write(node.dst, 0);
            counts.note_write(node.second_dst, 0);
            peak = std::max(peak, counts.live_cells());
        }
    }
    return static_cast<unsigned>(peak);
}

}
