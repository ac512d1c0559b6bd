// One access to memory as the hardware serves it: LDS by bank, and anything else by cache line.

#include "driver/debugger/view/memory_table.hpp"
#include "driver/wording.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/listing.hpp"
#include "simulator/lanes/lanes.hpp"

#include <bit>
#include <cmath>

namespace lanewise::gui {
namespace {

using debugger::MemoryUse;
using sim::timing::line_bytes;

class AccessPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        const View& view = state.view();
        if (!view.memory_use)
            return notice(body, "This wave reaches no memory near this step.");
        if (use_ != view.memory_use)
            take(view);
        scroller_.column(body, [&](Box& column) {
            draw_use_heading(state, column, *use_, Instruction::Reaches::lds);
            if (use_->pieces.empty())
                paragraph(column, "No lane reaches anything: none is active, or all are out of range.",
                          {theme().muted});
            else if (use_->is_lds)
                draw_banks(state, column);
            else
                draw_lines(state, column);
        });
    }

    void take(const View& view) {
        use_ = view.memory_use;
        tables_ = memory_tables(view);
        if (use_->is_lds && banks_ == 0)
            banks_ = view.debuggee->chip().lds_banks;
        halves_ = use_->is_lds ? use_->half_waves(banks_) : std::vector<MemoryUse::HalfWave>();
        lines_ = use_->is_lds ? std::vector<MemoryUse::Share>() : use_->lines();
    }

    std::string name_at(const View& view, uint64_t address) const {
        if (use_->is_lds)
            return address < view.now->lds.size() ? tables_.back().name_of({Place::Kind::lds, address})
                                                  : std::format("byte {}", address);
        const driver::Buffer* buffer = view.debuggee->buffer_at(address);
        if (buffer && buffer->image)
            return std::format("{} +{:#x}", buffer->name, address - buffer->address);
        if (buffer)
            return tables_[size_t(buffer - view.debuggee->buffers().data())].name_of({Place::Kind::memory, address});
        return address >= sim::Memory::scratch_address
                   ? std::format("scratch +{:#x}", address - sim::Memory::scratch_address)
                   : std::format("{:#x}", address);
    }

    void draw_banks(State& state, Box& column) const {
        unsigned cycles = 0, least = 0;
        for (const MemoryUse::HalfWave& half : halves_) {
            cycles += half.cycles;
            least += std::min(half.cycles, half.least_cycles);
        }
        const unsigned worst = std::ranges::max(halves_, {}, &MemoryUse::HalfWave::cycles).cycles;
        if (cycles > least)
            paragraph(
                column,
                std::format("A bank conflict: one bank gets {} requests, so it takes {} cycles where {} would do.",
                            worst, cycles, least),
                {theme().warning});
        else
            paragraph(column, std::format("No bank conflict: it takes {}.", driver::counted(cycles, "cycle")),
                      {theme().good});
        for (const MemoryUse::HalfWave& half : halves_)
            draw_half(state, column, half);
    }

    // A column for each bank, and a row for each cycle.
    void draw_half(State& state, Box& column, const MemoryUse::HalfWave& half) const {
        const Theme& t = theme();
        Box title = column.cut_top(px(16));
        put(title, std::format("lanes {}-{}", half.first_lane, half.first_lane + wave_size / 2 - 1),
            {t.muted, Font::small});
        text(title, std::format("banks 0-{}", banks_ - 1), {t.faint, Font::small, Align::right});
        const float height = std::clamp(std::floor(px(64) / float(half.cycles)), px(2), px(14)),
                    pitch = column.w / float(banks_);
        const Box grid = column.cut_top(height * float(half.cycles));
        for (unsigned bank = 0; bank < banks_; ++bank) {
            Box stack{std::round(grid.x + pitch * float(bank)), grid.y, std::floor(pitch) - 1, grid.h};
            fill(stack, t.header);
            for (unsigned cycle = 0; const MemoryUse::Share& share : half.banks[bank]) {
                const Box cell = stack.cut_top(height);
                const bool is_own = debugger::has_lane(share.lanes, state.lane);
                fill({cell.x, cell.y, cell.w, cell.h - (height > px(2) ? 1 : 0)}, is_own ? t.accent
                                                                                  : cycle < half.least_cycles
                                                                                      ? t.active_lane
                                                                                      : t.changed);
                ++cycle;
                use_share(state, cell, share, share.address, std::format("bank {}", bank));
            }
        }
        column.cut_top(px(6));
    }

    void draw_lines(State& state, Box& column) const {
        const Theme& t = theme();
        size_t used = 0;
        for (const MemoryUse::Share& each : lines_)
            used += size_t(std::popcount(each.bytes));
        const size_t least = (used + line_bytes - 1) / line_bytes;
        const bool is_wasteful = lines_.size() > 2 * least;
        paragraph(column,
                  std::format("It reaches {}, and uses {}% of the bytes there{}.",
                              driver::counted(lines_.size(), "cache line"), 100 * used / (lines_.size() * line_bytes),
                              is_wasteful ? std::format("; packed, they would fill {}", least) : ""),
                  {is_wasteful ? t.warning : t.good});
        for (const MemoryUse::Share& each : lines_) {
            Box row = column.cut_top(px(15));
            if (!is_unclipped(row.centre()))
                continue;
            const uint64_t first = each.address + uint64_t(std::countr_zero(each.bytes));
            use_share(state, row, each, first, "one line");
            const Box bar = row.cut_right(px(128)).inset(0, px(2));
            fill(bar, t.header);
            for (const unsigned byte : sim::EachLane{each.bytes})
                fill({bar.x + bar.w * float(byte) / line_bytes, bar.y, bar.w / line_bytes, bar.h},
                     debugger::has_lane(each.lanes, state.lane) ? t.accent : t.active_lane);
            text(row, name_at(state.view(), first), {t.muted, Font::small});
        }
    }

    void use_share(State& state, Box box, const MemoryUse::Share& share, uint64_t address,
                   std::string_view where) const {
        const Touch mouse = touch(box);
        if (mouse.hovers)
            tip(std::format("{}, in {}, for {}.", name_at(state.view(), address), where,
                            debugger::format_lanes(share.lanes)));
        if (mouse.clicks)
            state.lane = unsigned(std::countr_zero(share.lanes));
    }

    Scroller scroller_;
    std::shared_ptr<const MemoryUse> use_;
    std::vector<debugger::MemoryTable> tables_;
    unsigned banks_ = 0;
    std::vector<MemoryUse::HalfWave> halves_;
    std::vector<MemoryUse::Share> lines_;
};

}

std::unique_ptr<Panel> access_panel() { return std::make_unique<AccessPanel>(); }

}
