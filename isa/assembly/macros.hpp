#pragma once

#include "isa/assembly/reader.hpp"

#include <functional>

namespace lanewise::assembly {

// The directives that decide which lines are read, and how often: macros, repeats, conditionals and .include.
class Macros {
public:
    // `read_statement` reads one line. It calls read() in turn.
    Macros(Reader& in, std::function<void()> read_statement) : in_(in), read_statement_(std::move(read_statement)) {}

    // Reads statements to the end of the reader's text.
    void read_all();

    // If the next token is one of these directives or a macro's name, reads to the end of its last line.
    bool read();

    static std::vector<std::string_view> names();

private:
    struct Body {
        std::string text;
        std::string file;
        unsigned first_line = 1;
    };

    struct Parameter {
        std::string name;
        std::string value; // the default, until a use gives another
        bool is_required = false;
        bool takes_rest = false;
    };

    struct Macro {
        std::vector<Parameter> parameters;
        Body body;
    };

    struct Row;
    static std::span<const Row> rows();

    void define();
    void undefine();
    void leave();
    void repeat();
    void repeat_for_values();
    void include();
    void fail_as_asked();
    void start_conditional();
    void next_branch();
    void end_conditional();
    void stray_end();

    bool condition(const Token& directive);
    const Token& skip_to(std::string_view opener, std::initializer_list<std::string_view> stops, const Location& start);
    Body read_body(std::string_view opener, std::string_view end);
    std::string read_argument();
    void invoke(const Token& name, Macro macro);
    std::string substituted(std::string_view text, std::span<const Parameter> parameters) const;
    void expand(const Body& body, const std::string& text);

    Reader& in_;
    std::function<void()> read_statement_;
    const Token* directive_ = nullptr; // the one being read
    std::map<std::string, Macro, std::less<>> macros_;
    std::vector<Location> conditionals_; // those that are open in the text being read
    unsigned depth_ = 0;
    unsigned macro_depth_ = 0;
    unsigned invocations_ = 0;
    uint64_t expanded_bytes_ = 0;
    bool is_leaving_ = false;
};

}
