#include "driver/timing/timing_text.hpp"

#include "driver/paths.hpp"
#include "driver/timing/pixel_costs.hpp"
#include "driver/wording.hpp"
#include "isa/r600/generations.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>

namespace lanewise::driver {
namespace {

using namespace sim::timing;

struct Part {
    std::string_view name;
    double share;
};

// Such as "ALU 90%, LDS 12%", from the largest. Those that round to nothing are left out.
std::string format_largest(std::vector<Part> parts, size_t most = SIZE_MAX) {
    std::ranges::stable_sort(parts, std::greater{}, &Part::share);
    std::vector<std::string> texts;
    for (const Part& part : parts) {
        if (part.share >= 0.005 && texts.size() < most)
            texts.push_back(std::format("{} {}", part.name, percent(part.share)));
    }
    return join(texts, ", ");
}

std::string format_activities(const Per<Activity>& cycles, size_t most) {
    std::vector<Part> parts;
    for (size_t i = 0; i < cycles.size(); ++i)
        parts.push_back({activity_names[i], double(cycles[Activity(i)]) / double(std::max<uint64_t>(cycles.sum(), 1))});
    return format_largest(parts, most);
}

std::string format_bytes(double bytes) {
    return bytes >= 1e6 ? std::format("{:.1f} MB", bytes / 1e6) : std::format("{:.1f} kB", bytes / 1e3);
}

// To three digits, in the unit where those do not round up to 1000.
std::string format_microseconds(double time) {
    if (time < 999.5)
        return std::format("{:.3g} us", time);
    return time < 999.5e3 ? std::format("{:.3g} ms", time / 1e3) : std::format("{:.3g} s", time / 1e6);
}

std::string format_use(const ShaderTiming& shader) {
    std::vector<Part> parts;
    for (const auto& [name, figure] : busy_units)
        parts.push_back({name, value_of(shader.figures, figure)});
    return format_largest(parts);
}

std::string format_shader(const ShaderTiming& shader, const TimingReport& report) {
    const auto figure = [&](std::string_view name) { return value_of(shader.figures, name); };
    std::string text = std::format("\n{}, from {}{}\n", shader.path, shader.origin,
                                   shader.launches > 1 ? std::format(", launched {} times", shader.launches) : "");
    const auto add = [&](std::string_view label, const std::string& value) {
        text += value.empty() ? "" : std::format("  {:<12}{}\n", label, value);
    };
    if (report.shaders.size() > 1)
        add("time", format_time(shader.figures));
    add("occupancy", format_occupancy(shader, report.chip));
    add("busy", format_use(shader));
    add("lanes", percent(shader.statistics.lane_use()) + " active");
    if (shader.counters.events[Event::groups] != 0) {
        const unsigned slots = r600::traits_of(report.chip.generation).slots;
        add("slots", std::format("{:.2f} of {} filled in each group", slots * figure("slot_use"), slots));
    }
    add("cache hits", format_hit_rates(shader));
    if (figure("lds_cycles") != 0)
        add("LDS",
            percent(figure("bank_conflict_cycles") / figure("lds_cycles")) + " of its cycles go to bank conflicts");
    if (figure("dram_gb_per_s") != 0)
        add("DRAM", std::format("{} read, {} written, at {:.1f} GB/s", format_bytes(figure("dram_read_bytes")),
                                format_bytes(figure("dram_written_bytes")), figure("dram_gb_per_s")));
    add("wave time", format_activities(shader.activities, 5));
    add("bottleneck", shader.bottleneck.text);
    return text;
}

// Reads each file once.
class Sources {
public:
    std::string line_at(const Location& where) {
        if (where.line == 0)
            return "(no line)";
        const auto [place, is_new] = files_.try_emplace(where.file);
        File& file = place->second;
        if (is_new && is_file(where.file)) {
            file.text = read_text(where.file);
            file.lines = split_lines(file.text);
        }
        return where.line <= file.lines.size() ? std::string(trim(file.lines[where.line - 1])) : where.file;
    }

private:
    struct File {
        std::string text;
        std::vector<std::string_view> lines;
    };

    std::map<std::string, File> files_;
};

std::string format_heading(std::string_view place, std::string_view what) {
    return std::format("\n{:>13}{:>12}{:>14}{:>7}{:>7}  {:<44}{}\n", place, "executions", "wave cycles", "share",
                       "lanes", "spent on", what);
}

std::string format_row(const ProfileRow& row, std::string_view place, std::string_view what,
                       const ShaderTiming& shader) {
    const uint64_t cycles = row.counters.cycles.sum();
    const std::string conflicts =
        row.counters.conflict_cycles == 0
            ? ""
            : std::format("  [{} of bank conflicts]", counted(row.counters.conflict_cycles, "cycle"));
    return std::format("{:>13}{:>12}{:>14}{:>6.1f}%{:>7}  {:<44}{}{}\n", place, row.counters.executions, cycles,
                       100 * double(cycles) / double(shader.activities.sum()),
                       row.lane_use() ? percent(*row.lane_use()) : "", format_activities(row.counters.cycles, 2), what,
                       conflicts);
}

std::string line_number(const ProfileRow& row) { return row.where.line == 0 ? "" : std::to_string(row.where.line); }

// The lines of assembly would only repeat its instructions.
std::string format_profile(const ShaderTiming& shader, Sources& sources) {
    std::string text;
    if (shader.origin != "assembly" && !shader.lines.empty()) {
        text += format_heading("line", "source");
        for (const ProfileRow& row : shader.lines) {
            const bool is_elsewhere = row.where.line != 0 && row.where.file != shader.path;
            text += format_row(row, line_number(row),
                               sources.line_at(row.where) + (is_elsewhere ? "  (" + row.where.file + ")" : ""), shader);
        }
    }
    text += format_heading("address  line", "instruction");
    for (const ProfileRow& row : shader.instructions) {
        if (row.counters.executions != 0)
            text += format_row(row, std::format("{:#x}{:>6}", row.address, line_number(row)), row.text, shader);
    }
    return text;
}

}

std::string format_time(std::span<const Figure> figures) {
    return std::format("{}, {}", counted(static_cast<uint64_t>(value_of(figures, "cycles")), "cycle"),
                       format_microseconds(value_of(figures, "microseconds")));
}

std::string format_occupancy(const ShaderTiming& shader, const Chip& chip) {
    const Occupancy& occupancy = shader.occupancy;
    const std::array<std::string, limit_names.size()> limits{
        "the chip's most",
        std::format("limited by {} in a compute unit", counted(chip.groups_per_unit, "workgroup")),
        std::format("limited by {} VGPRs", occupancy.demand),
        std::format("limited by {} SGPRs", occupancy.demand),
        std::format("limited by {} GPRs", occupancy.demand),
        std::format("limited by {} stack entries", occupancy.demand),
        std::format("limited by {} of LDS", counted(occupancy.demand, "byte"))};
    return std::format("{:.3g} wave{} for each SIMD ({}), {:.2f} on average", occupancy.waves_per_simd,
                       occupancy.waves_per_simd == 1 ? "" : "s", limits[static_cast<size_t>(occupancy.limit)],
                       value_of(shader.figures, "mean_occupancy"));
}

std::string format_hit_rates(const ShaderTiming& shader) {
    std::vector<std::string> rates;
    const auto add = [&](std::string_view name, Event lookups, std::string_view key) {
        if (shader.counters.events[lookups] != 0)
            rates.push_back(std::format("{} {}", name, percent(value_of(shader.figures, key))));
    };
    add("L1", Event::l1_lookups, "l1_hit_rate");
    add("L2", Event::l2_lookups, "l2_hit_rate");
    add("constants", Event::constant_lookups, "constant_hit_rate");
    add("instructions", Event::instruction_lookups, "instruction_hit_rate");
    return join(rates, ", ");
}

std::string format_timing(const TimingReport& report) {
    const Chip& chip = report.chip;
    std::string text = std::format("{} on {} ({} at {} MHz, {} GB/s)\n", format_time(report.figures), chip.name,
                                   counted(chip.compute_units, "compute unit"), format_real(chip.clock_mhz),
                                   format_real(chip.dram_gb_per_s));
    Sources sources;
    for (const ShaderTiming& shader : report.shaders)
        text += format_shader(shader, report) + (report.has_profile ? format_profile(shader, sources) : "");
    if (const CostliestPixel pixel = costliest_pixel(report.pixel_costs); pixel.cycles != 0)
        text += std::format("\nA shaded pixel costs {:.2f} cycles on average, and at most {:.2f}, at ({}, {})\n",
                            pixel.mean_cycles, pixel.cycles, pixel.x, pixel.y);
    return text;
}

}
