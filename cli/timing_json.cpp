#include "cli/timing_json.hpp"

#include "driver/timing/pixel_costs.hpp"
#include "driver/timing/timing_report.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <set>

namespace lanewise::cli {
namespace {

using Json = nlohmann::ordered_json;
using namespace sim::timing;

Json activities_json(const Per<Activity>& cycles) {
    Json json = Json::object();
    for (size_t i = 0; i < cycles.size(); ++i) {
        if (cycles[Activity(i)] != 0)
            json[std::string(activity_names[i])] = cycles[Activity(i)];
    }
    return json;
}

Json rows_json(std::span<const driver::ProfileRow> rows, bool are_instructions) {
    Json array = Json::array();
    for (const driver::ProfileRow& row : rows) {
        if (row.counters.executions == 0)
            continue;
        Json& json = array.emplace_back();
        if (are_instructions) {
            json["pc"] = row.address;
            json["text"] = row.text;
        }
        json["file"] = row.where.line == 0 ? Json() : Json(row.where.file);
        json["line"] = row.where.line == 0 ? Json() : Json(row.where.line);
        json["executions"] = row.counters.executions;
        json["cycles"] = row.counters.cycles.sum();
        json["spent_on"] = activities_json(row.counters.cycles);
        json["lane_use"] = row.lane_use() ? Json(*row.lane_use()) : Json();
        json["bank_conflict_cycles"] = row.counters.conflict_cycles;
        json["cache_lines"] = row.counters.lines;
    }
    return array;
}

Json shader_json(const driver::ShaderTiming& shader, bool has_profile) {
    Json json;
    json["path"] = shader.path;
    json["origin"] = shader.origin;
    json["stage"] = name_of(shader.stage);
    json["launches"] = shader.launches;
    json["waves"] = shader.statistics.waves;
    json["instructions"] = shader.statistics.instructions;
    json["lane_use"] = shader.statistics.lane_use();
    for (const driver::Figure& figure : shader.figures)
        json[std::string(figure.name)] = number_json(figure.value);
    json["occupancy_limit"] = limit_names[static_cast<size_t>(shader.occupancy.limit)];
    json["bottleneck"] = shader.bottleneck.kind;
    json["explanation"] = shader.bottleneck.text;
    json["spent_on"] = activities_json(shader.activities);
    if (has_profile) {
        json["profile"]["lines"] = rows_json(shader.lines, false);
        json["profile"]["instructions"] = rows_json(shader.instructions, true);
    }
    return json;
}

std::string as_string(const std::string& text) {
    return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

// A compute unit is a process, and each place for a wave in it a thread.
std::string track_names(const driver::TimingReport& report) {
    std::set<std::pair<unsigned, unsigned>> tracks;
    for (const Span& span : report.spans)
        tracks.emplace(span.unit, span.slot);
    const unsigned simds = report.chip.simds_per_unit();
    std::string text;
    for (const auto& [unit, slot] : tracks) {
        const auto name = [&, unit = unit, slot = slot](std::string_view kind, const std::string& value) {
            text += std::format(R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":"{}"}}}},)", kind,
                                unit + 1, 256 * (unit + 1) + slot, value) +
                    "\n";
        };
        name("process", std::format("compute unit {:02}", unit));
        name("thread",
             simds == 1 ? std::format("slot {:02}", slot) : std::format("SIMD {} slot {}", slot % simds, slot / simds));
    }
    return text;
}

}

Json number_json(double value) {
    return value >= 0 && value == std::floor(value) ? Json(static_cast<uint64_t>(value)) : Json(value);
}

Json timing_json(const driver::TimingReport& report) {
    Json json;
    json["chip"] = report.chip.name;
    json["compute_units"] = report.chip.compute_units;
    json["shaders"] = Json::array();
    for (const driver::ShaderTiming& shader : report.shaders)
        json["shaders"].push_back(shader_json(shader, report.has_profile));
    if (!report.pixel_costs.cycles.empty()) {
        const driver::CostliestPixel pixel = driver::costliest_pixel(report.pixel_costs);
        Json& costs = json["pixel_costs"];
        costs["mean"] = pixel.mean_cycles;
        costs["max"] = pixel.cycles;
        costs["max_at"] = std::array{pixel.x, pixel.y};
    }
    return json;
}

// A million events would take a gigabyte as a tree, so only the texts in them go through the library. Times are
// rounded to Perfetto's nanoseconds before lengths are taken, so that a wait never seems to outlast its wave.
std::string trace_json(const driver::TimingReport& report) {
    const auto nanoseconds = [&](Cycle cycle) { return std::round(double(cycle) * 1000 / report.chip.clock_mhz); };
    std::vector<std::vector<std::string>> texts;
    for (const driver::ShaderTiming& shader : report.shaders) {
        std::vector<std::string>& own = texts.emplace_back();
        for (const driver::ProfileRow& row : shader.instructions)
            own.push_back(
                std::format(R"("instruction":{},"pc":{},"line":{})", as_string(row.text), row.address, row.where.line));
        own.push_back(R"("shader":)" + as_string(shader.path));
    }
    std::vector<Span> spans = report.spans;
    std::ranges::stable_sort(spans, {}, [](const Span& span) { return std::pair(span.start, ~span.end); });
    std::string text = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n" + track_names(report);
    for (const Span& span : spans) {
        const bool is_wave = span.activity == Activity::issue;
        const auto [x, y, z] = span.workgroup;
        text += std::format(
            R"({{"ph":"X","name":"{}","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{"cycle":{},"cycles":{},{}{}}}}},)",
            is_wave ? "wave" : activity_names[static_cast<size_t>(span.activity)], span.unit + 1,
            256 * (span.unit + 1) + span.slot, nanoseconds(span.start) / 1000,
            (nanoseconds(span.end) - nanoseconds(span.start)) / 1000, span.start, span.end - span.start,
            is_wave ? texts[span.shader].back() : texts[span.shader][span.position],
            is_wave ? std::format(R"(,"workgroup":[{},{},{}],"wave":{})", x, y, z, span.wave) : "");
        text += '\n';
    }
    if (!spans.empty())
        text.erase(text.size() - 2, 1);
    return text + "]}\n";
}

}
