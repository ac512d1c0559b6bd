// A lesson's present stop: its text, its question, and how its exercise is marked.

#include "driver/course/exercise.hpp"
#include "gui/commands.hpp"
#include "gui/dialogs/dialogs.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/listing.hpp"
#include "gui/parts/prose.hpp"
#include "gui/parts/syntax.hpp"
#include "support/text.hpp"

namespace lanewise::gui {
namespace {

using course::Verdict;

void draw_banner(Box& column, bool is_good, const std::string& words) {
    const Colour colour = is_good ? theme().good : theme().warning;
    Box box = column.cut_top(height_of_paragraph(words, column.w - px(36)) + px(10));
    fill(box, mixed(theme().panel, colour, 0.16F), px(4));
    icon(box.cut_left(px(28)).cut_top(px(26)), is_good ? Icon::tick : Icon::cross, colour);
    box = {box.x, box.y + px(5), box.w - px(8), box.h};
    paragraph(box, words);
    column.cut_top(px(8));
}

// Of the prediction that was made at the stop before.
void draw_outcome(const Tour& tour, Box& column) {
    const auto guess = tour.guesses.find(tour.index - 1);
    if (guess == tour.guesses.end())
        return;
    const course::Prediction& asked = *tour.lesson.stops[guess->first].prediction;
    const bool is_right = guess->second == asked.answer;
    draw_banner(column, is_right,
                std::format("{}: {}", is_right ? "As you predicted" : "Not what you predicted",
                            asked.choices[asked.answer].text()));
}

void draw_prediction(State& state, Box& column, const course::Prediction& prediction) {
    Tour& tour = *state.tour;
    for (const course::Passage& passage : prediction.question)
        draw_passage(column, passage);
    for (size_t index = 0; index < prediction.choices.size(); ++index) {
        const std::vector<course::Span>& spans = prediction.choices[index].spans;
        Box card = column.cut_top(height_of_spans(spans, column.w - px(36)) + px(6));
        column.cut_top(px(4));
        const Touch mouse = touch(card);
        fill(card, mouse.hovers ? theme().hover : theme().raised, px(4));
        if (tour.guesses.contains(tour.index) && tour.guesses[tour.index] == index)
            outline(card, theme().accent, px(4));
        icon(card.cut_left(px(28)), Icon::ring, theme().accent);
        draw_spans(card.inset(0, px(3)).cut_left(card.w - px(8)), spans);
        if (mouse.clicks) {
            tour.guesses[tour.index] = index;
            command("next-stop").run(state);
        }
    }
}

std::string describe_bound(const driver::StatisticBound& bound) {
    using driver::format_figure;
    return !bound.max               ? "at least " + format_figure(*bound.min)
           : !bound.min             ? "at most " + format_figure(*bound.max)
           : bound.min == bound.max ? format_figure(*bound.min)
                                    : format_figure(*bound.min) + " to " + format_figure(*bound.max);
}

void draw_mark(Box& column, const debugger::Task<course::Mark>& task) {
    const std::shared_ptr<const course::Mark> mark = task.result();
    if (!mark)
        return paragraph(column, task.is_done() ? "It cannot be marked: " + task.problem() : "Marking…",
                         {theme().muted});
    draw_banner(column, mark->verdict == Verdict::pass,
                mark->verdict == Verdict::pass         ? "Solved."
                : mark->verdict == Verdict::too_costly ? "The results are right, but a bound is not met yet."
                                                       : "Not yet: " + with_quotes(mark->reason));
    for (const course::Mark::Figure& figure : mark->figures) {
        Box row = column.cut_top(px(20));
        icon(row.cut_left(px(28)), figure.is_met ? Icon::tick : Icon::cross,
             figure.is_met ? theme().good : theme().warning);
        put(row, describe_bound(figure.bound), {theme().muted, Font::text, Align::right});
        put(row, figure.value ? driver::format_figure(*figure.value) : "-", {theme().text, Font::bold, Align::right});
        text(row, figure.name);
    }
    column.cut_top(px(8));
}

void draw_changes(Box& column, std::span<const course::ChangedLine> lines) {
    for (const auto& [change, words] : lines) {
        Box row = column.cut_top(row_height());
        draw_change(row, change, px(14), Font::small);
        if (text(row, trim(words), {theme().text, Font::small}) >= row.w && touch(row).hovers)
            tip(trim(words));
    }
}

// A dot for each stop.
void draw_progress(State& state, Box tools) {
    const Tour& tour = *state.tour;
    const size_t count = tour.lesson.stops.size();
    put(tools, std::format("{} of {}", tour.index + 1, count), {theme().muted, Font::text, Align::right});
    const float pitch = std::min(px(18), tools.w / float(count));
    tools = tools.cut_right(pitch * float(count));
    for (size_t index = 0; index < count; ++index) {
        const Box dot = tools.cut_left(pitch);
        const Touch mouse = touch(dot);
        icon(dot, index <= tour.index ? Icon::dot : Icon::ring,
             index == tour.index || mouse.hovers ? theme().accent : theme().faint);
        if (mouse.hovers)
            tip(tour.lesson.stops[index].title);
        if (mouse.clicks)
            state.go_to_stop(index);
    }
}

void draw_buttons(State& state, Box row) {
    const Tour& tour = *state.tour;
    const bool is_last = tour.index + 1 == tour.lesson.stops.size();
    const std::string_view onward = tour.stop().prediction ? "Skip the question"
                                    : !is_last             ? "Next"
                                    : tour.next_lesson     ? "Next lesson"
                                                           : "All lessons";
    if (button(row.cut_left(px(64)), "Back", tour.index == 0 ? Emphasis::disabled : Emphasis::plain))
        return command("previous-stop").run(state);
    row.cut_left(px(6));
    if (icon_button(row.cut_left(px(28)), Icon::restart, "Go back to this stop's moment"))
        return state.go_to_stop(tour.index);
    if (button(row.cut_right(std::max(px(90), button_width(onward))), onward,
               tour.stop().prediction ? Emphasis::plain : Emphasis::primary))
        command("next-stop").run(state);
}

class LessonPanel final : public Panel {
    void draw(State& state, Box body, Box tools) override {
        if (!state.tour)
            return notice(body, "No lesson is open. Ctrl+W shows the course.");
        const Tour& tour = *state.tour;
        if (const std::pair stop(tour.lesson.path, tour.index); std::exchange(shown_, stop) != stop) {
            scroller_ = {};
            solution_.clear();
        }
        const Box buttons = body.cut_bottom(px(36)).inset(px(10), px(6));
        scroller_.column(body, [&](Box& column) { draw_stop(state, column); });
        draw_progress(state, tools);
        draw_buttons(state, buttons);
    }

    void draw_stop(State& state, Box& column) {
        const Tour& tour = *state.tour;
        const course::Stop& stop = tour.stop();
        Box title = column.cut_top(px(22));
        put(title, stop.title, {theme().text, Font::bold}, px(16));
        if (width_of(tour.lesson.title) <= title.w)
            text(title, tour.lesson.title, {theme().faint, Font::text, Align::right});
        column.cut_top(px(4));
        draw_outcome(tour, column);
        for (const course::Passage& passage : stop.text)
            draw_passage(column, passage);
        if (tour.work)
            draw_exercise(state, column);
        if (stop.prediction)
            draw_prediction(state, column, *stop.prediction);
    }

    void draw_exercise(State& state, Box& column) {
        const Tour& tour = *state.tour;
        if (tour.marking)
            draw_mark(column, *tour.marking);
        Box row = column.cut_top(px(24));
        column.cut_top(px(8));
        const auto offers = [&](std::string_view label, bool is_enabled) {
            const bool clicks =
                button(row.cut_left(button_width(label)), label, is_enabled ? Emphasis::plain : Emphasis::disabled);
            row.cut_left(px(6));
            return clicks;
        };
        if (offers("Edit", !state.editing))
            command("edit-source").run_if_enabled(state);
        if (offers("Start again", !state.exercises_folder.empty()))
            state.dialog = choice_dialog("Start again?", "Your changes to this exercise will be lost.",
                                         {{"Cancel"}, {"Drop my changes", &State::restart_exercise}});
        if (offers(solution_.empty() ? "Show a solution" : "Hide it", !tour.work->solution.empty()))
            state.showing_errors([&] { toggle_solution(*tour.stop().exercise); });
        draw_changes(column, solution_);
        column.cut_top(px(4));
        paragraph(column, "Your files are in " + tour.work->folder, {theme().muted});
    }

    void toggle_solution(const course::Exercise& exercise) {
        solution_ = solution_.empty() ? changes_of_solution(exercise) : std::vector<course::ChangedLine>();
    }

    std::pair<std::string, size_t> shown_;
    std::vector<course::ChangedLine> solution_;
    Scroller scroller_;
};

}

std::unique_ptr<Panel> lesson_panel() { return std::make_unique<LessonPanel>(); }

}
