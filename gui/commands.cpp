#include "gui/commands.hpp"

#include "gui/dialogs/dialogs.hpp"

#include <algorithm>

namespace lanewise::gui {
namespace {

using enum debugger::Direction;
using debugger::OpenOptions;

bool always(const State& /*state*/) { return true; }
bool has_job(const State& s) { return s.has_job(); }
bool is_busy(const State& s) { return s.status.is_busy; }
bool is_compiled(const State& s) { return s.has_job() && s.view().debuggee->is_compiled(); }
bool can_keep_variables(const State& s) { return s.has_job() && s.view().debuggee->can_keep_variables(); }
bool has_cursor(const State& s) { return s.has_job() && s.cursor; }
bool has_selection(const State& s) { return s.has_job() && s.selection; }
bool has_lanes_selected(const State& s) { return has_selection(s) && s.selection->place.has_lanes(); }
bool can_edit(const State& s) { return has_selection(s) && s.selection->place.kind != Place::Kind::variable; }
bool has_edits(const State& s) { return s.has_job() && s.view().edit_count != 0; }
bool has_findings(const State& s) { return s.has_job() && !s.view().survey.findings.empty(); }

bool has_clock(const State& s) { return s.has_job() && s.view().clock; }
bool has_pixels(const State& s) {
    return s.has_job() && (s.shown_image() || s.view().debuggee->pixel_wave_count() != 0);
}
bool can_show_over_frame(const State& s) {
    if (!has_selection(s) || !s.view().now->pixels)
        return false;
    const Place place = s.selection->place;
    return place.is_register() ||
           (place.kind == Place::Kind::variable && !is_wide_number(s.view().code().variables[place.number].type));
}
bool can_compare(const State& s) {
    return can_keep_variables(s) &&
           std::ranges::contains(s.view().debuggee->steps(), Stage::compute, &debugger::Debuggee::Step::stage);
}
bool has_lesson(const State& s) { return s.tour.has_value(); }
bool is_editing(const State& s) { return s.editing.has_value(); }
bool has_source(const State& s) { return s.editing || (s.has_job() && s.view().code().has_lines()); }

template <void (Session::*move)(Direction), Direction direction>
void go(State& s) {
    s.worker.post([](Session& session) { (session.*move)(direction); });
}

template <Direction direction>
void run_to_cursor(State& s) {
    s.worker.post([site = *s.cursor](Session& session) { session.run_to(site, direction); });
}

void restart(State& s) {
    s.worker.post([](Session& session) {
        const debugger::Moment now = session.view()->now->moment;
        session.go_to({now.group, now.wave, 0});
    });
}

// Both wrap round.
template <int by>
void turn_wave(State& s) {
    s.worker.post([](Session& session) {
        const debugger::WaveState& now = *session.view()->now;
        session.pick_wave(uint32_t((now.moment.wave + now.waves.size() + by) % now.waves.size()));
    });
}

template <int by>
void turn_workgroup(State& s) {
    s.worker.post([](Session& session) {
        const uint64_t count = session.view()->debuggee->group_count();
        session.go_to({(session.view()->now->moment.group + count + by) % count, 0, 0});
    });
}

void next_finding(State& s) {
    s.asking.panel = "findings";
    s.worker.post([](Session& session) {
        const std::shared_ptr<const View> view = session.view();
        const std::vector<debugger::TimedFinding>& all = view->survey.findings;
        size_t next = 0;
        for (size_t index = 0; index < all.size(); ++index)
            next = all[index].moment == view->now->moment ? (index + 1) % all.size() : next;
        if (!all.empty())
            session.go_to_finding(all[next]);
    });
}

void toggle_trap(State& s, const debugger::TrapSite& site) {
    s.worker.post([site](Session& session) { session.toggle_trap(site); });
}

void watch(State& s, LaneMask lanes) {
    const Selection& value = *s.selection;
    const debugger::Moment now = value.place.kind == Place::Kind::memory ? debugger::Moment{} : s.view().now->moment;
    toggle_trap(s, debugger::OnChange{value.place, value.name, value.type,
                                      value.place.has_lanes() ? lanes : debugger::all_lanes, now.group, now.wave});
}

void find_writer(State& s) {
    s.worker.post([value = *s.selection, lane = s.lane](Session& session) {
        session.find_writer(value.place, lane, value.name);
    });
}

void copy_value(State& s) { ImGui::SetClipboardText(s.selected_text().c_str()); }

template <bool debugger::Traps::* stop>
void flip_stop(State& s) {
    s.worker.post([](Session& session) {
        debugger::Traps traps = session.view()->traps;
        traps.*stop = !(traps.*stop);
        session.set_stops(traps.at_findings, traps.at_nans);
    });
}

// At the line that was clicked, or else the present one.
void edit_source(State& s) {
    if (s.editing)
        return s.stop_editing();
    const Code& code = s.view().code();
    const SourceLine present = code.lines[std::max(s.view().line(), 1U)];
    const auto* clicked = s.cursor ? std::get_if<debugger::AtLine>(&*s.cursor) : nullptr;
    s.edit(clicked ? clicked->path : code.files[present.file].path, clicked ? clicked->line : present.line);
}

void show_over_frame(State& s) {
    s.analyses.start_frame_values(s.view().query_over_frame(s.selection->place, s.selection->type, s.selection->name));
    s.asking.panel = "picture";
}

void compare_with_source(State& s) {
    s.analyses.start_diff();
    s.asking.panel = "findings";
}

template <Purpose purpose>
constexpr Command layout_command(std::string_view name, std::string_view label, std::string_view key) {
    return {"View",
            name,
            label,
            {key},
            has_job,
            [](State& s) { s.arrange_for(purpose); },
            [](const State& s) { return s.purpose == purpose && !(s.tour && s.tour->arranges); },
            purpose == Purpose::compiler};
}

void switch_machine(State& s) {
    s.reopen([&](OpenOptions& options) { retarget(options, other_machine(s.view().code())); });
}

template <Format format>
constexpr Command format_command(std::string_view name, std::string_view label, std::string_view key) {
    return {"View",
            name,
            label,
            {key},
            has_job,
            [](State& s) { s.format = format; },
            [](const State& s) { return s.format == format; },
            format == Format::real};
}

void zoom(State& s, float by) {
    s.settings.zoom = std::clamp(s.settings.zoom + by, Settings::least_zoom, Settings::most_zoom);
}

// Past the last comes the next lesson, and past the last of those the start screen.
void next_stop(State& s) {
    if (s.tour->index + 1 < s.tour->lesson.stops.size())
        s.go_to_stop(s.tour->index + 1);
    else if (s.tour->next_lesson)
        s.open(std::string(s.tour->next_lesson->path));
    else
        s.close();
}

constexpr bool then_a_line = true;

// clang-format off
constexpr Command commands[] = {
    {"File", "open", "Open…", {"Ctrl+O"}, always, [](State& s) { s.dialog = open_dialog(s); }},
    {"File", "reload", "Reload", {"Ctrl+R"}, has_job, [](State& s) { s.reload(); }, nullptr, then_a_line},
    {"File", "edit-source", "Edit the source", {"Ctrl+E"}, has_source, edit_source, is_editing},
    {"File", "save", "Save and rerun", {"Ctrl+S"}, is_editing, [](State& s) { s.save_and_rerun(); }, nullptr, then_a_line},
    {"File", "samples", "Close, and show the course", {"Ctrl+W"}, has_job, [](State& s) { s.close(); }},
    {"File", "quit", "Quit", {"Ctrl+Q"}, always, [](State& s) { s.quit(); }},

    {"Run", "line", "Step a line", {"F10", "Down"}, has_job, go<&Session::step_line, forward>},
    {"Run", "line-back", "Step a line back", {"Shift+F10", "Up"}, has_job, go<&Session::step_line, backward>},
    {"Run", "step", "Step an instruction", {"F11", "Right"}, has_job, go<&Session::step_instruction, forward>},
    {"Run", "step-back", "Step an instruction back", {"Shift+F11", "Left"}, has_job,
     go<&Session::step_instruction, backward>, nullptr, then_a_line},
    {"Run", "cycle", "Step a cycle", {"."}, has_clock, go<&Session::step_cycle, forward>},
    {"Run", "cycle-back", "Step a cycle back", {","}, has_clock, go<&Session::step_cycle, backward>},
    {"Run", "event", "Step to the next event", {"Ctrl+."}, has_clock, go<&Session::step_event, forward>},
    {"Run", "event-back", "Step to the last event", {"Ctrl+,"}, has_clock, go<&Session::step_event, backward>,
     nullptr, then_a_line},
    {"Run", "run", "Run", {"F5"}, has_job, go<&Session::run, forward>},
    {"Run", "run-back", "Run backwards", {"Shift+F5"}, has_job, go<&Session::run, backward>},
    {"Run", "to-cursor", "Run to the cursor", {"Ctrl+F10"}, has_cursor, run_to_cursor<forward>},
    {"Run", "back-to-cursor", "Run back to the cursor", {"Ctrl+Shift+F10"}, has_cursor, run_to_cursor<backward>},
    {"Run", "pause", "Pause", {"F6", "Escape"}, is_busy, [](State& s) { s.worker.pause(); }},
    {"Run", "restart", "Go to the wave's start", {"Home"}, has_job, restart, nullptr, then_a_line},
    {"Run", "breakpoint", "Toggle a breakpoint", {"F9"}, has_job, [](State& s) { toggle_trap(s, s.cursor_or_next()); }},
    {"Run", "condition", "Break on a condition…", {"Shift+F9"}, has_job,
     [](State& s) { s.dialog = trap_dialog(s, s.cursor_or_next()); }},
    {"Run", "stop-at-findings", "Stop at findings", {}, has_job, flip_stop<&debugger::Traps::at_findings>,
     [](const State& s) { return s.has_job() && s.view().traps.at_findings; }},
    {"Run", "stop-at-nan", "Stop at a NaN", {}, has_job, flip_stop<&debugger::Traps::at_nans>,
     [](const State& s) { return s.has_job() && s.view().traps.at_nans; }},

    {"Inspect", "writer", "Who wrote this?", {"W"}, has_selection, find_writer},
    {"Inspect", "over-frame", "Show over the whole frame", {"V"}, can_show_over_frame, show_over_frame},
    {"Inspect", "watch", "Watch for a change", {"F7"}, has_selection,
     [](State& s) { watch(s, debugger::lane_bit(s.lane)); }},
    {"Inspect", "watch-all", "Watch in all lanes", {"Shift+F7"}, has_lanes_selected,
     [](State& s) { watch(s, debugger::all_lanes); }},
    {"Inspect", "edit", "Edit the value…", {"F2"}, can_edit, [](State& s) { s.dialog = edit_dialog(s); }},
    {"Inspect", "copy", "Copy the value", {"Ctrl+C"}, has_selection, copy_value},
    {"Inspect", "undo-edits", "Undo all edits", {"Ctrl+Z"}, has_edits,
     [](State& s) { s.worker.post(&Session::undo_edits); }, nullptr, then_a_line},
    {"Inspect", "next-lane", "Next lane", {"Shift+Right"}, has_job, [](State& s) { s.lane = (s.lane + 1) % wave_size; }},
    {"Inspect", "previous-lane", "Previous lane", {"Shift+Left"}, has_job,
     [](State& s) { s.lane = (s.lane - 1) % wave_size; }},
    {"Inspect", "next-wave", "Next wave", {"PageDown"}, has_job, turn_wave<1>},
    {"Inspect", "previous-wave", "Previous wave", {"PageUp"}, has_job, turn_wave<-1>},
    {"Inspect", "next-workgroup", "Next workgroup", {"Ctrl+PageDown"}, has_job, turn_workgroup<1>},
    {"Inspect", "previous-workgroup", "Previous workgroup", {"Ctrl+PageUp"}, has_job, turn_workgroup<-1>},
    {"Inspect", "go-to", "Go to a workgroup or wave…", {"Ctrl+G"}, has_job,
     [](State& s) { s.dialog = go_to_dialog(s); }},
    {"Inspect", "pixel", "Go to a pixel…", {"Ctrl+P"}, has_pixels, [](State& s) { s.dialog = pixel_dialog(s); }},
    {"Inspect", "finding", "Next finding", {"F8"}, has_findings, next_finding},
    {"Inspect", "diff", "Compare with the source", {"Ctrl+D"}, can_compare, compare_with_source},

    layout_command<Purpose::step>("layout-step", "Arrange for stepping", "Ctrl+1"),
    layout_command<Purpose::pixels>("layout-pixels", "Arrange for pixels", "Ctrl+2"),
    layout_command<Purpose::profile>("layout-profile", "Arrange for profiling", "Ctrl+3"),
    layout_command<Purpose::compiler>("layout-compiler", "Arrange for the compiler", "Ctrl+4"),
    {"View", "machine", "Switch between SI and R600", {"Ctrl+T"}, is_compiled, switch_machine},
    {"View", "optimised", "Optimised code", {"Ctrl+Shift+O"}, can_keep_variables,
     [](State& s) { s.use_optimised_code(!s.view().debuggee->options().optimised); },
     [](const State& s) { return s.has_job() && s.view().debuggee->options().optimised; }, then_a_line},
    format_command<Format::heat>("heat", "Lanes as heat colours", "1"),
    format_command<Format::typed>("typed", "Lanes by their own types", "2"),
    format_command<Format::hex>("hex", "Lanes in hex", "3"),
    format_command<Format::integer>("int", "Lanes as integers", "4"),
    format_command<Format::real>("float", "Lanes as floats", "5"),
    {"View", "light", "Light theme", {"Ctrl+L"}, always, [](State& s) { s.settings.is_light = !s.settings.is_light; },
     [](const State& s) { return s.settings.is_light; }},
    {"View", "larger", "Larger", {"Ctrl+=", "Ctrl++"}, always, [](State& s) { zoom(s, 0.125F); }},
    {"View", "smaller", "Smaller", {"Ctrl+-"}, always, [](State& s) { zoom(s, -0.125F); }},
    {"View", "reset-layout", "Reset the layout and size", {"Ctrl+0"}, always,
     [](State& s) { s.settings = {.is_light = s.settings.is_light, .size = s.settings.size}; }},

    {"Help", "help", "Keys and marks", {"F1"}, always, [](State& s) { s.dialog = help_dialog(); }, nullptr, then_a_line},
    {"Help", "next-stop", "The lesson's next stop", {"N"}, has_lesson, next_stop},
    {"Help", "previous-stop", "The lesson's previous stop", {"Shift+N"},
     [](const State& s) { return s.tour && s.tour->index != 0; }, [](State& s) { s.go_to_stop(s.tour->index - 1); }},
};
// clang-format on

}

std::string Command::key_names() const {
    return std::format("{}{}{}", keys[0], keys[1].empty() ? "" : " or ", keys[1]);
}

void Command::run_if_enabled(State& state) const {
    if (is_enabled(state))
        run(state);
}

bool Command::works_while_typing() const { return menu == "File" || (keys[0].starts_with("Ctrl+") && menu == "View"); }

// The session finds the image for itself, since it may be of a newer job by then.
void go_to_pixel(State& state, debugger::Pixel pixel) {
    const driver::Buffer* image = state.shown_image();
    state.worker.post([pixel, address = image ? std::optional(image->address) : std::nullopt](Session& session) {
        session.go_to_pixel(address ? session.view()->debuggee->buffer_at(*address) : nullptr, pixel);
    });
}

void go_to_parting(State& state, const driver::Parting& parting) {
    state.use_optimised_code(true);
    state.worker.post([parting](Session& session) { session.go_to_parting(parting); });
}

std::span<const Command> all_commands() { return commands; }

const Command& command(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Command& each : commands) {
        if (each.name == name)
            return each;
        names.push_back(each.name);
    }
    driver::fail_unknown({}, "debugger command", name, names);
}

const Command* command_for_key(std::string_view key) {
    for (const Command& each : commands) {
        if (!key.empty() && (each.keys[0] == key || each.keys[1] == key))
            return &each;
    }
    return nullptr;
}

}
