#pragma once

#include "gui/layout.hpp"

namespace lanewise::gui {

struct AppOptions {
    std::string file;
    debugger::OpenOptions opening;
    std::optional<Size> size;
    std::optional<bool> is_light;
    std::optional<float> scale;
    bool is_for_picture = false; // it then needs no display, and neither reads nor changes the user's settings
    std::optional<Purpose> purpose;
    size_t stop = 0; // of a lesson
};

// The debugger's window. It draws only when something has happened.
class App {
public:
    // Throws an InputError if there is no display, or if the file cannot be opened and has no line to mend.
    explicit App(const AppOptions& options);
    ~App();

    State& state() { return state_; }

    // Waits for something to happen, though no longer than `patience`, and draws it. Returns false on quitting.
    bool turn(std::optional<std::chrono::milliseconds> patience = std::nullopt);

    // Whether the window shows the outcome of all that it has been asked.
    bool is_settled() const { return frames_owed_ == 0 && !state_.status.is_busy && !state_.is_analysing; }
    bool is_asleep() const { return !time_to_next_frame(); }
    void settle(); // builds frames until it is so, but paints none

    Picture picture();
    uint64_t frame_count() const { return frame_count_; }
    // The slowest of the last turn or settling, up to where OpenGL takes over.
    double seconds_to_build_frame() const { return build_seconds_; }

private:
    using Clock = std::chrono::steady_clock;

    std::optional<std::chrono::milliseconds> time_to_next_frame() const;
    void open_first();
    void take(const Input& input);
    void refresh();
    void build_frame();
    void draw();
    void measure_scale();
    void remember_settings();

    AppOptions options_;
    Window window_;
    State state_;
    Layout layout_;
    Scroller start_scroller_;
    std::string settings_path_;
    Settings saved_;
    std::string title_;
    float scale_ = 1;
    int frames_owed_ = 0;
    uint64_t frame_count_ = 0;
    double build_seconds_ = 0;
    std::optional<Clock::time_point> tip_time_; // when the mouse will have rested
    bool is_mouse_resting_ = false;
    Clock::time_point last_idle_ = Clock::now();
};

}
