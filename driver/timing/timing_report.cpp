#include "driver/timing/timing_report.hpp"

#include "driver/timing/bottleneck.hpp"
#include "isa/r600/generations.hpp"
#include "simulator/timing/timer.hpp"

#include <map>

namespace lanewise::driver {
namespace {

using namespace sim::timing;

std::vector<Figure> timing_figures(const Chip& chip, const Counters& counters, double waves_per_simd) {
    const auto count = [&](Event event) { return static_cast<double>(counters.events[event]); };
    const auto use = [&](Resource resource) { return share(counters.busy[resource], count(Event::cycles)); };
    const auto hit_rate = [&](Event lookups, Event misses) {
        return share(count(lookups) - count(misses), count(lookups));
    };
    const double microseconds = share(count(Event::cycles), chip.clock_mhz);
    const double dram_bytes = line_bytes * (count(Event::dram_reads) + count(Event::dram_writes));
    const double simds = chip.compute_units * chip.simds_per_unit();
    const double slots = chip.generation == Generation::gfx6 ? 0 : r600::traits_of(chip.generation).slots;
    return {{"cycles", count(Event::cycles)},
            {"clock_mhz", chip.clock_mhz},
            {"microseconds", microseconds},
            {"wave_cycles", count(Event::wave_cycles)},
            {"occupancy", waves_per_simd},
            {"mean_occupancy", share(count(Event::wave_cycles), count(Event::cycles) * simds)},
            {"alu_use", use(Resource::alu)},
            {"scalar_use", use(Resource::scalar)},
            {"lds_use", use(Resource::lds)},
            {"texture_use", use(Resource::texture)},
            {"scalar_cache_use", use(Resource::scalar_cache)},
            {"l2_use", use(Resource::l2)},
            {"dram_use", use(Resource::dram)},
            {"busiest_channel_use", use(Resource::busiest_channel)},
            {"export_use", use(Resource::exports)},
            {"render_use", use(Resource::render)},
            {"launch_use", use(Resource::launch)},
            {"slot_use", share(count(Event::slots), slots * count(Event::groups))},
            {"instruction_hit_rate", hit_rate(Event::instruction_lookups, Event::instruction_misses)},
            {"constant_hit_rate", hit_rate(Event::constant_lookups, Event::constant_misses)},
            {"l1_hit_rate", hit_rate(Event::l1_lookups, Event::l1_misses)},
            {"l2_hit_rate", hit_rate(Event::l2_lookups, Event::l2_misses)},
            {"lds_cycles", count(Event::lds_cycles)},
            {"bank_conflict_cycles", count(Event::conflict_cycles)},
            {"dram_read_bytes", line_bytes * count(Event::dram_reads)},
            {"dram_written_bytes", line_bytes * count(Event::dram_writes)},
            {"dram_gb_per_s", share(dram_bytes, 1000 * microseconds)}};
}

void name_shader(ShaderTiming& shader, const Program* program, const PreparedJob& job) {
    constexpr std::array origins{"Lanewise's compiler", "clang",      "assembly",
                                 "an object file",      "bare words", "bare words"};
    for (size_t step = 0; step < job.steps.size(); ++step) {
        const auto programs = job.steps[step].command->programs();
        for (size_t index = 0; index < programs.size(); ++index) {
            if (programs[index].get() != program)
                continue;
            const ShaderSpec& spec = job.job.steps[step].shaders[index];
            shader.path = spec.path;
            shader.origin = origins[static_cast<size_t>(spec.kind)];
        }
    }
}

void add_rows(ShaderTiming& shader, const Shader& timed) {
    std::map<std::pair<std::string, unsigned>, ProfileRow> lines;
    for (const Shader::Instruction& instruction : timed.instructions) {
        const ProfileRow& row = shader.instructions.emplace_back(
            ProfileRow{timed.program->debug.location_of(instruction.address), instruction.address, instruction.text,
                       instruction.counters, instruction.uses_lanes ? instruction.counters.executions : 0,
                       instruction.uses_lanes ? instruction.active_lanes : 0});
        shader.activities += row.counters.cycles;
        if (row.counters.executions == 0 || timed.program->debug.lines.empty())
            continue;
        const Location where = row.where.line == 0 ? Location{} : row.where;
        ProfileRow& line = lines.try_emplace({where.file, where.line}, ProfileRow{where, row.address}).first->second;
        line.counters += row.counters;
        line.vector_executions += row.vector_executions;
        line.active_lanes += row.active_lanes;
    }
    for (auto& [place, line] : lines)
        shader.lines.push_back(std::move(line));
}

}

TimingReport report_timing(Timer& timer, const PreparedJob& job, bool has_profile) {
    TimingReport report{.chip = timer.chip,
                        .has_profile = has_profile,
                        .spans = std::move(timer.around().spans),
                        .pixel_costs = std::move(timer.around().pixel_costs)};
    Counters total;
    double least_occupancy = 0;
    for (const Shader& timed : timer.shaders()) {
        ShaderTiming& shader = report.shaders.emplace_back(
            ShaderTiming{.stage = timed.program->header.stage,
                         .launches = timed.launches,
                         .statistics = timed.statistics,
                         .occupancy = timed.occupancy,
                         .counters = timed.counters,
                         .figures = timing_figures(timer.chip, timed.counters, timed.occupancy.waves_per_simd)});
        name_shader(shader, timed.program, job);
        add_rows(shader, timed);
        shader.bottleneck = find_bottleneck(shader, timer.chip);
        total.events += timed.counters.events;
        total.busy += timed.counters.busy;
        if (least_occupancy == 0 || timed.occupancy.waves_per_simd < least_occupancy)
            least_occupancy = timed.occupancy.waves_per_simd;
    }
    report.figures = timing_figures(timer.chip, total, least_occupancy);
    return report;
}

std::vector<std::string_view> timing_figure_names() {
    std::vector<std::string_view> names;
    for (const Figure& figure : timing_figures({}, {}, 0))
        names.push_back(figure.name);
    return names;
}

}
