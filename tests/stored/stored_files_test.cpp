// Files that users stored with a release must open whole in every later one.
#include "driver/course/claims.hpp"
#include "driver/course/exercise.hpp"
#include "driver/run/report.hpp"
#include "driver/timing/chips.hpp"
#include "tests/harness/harness.hpp"

#include <filesystem>

namespace lanewise::test {
namespace {

std::vector<std::string> find_stored_files(std::string_view kind, std::string_view suffix) {
    return source_files(std::format("tests/stored/0.1.0/{}", kind), suffix);
}

void check_jobs_pass(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
        CAPTURE(path);
        const driver::Report report = driver::run_file(path);
        CHECK_MESSAGE(report.status == driver::Status::pass, format_problems(report));
    }
}

TEST_CASE("stored jobs pass") { check_jobs_pass(find_stored_files("jobs", ".yaml")); }

TEST_CASE("stored objects compute their expected results") { check_jobs_pass(find_stored_files("objects", ".yaml")); }

// The unit counts are those that AMD states for the HD 7970, 7870, 7770, 2900 XT, 4870, 5870 and 6970.
TEST_CASE("stored chip files describe their chips") {
    const std::map<std::string, uint32_t> compute_units{{"tahiti", 32}, {"pitcairn", 20}, {"verde", 10}, {"r600", 4},
                                                        {"rv770", 10},  {"cypress", 20},  {"cayman", 24}};
    for (const std::string& path : find_stored_files("chips", ".yaml")) {
        CAPTURE(path);
        const std::string name = std::filesystem::path(path).stem();
        const driver::Node chip_file = driver::read_document(path);
        const driver::Node* base = chip_file.find("base");
        // The file must override this.
        const std::array changes{driver::parse_document("compute_units: 1", "override"), chip_file};
        CHECK(driver::chip_for(find_target(base ? base->scalar : name), changes).compute_units ==
              compute_units.at(name));
    }
}

TEST_CASE("the claims and exercises of stored lessons hold") {
    for (const std::string& path : find_stored_files("lessons", "lesson.md")) {
        CAPTURE(path);
        const course::Lesson lesson = course::read_lesson(path);
        CHECK(lesson.stops.back().exercise);
        for (const driver::Failure& failure : check_lesson(lesson))
            FAIL_CHECK(render_message(failure.where, "error", failure.message));
    }
}

}
}
