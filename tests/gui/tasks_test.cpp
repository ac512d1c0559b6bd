// Whole tasks in the real window, with real keys and clicks. Expected values are worked out from the lessons' sources.
#include "tests/gui/user.hpp"

#include <algorithm>

namespace lanewise::test {
namespace {

TEST_CASE("step a divergent loop and back, on both machines") {
    use_fresh_desktop();
    User user("docs/course/04-loops/collatz.yaml");
    for (const char* machine : {"tahiti", "cypress"}) {
        if (!user.sees("toolbar", machine))
            user.press("ctrl+t");
        user.find("toolbar", machine);
        user.press("Home");
        user.click("source", "if ((n & 1) == 0)");
        user.press("ctrl+F10");
        CHECK(user.row("lanes", "60 active").starts_with("EXEC|60 active")); // n is 5 to 64
        user.press("F10");
        CHECK(contains(next_line(user), "n = n / 2;"));
        CHECK(user.sees("narration", "Divergence: 30 lanes switched off"));
        user.press("Down");
        CHECK(contains(next_line(user), "n = 3 * n + 1;"));
        CHECK(user.sees("narration", "The other path's turn"));
        user.click("toolbar", "Step a line (");
        CHECK(contains(user.row("lanes", "n"), "|1|2|3|4|16|3|22|4|28|5|"));
        user.press("F10", 2);
        CHECK(contains(next_line(user), "if ((n & 1) == 0)"));
        CHECK(user.sees("lanes", "58 active")); // 6 and 8 have come down to 3 and 4
        user.press("shift+F10", 5);
        CHECK(user.sees("lanes", "60 active"));
        CHECK(contains(user.row("lanes", "n"), "|1|2|3|4|5|6|7|8|9|10|"));
    }
    const gui::Box picture = user.find("history", "picture");
    user.click({picture.right() - 1, picture.centre().y});
    CHECK(contains(next_line(user), "counts[lane] = trips;"));
}

TEST_CASE("follow a waterfall") {
    use_fresh_desktop();
    User user("docs/course/07-waterfall/indexing.yaml");
    user.press("Right", 7);
    const float y = user.find("code", "v_movrels_b32").centre().y;
    user.click({user.find("code", "next").x - 8, y});
    CHECK(user.sees("code", "breakpoint"));
    for (unsigned trip = 0; trip < 4; ++trip) {
        CHECK(user.sees("narration", std::format("It picks lane {} of v3", 16 * trip)));
        user.press("F5");
        CHECK(user.sees("lanes", std::format("{:016x}", LaneMask{0xffff} << 16 * trip)));
        CHECK(contains(user.row("lanes", "M0"), std::format("M0|{}|", trip)));
        user.press("F11");
        CHECK(contains(user.row("lanes", "v2"), std::format("|{0}0|{0}1|{0}2|", trip + 1)));
        user.press("shift+F11");
        CHECK(user.sees("narration", std::format("It picks v{} (m0 is {})", 4 + trip, trip)));
        user.press("Right", 3);
    }
    CHECK(user.sees("narration", "Next is s_mov_b64"));
    CHECK(user.sees("lanes", "0 active"));
}

TEST_CASE("watch a load arrive") {
    use_fresh_desktop();
    User user("docs/course/08-wait-counters/loads.yaml");
    user.press("Right", 5);
    CHECK(user.sees("waits", "vmcnt 2"));
    CHECK(user.sees("waits", "lgkmcnt 1"));
    CHECK(user.row("waits", "loads v2") == "buffer_load_dword|loads v2|awaited");
    CHECK(user.row("waits", "loads v3") == "buffer_load_dword|loads v3|until vmcnt(0)");
    CHECK(user.row("lanes", "v2").starts_with("v2|in flight"));
    user.click("toolbar", "Step an instruction (");
    CHECK(user.sees("waits", "vmcnt 1"));
    CHECK(contains(user.row("lanes", "v2"), "|10|11|12|13|"));
    CHECK(user.row("lanes", "v3").starts_with("v3|in flight"));
    user.rest_on(user.cell("v3", 20));
    CHECK(user.row("tip", "load brings") == "load brings|140");
    user.rest_on(user.find("code", "v_add_i32 v4, vcc, v2, v4").centre());
    CHECK(user.row("tip", "reads") == "reads|v2|10");
    CHECK(user.sees("tip", "Adds"));
    CHECK(user.sees("tip", "VOP2"));
    CHECK(contains(user.row("tip", "VDST"), "VDST|4"));
}

TEST_CASE("inspect a VLIW group") {
    use_fresh_desktop();
    User user("docs/course/12-vliw/lighting.yaml", {.opening = {.optimised = true}, .size = gui::Size{1280, 720}});
    user.press("Right", 5);
    // The four subtractions of `place - point` share a group with the square root, which only slot t can do.
    CHECK(user.sees("group", "Next group"));
    CHECK(user.sees("group", "All five slots are in use."));
    CHECK(contains(user.row("group", "SQRT_IEEE"), "SCL_"));
    CHECK(contains(user.row("group", "cycle 1"), ".x|R0.y|R0.z|R0.w"));
    CHECK(user.sees("group", "[0].y=0.25"));
    CHECK(user.sees("group", "KC0 = CB"));
    user.press("Right");
    CHECK(contains(user.row("group", "2.234375"), "|→|2.234375")); // 0.25 - (-2 + 1 / 64)
    user.press("Right");
    CHECK(user.row("group", "Literals") == "Literals|0.125");
    CHECK(user.sees("group", "Why it is no fuller: what is left needs this group's results."));
    user.click("toolbar", "As written");
    user.click("source", "lit = lit.zxy");
    user.press("ctrl+F10");
    user.click("tabs", "Stack");
    CHECK(user.row("stack", "branch") == "1  branch|64 lanes");
    CHECK(user.row("stack", "Active now") == "Active now|28 lanes"); // y is -2 + (4 * lane + 1) / 64, and above 0.25
}

TEST_CASE("jump to a finding") {
    use_fresh_desktop();
    User user("samples/asm/missing_wait.yaml");
    user.click("tabs", "Findings 1");
    user.click("findings", "missing-wait");
    CHECK(contains(next_line(user), "v_add_i32 v2, vcc, 1, v2"));
    CHECK(user.sees("narration", "missing-wait: "));
    CHECK(user.row("lanes", "v2").starts_with("v2|rw|in flight"));
    user.press("Home");
    CHECK(user.sees("narration", "step 0"));
    user.press("F8");
    CHECK(user.sees("narration", "step 2"));
}

TEST_CASE("run to a NaN, and ask who wrote its cause") {
    use_fresh_desktop();
    User user("samples/debugging/nan.yaml");
    user.click("toolbar", "Run");
    user.click("toolbar", "Stop at a NaN");
    user.click("toolbar", "Run (");
    CHECK(contains(next_line(user), "sqrt(rest)"));
    CHECK(user.sees("lanes", "lane 41"));
    user.click(user.cell("radius", 41), right_button);
    user.click("menu", "Who wrote this?");
    CHECK(contains(next_line(user), "radius = 0.5;"));
    CHECK(user.sees("lanes", "1 active"));
}

TEST_CASE("break on a condition, edit a register, and watch memory") {
    use_fresh_desktop();
    User user("docs/course/11-lds/barrier.yaml", {.size = gui::Size{1920, 1080}});
    user.click("source", "uint mirrored", right_button);
    user.click("menu", "Break on a condition…");
    user.enter("idd == 70");
    CHECK(user.sees("dialog", "there is no variable or 32-bit register 'idd'"));
    user.enter("id == 70 && group == 1");
    user.press("F5");
    CHECK(user.sees("narration", "Workgroup 1  ·  wave 1"));
    CHECK(user.sees("narration", "in lane 6."));
    user.press("F10");
    user.click("memory", "LDS");
    user.click("memory", "items");
    user.click("memory", "Index…");
    user.enter("326");
    user.click("memory", "326");
    user.press("F7");
    const auto holder = std::ranges::find(user.view().rows, "mirrored", &debugger::RowView::note);
    REQUIRE(holder != user.view().rows.end());
    user.click(user.cell(std::string(holder->name), 6));
    user.press("F2");
    user.enter("9999");
    user.press("F5");
    CHECK(user.sees("narration", "items[326] went from 326 to 9999."));
    user.click("tabs", "Findings");
    user.find("findings", "items[326] is 9999, not 441");
    user.press("ctrl+z");
    user.find("findings", "The buffers hold what the job expects.");
    user.click("tabs", "Waves");
    user.click("waves", "Wave 3");
    CHECK(user.sees("narration", "wave 3"));
}

}
}
