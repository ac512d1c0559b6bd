#include "driver/course/exercise.hpp"

#include "driver/course/marking.hpp"
#include "driver/job/load.hpp"
#include "driver/paths.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <filesystem>

namespace lanewise::course {
namespace {

namespace fs = std::filesystem;
using debugger::Change;

// Such as "course/03-divergence/exercise", which tells it from those of other lessons and courses.
fs::path last_three_parts(const fs::path& folder) {
    const fs::path lesson = folder.parent_path();
    return lesson.parent_path().filename() / lesson.filename() / folder.filename();
}

bool holds(const std::string& file, const std::string& bytes) {
    return driver::is_file(file) && read_bytes(file) == bytes;
}

// A file that is right already is not touched, since the debugger watches it.
void renew(const fs::path& file, const std::string& bytes) {
    if (holds(file, bytes))
        return;
    std::error_code left_to_write_file;
    fs::create_directories(file.parent_path(), left_to_write_file);
    write_file(file, bytes);
}

void add_changes(std::vector<ChangedLine>& lines, const std::string& old_text, const std::string& new_text) {
    const std::vector<std::string_view> before = split_lines(old_text), after = split_lines(new_text);
    const std::vector<Change> changes = debugger::diff_lines(before, after);
    const auto is_changed = [&](size_t index) { return index < changes.size() && changes[index] != Change::kept; };
    for (size_t index = 0, old_line = 0, new_line = 0; index < changes.size(); ++index) {
        const Change change = changes[index];
        if (is_changed(index - 1) || is_changed(index) || is_changed(index + 1))
            lines.push_back({change, std::string(change == Change::added ? after[new_line] : before[old_line])});
        old_line += change == Change::added ? 0 : 1;
        new_line += change == Change::removed ? 0 : 1;
    }
}

}

// A hidden file beside each shader keeps it as it was handed out, which tells whether the student has changed it.
Exercise hand_out(const Exercise& exercise, const std::string& home, Work work) {
    const fs::path original = fs::path(driver::full_path(exercise.folder + "/")).parent_path();
    Exercise copy{home / last_three_parts(original), {}, exercise.solution};
    const auto copy_of = [&](const std::string& file) {
        return copy.folder / fs::path(driver::full_path(file)).lexically_relative(original);
    };
    for (const std::string& file : driver::files_below(original)) {
        const fs::path target = copy_of(file);
        const fs::path handed = target.parent_path() / ("." + target.filename().string() + ".original");
        const bool is_shader = driver::shader_kind(file).has_value();
        if (work == Work::kept && is_shader && driver::is_file(target) && !holds(handed, read_bytes(target)))
            continue;
        const std::string bytes = read_bytes(file);
        renew(target, bytes);
        if (is_shader)
            renew(handed, bytes);
    }
    std::ranges::transform(exercise.jobs, std::back_inserter(copy.jobs), copy_of);
    return copy;
}

std::vector<ChangedLine> changes_of_solution(const Exercise& exercise) {
    std::vector<ChangedLine> lines;
    for (const auto& [shader, solution] : stand_ins(driver::load_job(exercise.jobs[0]), exercise.solution))
        add_changes(lines, read_text(shader), read_text(solution));
    return lines;
}

}
