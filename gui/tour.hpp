#pragma once

#include "driver/course/lesson.hpp"
#include "driver/course/marking.hpp"
#include "driver/debugger/analyses/analyses.hpp"

namespace lanewise::gui {

// A lesson that is being played.
struct Tour {
    const course::Stop& stop() const { return lesson.stops[index]; }
    bool is_marking() const { return marking && !marking->is_done(); }

    course::Lesson lesson;
    std::optional<course::Course::Entry> next_lesson;
    size_t index = 0;
    std::map<size_t, size_t> guesses; // from a stop to the choice that was made there
    bool arranges = true;             // the window shows the stop's panels, rather than one of its usual layouts
    bool is_arriving = false;

    std::optional<course::Exercise> work; // the student's copy of the stop's exercise
    std::unique_ptr<debugger::Task<course::Mark>> marking;
};

}
