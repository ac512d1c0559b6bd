// The course itself, and what a teacher is told about a lesson of their own that is wrong.
#include "driver/course/claims.hpp"
#include "driver/course/exercise.hpp"
#include "support/files.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <filesystem>

namespace lanewise::test {
namespace {

using namespace course;

// Lanes 0 to 7 end with 5 in v1, and the rest with 1.
class Classroom : public ScratchFolder {
public:
    Classroom() {
        write("a.s", "v_mov_b32 v1, 1\nv_cmp_gt_u32 vcc, 8, v0\ns_mov_b64 exec, vcc\nv_mov_b32 v1, 5\ns_endpgm\n");
        write("a.yaml", "shader: a.s\n");
        std::filesystem::create_directory(path("task"));
        write("task/mine.s", "v_mov_b32 v1, 1\ns_endpgm\n");
        write("task/job.yaml", "shader: mine.s\nexpect: {v1: 2}\n");
        write("solved.s", "v_mov_b32 v1, 2\ns_endpgm\n");
    }

    // The settings start on line 6.
    Lesson lesson(std::string_view settings, std::string_view text = "") const {
        return read_lesson(write(
            "lesson.md", std::format("# Title\nSummary.\n## Stop\n<!--\njob: a.yaml\n{}\n-->\n{}\n", settings, text)));
    }

    std::string failures(std::string_view settings, std::string_view text = "") const {
        std::string all;
        for (const driver::Failure& failure : check_lesson(lesson(settings, text)))
            all += std::format("{}: {}", failure.where.line, failure.message);
        return all;
    }

    std::string error(std::string_view settings, std::string_view text = "") const {
        const InputError refusal = input_error_of([&] { failures(settings, text); });
        return std::format("{}: {}", refusal.where().line, refusal.what());
    }
};

TEST_CASE("each lesson of the course holds, asks for a prediction and ends in an exercise with a solution") {
    const Course all = read_course(source_path("docs/course"));
    const std::string index = read_text(source_path("docs/course/README.md"));
    CHECK(all.lessons.size() == 13);
    for (const Course::Entry& entry : all.lessons) {
        CAPTURE(entry.path);
        const Lesson lesson = read_lesson(entry.path);
        for (const driver::Failure& failure : check_lesson(lesson))
            FAIL_CHECK(render_message(failure.where, "error", failure.message));
        CHECK(std::ranges::any_of(lesson.stops, [](const Stop& stop) { return stop.prediction.has_value(); }));
        REQUIRE(lesson.stops.back().exercise);
        CHECK_FALSE(changes_of_solution(*lesson.stops.back().exercise).empty());
        CHECK(contains(index, "[" + lesson.title + "]"));
    }
}

TEST_CASE("every kind of claim can hold, and can fail") {
    const Classroom room;
    for (const auto& [right, wrong, message] : std::vector<std::array<std::string_view, 3>>{
             {"active: 0-7", "active: all", "it is lanes 0-7"},
             {"helpers: none", "helpers: 3", "it is none"},
             {"waves: 1", "waves: 2", "it is 1"},
             {"in_flight: 0", "in_flight: 1", "it is 0"},
             {"slots: 1", "slots: 5", "it is 1"},
             {"values: {v1: 5}", "values: {v1: 1}", "v1 is 5 in lane 0"},
             {"values: {v1: {8: 1}}", "values: {v1: {8: 5}}", "v1 is 1 in lane 8"},
             {"next: s_endpgm", "next: v_mov", "the next instruction is `s_endpgm`"},
             {"executions: {v_mov: 2}", "executions: {v_mov: 1}", "it is 2"},
             {"findings: []", "findings: [race]", "the run's findings are []"},
             {"stats: {instructions: 5}", "stats: {instructions: 4}", "'instructions' is 5, above the maximum of 4"}}) {
        CHECK(room.failures(std::format("line: endpgm\ncheck: {{{}}}", right)) == "");
        CHECK(room.failures(std::format("line: endpgm\ncheck: {{{}}}", wrong)) == std::format("7: {}", message));
    }
    CHECK(room.failures("check: {results: right}") == "6: the run checks no results");
    CHECK(room.failures("exercise: task\ncheck: {results: wrong}") == "");
    CHECK(contains(room.failures("exercise: task\ncheck: {results: right}"), "7: 'v1' differs"));
}

TEST_CASE("an exercise must fail as it is handed out, and pass with its solution") {
    const Classroom room;
    CHECK(room.failures("exercise: task\nsolution: solved.s") == "");
    CHECK(contains(room.failures("exercise: task\nsolution: a.s"), "solution does not pass: 'v1' differs"));
    room.write("task/job.yaml", "shader: mine.s\nexpect: {v1: 1}\n");
    CHECK(contains(room.failures("exercise: task"), "passes before anyone has worked on it"));
}

TEST_CASE("an excerpt must be as its file has it") {
    const Classroom room;
    CHECK(room.failures("", "```asm a.s\nv_mov_b32 v1, 1\n...\n  s_endpgm\n```") == "");
    CHECK(room.failures("", "```asm a.s\ns_endpgm\nv_mov_b32 v1, 1\n```") == "10: a.s does not have this line here");
}

TEST_CASE("a faulty lesson is refused at the line of its fault") {
    const Classroom room;
    CHECK(contains(room.error("lien: x"), "6: unknown key 'lien'"));
    CHECK(contains(room.error("check: {activ: all}"), "6: unknown key 'activ'"));
    CHECK(room.error("line: v_mov") == "6: lines 1 and 4 both have this text");
    CHECK(room.error("line: nothing") == "6: no line that has code has this text");
    CHECK(contains(room.error("instruction: v_mov\nvisit: 3"), "6: the wave does not come to"));
    CHECK(room.error("wave: 1") == "3: the workgroup has no wave 1");
    CHECK(room.error("finding: true") == "3: the run has no finding");
    CHECK(contains(room.error("select: v9"), "6: no variable or register"));
    CHECK(room.error("show: [source, lane]") == "6: unknown panel 'lane'; did you mean 'lanes'?");
    CHECK(room.error("look: wait") == "6: unknown panel 'wait'; did you mean 'waits'?");
    CHECK(room.error("pass: mask-plans") == "6: unknown pass 'mask-plans'; did you mean 'mask-plan'?");
    CHECK(contains(room.error("exercise: absent"), "6: there is no folder"));
    CHECK(contains(room.error("answer: 1"), "6: this stop asks nothing"));
    CHECK(contains(room.error("", "> Which?\n> 1. This\n> 2. That\n\n## Next"), "3: a prediction needs a list"));
    CHECK(contains(room.error("answer: 1", "> Which?\n> 1. This\n> 2. That"), "3: a prediction needs a stop after"));
    CHECK(contains(input_error_of([&] { read_lesson(room.write("notes.md", "Just text.")); }).what(), "'# Title'"));
}

TEST_CASE("a lesson reads the same with a byte-order mark and CRLF") {
    const Classroom room;
    const Lesson lesson = read_lesson(room.write(
        "Lesson One.MD", "\xef\xbb\xbf# Title\r\n\r\n## Stop\r\n<!-- job: a.yaml -->\r\nA `b` **c**\r\nd.\r\n"));
    REQUIRE(lesson.stops.size() == 1);
    CHECK(lesson.title == "Title");
    CHECK(lesson.stops[0].text.at(0).text() == "A b c d.");
    CHECK(lesson.stops[0].text[0].spans.at(1).style == Span::Style::code);
}

TEST_CASE("a student's copy keeps their shader, but not their changes to the job") {
    const Classroom room;
    const ScratchFolder home;
    const Exercise exercise = *room.lesson("exercise: task").stops[0].exercise;
    const Exercise copy = hand_out(exercise, home.path(""), Work::kept);
    room.write("task/mine.s", "s_nop 0\ns_endpgm\n");
    hand_out(exercise, home.path(""), Work::kept);
    CHECK(read_text(copy.folder + "/mine.s") == "s_nop 0\ns_endpgm\n");
    write_file(copy.folder + "/mine.s", "s_endpgm\n");
    write_file(copy.jobs.at(0), "shader: mine.s\n");
    hand_out(exercise, home.path(""), Work::kept);
    CHECK(read_text(copy.folder + "/mine.s") == "s_endpgm\n");
    CHECK(read_text(copy.jobs[0]) == read_text(room.path("task/job.yaml")));
    hand_out(exercise, home.path(""), Work::dropped);
    CHECK(read_text(copy.folder + "/mine.s") == read_text(room.path("task/mine.s")));
}

}
}
