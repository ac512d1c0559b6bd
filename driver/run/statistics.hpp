#pragma once

#include "driver/prepare/prepared_job.hpp"

// The figures of a run that a report gives and `expect_stats` can bound.
namespace lanewise::driver {

struct Figure {
    std::string_view name;
    double value;
};

std::vector<std::string_view> statistic_names();
double value_of(std::span<const Figure> figures, std::string_view name); // 0 if it is not among them

// 0 of nothing.
inline double share(double part, double whole) { return whole == 0 ? 0 : part / whole; }

StatisticBound read_bound(const Node::Entry& entry);
// Throws an InputError for a bound on registers that some code does not declare, since it could not fail.
void refuse_undeclared(const StatisticBound& bound, const PreparedJob& job);
std::optional<Failure> check_bound(const StatisticBound& bound, std::span<const Figure> figures);
std::string format_figure(double value); // whole, or to four digits

// Counts are summed over the steps. Resources are the most that any of them has.
std::vector<Figure> figures_of(const PreparedJob& job, const sim::Statistics& statistics);

}
