// Why is this value wrong, and why is this slow? Whole tasks in the real window, with real keys and clicks.

#include "support/files.hpp"
#include "tests/gui/user.hpp"

namespace lanewise::test {
namespace {

using debugger::Activity;

gui::AppOptions opening(const std::string& file, gui::Size size = {1280, 720}) { return {.file = file, .size = size}; }

// Where the followed wave does something for longest, as the timeline colours it.
ImVec2 longest(User& user, Activity activity) {
    const gui::Box box = user.find("timeline", "this wave");
    const debugger::WaveTrace& wave = *user.view().clock->wave;
    sim::timing::Stretch best;
    for (debugger::Cycle cycle = wave.start; cycle < wave.end; cycle = wave.stretch_at(cycle).end) {
        if (const auto stretch = wave.stretch_at(cycle);
            stretch.activity == activity && stretch.end - stretch.start > best.end - best.start)
            best = stretch;
    }
    REQUIRE(best.end != 0);
    return {box.x + box.w * (float(best.start + best.end) / 2 - float(wave.start)) / float(wave.end - wave.start),
            box.centre().y};
}

TEST_CASE("click a wrong pixel, and trace its value to the source line") {
    use_fresh_desktop();
    const ScratchFolder folder;
    folder.write("grey.frag", R"(#version 450
layout(location = 0) out vec4 colour;
void main() {
    ivec2 place = ivec2(gl_FragCoord.xy);
    float shade = 1.0;
    if (place.x == 21 && place.y == 13)
        shade = 0.25;
    float lit = shade * 0.5;
    colour = vec4(lit, lit, lit, 1);
})");
    const std::string job =
        folder.write("grey.yaml", "{shader: grey.frag, images: {picture: {size: [48, 32]}}, draw: {colour: picture}, "
                                  "expect: {picture: {fill: [0.5, 0.5, 0.5, 1], tolerance: 0.01}}}");
    for (const char* target : {"tahiti", "cypress"}) {
        gui::AppOptions options = opening(job);
        options.opening.preparing.target = find_target(target);
        User user("", options);
        user.turn_wheel(user.find("picture", "wrong pixel").centre(), wheel_up);
        CHECK(user.sees("picture", "Fit"));
        user.click("picture", "wrong pixel");
        CHECK(user.sees("narration", "Pixel (21, 13) is lane"));
        CHECK(user.sees("pixel", "The job expects"));
        CHECK(user.row("pixel", "Primitive").ends_with("written"));
        CHECK(user.row("lanes", "lit").starts_with("lit|0.125"));

        user.click("picture", "Errors");
        CHECK(contains(user.row("picture", "1 wrong pixel"), "|0.37"));
        user.click("lanes", "shade", right_button);
        user.click("menu", "Show over the whole frame");
        CHECK(contains(user.row("picture", "shade at"), "|0.25|1"));
        user.click("lanes", "shade", right_button);
        user.click("menu", "Who wrote this?");
        CHECK(contains(next_line(user), "shade = 0.25;"));
        CHECK(user.sees("lanes", "1 active"));
    }
}

TEST_CASE("go from a pixel to its sample and to a vertex") {
    use_fresh_desktop();
    User user("samples/pictures/mesh.yaml", {.size = gui::Size{1920, 1080}});
    user.press("ctrl+p");
    user.enter("160,60");
    CHECK(user.sees("quads", "helper"));
    user.click("tabs", "Sample");
    CHECK(user.sees("sample", "bricks, srgba8"));
    CHECK(user.sees("sample", "d/dx"));
    user.click("tabs", "Pixel");
    user.click("pixel", "Vertex ");
    CHECK(user.sees("source", "mesh.vert"));
    CHECK(user.sees("narration", "Vertex wave"));
    user.click("pixel", "written");
    CHECK(user.sees("narration", "Pixel (160, 60) is lane"));
}

TEST_CASE("find a stalled wait and a bank conflict from the timeline, and mend the conflict") {
    use_fresh_desktop();
    const ScratchFolder folder;
    const std::string shader = folder.write("banks.comp", read_text(source_path("docs/course/11-lds/banks.comp")));
    User user(
        "", opening(folder.write("banks.yaml", read_text(source_path("docs/course/11-lds/banks.yaml"))), {1920, 1080}));
    user.click("toolbar", "Profile");

    user.click(longest(user, Activity::memory_wait));
    CHECK(user.sees("narration", "the wave waits for memory"));
    CHECK(contains(user.row("code", "next"), "s_waitcnt vmcnt"));
    CHECK(user.sees("waits", "buffer_load_dword"));
    const debugger::Clock waiting = *user.view().clock;
    user.press("period");
    CHECK(user.sees("narration", std::format("cycle {}", waiting.cycle + 1)));
    user.press("comma", 2);
    CHECK(user.sees("narration", std::format("cycle {}", waiting.cycle - 1)));
    user.press("ctrl+period");
    CHECK(user.view().clock->in_flight.size() < waiting.in_flight.size());

    user.click(longest(user, Activity::lds_wait));
    CHECK(user.sees("access", "A bank conflict: one bank gets 32 requests"));
    user.click("access", "ds_read");
    CHECK(contains(next_line(user), "sum += table[lane][column];"));
    CHECK(contains(user.row("code", "next"), "bank conflicts"));

    user.click("source", "shared uint table");
    user.press("ctrl+e");
    user.press("End");
    user.press("BackSpace", 3);
    user.type("5];");
    user.press("ctrl+s");
    user.find("summary", "x faster");
    CHECK(user.sees("access", "No bank conflict"));
    CHECK(contains(read_text(shader), "shared uint table[64][65];\n"));
}

TEST_CASE("open a failed run at its finding, and go to its other instruction") {
    use_fresh_desktop();
    const ScratchFolder folder;
    // The command that `run` prints must open the window at its moment, in a pixel wave as in a vertex wave.
    const std::string mesh = source_path("samples/pictures/mesh.yaml");
    const ProgramResult failed = run_program({LANEWISE_PROGRAM, "run", mesh, "--without", "insert-waits"});
    const std::string report = failed.out + failed.err;
    for (const size_t at : {report.find("--moment v"), report.rfind("--moment ")}) {
        REQUIRE(at != report.npos);
        const std::string moment = report.substr(at + 9, report.find('\n', at) - at - 9);
        CHECK(run_program({LANEWISE_PROGRAM, "debug", mesh, "--without", "insert-waits", "--optimised", "--moment",
                           moment, "--screenshot", folder.path("out.png")})
                  .status == 0);
    }

    User user("", opening(folder.write("half.comp", R"(#version 450
layout(local_size_x = 64) in;
buffer B { uint cells[]; };
shared uint some[64];
void main() {
    uint lane = gl_LocalInvocationID.x;
    if (lane < 40)
        some[lane] = lane;
    uint seen = some[lane];
    cells[lane] = seen;
})")));
    user.find("tabs", "Findings 1");
    user.press("F8");
    CHECK(user.sees("narration", "undefined-value"));
    CHECK(contains(next_line(user), "cells[lane] = seen;"));
    CHECK(user.sees("lanes", "lane 40"));
    CHECK(user.row("lanes", "seen").starts_with("seen|undefined|0|1|2|"));
    user.click("code of a finding", "ds_read");
    CHECK(contains(next_line(user), "uint seen = some[lane];"));

    drop_on_window(source_path("samples/asm/missing_wait.yaml"));
    user.find("source", "missing_wait.s");
    CHECK(contains(user.row("code", "cause"), "buffer_load_dword"));
}

TEST_CASE("turn off wait insertion, and see the result") {
    use_fresh_desktop();
    User user("samples/workloads/saxpy/glsl.yaml");
    user.click("toolbar", "Compiler");
    user.find("passes", "translate");
    for (int turns = 0; turns < 20 && !user.sees("passes", "The code"); ++turns)
        user.turn_wheel({100, 400}, wheel_down);
    user.click("passes", "insert-waits");
    CHECK(contains(user.row("changes", "+"), "s_waitcnt"));
    user.click("tabs", "Why");
    CHECK(user.sees("why", "s_waitcnt"));
    user.find("passes", "The run is clean");

    user.click("passes", "use insert-waits");
    CHECK(user.row("passes", "insert-waits").ends_with("off"));
    CHECK_FALSE(user.sees("code", "s_waitcnt"));
    user.click("passes", " finding");
    user.click("findings", "missing-wait");
    CHECK(user.sees("narration", "missing-wait: "));

    user.click("passes", "use insert-waits");
    user.find("passes", "The run is clean");
    user.click("tabs", "Other machine");
    user.find("other", "groups");
}

TEST_CASE("go from the first difference from the source to its moment") {
    use_fresh_desktop();
    gui::AppOptions options{.size = gui::Size{1920, 1080}};
    options.opening.preparing.compiler.without = {"mask-plan"};
    User user("docs/course/04-loops/collatz.yaml", options);
    user.press("ctrl+d");
    user.click("findings", "First: ");
    CHECK(user.sees("narration", "but the machine code leaves"));
    CHECK(contains(next_line(user), "counts[lane] = trips;"));
}

TEST_CASE("fix a compile error, and lose no edit") {
    use_fresh_desktop();
    const ScratchFolder folder;
    const std::string path = folder.write("sum.comp", "#version 450\r\nbuffer B { uint total; };\r\nvoid main() {\r\n  "
                                                      "  uint seven = 7\r\n    total = seven;\r\n}\r\n");
    User user("", opening(path));
    CHECK(contains(user.row("source", "total = seven;"), "syntax error"));
    user.press("Up");
    user.press("End");
    user.type(";");
    CHECK(user.sees("source", "unsaved"));
    for (const char* key : {"Escape", "ctrl+q"}) {
        user.press(key);
        user.click("dialog", "Cancel");
        CHECK(user.sees("source", "uint seven = 7;"));
    }
    user.press("ctrl+s");
    user.click("source", "total = seven;");
    user.press("F9");
    CHECK(contains(read_bytes(path), "uint seven = 7;\r\n"));

    // Another program adds a line, and the breakpoint moves down with its own.
    write_file(path, "#version 450\nbuffer B { uint total; };\nvoid main() {\n    uint four = 4;\n    uint seven = "
                     "four + 3;\n    total = seven;\n}\n");
    user.find("source", "uint four");
    CHECK(contains(user.row("source", "breakpoint"), "total = seven;"));

    user.press("ctrl+e");
    user.type("// mine");
    write_file(path, read_text(path) + "// theirs\n");
    user.find("source", "Another program has changed this file");
    user.press("ctrl+s");
    user.click("dialog", "Cancel");
    CHECK(user.sees("source", "// mine"));
    CHECK(contains(read_text(path), "// theirs"));
}

}
}
