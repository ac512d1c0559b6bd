// The manual's commands and links. CONTRIBUTING.md says which commands are run, and how a page marks one that fails.
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace lanewise::test {
namespace {

namespace fs = std::filesystem;

struct Example {
    std::string command;
    std::vector<std::string> output; // the lines that the page shows
    bool fails = false;
};

std::vector<std::string> pages() {
    std::vector<std::string> all = source_files("docs", ".md");
    all.insert(all.end(), {source_path("README.md"), source_path("CONTRIBUTING.md")});
    return all;
}

// Those that build, install or measure are left to CI.
bool is_run(std::string_view command) {
    for (const char* start : {"./dev ", "lanewise "}) {
        if (command.starts_with(start)) {
            const std::string_view rest = command.substr(command.find(' ') + 1);
            const std::string_view name = rest.substr(0, rest.find(' '));
            constexpr std::array ours{"run",     "debug", "mark",    "check", "diff",
                                      "compare", "init",  "compile", "asm",   "disasm"};
            return std::ranges::contains(ours, name) || (name == "test" && command.starts_with("lanewise"));
        }
    }
    return command.starts_with("cp ") || command.starts_with("mkdir ");
}

std::vector<Example> examples_in(const std::string& text) {
    std::vector<Example> examples;
    std::string_view fence;
    for (const std::string_view line : split_lines(text)) {
        if (line.starts_with("```"))
            fence = fence.empty() ? line : "";
        else if (fence == "```sh" || (fence == "```console" && line.starts_with("$ ")))
            examples.push_back({std::string(trim(line.substr(0, line.find("  #")).substr(fence == "```sh" ? 0 : 2))),
                                {},
                                contains(line, "# fails")});
        else if (fence == "```console" && !examples.empty())
            examples.back().output.emplace_back(line);
    }
    std::erase_if(examples, [](const Example& example) { return !is_run(example.command); });
    return examples;
}

std::string without_blanks(std::string text) {
    std::erase_if(text, [](unsigned char each) { return std::isspace(each) != 0; });
    return text;
}

void check_example(const Example& example, const ScratchFolder& folder) {
    CAPTURE(example.command);
    std::string command = example.command;
    if (command.starts_with("./dev "))
        command.replace(0, 5, "lanewise");
    if (command.starts_with("lanewise debug")) {
        if (!fs::exists(LANEWISE_PROGRAM "-gui"))
            return;
        // The OpenGL driver leaks, and is unloaded before a suppression could name it.
        command = "export ASAN_OPTIONS=detect_leaks=0; " + command + " --screenshot window.png";
    }
    const ProgramResult result = run_program({"sh", "-c", R"(lanewise() { "$0" "$@"; }; )" + command, LANEWISE_PROGRAM},
                                             {.folder = folder.path("")});
    CHECK_MESSAGE(result.status == (example.fails ? 1 : 0), result.out, result.err);
    const std::string printed = without_blanks(result.out + result.err);
    for (const std::string& line : example.output) {
        if (trim(line) != "..." && !contains(line, " ms"))
            CHECK_MESSAGE(contains(printed, without_blanks(line)), line, "\nis not in\n", result.out, result.err);
    }
}

// As GitHub names a heading.
std::string anchor_of(std::string_view heading) {
    std::string anchor;
    for (const unsigned char each : lower_case(trim(heading.substr(heading.find(' '))))) {
        if (std::isalnum(each) != 0 || each == '-' || each == '_' || each == ' ')
            anchor += each == ' ' ? '-' : char(each);
    }
    return anchor;
}

bool has_anchor(const std::string& page, std::string_view anchor) {
    const std::string text = read_text(page);
    return std::ranges::any_of(split_lines(text), [&](std::string_view line) {
        return line.starts_with('#') && contains(line, "# ") && anchor_of(line) == anchor;
    });
}

TEST_CASE("each page's commands work, one after another, and print what it shows") {
    size_t count = 0;
    for (const std::string& page : pages()) {
        CAPTURE(page);
        const ScratchFolder folder;
        for (const char* name : {"samples", "docs"})
            fs::create_directory_symlink(source_path(name), folder.path(name));
        for (const Example& example : examples_in(read_text(page))) {
            check_example(example, folder);
            ++count;
        }
    }
    CHECK(count > 40);
}

TEST_CASE("each link leads to a file, and to a heading in it") {
    for (const std::string& page : pages()) {
        const std::string text = read_text(page);
        for (size_t at = text.find("]("); at != text.npos; at = text.find("](", at + 2)) {
            const std::string link = text.substr(at + 2, text.find(')', at) - at - 2);
            if (contains(link, "://") || contains(link, " "))
                continue;
            const size_t hash = std::min(link.find('#'), link.size());
            const fs::path file = hash == 0 ? fs::path(page) : fs::path(page).parent_path() / link.substr(0, hash);
            CHECK_MESSAGE((fs::exists(file) && (hash == link.size() || has_anchor(file, link.substr(hash + 1)))), page,
                          " links to ", link);
        }
    }
}

}
}
