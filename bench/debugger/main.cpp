// Times the debugger in its real window. docs/debugger.md gives the method.

#include "bench/program.hpp"
#include "gui/app.hpp"
#include "gui/commands.hpp"

#include <SDL.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <print>
#include <random>

namespace lanewise::bench {
namespace {

using Clock = std::chrono::steady_clock;
using debugger::Session;

constexpr int places = 60;
constexpr gui::Size window_size{1920, 1080};
constexpr std::chrono::seconds idle_time{2};

double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

class Times {
public:
    void add(double milliseconds) { all_.push_back(milliseconds); }

    void print(std::string_view what, std::string_view limit) {
        std::ranges::sort(all_);
        std::print("  {:<38}{:>9.1f}{:>9.1f} ms{:>12}\n", what, all_[all_.size() / 2], all_.back(), limit);
    }

private:
    std::vector<double> all_;
};

void print_figure(std::string_view what, double value, std::string_view unit, std::string_view limit) {
    std::print("  {:<38}{:>18.1f} {:<2}{:>12}\n", what, value, unit, limit);
}

double time_of(gui::App& app, const std::function<void()>& ask) {
    const Clock::time_point start = Clock::now();
    ask();
    app.state().worker.wait_until_idle();
    return milliseconds_since(start);
}

// The first place is the run's end, and is reached before the debugger has run ahead by itself.
void measure_steps(gui::App& app, std::initializer_list<std::string_view> names) {
    gui::State& state = app.state();
    std::mt19937_64 random(1);
    std::map<std::string_view, Times> steps;
    Times jumps, frames;
    for (int place = 0; place < places; ++place) {
        const debugger::Debuggee& job = *state.view().debuggee;
        const uint64_t group = place == 0 ? job.group_count() - 1 : random() % job.group_count();
        debugger::Moment moment{group, uint32_t(random() % job.step_of(group).launch->waves_per_group()),
                                debugger::Time::last};
        jumps.add(time_of(app, [&] { state.worker.post([=](Session& session) { session.go_to(moment); }); }));
        state.refresh();
        if (place != 0) {
            moment.step = random() % state.view().now->moment.step;
            jumps.add(time_of(app, [&] { state.worker.post([=](Session& session) { session.go_to(moment); }); }));
        }
        for (const std::string_view name : names) {
            steps[name].add(time_of(app, [&] { gui::command(name).run(state); }));
            state.format = gui::Format(place % 5);
            app.settle();
            frames.add(1e3 * app.seconds_to_build_frame());
        }
    }
    for (auto& [name, times] : steps)
        times.print(gui::command(name).label, "50 ms");
    jumps.print("Go to any moment", "");
    frames.print("Build a frame", "8 ms");
}

// A breakpoint that never holds makes it watch every instruction of the job, which is its slowest way to run.
void measure_running(gui::App& app) {
    gui::State& state = app.state();
    const debugger::Code& code = state.view().code();
    state.worker.post([site = debugger::AtInstruction{&code, 0}](Session& session) {
        session.go_to({});
        session.set_trap({site, "lane > 63"});
    });
    app.settle();
    Times frames;
    print_figure("Run, watching every instruction",
                 time_of(app,
                         [&] {
                             gui::command("run").run(state);
                             do {
                                 app.turn(std::chrono::milliseconds(100));
                                 frames.add(1e3 * app.seconds_to_build_frame());
                             } while (state.status.is_busy);
                         }),
                 "ms", "");
    frames.print("Build a frame meanwhile", "8 ms");
}

void measure_idling(gui::App& app) {
    for (uint64_t frames = 0; !app.is_asleep() || frames != app.frame_count();) {
        frames = app.frame_count();
        app.turn(std::chrono::milliseconds(100));
    }
    const std::clock_t before = std::clock();
    for (const Clock::time_point end = Clock::now() + idle_time; Clock::now() < end;)
        app.turn(idle_time);
    print_figure("CPU when idle", 100.0 * double(std::clock() - before) / CLOCKS_PER_SEC / double(idle_time.count()),
                 "%", "");
}

// The wheel turns over the timeline in each frame, so that all of it has to be painted again.
void measure_zooming(gui::App& app) {
    Times frames;
    SDL_Event event{.motion = {.type = SDL_MOUSEMOTION, .x = window_size.width / 3, .y = window_size.height * 5 / 6}};
    for (int turn = 0; turn < 40; ++turn) {
        SDL_PushEvent(&event);
        event = {.wheel = {.type = SDL_MOUSEWHEEL, .y = turn % 20 < 10 ? 1 : -1}};
        app.turn(std::chrono::milliseconds(0));
        frames.add(1e3 * app.seconds_to_build_frame());
    }
    frames.print("Build a frame while zooming", "8 ms");
}

gui::AppOptions options_for(const std::string& job, std::string_view target, std::string_view title) {
    std::print("\n{:<40}{:>9}{:>9}{:>15}\n", std::format("{} on {}", title, target), "median", "worst", "limit");
    return {.file = job,
            .opening = {.preparing = {.target = find_target(target)}},
            .size = window_size,
            .is_for_picture = true};
}

void print_memory() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    print_figure("Most memory", double(usage.ru_maxrss) / 1024, "MB", "1024 MB");
}

void measure_timing(const std::string& job, std::string_view target) {
    gui::AppOptions options = options_for(job, target, "With timing");
    options.purpose = gui::Purpose::profile;
    const Clock::time_point start = Clock::now();
    gui::App app(options);
    app.turn();
    print_figure("Start, to the first frame on screen", milliseconds_since(start), "ms", "1000 ms");
    while (!app.state().view().profile)
        app.turn();
    print_figure("Start, to the profile on screen", milliseconds_since(start), "ms", "1000 ms");
    measure_steps(app, {"cycle-back", "cycle", "event-back", "event", "step-back", "line-back", "line", "step"});
    measure_zooming(app);
    measure_idling(app);
    print_memory();
}

// The first click is on the last pixel to be drawn, before the debugger has run ahead to it.
void measure_pixels(const std::string& job, std::string_view target) {
    gui::AppOptions options = options_for(job, target, "A 1920x1080 frame");
    options.opening.preparing.size = {1920, 1080, 1};
    const Clock::time_point start = Clock::now();
    gui::App app(options);
    app.turn();
    print_figure("Start, to the first frame on screen", milliseconds_since(start), "ms", "1000 ms");
    std::mt19937 random(1);
    Times clicks, frames;
    for (int click = 0; click < places; ++click) {
        if (click == places / 2)
            app.state().worker.wait_for_survey(std::chrono::minutes(5));
        const Clock::time_point clicked = Clock::now();
        go_to_pixel(app.state(), click == 0 ? debugger::Pixel{1919, 1079}
                                            : debugger::Pixel{uint32_t(random() % 1920), uint32_t(random() % 1080)});
        app.state().worker.wait_until_idle();
        app.turn();
        clicks.add(milliseconds_since(clicked));
        frames.add(1e3 * app.seconds_to_build_frame());
    }
    clicks.print("Click a pixel, to its wave on screen", "1000 ms");
    frames.print("Build a frame", "8 ms");
    print_memory();
}

void measure_stepping(const std::string& job, std::string_view target) {
    const Clock::time_point start = Clock::now();
    gui::App app(options_for(job, target, "The debugger"));
    app.turn();
    print_figure("Start, to the first frame on screen", milliseconds_since(start), "ms", "1000 ms");
    measure_steps(app, {"step-back", "line-back", "line", "step"});
    measure_running(app);
    measure_idling(app);
    print_memory();
}

// It gets a process of its own, so that it does not start warm.
bool run_alone(void (*measure)(const std::string&, std::string_view), const std::string& job, std::string_view target) {
    if (int status = 0; fork() != 0)
        return wait(&status) > 0 && status == 0;
    std::exit(exit_status_of([&] { measure(job, target); }));
}

}
}

int main(int argc, char** argv) {
    using namespace lanewise::bench;
    const std::string job = argc > 1 ? argv[1] : LANEWISE_WORKLOADS "/matmul/glsl.yaml";
    for (const char* target : {"tahiti", "cypress"}) {
        if (!run_alone(measure_stepping, job, target) || !run_alone(measure_timing, job, target) ||
            (argc == 1 && !run_alone(measure_pixels, LANEWISE_WORKLOADS "/../pictures/march.frag", target)))
            return 1;
    }
}
