// Finds each cell's lifetime by walking back from its reads until a write is met. The cost is that of the answer, where
// a bit set for each block would grow with the square of the program.
#include "compiler/backend/liveness.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::backend {
namespace {

struct Mention {
    uint32_t time;
    uint32_t block;
    bool is_write;
};

class Tracer {
public:
    explicit Tracer(const RegisterProblem& problem)
        : last_write_(problem.blocks.size()), live_out_(problem.blocks.size()) {
        starts_.push_back(0);
        for (const FlowBlock& block : problem.blocks) {
            starts_.push_back(starts_.back() + 2 * static_cast<uint32_t>(block.steps.size()));
            for (const bool linear : {false, true})
                predecessors_[linear].emplace_back(block.predecessors(linear).begin(),
                                                   block.predecessors(linear).end());
        }
    }

    // Appends the cell's lifetime to `lifetimes`.
    void trace(std::span<const Mention> mentions, bool linear, std::vector<Interval>& lifetimes) {
        ++cell_;
        std::vector<Interval>& intervals = pieces_;
        intervals.clear();
        for (const Mention& mention : mentions) {
            Write& write = last_write_[mention.block];
            if (mention.is_write) {
                write = {cell_, mention.time};
                intervals.push_back({mention.time, mention.time + 1});
            } else if (write.cell == cell_) {
                intervals.back().end = mention.time + 1; // the usual case, which then needs no sorting
            } else {
                intervals.push_back(back_from(mention.block, mention.time + 1, linear));
            }
        }
        while (!to_visit_.empty()) {
            const uint32_t block = to_visit_.back();
            to_visit_.pop_back();
            const Interval piece = back_from(block, starts_[block + 1], linear);
            if (piece.end == intervals.back().start)
                intervals.back().start = piece.start;
            else
                intervals.push_back(piece);
        }
        join(intervals);
        lifetimes.insert(lifetimes.end(), intervals.begin(), intervals.end());
    }

private:
    // These are stamped with the cell being traced, which saves clearing them for each.
    struct Write {
        uint32_t cell = 0;
        uint32_t time = 0;
    };

    Interval back_from(uint32_t block, uint32_t end, bool linear) {
        if (last_write_[block].cell == cell_)
            return {last_write_[block].time, end};
        for (const uint32_t predecessor : predecessors_[linear][block])
            if (std::exchange(live_out_[predecessor], cell_) != cell_)
                to_visit_.push_back(predecessor);
        return {starts_[block], end};
    }

    static void join(std::vector<Interval>& intervals) {
        std::ranges::sort(intervals);
        size_t count = 0;
        for (const Interval interval : intervals) {
            if (count != 0 && interval.start <= intervals[count - 1].end)
                intervals[count - 1].end = std::max(intervals[count - 1].end, interval.end);
            else if (interval.start != interval.end)
                intervals[count++] = interval;
        }
        intervals.resize(count);
    }

    std::array<std::vector<ShortList<uint32_t, 2>>, 2> predecessors_; // logical and linear, packed for many walks
    std::vector<uint32_t> starts_;
    std::vector<Write> last_write_;
    std::vector<uint32_t> live_out_;
    std::vector<uint32_t> to_visit_;
    std::vector<Interval> pieces_;
    uint32_t cell_ = 0;
};

}

Liveness::Liveness(const RegisterProblem& problem) : first_cell_{0}, first_interval_{0} {
    first_cell_.reserve(problem.temps.size() + 1);
    for (const TempShape& shape : problem.temps)
        first_cell_.push_back(first_cell_.back() + shape.size);
    first_interval_.reserve(first_cell_.back() + 1);
    intervals_.reserve(2 * size_t{first_cell_.back()});

    std::vector<ShortList<Mention, 3>> mentions(first_cell_.back());
    uint32_t time = 0;
    for (uint32_t block = 0; block < problem.blocks.size(); ++block) {
        for (const Step& step : problem.blocks[block].steps) {
            for (const Cell cell : step.reads)
                mentions[first_cell_[index(cell.temp)] + cell.part].push_back({time, block, false});
            for (const Cell cell : step.writes)
                mentions[first_cell_[index(cell.temp)] + cell.part].push_back({time + 1, block, true});
            time += 2;
        }
    }

    Tracer tracer(problem);
    for (const TempShape& shape : problem.temps)
        for (uint32_t part = 0; part < shape.size; ++part) {
            tracer.trace(mentions[first_interval_.size() - 1], shape.linear, intervals_);
            first_interval_.push_back(static_cast<uint32_t>(intervals_.size()));
        }
}

std::vector<std::vector<Cell>> live_cells(const RegisterProblem& problem) {
    std::vector<std::vector<Cell>> live;
    for (const FlowBlock& block : problem.blocks)
        live.resize(live.size() + block.steps.size());
    const Liveness liveness(problem);
    for (uint32_t temp = 0; temp < problem.temps.size(); ++temp)
        for (Cell cell{Temp(temp)}; cell.part < problem.temps[temp].size; ++cell.part)
            for (const Interval interval : liveness[cell])
                for (uint32_t step = (interval.start + 1) / 2; 2 * step < interval.end; ++step)
                    live[step].push_back(cell);
    return live;
}

}
