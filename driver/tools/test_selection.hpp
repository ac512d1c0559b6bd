#pragma once

#include "driver/tools/suite.hpp"

// Which jobs and lessons a command means by its files, folders and lists.
namespace lanewise::driver {

struct Selection {
    std::vector<std::string> paths; // files and folders
    std::string list;               // a file with more of them, one to a line
    std::string root;               // what those are relative to; by default the list's folder
    std::string known_failures;     // a file of the tests that fail, each as "path: reason". All others must pass
    unsigned shard = 1;
    unsigned shards = 1;
};

// A lesson stands for all that is in its folder, where exercises wait to be solved.
std::vector<Test> find_tests(const Selection& selection);

// The job that `path` is, or those below it.
std::vector<std::string> find_jobs(const std::string& path);

inline constexpr const char* lesson_file = "lesson.md";

// A Markdown file, or a folder that has a `lesson_file`.
bool is_lesson(const std::string& path);

}
