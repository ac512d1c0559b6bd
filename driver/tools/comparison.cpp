#include "driver/tools/comparison.hpp"

#include "driver/job/load.hpp"
#include "driver/run/report.hpp"
#include "driver/shaders/machine_code.hpp"
#include "driver/timing/timing_report.hpp"
#include "driver/wording.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::driver {
namespace {

double figure(const Report& report, std::string_view name) { return value_of(report.figures, name); }

std::string whole(double number) { return grouped(uint64_t(std::llround(number))); }

std::string registers_of(const Report& report) {
    if (figure(report, "vgprs") + figure(report, "sgprs") + figure(report, "gprs") == 0)
        return "not stated";
    if (report.target.generation == Generation::gfx6)
        return std::format("{} v, {} s", figure(report, "vgprs"), figure(report, "sgprs"));
    return std::format("{} x 4", figure(report, "gprs"));
}

// That of the shader which takes longest.
std::string bottleneck_of(const Report& report) {
    const auto cycles = [](const ShaderTiming& each) { return value_of(each.figures, "cycles"); };
    return report.timing->shaders.empty()
               ? "-"
               : std::string(std::ranges::max_element(report.timing->shaders, {}, cycles)->bottleneck.kind);
}

struct Row {
    std::string_view name;
    std::string (*cell)(const Report&);
    bool needs_timing = false;
};

// clang-format off
constexpr Row rows[] = {
    {"",               [](const Report& r) { return std::string(r.target.name); }},
    {"result",         [](const Report& r) { return std::string(r.status == Status::pass ? "pass" : "FAIL"); }},
    {"code bytes",     [](const Report& r) { return whole(figure(r, "code_bytes")); }},
    {"instructions",   [](const Report& r) { return whole(figure(r, "instructions")); }},
    {"registers",      registers_of},
    {"lane use",       [](const Report& r) { return percent(figure(r, "lane_use")); }},
    {"slot use",       [](const Report& r) { return figure(r, "slot_use") == 0 ? "-" : percent(figure(r, "slot_use")); }, true},
    {"waves per SIMD", [](const Report& r) { return std::format("{:.3g}", figure(r, "occupancy")); }, true},
    {"bottleneck",     bottleneck_of, true},
    {"cycles",         [](const Report& r) { return whole(figure(r, "cycles")); }, true},
    {"clock, MHz",     [](const Report& r) { return whole(figure(r, "clock_mhz")); }, true},
    {"time, us",       [](const Report& r) { return std::format("{:.2f}", figure(r, "microseconds")); }, true},
};
// clang-format on

void add_column(std::vector<std::string>& lines, const Report& report) {
    std::vector<std::string> cells;
    for (const Row& row : rows)
        cells.push_back(row.needs_timing && !report.timing ? "-" : row.cell(report));
    const size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (size_t row = 0; row < lines.size(); ++row)
        lines[row] += std::format("{:>{}}", cells[row], width + 3);
}

std::vector<Target> one_of_each_generation() {
    std::vector<Target> targets;
    for (const Target& target : all_targets()) {
        if (!std::ranges::contains(targets, target.generation, &Target::generation))
            targets.push_back(target);
    }
    return targets;
}

bool is_si(const Target& target) { return target.generation == Generation::gfx6; }

// The first of a job's shaders that is machine code, with the chip that it is for.
struct FixedCode {
    ShaderSpec shader;
    Target target;

    // Only assembly can be encoded again for another generation.
    bool suits(const Target& other) const {
        return shader.kind == ShaderKind::assembly ? is_si(other) == is_si(target)
                                                   : other.generation == target.generation;
    }
};

// Assembly need not name its machine, so the job's own target is tried first and then the others.
Target target_of(const ShaderSpec& shader, const Target& stated) {
    std::vector<Target> candidates = one_of_each_generation();
    candidates.insert(candidates.begin(), stated);
    for (const Target& candidate : candidates) {
        try {
            return load_machine_code(shader, candidate).target;
        } catch (const InputError&) {
            continue;
        }
    }
    return stated;
}

std::optional<FixedCode> fixed_code_of(const Job& job, const Target& stated) {
    for (const Step& step : job.steps) {
        for (const ShaderSpec& shader : step.shaders) {
            if (!is_source(shader.kind))
                return FixedCode{shader, target_of(shader, job.target.value_or(stated))};
        }
    }
    return std::nullopt;
}

std::vector<Target> usual_targets(const std::optional<FixedCode>& code) {
    if (!code)
        return one_of_each_generation();
    std::vector<Target> targets;
    std::ranges::copy_if(all_targets(), std::back_inserter(targets),
                         [&](const Target& each) { return code->suits(each); });
    return targets;
}

}

std::vector<ChipRun> compare_file(const std::string& path, std::vector<Target> targets, PrepareOptions preparing,
                                  RunOptions running) {
    running.timing.is_on = true;
    const std::optional<FixedCode> code =
        fixed_code_of(load_job(path), targets.empty() ? default_target() : targets[0]);
    if (targets.empty())
        targets = usual_targets(code);
    std::vector<ChipRun> runs;
    std::exception_ptr first_refusal;
    for (const Target& target : targets) {
        preparing.target = target;
        try {
            if (code && !code->suits(target))
                throw InputError(code->shader.where, "'{}' holds code for {}, which {} cannot run", code->shader.path,
                                 code->target.name, target.name);
            PreparedJob job = prepare_file(path, preparing);
            job.job.outputs.clear();
            runs.push_back({target, run(job, job.memory, running)});
        } catch (const InputError& error) {
            first_refusal = first_refusal ? first_refusal : std::current_exception();
            runs.push_back({target, std::nullopt, error.what()});
        }
    }
    if (first_refusal && std::ranges::none_of(runs, [](const ChipRun& each) { return each.report.has_value(); }))
        std::rethrow_exception(first_refusal);
    return runs;
}

std::string format_comparison(std::span<const ChipRun> runs) {
    std::vector<std::string> lines;
    for (const Row& row : rows)
        lines.push_back(std::format("{:14}", row.name));
    std::string notes;
    for (const ChipRun& each : runs) {
        if (!each.report) {
            notes += std::format("not run on {}: {}\n", each.target.name, each.refusal);
            continue;
        }
        add_column(lines, *each.report);
        if (const std::string problems = format_problems(*each.report); !problems.empty())
            notes += std::format("on {}:\n{}", each.target.name, problems);
    }
    return join(lines, "\n") + (notes.empty() ? "\n" : "\n\n" + notes);
}

}
