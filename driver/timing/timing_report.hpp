#pragma once

#include "driver/run/statistics.hpp"
#include "simulator/timing/measures.hpp"

// What a timed run found, in users' terms.
namespace lanewise::driver {

// An instruction, or all those of a source line.
struct ProfileRow {
    Location where;
    uint32_t address = 0;
    std::string text;
    sim::timing::InstructionCounters counters; // a line's executions are those of its instructions together
    uint64_t vector_executions = 0;
    uint64_t active_lanes = 0; // summed over those

    std::optional<double> lane_use() const {
        return vector_executions == 0 ? std::nullopt
                                      : std::optional(double(active_lanes) / double(vector_executions * wave_size));
    }
};

struct Bottleneck {
    std::string_view kind; // for scripts
    std::string text;
};

// All of one shader's launches.
struct ShaderTiming {
    std::string path;
    std::string_view origin; // whose code it is
    Stage stage = Stage::compute;
    uint64_t launches = 0;
    sim::Statistics statistics;
    sim::timing::Occupancy occupancy;
    sim::timing::Counters counters;
    sim::timing::Per<sim::timing::Activity> activities{};
    std::vector<Figure> figures;
    Bottleneck bottleneck;
    std::vector<ProfileRow> instructions; // by position
    std::vector<ProfileRow> lines;
};

struct TimingReport {
    sim::timing::Chip chip;
    bool has_profile = false;
    std::vector<Figure> figures; // of the whole job
    std::vector<ShaderTiming> shaders;
    std::vector<sim::timing::Span> spans;
    sim::timing::PixelCosts pixel_costs;
};

TimingReport report_timing(sim::timing::Timer& timer, const PreparedJob& job, bool has_profile);

std::vector<std::string_view> timing_figure_names();

// The units that can be busy, each with the name of the figure that says how much.
inline constexpr std::pair<std::string_view, std::string_view> busy_units[] = {{"ALU", "alu_use"},
                                                                               {"scalar", "scalar_use"},
                                                                               {"LDS", "lds_use"},
                                                                               {"texture", "texture_use"},
                                                                               {"scalar cache", "scalar_cache_use"},
                                                                               {"L2", "l2_use"},
                                                                               {"DRAM", "dram_use"},
                                                                               {"export", "export_use"},
                                                                               {"render", "render_use"},
                                                                               {"launch", "launch_use"}};

}
