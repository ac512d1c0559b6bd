// The window itself: opening files, its layout and settings, and the programs that start it.
#include "gui/commands.hpp"
#include "support/files.hpp"
#include "tests/gui/user.hpp"

#include <SDL.h>

#include <random>
#include <set>

namespace lanewise::test {
namespace {

ProgramResult debug(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", LANEWISE_PROGRAM, "debug"});
    return run_program(arguments);
}

TEST_CASE("files are opened by dialog and by drop, and a bad one leaves the open job as it was") {
    use_fresh_desktop();
    const ScratchFolder folder;
    folder.write("50%s ##x.s", "v_mov_b32 v1, 7 ; 100%n ##text\ns_endpgm\n");
    User user;
    drop_on_window(source_path("docs/course/03-divergence/branch.yaml"));
    user.find("source", "branch.comp");
    user.press("ctrl+o");
    user.click("dialog", "..");
    user.click("dialog", "04-loops");
    user.click("dialog", "collatz.yaml");
    user.find("source", "collatz.comp");
    drop_on_window(folder.write("wrong.comp", "#version 450\nvoid main() { x = 1; }\n"));
    user.find("dialog", "wrong.comp:2");
    user.press("Escape");
    CHECK(user.sees("source", "collatz.comp"));
    user.click("toolbar", "File");
    user.click("toolbar", "Open…");
    user.enter(folder.path(""));
    user.click("dialog", "50%s ##x.s");
    CHECK(user.sees("source", "; 100%n ##text"));
    user.press("ctrl+w");
    CHECK(user.sees("start", "Waves and lanes"));
}

TEST_CASE("an endless run can be looked at and paused, and an idle window draws nothing") {
    use_fresh_desktop();
    const ScratchFolder folder;
    gui::AppOptions options{folder.write("spin.s", "again: v_add_i32 v1, vcc, v0, v1\ns_branch again\n")};
    options.size = {1280, 720};
    options.opening.simulator.max_steps = UINT64_MAX;
    {
        User user("", options);
        user.press_without_waiting("F5");
        user.wait_while_busy_until([&] { return user.sees("narration", "Running"); }, "the run");
        user.press_without_waiting("3");
        user.wait_while_busy_until([&] { return user.sees("lanes", "0x00000005"); }, "hex");
        user.press("Escape");
        CHECK(user.sees("narration", "Paused."));
    }
    User user("docs/course/03-divergence/branch.yaml");
    user.wait_until([&] { return user.app().is_asleep(); }, "sleep");
    user.app().turn(std::chrono::milliseconds(0)); // the worker's last call to wake up may still be queued
    const uint64_t frames = user.app().frame_count();
    user.app().turn(std::chrono::milliseconds(200));
    CHECK(user.app().frame_count() == frames);
}

TEST_CASE("a large array is folded, so that what follows it stays in view") {
    use_fresh_desktop();
    const ScratchFolder folder;
    User user("", {.file = folder.write("array.comp", "#version 450\nvoid main() {\nint many[40];\nfor (int i = 0; i < "
                                                      "40; i++) many[i] = i;\nint last = many[7];\n}\n"),
                   .size = gui::Size{1920, 1080}});
    user.press("F5");
    CHECK(user.row("lanes", "last").starts_with("last|7"));
    CHECK_FALSE(user.sees("lanes", "many[5]"));
    user.click("lanes", "36 more of many");
    CHECK(user.row("lanes", "many[5]").starts_with("many[5]|5"));
}

TEST_CASE("dividers, theme and zoom are remembered, and a broken settings file does no harm") {
    use_fresh_desktop();
    {
        User user("docs/course/03-divergence/branch.yaml");
        const ImVec2 divider = user.find("dividers", "low_side").centre();
        user.drag(divider, {700, divider.y});
        user.press("ctrl+l");
        user.press("ctrl+minus");
    }
    {
        User user("docs/course/03-divergence/branch.yaml");
        CHECK(user.find("dividers", "low_side").centre().x == doctest::Approx(700).epsilon(0.01));
        CHECK(user.app().state().settings.is_light);
        CHECK(gui::px(16) == 14);
    }
    write_file(gui::Window::settings_folder() + "window.yaml", "zoom: [");
    User user("docs/course/03-divergence/branch.yaml");
    CHECK(user.find("dividers", "low_side").centre().x > 800);
}

TEST_CASE("the window takes the desktop's scale") {
    use_fresh_desktop();
    const ScratchFolder folder;
    setenv("XENVIRONMENT", folder.write("resources", "Xft.dpi: 144\n").c_str(), 1);
    User user("docs/course/03-divergence/branch.yaml", {.size = gui::Size{1920, 1080}});
    unsetenv("XENVIRONMENT");
    CHECK(gui::px(100) == 150);
    user.click("toolbar", "Step an instruction (");
    CHECK(user.sees("narration", "step 1"));
}

TEST_CASE("help lists every key, and no two commands share one") {
    use_fresh_desktop();
    User user;
    user.press("F1");
    std::set<std::string_view> keys;
    for (const gui::Command& command : gui::all_commands()) {
        CHECK(&gui::command(command.name) == &command);
        for (const std::string_view key : command.keys)
            CHECK((key.empty() ||
                   (keys.insert(key).second && user.sees("dialog", key) && user.sees("dialog", command.label))));
    }
}

// Only machine code and its remarks may be cut short: that panel scrolls sideways, and its tips have them whole.
TEST_CASE("no panel cuts its text short in any lesson, at either size") {
    use_fresh_desktop();
    for (const gui::Size size : {gui::Size{1280, 720}, gui::Size{1920, 1080}}) {
        gui::App app({.size = size, .is_for_picture = true});
        std::set<std::string> cut;
        for (const std::string job :
             {"docs/course/03-divergence/branch.yaml", "docs/course/04-loops/collatz.yaml",
              "docs/course/07-waterfall/indexing.yaml", "docs/course/08-wait-counters/loads.yaml",
              "docs/course/11-lds/barrier.yaml", "docs/course/12-vliw/lighting.yaml", "samples/asm/readlane.yaml",
              "samples/asm/missing_wait.yaml", "samples/debugging/nan.yaml"}) {
            const bool is_r600 = job.ends_with("lighting.yaml");
            app.state().options.optimised = is_r600;
            app.state().open_first(source_path(job), std::nullopt);
            for (const char* panel : {"waits", "group", "stack", "waves", "memory", "findings", "breakpoints"}) {
                app.state().worker.post(
                    [](debugger::Session& session) { session.step_line(debugger::Direction::forward); });
                if (panel != std::string("waits") || !is_r600) // R600 has that only beside a profile
                    app.state().asking.panel = panel;
                app.settle();
                REQUIRE(app.state().view().debuggee->path().ends_with(job));
                std::vector<gui::Caption> captions;
                gui::record_captions_in(&captions);
                app.settle();
                gui::record_captions_in(nullptr);
                for (const gui::Caption& each : captions) {
                    if (each.is_cut_short && each.panel != "code")
                        cut.insert(std::format("{} at {}: {}", each.panel, size.width, each.text));
                }
            }
        }
        for (const std::string& text : cut)
            FAIL_CHECK(text);
    }
}

// Beside the listings, which scroll sideways, so do the compiler's reasons have tips.
TEST_CASE("nor does any of the other layouts") {
    use_fresh_desktop();
    for (const gui::Size size : {gui::Size{1280, 720}, gui::Size{1920, 1080}}) {
        for (const char* target : {"tahiti", "cypress"}) {
            gui::App app({.file = source_path("samples/pictures/mesh.yaml"),
                          .opening = {.preparing = {.target = find_target(target)}},
                          .size = size,
                          .is_for_picture = true});
            go_to_pixel(app.state(), {160, 60});
            for (const char* panel :
                 {"pixel", "quads", "sample", "summary", "access", "passes", "other", "masks", "why"}) {
                app.state().asking.panel = panel;
                app.settle();
                std::vector<gui::Caption> captions;
                gui::record_captions_in(&captions);
                app.settle();
                gui::record_captions_in(nullptr);
                CHECK(std::ranges::contains(captions, panel, &gui::Caption::panel));
                for (const gui::Caption& each : captions) {
                    if (each.is_cut_short && !contains(" source code changes other why ", " " + each.panel + " "))
                        FAIL_CHECK(std::format("{} on {} at {}: {}", each.panel, target, size.width, each.text));
                }
            }
        }
    }
}

TEST_CASE("random commands, clicks and scrolling never upset the window") {
    use_fresh_desktop();
    std::mt19937 random(1);
    const gui::Size size{1280, 720};
    gui::App app({.size = size, .is_for_picture = true});
    const auto push = [&](SDL_Event event) { SDL_PushEvent(&event); };
    for (const char* job :
         {"docs/course/04-loops/collatz.yaml", "docs/course/11-lds/barrier.yaml", "docs/course/12-vliw/lighting.yaml",
          "samples/asm/missing_wait.yaml", "samples/workloads/median/glsl.yaml", "samples/pictures/cutout.yaml",
          "samples/pictures/mips.yaml", "docs/course/09-quads"}) {
        for (int move = 0; move < 100; ++move) {
            if (move == 0 || !app.state().has_job())
                app.state().open(source_path(job));
            const auto x = int(random() % size.width), y = int(random() % (size.height - 40)) + 40;
            const uint8_t button = random() % 8 == 0 ? SDL_BUTTON_RIGHT : SDL_BUTTON_LEFT;
            push({.button = {.type = SDL_MOUSEBUTTONDOWN, .button = button, .x = x, .y = y}});
            push({.button = {.type = SDL_MOUSEBUTTONUP, .button = button, .x = x, .y = y}});
            push({.wheel = {.type = SDL_MOUSEWHEEL, .y = int(random() % 3) - 1}});
            app.settle();
            app.state().dialog.reset();
            const gui::Command& command = gui::all_commands()[random() % gui::all_commands().size()];
            if (command.name != "quit" && command.name != "larger")
                command.run_if_enabled(app.state());
            app.settle();
            REQUIRE_MESSAGE(!contains(app.state().status.complaint, "internal error"), app.state().status.complaint);
        }
    }
}

TEST_CASE("with no display, the command says so, but can still take a screenshot") {
    const ScratchFolder folder;
    const std::string job = source_path("samples/asm/missing_wait.yaml"), out = folder.path("a picture.png");
    const ProgramResult refused = debug({job});
    CHECK(refused.status == 2);
    CHECK(contains(refused.err, "there is no display"));
    REQUIRE(debug({job, "--screenshot", out, "--size", "1000x600", "--theme", "light"}).status == 0);
    const Picture start = read_png(out);
    CHECK(std::pair(start.width, start.height) == std::pair(1000U, 600U));
    CHECK(uint8_t(start.rgba[0]) > 200);
    REQUIRE(debug({job, "--screenshot", out, "--finding", "1"}).status == 0);
    const Picture at_finding = read_png(out);
    CHECK(uint8_t(at_finding.rgba[0]) < 60);
    for (const auto& [words, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{job, "--finding", "2"}, "no finding 2: the run has 1"},
             {{job, "--do", "stepp"}, "'step'"},
             {{job, "--do", "step:99"}, "this wave has ended"},
             {{job, "--size", "10x10"}, "--size"},
             {{job, "--pixel", "3,4"}, "no wave shades pixel (3, 4)"},
             {{source_path("samples/pictures/cutout.yaml"), "--pixel", "320,4"}, "which has 320 x 240"},
             {{job, "--pixel", "3"}, "X,Y"},
             {{folder.path("absent.yaml")}, "absent.yaml"}}) {
        std::vector<std::string> arguments = words;
        arguments.insert(arguments.end(), {"--screenshot", out});
        const ProgramResult result = debug(arguments);
        CHECK(result.status == 2);
        CHECK_MESSAGE(contains(result.err, message), result.err);
    }
    CHECK((read_png(out) == at_finding));
}

TEST_CASE("the headless program needs none of the window's libraries") {
    const std::string libraries = run_program({"ldd", LANEWISE_PROGRAM}).out;
    CHECK(contains(libraries, "libc.so"));
    for (const char* name : {"SDL", "libGL", "libX11", "freetype"})
        CHECK_FALSE(contains(libraries, name));
}

}
}
