#include "gui/app.hpp"

#include "driver/paths.hpp"
#include "driver/tools/test_selection.hpp"
#include "gui/bars.hpp"
#include "gui/commands.hpp"
#include "gui/dialogs/dialogs.hpp"
#include "gui/parts/editor.hpp"
#include "gui/start_screen.hpp"
#include "support/installation.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::gui {
namespace {

using namespace std::chrono_literals;

// A click is acted on in one frame, asks something of other panels in the next, and has them measured in a third.
// Only the last is painted.
constexpr int frames_to_settle = 3;
constexpr auto tip_delay = 300ms;
constexpr auto progress_interval = 100ms;
constexpr auto unnoticed_wait = 150ms; // a command that is done sooner does not flash "Running"
constexpr Size picture_size{1280, 720};

}

App::App(const AppOptions& options)
    : options_(options), window_(!options.is_for_picture), state_(Window::wake), frames_owed_(frames_to_settle) {
    state_.options = options.opening;
    if (const std::string folder = options.is_for_picture ? "" : Window::settings_folder(); !folder.empty()) {
        settings_path_ = folder + "window.yaml";
        state_.settings = load_settings(settings_path_);
        state_.exercises_folder = folder + "exercises";
    }
    open_first();
    state_.settings.is_light = options.is_light.value_or(state_.settings.is_light);
    window_.show(options.size.value_or(
        options.is_for_picture ? picture_size : state_.settings.size.value_or(window_.size_for_screen())));
    state_.settings.size = window_.size();
    measure_scale();
    saved_ = state_.settings;
    state_.refresh();
}

void App::open_first() {
    const std::string& file = options_.file;
    if (driver::is_folder(file) && !driver::is_lesson(file))
        return state_.open_course(file);
    if (const std::string own = data_path("docs/course"); driver::is_folder(own))
        state_.course = course::read_course(own);
    if (file.empty())
        return;
    if (driver::is_lesson(file))
        state_.open_lesson(file, options_.stop);
    else
        state_.open_first(file, options_.purpose);
    state_.worker.wait_until_idle();
    if (const std::optional<InputError> error = state_.worker.status().open_error;
        error && (options_.is_for_picture || !can_edit_at(*error)))
        throw InputError(*error);
}

void App::measure_scale() {
    scale_ = options_.scale ? *options_.scale : options_.is_for_picture ? 1 : window_.display_scale();
}

App::~App() { remember_settings(); }

void App::remember_settings() {
    if (!settings_path_.empty() && state_.settings != saved_)
        save_settings(settings_path_, saved_ = state_.settings);
}

std::optional<std::chrono::milliseconds> App::time_to_next_frame() const {
    if (frames_owed_ > 0)
        return 0ms;
    if (state_.status.is_busy || state_.status.is_surveying || state_.is_analysing)
        return state_.status.is_busy ? progress_interval : 5 * progress_interval;
    if (tip_time_)
        return std::max(0ms, std::chrono::ceil<std::chrono::milliseconds>(*tip_time_ - Clock::now()));
    return std::nullopt;
}

bool App::turn(std::optional<std::chrono::milliseconds> patience) {
    const std::optional<std::chrono::milliseconds> due = time_to_next_frame();
    if (!due)
        remember_settings();
    const Input input = window_.poll(due && patience ? std::min(due, patience) : due ? due : patience);
    if (input.is_empty && !due)
        return true;
    build_seconds_ = 0;
    take(input);
    do
        build_frame();
    while (frames_owed_ > 0);
    window_.paint();
    window_.present();
    return !state_.quits;
}

void App::settle() {
    build_seconds_ = 0;
    frames_owed_ = frames_to_settle;
    while (!is_settled()) {
        state_.worker.wait_until_idle();
        take(window_.poll(frames_owed_ == 0 && state_.is_analysing ? progress_interval : 0ms));
        build_frame();
    }
}

Picture App::picture() {
    settle();
    window_.paint();
    return window_.picture();
}

void App::take(const Input& input) {
    if (!state_.status.is_busy)
        last_idle_ = Clock::now();
    if (!input.is_empty)
        frames_owed_ = frames_to_settle;
    if (input.moves_mouse || input.presses) {
        tip_time_ = input.presses ? std::nullopt : std::optional(Clock::now() + tip_delay);
        is_mouse_resting_ = false;
    } else if (tip_time_ && Clock::now() >= *tip_time_) {
        tip_time_.reset();
        is_mouse_resting_ = true;
        frames_owed_ = frames_to_settle;
    }
    if (input.moves_window)
        measure_scale();
    if (input.closes)
        state_.quit();
    if (!input.dropped_file.empty()) {
        state_.dialog.reset();
        state_.open(input.dropped_file);
    }
    refresh();
    const Command* pressed = command_for_key(input.key);
    if (input.key == "Escape" && state_.dialog)
        return state_.dialog.reset();
    if (input.key == "Escape" && state_.editing && !state_.status.is_busy)
        return state_.stop_editing();
    if (pressed && state_.editing && ImGui::GetIO().WantTextInput && !pressed->works_while_typing())
        return;
    // A key that is held down must not queue up steps that go on after it is let go.
    if (pressed && (!state_.dialog || pressed->name == "quit") && !(input.is_repeat && state_.status.is_busy))
        pressed->run_if_enabled(state_);
}

void App::refresh() {
    const bool was_working = state_.status.is_busy || state_.is_analysing;
    state_.refresh();
    if (was_working && !state_.status.is_busy && !state_.is_analysing)
        frames_owed_ = frames_to_settle;
}

void App::build_frame() {
    const Clock::time_point start = Clock::now();
    refresh();
    start_captions();
    state_.asked = std::exchange(state_.asking, {});
    state_.settings.size = window_.size();
    window_.begin_frame({state_.settings.is_light, scale_ * state_.settings.zoom});
    allow_tips(is_mouse_resting_);
    draw();
    ImGui::Render();
    state_.is_analysing |= state_.analyses.take_start();
    const std::string title = state_.tour        ? state_.tour->lesson.title + " - Lanewise"
                              : state_.has_job() ? state_.view().debuggee->path() + " - Lanewise"
                                                 : "Lanewise";
    if (title != title_)
        window_.set_title(title_ = title);
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    ++frame_count_;
    build_seconds_ = std::max(build_seconds_, std::chrono::duration<double>(Clock::now() - start).count());
}

void App::draw() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    Box box{0, 0, size.x, size.y};
    draw_toolbar(state_, box);
    ImGui::SetNextWindowPos({box.x, box.y});
    ImGui::SetNextWindowSize({box.w, box.h});
    ImGui::Begin("main", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PushClipRect({box.x, box.y}, {box.right(), box.bottom()}, false);
    if (state_.has_job()) {
        draw_narration(state_, box, state_.status.is_busy && Clock::now() - last_idle_ > unnoticed_wait);
        layout_.draw(state_, box);
    } else if (state_.editing) {
        draw_lone_editor(state_, box);
    } else {
        draw_start_screen(state_, box, start_scroller_);
    }
    ImGui::PopClipRect();
    draw_context_menus(state_);
    draw_dialog(state_);
    ImGui::End();
}

}
