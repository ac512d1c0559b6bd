#pragma once

#include "driver/course/lesson.hpp"
#include "driver/debugger/line_diff.hpp"

namespace lanewise::course {

enum class Work : uint8_t { kept, dropped };

// Copies an exercise below `home`, since a course may be read-only or shared. Jobs and data always become the course's
// again. `work` says what happens to shaders that the student has changed.
Exercise hand_out(const Exercise& exercise, const std::string& home, Work work);

struct ChangedLine {
    debugger::Change change;
    std::string text;
};

// The lines that the solution adds to the exercise's shaders and removes from them, with a kept one on each side.
std::vector<ChangedLine> changes_of_solution(const Exercise& exercise);

}
