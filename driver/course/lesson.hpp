#pragma once

#include "driver/course/markdown.hpp"
#include "driver/debugger/session.hpp"

// A lesson is one Markdown file, which is read as a page and played in the debugger. Each heading starts a stop, and a
// comment under it says in YAML what the debugger shows there. docs/teaching.md gives the format.
namespace lanewise::course {

// Where in a run a stop is. The parts that are given apply one after another, in this order.
struct Position {
    std::optional<debugger::Pixel> pixel;
    uint64_t workgroup = 0;
    uint32_t wave = 0;
    driver::Node line;        // text that picks one line of the source
    driver::Node instruction; // text that picks the next instruction to have it
    uint32_t visit = 1;       // of the last of those two
    bool is_at_finding = false;
    bool is_at_end = false;
    uint64_t steps = 0;
};

// The window's panels. They are named here, so that a lesson can be checked with no window.
inline constexpr std::array<std::string_view, 24> panel_names{
    "source",  "code",     "history",     "lanes",   "waits", "group", "stack",  "waves",
    "memory",  "findings", "breakpoints", "picture", "quads", "pixel", "sample", "timeline",
    "summary", "access",   "passes",      "changes", "other", "masks", "why",    "lesson"};

// What the window shows.
struct Focus {
    std::vector<std::string> panels;
    std::string framed; // the one to look at
    driver::Node row;   // a variable or a register to select
    std::optional<unsigned> lane;
    driver::Node pass;
};

struct Prediction {
    std::vector<Passage> question;
    std::vector<Passage> choices;
    size_t answer = 0;
};

struct Exercise {
    std::string folder;                // all that a student needs
    std::vector<std::string> jobs;     // in it, all of which have to pass
    std::vector<std::string> solution; // shaders that stand in for theirs
};

struct Stop {
    std::string title;
    Location where;
    std::vector<Passage> text;
    std::optional<Prediction> prediction; // which the next stop settles
    std::optional<Exercise> exercise;

    std::string job;
    debugger::OpenOptions options;
    bool is_timed = false;
    Position position;
    Focus focus;
    driver::Node claims; // what the text says of this moment; see check_lesson()
};

struct Lesson {
    std::string path;
    std::string title;
    std::string summary; // its first paragraph
    std::vector<Stop> stops;
    std::vector<Passage> excerpts; // of its files, for those who read it without the debugger
};

// Takes the file or its folder. Throws an InputError.
Lesson read_lesson(const std::string& path);

// Takes a new session of the stop's job to its position. Throws an InputError if the run never comes there.
void go_to(debugger::Session& session, const Stop& stop);

// The lessons in the folders of one folder, in the order of their names.
struct Course {
    struct Entry {
        std::string path;
        std::string title;
        std::string summary; // or what is wrong with it
    };

    std::string title;
    std::vector<Entry> lessons;
};

Course read_course(const std::string& folder);

}
