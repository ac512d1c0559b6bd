// A lesson's text says what the machine does, and the compiler or the timing model may change that. So each stop also
// states its facts under `check`, one row of the table below for each kind.

#include "driver/course/claims.hpp"

#include "driver/course/marking.hpp"
#include "driver/data/choices.hpp"
#include "driver/paths.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace lanewise::course {
namespace {

using debugger::View;
using driver::Node;

// A stop, as it is played.
struct Scene {
    // Of the whole run of the code that is shown.
    driver::Report run(const std::vector<driver::StatisticBound>& bounds = {}) const {
        driver::PreparedJob job = debugger::prepare(view.debuggee->path(), view.debuggee->options());
        job.job.outputs.clear();
        job.job.bounds = bounds;
        return driver::run(job, job.memory, {.simulator = view.debuggee->options().simulator});
    }

    template <class... Args>
    void require(bool holds, const Node& claim, std::format_string<Args...> otherwise, Args&&... args) {
        if (!holds)
            failures.push_back({claim.where(), std::format(otherwise, std::forward<Args>(args)...)});
    }

    void require_count(uint64_t actual, const Node& claim) {
        require(actual == driver::read_count(claim, 0, UINT64_MAX), claim, "it is {}", actual);
    }

    void require_lanes(LaneMask actual, const Node& claim) {
        const std::string& text = claim.text("lanes, such as 'all', 'none' or '0-3, 8'");
        const LaneMask claimed =
            text == "none" ? 0 : blaming(claim.where(), [&] { return debugger::parse_lanes(text); });
        require(actual == claimed, claim, "it is {}", actual == 0 ? "none" : debugger::format_lanes(actual));
    }

    const View& view;
    std::vector<driver::Failure>& failures;
};

const debugger::RowView& row_named(const View& view, const Node& name) {
    const debugger::RowView* row = view.find(name.text("a variable or a register"));
    return row ? *row : throw InputError(name.where(), "no variable or register of this name has a value here");
}

void check_value(Scene& scene, const debugger::RowView& row, unsigned lane, const Node& claim) {
    const uint64_t bits = row.row->bits_in(row.row->place.has_lanes() ? lane : 0);
    const bool is_in_flight = debugger::has_lane(row.row->in_flight, lane);
    const std::string actual = is_in_flight ? "in flight" : format_value(bits, row.type),
                      &claimed = claim.text("a value");
    scene.require(actual == claimed || actual == claimed + ".0", claim, "{} is {} in lane {}", row.name, actual, lane);
}

// Each is one value for all active lanes, or a map from lanes to values.
void check_values(Scene& scene, const Node& claim) {
    for (const Node::Entry& entry : claim.entries("values by name")) {
        const debugger::RowView& row = row_named(scene.view, entry.key);
        for (const Node::Entry& lane : entry.value.map)
            check_value(scene, row, unsigned(driver::read_count(lane.key, 0, wave_size - 1)), lane.value);
        const size_t known = scene.failures.size();
        for (LaneMask rest = entry.value.is_map() ? 0 : scene.view.now->exec();
             rest != 0 && scene.failures.size() == known; rest &= rest - 1)
            check_value(scene, row, unsigned(std::countr_zero(rest)), entry.value);
    }
}

// From an instruction's text to how often the wave executes such a one, in all.
void check_executions(Scene& scene, const Node& claim) {
    for (const Node::Entry& entry : claim.entries("counts by instruction")) {
        scene.require_count(std::ranges::count_if(scene.view.wave_history().samples,
                                                  [&](const debugger::WaveHistory::Sample& each) {
                                                      return scene.view.code().instructions[each.instruction].mentions(
                                                          entry.name());
                                                  }),
                            entry.value);
    }
}

void check_next(Scene& scene, const Node& claim) {
    for (const Node& text : claim.one_or_more())
        scene.require(scene.view.next().mentions(text.text("some of an instruction's text")), text,
                      "the next instruction is `{}`", scene.view.next().parts[0].text);
}

void check_findings(Scene& scene, const Node& claim) {
    std::set<std::string_view> claimed, found;
    for (const Node& rule : claim.one_or_more())
        claimed.insert(name_of(driver::read_rule(rule.text("a rule's name"), rule.where())));
    for (const debugger::TimedFinding& timed : scene.view.survey.findings)
        found.insert(name_of(timed.finding.rule));
    scene.require(claimed == found, claim, "the run's findings are [{}]", join(found, ", "));
}

void check_results(Scene& scene, const Node& claim) {
    const driver::Report report = scene.run();
    const bool is_wrong = !report.failures.empty();
    scene.require(report.expectations != 0, claim, "the run checks no results");
    scene.require(is_wrong == driver::read_choice<bool>(claim, {"right", "wrong"}), claim, "{}",
                  is_wrong ? report.failures[0].message : "the results are right");
}

void check_statistics(Scene& scene, const Node& claim) {
    std::vector<driver::StatisticBound> bounds;
    std::ranges::transform(claim.entries("bounds by figure"), std::back_inserter(bounds), driver::read_bound);
    const driver::Report report = scene.run(bounds);
    for (const driver::StatisticBound& bound : bounds) {
        if (std::optional<driver::Failure> failure = check_bound(bound, report.figures))
            scene.failures.push_back(std::move(*failure));
    }
}

struct Claim {
    std::string_view key;
    void (*check)(Scene&, const Node&);
};

// clang-format off
constexpr Claim claims[] = {
    {"active",     [](Scene& s, const Node& claim) { s.require_lanes(s.view.now->exec(), claim); }},
    {"helpers",    [](Scene& s, const Node& claim) { s.require_lanes(s.view.now->pixels ? s.view.now->pixels->helpers : 0, claim); }},
    {"waves",      [](Scene& s, const Node& claim) { s.require_count(s.view.now->waves.size(), claim); }},
    {"in_flight",  [](Scene& s, const Node& claim) { s.require_count(s.view.pending().size(), claim); }},
    {"slots",      [](Scene& s, const Node& claim) { s.require_count(s.view.next().parts.size(), claim); }},
    {"values",     check_values},
    {"next",       check_next},
    {"executions", check_executions},
    {"findings",   check_findings},
    {"results",    check_results},
    {"stats",      check_statistics},
};
// clang-format on

void check_pass(const Node& name, const Target& target) {
    std::vector<std::string_view> known;
    std::ranges::transform(compiler::passes(target), std::back_inserter(known), &compiler::PassDescription::name);
    if (!std::ranges::contains(known, name.text("a pass's name")))
        driver::fail_unknown(name.where(), "pass", name.scalar, known);
}

void check_stop(const Stop& stop, const sim::Options& simulator, std::vector<driver::Failure>& failures) {
    debugger::Control control;
    debugger::OpenOptions options = stop.options;
    options.simulator = simulator;
    debugger::Session session = blaming(stop.where, [&] { return debugger::Session(stop.job, options, control); });
    go_to(session, stop);
    while (stop.claims.find("findings") && !session.view()->survey.is_complete)
        session.survey();
    const std::shared_ptr<const View> view = session.view();
    if (!stop.focus.row.is_null())
        row_named(*view, stop.focus.row);
    if (!stop.focus.pass.is_null())
        check_pass(stop.focus.pass, view->debuggee->target());
    driver::Keys keys;
    std::ranges::transform(claims, std::back_inserter(keys), &Claim::key);
    stop.claims.refuse_unknown_keys(keys);
    Scene scene{*view, failures};
    for (const Node::Entry& entry : stop.claims.entries("claims, such as {active: 0-15}"))
        std::ranges::find(claims, entry.name(), &Claim::key)->check(scene, entry.value);
}

void check_exercise(const Stop& stop, const sim::Options& simulator, std::vector<driver::Failure>& failures) {
    const Exercise& exercise = *stop.exercise;
    if (mark(exercise.jobs, {}, {}, {simulator}).verdict == Verdict::pass)
        failures.push_back({stop.where, "this exercise passes before anyone has worked on it"});
    if (exercise.solution.empty())
        return;
    if (const Mark solved = mark(exercise.jobs, exercise.solution, {}, {simulator}); solved.verdict != Verdict::pass)
        failures.push_back({stop.where, "this exercise's solution does not pass: " + solved.reason});
}

// Its lines must come in the file in the same order. So it may leave some out.
void check_excerpt(const Passage& excerpt, const std::string& lesson, std::vector<driver::Failure>& failures) {
    const std::string name(trim(std::string_view(excerpt.info).substr(excerpt.info.find(' '))));
    const std::string path = driver::path_beside(lesson, name);
    if (!driver::is_file(path))
        throw InputError({lesson, excerpt.line}, "there is no file '{}' for this to be an excerpt of", path);
    const std::string whole = read_text(path), quoted = excerpt.text();
    const std::vector<std::string_view> lines = split_lines(whole);
    auto next = lines.begin();
    for (unsigned number = excerpt.line; const std::string_view line : split_lines(quoted)) {
        if (++number; trim(line).empty() || trim(line) == "...")
            continue;
        if (next = std::ranges::find(next, lines.end(), trim(line), trim); next == lines.end())
            return failures.push_back({{lesson, number}, std::format("{} does not have this line here", name)});
        ++next;
    }
}

}

std::vector<driver::Failure> check_lesson(const Lesson& lesson, const sim::Options& simulator) {
    std::vector<driver::Failure> failures;
    for (const Passage& excerpt : lesson.excerpts)
        check_excerpt(excerpt, lesson.path, failures);
    for (const Stop& stop : lesson.stops) {
        check_stop(stop, simulator, failures);
        if (stop.exercise)
            check_exercise(stop, simulator, failures);
    }
    return failures;
}

}
