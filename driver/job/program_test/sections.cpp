#include "driver/job/program_test/sections.hpp"

#include "driver/job/program_test/program_test.hpp"
#include "driver/paths.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

constexpr std::string_view comment_start = "/*!", comment_end = "!*/";
constexpr size_t max_words = 4'000'000;

class SectionReader {
public:
    explicit SectionReader(const std::string& path) : file_(std::make_shared<const std::string>(path)) {}

    ProgramTestText read(std::string_view text) {
        if (extension_of(*file_) == ".cl") {
            const size_t start = text.find(comment_start), end = text.find(comment_end, start);
            line_ = static_cast<unsigned>(std::ranges::count(text.substr(0, start), '\n'));
            if (end == text.npos)
                throw InputError({*file_, line_ + 1}, "this comment is never closed by '{}'", comment_end);
            text = text.substr(0, end).substr(std::min(end, start + comment_start.size()));
        }
        for (const std::string_view line : split_lines(text)) {
            ++line_;
            line_start_ = line.data();
            read_line(line);
        }
        if (result_.config.is_null())
            throw InputError({*file_}, "a program test starts with a [config] section, and this has none");
        return std::move(result_);
    }

private:
    Node node_at(std::string_view part, Node::Kind kind = Node::Kind::scalar) const {
        return {kind, std::string(part), {}, {}, file_, line_, static_cast<unsigned>(part.data() - line_start_ + 1)};
    }

    void read_line(std::string_view whole) {
        const std::string_view line = trim(whole.substr(0, whole.find('#')));
        const bool is_heading = line.starts_with('[') && line.ends_with(']') && !continues_;
        if (is_heading)
            start_section(line);
        else if (result_.source && !section_)
            result_.source->text.append(whole).push_back('\n');
        else if (continues_)
            add_words(line);
        else if (!line.empty())
            start_entry(line);
    }

    void start_section(std::string_view heading) {
        const std::string name = lower_case(trim(heading.substr(1, heading.size() - 2)));
        const Node start = node_at(heading, Node::Kind::map);
        if (name == "config" && result_.config.is_null()) {
            section_ = &(result_.config = start);
        } else if (name == "test" && !result_.config.is_null()) {
            section_ = &result_.tests.emplace_back(start);
        } else if (name == "program source" && !result_.source) {
            result_.source = {*file_, "", line_};
            section_ = nullptr;
        } else {
            throw InputError(start.where(),
                             "{} is not supported here; there is one [config], then any [test] sections, and at most "
                             "one [program source]",
                             heading);
        }
    }

    void start_entry(std::string_view line) {
        const size_t colon = line.find(':');
        if (colon == line.npos || !section_)
            throw InputError(node_at(line).where(), "expected {}", section_ ? "'key: value'" : "[config]");
        const std::string_view value = trim(line.substr(colon + 1));
        Node::Entry entry{node_at(trim(line.substr(0, colon))), node_at(value.empty() ? line.substr(colon, 0) : value)};
        entry.key.scalar = lower_case(entry.key.scalar);
        entry.value.scalar.clear();
        section_->map.push_back(std::move(entry));
        add_words(value);
    }

    // A backslash at the end of a line carries the value on.
    void add_words(std::string_view rest) {
        continues_ = rest.ends_with('\\');
        rest = trim(rest.substr(0, rest.size() - (continues_ ? 1 : 0)));
        Node& value = section_->map.back().value;
        while (!rest.empty()) {
            const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
            value.list.push_back(node_at(word));
            value.scalar.append(value.scalar.empty() ? "" : " ").append(word);
            rest = trim(rest.substr(word.size()));
            if (++words_ > max_words)
                throw InputError(value.where(), "the test passes the limit of {} values", max_words);
        }
    }

    std::shared_ptr<const std::string> file_;
    ProgramTestText result_;
    Node* section_ = nullptr;
    unsigned line_ = 0;
    const char* line_start_ = nullptr;
    bool continues_ = false;
    size_t words_ = 0;
};

}

ProgramTestText read_sections(const std::string& path) { return SectionReader(path).read(read_text(path)); }

// Doxygen's comments start the same way.
bool has_program_test(const std::string& path) {
    const std::string text = lower_case(read_bytes(path, max_text_bytes));
    return text.find("[config]", text.find(comment_start)) != text.npos;
}

}
