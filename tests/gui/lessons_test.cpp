// Lessons in the real window. With LANEWISE_PICTURES set to a folder, each stop is also saved there.
#include "driver/paths.hpp"
#include "support/files.hpp"
#include "tests/gui/user.hpp"

namespace lanewise::test {
namespace {

void check_stop(User& user, size_t lesson) {
    const gui::Tour& tour = *user.app().state().tour;
    const course::Stop& stop = tour.stop();
    INFO(tour.lesson.title, ": ", stop.title);
    CHECK(user.app().state().status.complaint == "");
    CHECK(user.sees("lesson", stop.title));
    if (!stop.focus.pass.is_null() && user.sees("tabs", "Passes"))
        CHECK(user.sees("passes", "use " + stop.focus.pass.scalar));
    // Its last words are in view, so nothing needs scrolling.
    const std::string last = stop.prediction ? stop.prediction->choices.back().text()
                             : stop.exercise ? "Show a solution"
                                             : stop.text.back().text();
    CHECK(user.find("lesson", last).bottom() < user.find("lesson", "Back").y);
    if (const char* folder = std::getenv("LANEWISE_PICTURES"))
        write_png(std::format("{}/{:02}-{}.png", folder, lesson, tour.index + 1), user.app().picture());
}

TEST_CASE("the whole course can be played from the start screen") {
    use_fresh_desktop();
    User user;
    const gui::State& state = user.app().state();
    user.click("start", "Waves and lanes");
    size_t lessons = 0;
    while (state.tour) {
        lessons += state.tour->index == 0 ? 1 : 0;
        check_stop(user, lessons);
        if (const auto prediction = state.tour->stop().prediction) {
            user.click("lesson", prediction->choices[prediction->answer].text());
            CHECK(user.sees("lesson", "As you predicted"));
        } else {
            user.press("n");
        }
    }
    CHECK(lessons == state.course.lessons.size());
}

TEST_CASE("a student predicts wrongly, wanders off, comes back and turns a pass off") {
    use_fresh_desktop();
    User user("docs/course/05-mask-plan");
    user.click("lesson", "Not even");
    CHECK(user.sees("lesson", "Not what you predicted: m1, and not even"));
    const debugger::Moment moment = user.view().now->moment;
    user.press("Right", 3);
    user.press("ctrl+3");
    CHECK(user.sees("lesson", "From the plan to EXEC"));
    user.click("lesson", "Go back to this stop's moment");
    CHECK((user.view().now->moment == moment));
    user.press("n");
    user.press("n");
    user.click("passes", "use mask-plan");
    user.find("passes", "Wrong results");
    CHECK(user.sees("lesson", "Take the plan away"));
}

TEST_CASE("an exercise is marked as it is saved, is kept for next time, and can be started again") {
    use_fresh_desktop();
    const std::string lesson = "docs/course/01-waves";
    const gui::AppOptions options{.size = gui::Size{1280, 720}, .stop = 5};
    std::string shader;
    {
        User user(lesson, options);
        user.find("lesson", "Not yet");
        shader = driver::path_in(user.app().state().tour->work->folder, "add.comp");
        REQUIRE_FALSE(driver::same_file(shader, source_path(lesson + "/exercise/add.comp")));
        user.click("lesson", "Show a solution");
        CHECK(user.sees("lesson", "Hide it"));
        write_file(shader, read_text(source_path(lesson + "/solution.comp")));
        user.find("lesson", "Solved.");
        user.click("lesson", "Edit");
        user.type("oops ");
        user.press("ctrl+s");
        user.find("lesson", "Not yet");
    }
    User user(lesson, options);
    user.find("source", "This job cannot run yet");
    write_file(shader, read_text(source_path(lesson + "/solution.comp")));
    user.find("lesson", "Solved.");
    user.click("lesson", "Start again");
    user.click("dialog", "Drop my changes");
    user.find("lesson", "Not yet");
}

}
}
