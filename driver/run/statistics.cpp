#include "driver/run/statistics.hpp"

#include "driver/launch/machine.hpp"
#include "driver/timing/timing_report.hpp"

#include <algorithm>

namespace lanewise::driver {

std::vector<std::string_view> statistic_names() {
    std::vector<std::string_view> names = timing_figure_names();
    for (const Figure& figure : figures_of({}, {}))
        names.push_back(figure.name);
    return names;
}

StatisticBound read_bound(const Node::Entry& entry) {
    if (!std::ranges::contains(statistic_names(), entry.name()))
        fail_unknown(entry.key.where(), "figure", entry.name(), statistic_names());
    if (entry.value.is_scalar())
        return {entry.name(), entry.key.where(), read_real(entry.value), read_real(entry.value)};
    if (entry.value.map.empty())
        entry.value.fail_expecting("a number, or bounds such as {min: 1, max: 9}");
    entry.value.refuse_unknown_keys({"min", "max"});
    const auto bound = [&](std::string_view key) {
        return entry.value.find(key) ? std::optional(read_real(*entry.value.find(key))) : std::nullopt;
    };
    return {entry.name(), entry.key.where(), bound("min"), bound("max")};
}

void refuse_undeclared(const StatisticBound& bound, const PreparedJob& job) {
    const std::vector<Resource> resources = machine_of(job.target).resources();
    const auto resource = std::ranges::find(resources, bound.name, &Resource::key);
    if (resource == resources.end())
        return;
    for (const PreparedStep& step : job.steps) {
        for (const auto& program : step.command->programs()) {
            if (!(program->header.*resource->member))
                throw InputError(bound.where,
                                 "the code does not declare its '{0}'; give `resources: {{{0}: N}}`, and the run fails "
                                 "if it uses more",
                                 bound.name);
        }
    }
}

std::optional<Failure> check_bound(const StatisticBound& bound, std::span<const Figure> figures) {
    const auto figure = std::ranges::find(figures, bound.name, &Figure::name);
    if (figure == figures.end())
        return Failure{bound.where, std::format("'{}' is not known, since the run did not finish", bound.name)};
    const double value = figure->value;
    const auto miss = [&](std::string_view how, double limit) {
        const bool needs_all_digits = format_figure(value) == format_figure(limit);
        return Failure{bound.where, std::format("'{}' is {}, {} of {}", bound.name,
                                                needs_all_digits ? format_real(value) : format_figure(value), how,
                                                format_real(limit))};
    };
    if (bound.min && !(value >= *bound.min))
        return miss("below the minimum", *bound.min);
    if (bound.max && !(value <= *bound.max))
        return miss("above the maximum", *bound.max);
    return std::nullopt;
}

std::string format_figure(double value) {
    return value >= 1000 ? std::format("{:.0f}", value) : std::format("{:.4g}", value);
}

std::vector<Figure> figures_of(const PreparedJob& job, const sim::Statistics& statistics) {
    const auto most = [&](auto of_program) {
        double found = 0;
        for (const PreparedStep& step : job.steps) {
            for (const auto& program : step.command->programs())
                found = std::max(found, static_cast<double>(of_program(*program)));
        }
        return found;
    };
    return {{"instructions", static_cast<double>(statistics.instructions)},
            {"vector_instructions", static_cast<double>(statistics.vector_instructions)},
            {"waves", static_cast<double>(statistics.waves)},
            {"lane_use", statistics.lane_use()},
            {"vgprs", most([](const Program& program) { return program.header.vgprs.value_or(0); })},
            {"sgprs", most([](const Program& program) { return program.header.sgprs.value_or(0); })},
            {"gprs", most([](const Program& program) { return program.header.gprs.value_or(0); })},
            {"stack", most([](const Program& program) { return program.header.stack_entries.value_or(0); })},
            {"lds", most([](const Program& program) { return program.header.lds_bytes.value_or(0); })},
            {"scratch", most([](const Program& program) { return program.header.scratch_bytes; })},
            {"code_bytes", most([](const Program& program) { return 4 * program.code.size(); })}};
}

double value_of(std::span<const Figure> figures, std::string_view name) {
    const auto found = std::ranges::find(figures, name, &Figure::name);
    return found == figures.end() ? 0 : found->value;
}

}
