#include "driver/tools/test_selection.hpp"

#include "driver/job/load.hpp"
#include "driver/paths.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>

namespace lanewise::driver {
namespace {

void add_tests(std::vector<Test>& tests, const std::string& path, const Location& where) {
    if (is_file(path))
        return tests.push_back({path});
    if (!is_folder(path))
        throw InputError(where, "there is no file or folder '{}'", path);
    const size_t before = tests.size();
    const std::vector<std::string> files = files_below(path);
    std::vector<std::string> lesson_folders;
    for (const std::string& file : files) {
        if (name_in_folder(file) == lesson_file)
            lesson_folders.push_back(path_beside(file, ""));
    }
    for (const std::string& file : files) {
        const auto holds_it = [&](const std::string& folder) { return file.starts_with(folder); };
        if (name_in_folder(file) == lesson_file || (may_be_job(file) && std::ranges::none_of(lesson_folders, holds_it)))
            tests.push_back({file, false});
    }
    if (tests.size() == before)
        throw InputError(where, "there are no jobs below '{}'", path);
}

// Leaves out blank lines and comments.
template <class Visit>
void for_each_line(const std::string& file, Visit visit) {
    const std::string text = read_text(file);
    unsigned number = 0;
    for (const std::string_view line : split_lines(text)) {
        if (++number; !trim(line).empty() && !trim(line).starts_with('#'))
            visit(std::string(trim(line)), Location{file, number});
    }
}

std::string listed_path(const std::string& name, const std::string& list, const Selection& selection) {
    return selection.root.empty() ? path_beside(list, name) : path_in(selection.root, name);
}

void add_listed_tests(std::vector<Test>& tests, const Selection& selection) {
    for_each_line(selection.list, [&](const std::string& name, const Location& where) {
        add_tests(tests, listed_path(name, selection.list, selection), where);
    });
}

void mark_known_failures(std::vector<Test>& tests, const Selection& selection) {
    std::multimap<std::string, Test*> by_path;
    for (Test& test : tests) {
        test.may_skip = false;
        by_path.emplace(full_path(test.path), &test);
    }
    for_each_line(selection.known_failures, [&](const std::string& line, const Location& where) {
        const size_t colon = line.find(": ");
        if (colon == line.npos)
            throw InputError(where, "expected a test's path, a colon and the reason why it fails");
        const std::string path = listed_path(line.substr(0, colon), selection.known_failures, selection);
        if (!is_file(path))
            throw InputError(where, "there is no file '{}'", path);
        for (auto [each, end] = by_path.equal_range(full_path(path)); each != end; ++each)
            each->second->known_failure = trim(std::string_view(line).substr(colon + 1));
    });
}

}

std::vector<Test> find_tests(const Selection& selection) {
    std::vector<Test> all;
    for (const std::string& path : selection.paths)
        add_tests(all, path, {});
    if (!selection.list.empty())
        add_listed_tests(all, selection);
    if (all.empty())
        throw InputError({selection.list}, "there is nothing to test; give jobs, folders of jobs or a --list of them");
    if (!selection.known_failures.empty())
        mark_known_failures(all, selection);
    std::vector<Test> share;
    for (size_t index = selection.shard - 1; index < all.size(); index += selection.shards)
        share.push_back(all[index]);
    return share;
}

std::vector<std::string> find_jobs(const std::string& path) {
    if (!is_folder(path))
        return {path};
    std::vector<std::string> jobs = files_below(path);
    std::erase_if(jobs, [](const std::string& file) { return !may_be_job(file) || !resembles_job(file); });
    if (jobs.empty())
        throw InputError({}, "there are no jobs below '{}'", path);
    return jobs;
}

bool is_lesson(const std::string& path) {
    return is_folder(path) ? is_file(path_in(path, lesson_file)) : extension_of(path) == ".md";
}

}
