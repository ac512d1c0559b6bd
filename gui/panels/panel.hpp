#pragma once

#include "gui/kit/scroller.hpp"
#include "gui/state.hpp"

namespace lanewise::gui {

// It reads the view, keeps only how it is scrolled and the like, and posts commands. One is made for each program.
class Panel {
public:
    virtual ~Panel() = default;

    // `tools` is what the tabs leave of the bar above it.
    void show(State& state, Box body, Box tools) {
        const std::pair arrival(state.view().debuggee.get(), state.view().arrival);
        if (std::exchange(arrival_, arrival) != arrival)
            follow(state);
        draw(state, body, tools);
    }

private:
    // Called before drawing, whenever the debugger has moved.
    virtual void follow(State& /*state*/) {}
    virtual void draw(State& state, Box body, Box tools) = 0;

    std::pair<const debugger::Debuggee*, uint64_t> arrival_;
};

struct PanelKind {
    std::string_view name;
    std::string_view title;
    std::unique_ptr<Panel> (*make)();
    size_t (*count)(const View&); // for its tab, if not null
    std::string_view help;
    bool outlasts_code = false; // it keeps nothing of a program, so it stays as it is while the job is open
};

// Throws an InputError if there is none.
const PanelKind& panel_kind(std::string_view name);

// Returns the bar, which it cuts off the box.
Box draw_pane_frame(Box& box);

// Whether the task has its result. Until it has, the box says why not.
bool is_ready(const debugger::AnyTask& task, Box box, std::string_view doing);

// The same for the profile of the code that is being shown.
bool has_profile(State& state, Box box);

std::unique_ptr<Panel> source_panel();
std::unique_ptr<Panel> code_panel();
std::unique_ptr<Panel> history_panel();
std::unique_ptr<Panel> lanes_panel();
std::unique_ptr<Panel> waits_panel();
std::unique_ptr<Panel> group_panel();
std::unique_ptr<Panel> stack_panel();
std::unique_ptr<Panel> waves_panel();
std::unique_ptr<Panel> memory_panel();
std::unique_ptr<Panel> findings_panel();
std::unique_ptr<Panel> breakpoints_panel();
std::unique_ptr<Panel> picture_panel();
std::unique_ptr<Panel> quads_panel();
std::unique_ptr<Panel> pixel_panel();
std::unique_ptr<Panel> sample_panel();
std::unique_ptr<Panel> timeline_panel();
std::unique_ptr<Panel> summary_panel();
std::unique_ptr<Panel> access_panel();
std::unique_ptr<Panel> passes_panel();
std::unique_ptr<Panel> changes_panel();
std::unique_ptr<Panel> other_panel();
std::unique_ptr<Panel> masks_panel();
std::unique_ptr<Panel> why_panel();
std::unique_ptr<Panel> lesson_panel();

}
