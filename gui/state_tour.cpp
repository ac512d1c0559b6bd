// The part of State that plays lessons.

#include "driver/course/exercise.hpp"
#include "driver/paths.hpp"
#include "driver/tools/test_selection.hpp"
#include "gui/dialogs/dialogs.hpp"

#include <algorithm>

namespace lanewise::gui {
namespace {

std::optional<course::Course::Entry> lesson_after(const course::Course& course, const std::string& path) {
    const auto is_it = [&](const course::Course::Entry& each) { return driver::same_file(each.path, path); };
    const auto found = std::ranges::find_if(course.lessons, is_it);
    return course.lessons.end() - found < 2 ? std::nullopt : std::optional(found[1]);
}

}

void State::open_course(const std::string& folder) {
    course::Course opened = course::read_course(folder);
    if (opened.lessons.empty())
        throw InputError({folder}, "this folder has no {}, and nor has any folder in it", driver::lesson_file);
    course = std::move(opened);
    close();
}

void State::open_lesson(const std::string& path, size_t first_stop) {
    course::Lesson lesson = course::read_lesson(path);
    if (first_stop >= lesson.stops.size())
        throw InputError({lesson.path}, "this lesson has {} stops", lesson.stops.size());
    unless_unsaved([=](State& s) {
        s.tour.emplace(Tour{lesson, lesson_after(s.course, lesson.path)});
        s.go_to_stop(first_stop);
    });
}

void State::go_to_stop(size_t index) {
    unless_unsaved([index](State& s) { s.showing_errors([&] { s.start_stop(index); }); });
}

// The job is opened afresh, so nothing that the student has done at one stop can spoil the next.
void State::start_stop(size_t index) {
    const course::Stop& stop = tour->lesson.stops[index];
    tour->work = stop.exercise && !exercises_folder.empty()
                     ? course::hand_out(*stop.exercise, exercises_folder, course::Work::kept)
                     : stop.exercise;
    tour->index = index;
    tour->marking.reset();
    tour->arranges = tour->is_arriving = true;
    Opening opening{tour->work ? tour->work->jobs[0] : stop.job, stop.options, Opening::Kind::other_job};
    opening.options.simulator = options.simulator;
    if (stop.is_timed)
        opening.purpose = Purpose::profile;
    start_opening(opening);
    worker.post([stop, path = opening.path](Session& session) {
        if (session.view()->debuggee->path() == path)
            go_to(session, stop);
    });
    status.is_busy = true;
}

void State::restart_exercise() {
    editing.reset();
    showing_errors([&] {
        course::hand_out(*tour->stop().exercise, exercises_folder, course::Work::dropped);
        start_stop(tour->index);
    });
}

void State::arrive_at_stop() {
    const course::Focus& focus = tour->stop().focus;
    tour->is_arriving = false;
    if (!focus.row.is_null())
        select(focus.row.scalar);
    lane = focus.lane.value_or(view().stop.lanes != 0 ? lane : 0);
    pass = focus.pass.scalar;
    format = Format::heat;
}

void State::start_marking() {
    if (!tour || !tour->work)
        return;
    sim::Options simulator = options.simulator;
    if (simulator.max_steps == sim::Options().max_steps)
        simulator.max_steps = course::usual_max_steps;
    const auto work = [jobs = tour->work->jobs, simulator](debugger::Control& control) {
        return std::make_shared<course::Mark>(course::mark(jobs, {}, {}, {control.following(simulator)}));
    };
    tour->marking = std::make_unique<debugger::Task<course::Mark>>(work, on_change_);
    is_analysing = true;
}

}
