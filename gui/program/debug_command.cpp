#include "cli/options.hpp"
#include "driver/paths.hpp"
#include "driver/run/moment.hpp"
#include "driver/run/run.hpp"
#include "driver/tools/test_selection.hpp"
#include "gui/app.hpp"
#include "gui/commands.hpp"

namespace lanewise::cli {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t most_repeats = 1'000'000;
constexpr auto longest_wait_for_findings = 5s; // for a picture; a run that takes longer is shown as being checked

uint64_t read_whole(const char* option, const std::string& text, uint64_t least, uint64_t most) {
    return blaming({option}, [&] { return driver::parse_count(text, least, most); });
}

gui::Size read_size(const std::string& text) {
    const size_t x = text.find('x');
    if (x == text.npos)
        throw InputError({}, "--size takes WIDTHxHEIGHT, not '{}'", text);
    if (read_whole("--size", text.substr(0, x), 1, UINT32_MAX) < gui::smallest_window.width)
        throw InputError({},
                         "--size is the window's, which is at least {}x{}; --picture gives a shader's picture its size",
                         gui::smallest_window.width, gui::smallest_window.height);
    return {int(read_whole("--size", text.substr(0, x), gui::smallest_window.width, max_picture_side / 2)),
            int(read_whole("--size", text.substr(x + 1), gui::smallest_window.height, max_picture_side / 2))};
}

std::optional<gui::Purpose> purpose_of(const Arguments& arguments) {
    if (const auto* named = std::ranges::find(gui::purpose_names, arguments.debug.layout);
        named != gui::purpose_names.end())
        return gui::Purpose(named - gui::purpose_names.begin());
    if (arguments.timing || arguments.profile)
        return gui::Purpose::profile;
    return arguments.debug.pixel.empty() ? std::nullopt : std::optional(gui::Purpose::pixels);
}

gui::AppOptions app_options(const Arguments& arguments) {
    const DebugArguments& given = arguments.debug;
    const bool is_lesson = driver::is_lesson(arguments.file);
    if (given.stop != 0 && !is_lesson)
        throw InputError({}, "--stop needs a lesson");
    if ((arguments.file.empty() || (driver::is_folder(arguments.file) && !is_lesson)) &&
        (!given.breaks.empty() || given.finding != 0 || !given.moment.empty() || !given.pixel.empty() ||
         given.goes_to_difference || !given.selection.empty()))
        throw InputError({}, "--break, --finding, --moment, --pixel, --diff and --select need a file to debug");
    if (!given.screenshot.empty() && driver::extension_of(given.screenshot) != ".png")
        throw InputError({given.screenshot}, "a screenshot's name must end in .png");
    const driver::RunOptions running = run_options(arguments);
    return {arguments.file,
            {prepare_options(arguments), running.simulator, given.optimised || given.goes_to_difference,
             running.timing.chip_changes},
            given.size.empty() ? std::nullopt : std::optional(read_size(given.size)),
            given.theme.empty() ? std::nullopt : std::optional(given.theme == "light"),
            given.scale == 0 ? std::nullopt : std::optional(given.scale),
            !given.screenshot.empty(),
            purpose_of(arguments),
            std::max(given.stop, 1U) - 1};
}

// Says on the command line what the window would have complained of.
void finish(gui::App& app) {
    app.settle();
    if (const std::optional<InputError>& error = app.state().status.open_error)
        throw InputError(*error);
    if (!app.state().status.complaint.empty())
        throw InputError({}, "{}", app.state().status.complaint);
}

void go_to_difference(gui::App& app) {
    gui::State& state = app.state();
    state.analyses.start_diff();
    state.asking.panel = "findings";
    finish(app);
    const std::shared_ptr<const driver::DiffReport> report = state.analyses.diff()->result();
    if (!report || !report->parting)
        throw InputError({}, "{}",
                         report ? "there is no difference: the machine code gives what the source means"
                                : state.analyses.diff()->problem());
    go_to_parting(state, *report->parting);
    finish(app);
}

void perform(gui::App& app, const std::string& action) {
    const size_t colon = action.find(':');
    const gui::Command& command = gui::command(action.substr(0, colon));
    for (uint64_t left = colon == action.npos ? 1 : read_whole("--do", action.substr(colon + 1), 1, most_repeats);
         left > 0; --left) {
        if (!command.is_enabled(app.state()))
            throw InputError({}, "'{}' cannot be done here", command.name);
        command.run(app.state());
        finish(app);
    }
}

void prepare_window(gui::App& app, const DebugArguments& given) {
    gui::State& state = app.state();
    if (state.tour)
        finish(app);
    if (given.finding != 0) {
        state.worker.post([&](debugger::Session& session) { session.go_to_nth_finding(given.finding); });
        state.asking.panel = "findings";
        finish(app);
    }
    if (!given.moment.empty()) {
        state.worker.post(
            [moment = driver::read_moment(given.moment)](debugger::Session& session) { session.go_to_named(moment); });
        finish(app);
    }
    if (!given.pixel.empty()) {
        go_to_pixel(state, blaming({"--pixel"}, [&] { return debugger::parse_pixel(given.pixel); }));
        finish(app);
    }
    if (given.goes_to_difference)
        go_to_difference(app);
    for (const std::string& place : given.breaks) {
        state.worker.post([site = blaming({"--break"}, [&] { return parse_line(place, state.view()); })](
                              debugger::Session& session) { session.set_trap({site}); });
        finish(app);
    }
    if (!given.selection.empty() && !state.select(given.selection))
        throw InputError({}, "no variable or register '{}' has a value at this moment", given.selection);
    if (!given.actions.empty())
        finish(app); // a step by cycles needs the profile
    for (const std::string& action : given.actions)
        perform(app, action);
    for (const std::string& panel : given.panels) {
        state.asking.panel = gui::panel_kind(panel).name;
        finish(app);
    }
}

}

ExitStatus debug_command(const Arguments& arguments) {
    gui::App app(app_options(arguments));
    if (!app.state().editing)
        prepare_window(app, arguments.debug);
    if (arguments.debug.screenshot.empty()) {
        while (app.turn()) {
        }
        return ExitStatus::success;
    }
    if (app.state().has_job())
        driver::refuse_overwriting(arguments.debug.screenshot, app.state().view().debuggee->inputs(), {});
    app.state().worker.wait_for_survey(longest_wait_for_findings);
    write_png(arguments.debug.screenshot, app.picture());
    return ExitStatus::success;
}

}
