#include "driver/course/lesson.hpp"

#include "driver/data/choices.hpp"
#include "driver/paths.hpp"
#include "driver/tools/test_selection.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::course {
namespace {

using driver::Node;
using Kind = Passage::Kind;

constexpr std::array<std::string_view, 24> stop_keys{
    "job",  "target", "optimised",   "timed", "without", "define", "pixel",    "workgroup",
    "wave", "line",   "instruction", "visit", "finding", "end",    "steps",    "show",
    "look", "select", "lane",        "pass",  "answer",  "check",  "exercise", "solution"};
constexpr uint64_t most_steps = 1'000'000;

// A stop's comment. A key that it lacks has its default.
class Settings {
public:
    Settings() = default;
    // Blank lines in front give each value its line in the lesson.
    Settings(const Passage& comment, const std::string& path)
        : root_(driver::parse_document(std::string(comment.line - 1, '\n') + comment.text(), path)) {
        root_.entries("a stop's settings, such as 'job: first.yaml'");
        root_.refuse_unknown_keys(stop_keys);
    }

    const Node* find(std::string_view key) const { return root_.find(key); }
    Node copy(std::string_view key) const { return find(key) ? *find(key) : Node(); }
    bool flag(std::string_view key) const { return find(key) && driver::read_flag(*find(key)); }
    std::span<const Node> list(std::string_view key) const {
        return find(key) ? find(key)->one_or_more() : std::span<const Node>();
    }
    uint64_t count(std::string_view key, uint64_t least, uint64_t most) const {
        return find(key) ? driver::read_count(*find(key), least, most) : least;
    }
    std::vector<std::string> words(std::string_view key) const {
        std::vector<std::string> all;
        for (const Node& each : list(key))
            all.push_back(each.text("a name"));
        return all;
    }

private:
    Node root_;
};

debugger::OpenOptions read_options(const Settings& settings) {
    debugger::OpenOptions options{.optimised = settings.flag("optimised") || settings.flag("timed")};
    if (const Node* target = settings.find("target"))
        options.preparing.target = find_target(target->text("a chip's name"), target->where());
    options.preparing.compiler.without = settings.words("without");
    options.preparing.frontend.defines = settings.words("define");
    return options;
}

Position read_position(const Settings& settings) {
    Position position{.workgroup = settings.count("workgroup", 0, UINT32_MAX),
                      .wave = uint32_t(settings.count("wave", 0, UINT32_MAX)),
                      .line = settings.copy("line"),
                      .instruction = settings.copy("instruction"),
                      .visit = uint32_t(settings.count("visit", 1, most_steps)),
                      .is_at_finding = settings.flag("finding"),
                      .is_at_end = settings.flag("end"),
                      .steps = settings.count("steps", 0, most_steps)};
    if (const Node* pixel = settings.find("pixel")) {
        const Extent place = driver::read_extent(*pixel, UINT32_MAX, 0);
        position.pixel = {place[0], place[1]};
    }
    return position;
}

std::string read_panel(const Node& name) {
    if (!std::ranges::contains(panel_names, name.text("a panel's name")))
        driver::fail_unknown(name.where(), "panel", name.scalar, panel_names);
    return name.scalar;
}

Focus read_focus(const Settings& settings, const Focus* last) {
    Focus focus{.row = settings.copy("select"), .pass = settings.copy("pass")};
    std::ranges::transform(settings.list("show"), std::back_inserter(focus.panels), read_panel);
    if (focus.panels.empty() && last)
        focus.panels = last->panels;
    if (const Node* framed = settings.find("look"))
        focus.framed = read_panel(*framed);
    if (settings.find("lane"))
        focus.lane = settings.count("lane", 0, wave_size - 1);
    return focus;
}

Exercise read_exercise(const Node& folder, const Settings& settings) {
    Exercise exercise{driver::path_beside(folder.where().file, folder.text("a folder's name"))};
    if (!driver::is_folder(exercise.folder))
        throw InputError(folder.where(), "there is no folder '{}'", exercise.folder);
    exercise.jobs = blaming(folder.where(), [&] { return driver::find_jobs(exercise.folder); });
    for (const Node& shader : settings.list("solution"))
        exercise.solution.push_back(driver::read_input_path(shader));
    return exercise;
}

void read_answer(Stop& stop, const Settings& settings) {
    const Node* answer = settings.find("answer");
    if (answer && !stop.prediction)
        throw InputError(answer->where(), "this stop asks nothing; write a question and its choices as a quote");
    if (!stop.prediction)
        return;
    if (!answer || stop.prediction->choices.size() < 2)
        throw InputError(stop.where, "a prediction needs a list of choices, and the right one's number as 'answer'");
    stop.prediction->answer = driver::read_count(*answer, 1, stop.prediction->choices.size()) - 1;
}

// Only the job and the panels carry over from the stop before.
void apply(Stop& stop, const Settings& settings, const Stop* last) {
    if (const Node* folder = settings.find("exercise"))
        stop.exercise = read_exercise(*folder, settings);
    stop.job = stop.exercise          ? stop.exercise->jobs[0]
               : settings.find("job") ? driver::read_input_path(*settings.find("job"))
               : last                 ? last->job
                                      : throw InputError(stop.where, "the first stop needs a comment with its 'job'");
    stop.options = read_options(settings);
    stop.is_timed = settings.flag("timed");
    stop.position = read_position(settings);
    stop.focus = read_focus(settings, last ? &last->focus : nullptr);
    stop.claims = settings.copy("check");
    read_answer(stop, settings);
}

bool is_excerpt(const Passage& passage) { return passage.info.contains(' '); }

bool is_table(const Passage& passage) { return passage.kind == Kind::paragraph && passage.text().starts_with('|'); }

// `passages` starts with the stop's heading.
void add_stop(Lesson& lesson, std::span<const Passage> passages) {
    Stop stop{passages[0].text(), {lesson.path, passages[0].line}};
    std::optional<Settings> settings;
    for (const Passage& passage : passages.subspan(1)) {
        if (passage.kind == Kind::comment) {
            if (settings)
                throw InputError({lesson.path, passage.line}, "a stop has one comment, with all its settings");
            settings.emplace(passage, lesson.path);
        } else if (passage.is_quoted) {
            Prediction& prediction = stop.prediction ? *stop.prediction : stop.prediction.emplace();
            (passage.kind == Kind::item ? prediction.choices : prediction.question).push_back(passage);
        } else if (!is_excerpt(passage) && !is_table(passage)) {
            stop.text.push_back(passage);
        }
    }
    apply(stop, settings.value_or(Settings()), lesson.stops.empty() ? nullptr : &lesson.stops.back());
    lesson.stops.push_back(std::move(stop));
}

std::string first_text(std::span<const Passage> passages, Kind kind) {
    const auto found = std::ranges::find(passages, kind, &Passage::kind);
    return found == passages.end() ? "" : found->text();
}

}

Lesson read_lesson(const std::string& path) {
    Lesson lesson{driver::is_folder(path) ? driver::path_in(path, driver::lesson_file) : path};
    const std::vector<Passage> passages = read_markdown(lesson.path);
    const auto next_heading = [&](auto from) {
        return std::ranges::find(from, passages.end(), Kind::heading, &Passage::kind);
    };
    auto heading = next_heading(passages.begin());
    lesson.title = first_text({passages.begin(), heading}, Kind::title);
    lesson.summary = first_text({passages.begin(), heading}, Kind::paragraph);
    if (lesson.title.empty() || heading == passages.end())
        throw InputError({lesson.path}, "a lesson starts with a '# Title', and has a '## Heading' for each stop");
    std::ranges::copy_if(passages, std::back_inserter(lesson.excerpts), is_excerpt);
    while (heading != passages.end()) {
        const auto start = std::exchange(heading, next_heading(heading + 1));
        add_stop(lesson, {start, heading});
    }
    if (lesson.stops.back().prediction)
        throw InputError(lesson.stops.back().where, "a prediction needs a stop after it, to show what happens");
    return lesson;
}

Course read_course(const std::string& folder) {
    Course course{"Lessons"};
    if (const std::string index = driver::path_in(folder, "README.md"); driver::is_file(index))
        course.title = first_text(read_markdown(index), Kind::title);
    for (const std::string& inner : driver::entries_of(folder)) {
        if (!driver::is_folder(inner) || !driver::is_lesson(inner))
            continue;
        try {
            const Lesson lesson = read_lesson(inner);
            course.lessons.push_back({lesson.path, lesson.title, lesson.summary});
        } catch (const InputError& error) {
            course.lessons.push_back({inner, driver::name_in_folder(inner), error.what()});
        }
    }
    return course;
}

}
