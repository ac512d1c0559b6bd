#include "driver/debugger/analyses/profile.hpp"

#include "driver/timing/chips.hpp"
#include "simulator/timing/timer.hpp"

#include <algorithm>
#include <map>

namespace lanewise::debugger {
namespace {

using sim::timing::Stretch;

// Sums colours by weight.
class Blend {
public:
    void add(Rgba colour, uint64_t weight) {
        red_ += weight * (colour & 0xff);
        green_ += weight * (colour >> 8 & 0xff);
        blue_ += weight * (colour >> 16 & 0xff);
        weight_ += weight;
    }
    Rgba mean() const {
        const float scale = 1 / float(int64_t(weight_));
        const auto byte = [&](uint64_t sum) { return Rgba(float(int64_t(sum)) * scale + 0.01F); };
        return 0xff000000 | byte(red_) | byte(green_) << 8 | byte(blue_) << 16;
    }

private:
    uint64_t red_ = 0, green_ = 0, blue_ = 0, weight_ = 0;
};

}

Profile::Profile(const std::string& path, OpenOptions options, Control& control, size_t budget) : trace_(budget) {
    options.optimised = true;
    driver::PreparedJob job = prepare(path, options);
    sim::timing::Timer timer(chip_for(job, options.chip_changes), {.details = true, .trace = &trace_});
    sim::Options timed = control.following(options.simulator);
    timed.check = sim::CheckLevel::none;
    timed.timer = &timer;
    for (const driver::PreparedStep& step : job.steps) {
        const std::vector<sim::Result> results = step.command->run(job.memory, timed).results;
        control.throw_if_interrupted();
        if (std::ranges::contains(results, sim::Ending::stopped, &sim::Result::ending))
            throw InputError({}, "the run stops at a finding, so it cannot be timed");
    }
    cycles = timer.around().now;
    report = report_timing(timer, job, true);
    for (const sim::timing::Shader& timed_shader : timer.shaders()) {
        Shader& shader = shaders_.emplace_back(Shader{timed_shader.program->code});
        for (const sim::timing::Shader::Instruction& instruction : timed_shader.instructions)
            shader.following.push_back(instruction.next);
    }
    find_tracks();
    sum_up();
    take_costs();
}

void Profile::find_tracks() {
    const unsigned simds = report.chip.simds_per_unit();
    std::map<std::array<unsigned, 3>, Track> by_place;
    traced_cycles = trace_.is_full() ? 0 : cycles;
    for (const WaveTrace& wave : trace_.waves()) {
        const unsigned unit = wave.seat.unit, simd = wave.seat.slot % simds;
        Track& track = by_place.try_emplace({unit, simd, wave.seat.slot}, Track{unit, simd}).first->second;
        track.waves.push_back(&wave);
        track.busy += wave.end - wave.start;
        traced_cycles = std::max(traced_cycles, wave.end);
    }
    for (auto& [place, track] : by_place)
        tracks.push_back(std::move(track));
}

void Profile::sum_up() {
    const double width = std::max(double(traced_cycles), 1.0) / overview_bins;
    std::vector<sim::timing::Per<Activity, double>> sums(overview_bins);
    for (const WaveTrace& wave : trace_.waves()) {
        WaveTrace::Cursor cursor = wave.at(wave.start);
        auto bin = std::min(size_t(double(wave.start) / width), overview_bins - 1);
        do {
            auto from = double(cursor->start);
            for (; bin + 1 < overview_bins && double(cursor->end) > double(bin + 1) * width;
                 from = double(++bin) * width)
                sums[bin][cursor->activity] += double(bin + 1) * width - from;
            sums[bin][cursor->activity] += double(cursor->end) - from;
        } while (cursor.next());
    }
    overview.resize(overview_bins);
    for (size_t bin = 0; bin < overview_bins; ++bin)
        std::ranges::transform(sums[bin], overview[bin].begin(), [&](double sum) { return float(sum / width); });
}

// A pixel that has a wave to itself costs many times what others do, and would leave all the rest dark.
void Profile::take_costs() {
    const sim::timing::PixelCosts taken = std::move(report.pixel_costs);
    costs = {"cycles for each pixel", taken.width, taken.height, {{"cycles"}}};
    for (const float cost : taken.cycles) {
        costs.channels[0].bits.push_back(std::bit_cast<uint32_t>(cost));
        costs.has_value.push_back(cost > 0);
    }
    costs.measure(0.01);
    costs.channels[0].low = 0;
}

std::shared_ptr<const Heat> Profile::heat_of(const Code& code) const {
    auto heat = std::make_shared<Heat>();
    heat->instructions.resize(code.instructions.size());
    heat->lines.resize(code.lines.size());
    for (size_t index = 0; index < shaders_.size(); ++index) {
        if (shaders_[index].code != code.program->code)
            continue;
        heat->shader = heat->shader ? heat->shader : &report.shaders[index];
        for (const driver::ProfileRow& row : report.shaders[index].instructions) {
            const Instruction& instruction = code.at(row.address);
            heat->cycles += row.counters.cycles.sum();
            heat->hottest_instruction = std::max(heat->hottest_instruction,
                                                 (heat->instructions[instruction.index] += row.counters).cycles.sum());
            heat->hottest_line =
                std::max(heat->hottest_line, (heat->lines[instruction.line] += row.counters).cycles.sum());
        }
    }
    return heat->shader ? heat : nullptr;
}

const WaveTrace* Profile::wave_of(uint64_t group, uint32_t wave) const {
    const auto name = [](const WaveTrace& each) { return std::pair<uint64_t, uint32_t>(each.group, each.seat.wave); };
    const auto found = std::ranges::lower_bound(trace_.waves(), std::pair(group, wave), {}, name);
    return found != trace_.waves().end() && name(*found) == std::pair(group, wave) ? &*found : nullptr;
}

// Past the wave's end, it is that of its last instruction.
uint32_t Profile::address_at(const WaveTrace& wave, uint64_t step) const {
    auto run = wave.runs.begin();
    for (; run + 1 != wave.runs.end() && step >= run->count; ++run)
        step -= run->count;
    uint32_t position = run->position;
    for (step = std::min<uint64_t>(step, run->count - 1); step > 0; --step)
        position = shaders_[wave.seat.shader].following[position];
    return report.shaders[wave.seat.shader].instructions[position].address;
}

std::vector<Flight> Profile::in_flight(const WaveTrace& wave, Cycle cycle, uint64_t step) const {
    constexpr ptrdiff_t most = 64; // more than all counters together can hold
    const auto end = std::ranges::lower_bound(wave.operations, step, {}, &sim::timing::Operation::step);
    std::vector<Flight> flights;
    for (auto each = end - std::min(most, end - wave.operations.begin()); each != end; ++each) {
        if (each->done > cycle)
            flights.push_back({each->step, address_at(wave, each->step), si::Counter(each->counter), each->amount,
                               std::min(wave.at_step(each->step + 1)->start, cycle), each->done});
    }
    return flights;
}

const WaveTrace* Profile::Track::at(Cycle cycle) const {
    const auto found = std::ranges::upper_bound(waves, cycle, {}, &WaveTrace::end);
    return found != waves.end() && (*found)->start <= cycle ? *found : nullptr;
}

void Profile::paint(const Track& track, double first_cycle, double cycles_in_column, unsigned samples,
                    const Colours& colours, std::span<Rgba> columns) {
    constexpr Cycle near = 256; // so many cycles are sooner walked through than looked up
    auto wave = track.waves.begin();
    WaveTrace::Cursor cursor;
    for (size_t column = 0; column < columns.size(); ++column) {
        auto now = Cycle(first_cycle + double(column) * cycles_in_column);
        const Cycle end = std::max(now + 1, Cycle(first_cycle + double(column + 1) * cycles_in_column));
        Blend blend;
        for (unsigned left = samples; now < end && left > 0; --left) {
            for (; wave != track.waves.end() && (*wave)->end <= now; ++wave)
                cursor = {};
            Stretch stretch{now, wave == track.waves.end() ? end : (*wave)->start};
            const bool is_idle = stretch.end > now;
            if (!is_idle) {
                if (cursor->end == 0 || cursor->end + near < now)
                    cursor = (*wave)->at(now);
                while (cursor->end <= now && cursor.next()) {
                }
                stretch = *cursor;
            }
            blend.add(is_idle ? colours.idle : colours.activities[stretch.activity], std::min(stretch.end, end) - now);
            now = stretch.end;
        }
        columns[column] = blend.mean();
    }
}

std::string_view describe(Activity activity) {
    constexpr std::array<std::string_view, size_t(Activity::count)> words{"issues",
                                                                          "queues for the ALU",
                                                                          "queues for the scalar unit",
                                                                          "queues for the texture unit",
                                                                          "queues for LDS",
                                                                          "queues to export",
                                                                          "branches",
                                                                          "waits out a hazard",
                                                                          "switches clauses",
                                                                          "waits for its code",
                                                                          "waits for memory",
                                                                          "waits for constants",
                                                                          "waits for LDS",
                                                                          "waits for an export",
                                                                          "waits at a barrier"};
    return words[size_t(activity)];
}

}
