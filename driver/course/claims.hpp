#pragma once

#include "driver/course/lesson.hpp"

namespace lanewise::course {

// Plays a lesson with no window. It goes to each stop and checks its claims, runs each exercise unsolved and solved,
// and compares each excerpt with its file. Returns all that does not hold, and throws an InputError if it cannot play.
std::vector<driver::Failure> check_lesson(const Lesson& lesson, const sim::Options& simulator = {});

}
