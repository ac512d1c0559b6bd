// Directives. Text between them is collected, and expanded only when the macros are about to change, so that a
// macro's arguments may span a conditional.
#include "compiler/frontend/hlsl/syntax/preprocessor.hpp"

#include "compiler/frontend/hlsl/syntax/condition.hpp"
#include "compiler/frontend/hlsl/syntax/macros.hpp"
#include "compiler/frontend/limits.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>

namespace lanewise::compiler::hlsl {
namespace {

namespace fs = std::filesystem;

// HLSL is mostly written on Windows, whose paths have backslashes and ignore letter case.
std::optional<fs::path> find_file(fs::path path, std::string name) {
    std::error_code ignored;
    std::ranges::replace(name, '\\', '/');
    for (const fs::path& component : fs::path(name)) {
        std::vector<fs::path> matches;
        if (!fs::exists(path / component, ignored))
            for (const auto& entry : fs::directory_iterator(path.empty() ? "." : path, ignored))
                if (lower_case(entry.path().filename().string()) == lower_case(component.string()))
                    matches.push_back(entry.path().filename());
        path /= matches.size() == 1 ? matches[0] : component;
    }
    return fs::is_regular_file(path, ignored) ? std::optional(path) : std::nullopt;
}

std::string join_tokens(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens)
        text.append(token.follows_space && !text.empty() ? " " : "").append(token.text);
    return text;
}

class Preprocessor {
public:
    Preprocessor(const FrontendOptions& options, StringPool& pool) : options_(options), pool_(pool), macros_(pool) {}

    PreprocessedSource run(const GlslSource& source) {
        main_path_ = &pool_.emplace_back(source.path);
        define_option("__HLSL_VERSION=2018");
        for (const std::string& definition : options_.defines)
            define_option(definition);
        for (const std::string& name : options_.undefines)
            macros_.undefine(name);
        SourceFile file{main_path_, tokenize(source.text, main_path_, pool_)};
        process_file(file, source.lines_before);
        flush_text();
        const Tokens version_test = tokenize("__HLSL_VERSION >= 2021", main_path_, pool_);
        result_.is_hlsl_2021 = evaluate_condition(macros_.expand(version_test, true), {main_path_});
        result_.tokens.push_back(
            {.location = result_.tokens.empty() ? SourceLocation{main_path_} : result_.tokens.back().location});
        return std::move(result_);
    }

private:
    struct SourceFile {
        const std::string* path;
        Tokens tokens;
        bool has_pragma_once = false;
    };

    struct Conditional {
        SourceLocation location;
        bool is_active;
        bool is_decided; // no later branch can be active
        bool has_else = false;
    };

    // One inclusion of a file.
    struct FileState {
        SourceFile& file;
        const std::string* presumed_path; // this and line_offset change with #line
        uint32_t line_offset;
        std::vector<Conditional> conditionals;

        bool is_active() const { return conditionals.empty() || conditionals.back().is_active; }
    };

    void define_option(std::string definition) {
        if (definition.find_first_of("\r\n") != definition.npos || definition.ends_with('\\'))
            fail({main_path_}, "a macro given as an option must fit on one line");
        if (const size_t equals = definition.find('='); equals != definition.npos)
            definition[equals] = ' ';
        else
            definition += " 1";
        Tokens tokens = tokenize(definition, main_path_, pool_);
        for (Token& token : tokens)
            token.location = {main_path_};
        if (tokens.empty())
            fail({main_path_}, "a macro given as an option needs a name");
        macros_.define(tokens);
    }

    void flush_text() {
        for (Token token : macros_.expand(pending_text_)) {
            token.location.token_index = static_cast<uint32_t>(result_.tokens.size());
            token.packs_row_major = packs_row_major_;
            result_.tokens.push_back(token);
        }
        pending_text_.clear();
    }

    void process_file(SourceFile& file, uint32_t line_offset) {
        FileState state{file, file.path, line_offset};
        for (auto start = file.tokens.begin(); start != file.tokens.end();) {
            const auto end = std::find_if(start + 1, file.tokens.end(), std::mem_fn(&Token::starts_line));
            Tokens line(std::exchange(start, end), end);
            for (Token& token : line)
                token.location = {state.presumed_path, token.location.line + state.line_offset, token.location.column};
            macros_.count_tokens(line.size(), line[0].location);
            if (line[0].text == "#" && line.size() > 1)
                process_directive(state, line[1], TokenSpan(line).subspan(2));
            else if (line[0].text != "#" && state.is_active())
                pending_text_.insert(pending_text_.end(), line.begin(), line.end());
        }
        if (!state.conditionals.empty())
            fail(state.conditionals.back().location, "this conditional has no #endif");
    }

    bool test_condition(const Token& directive, TokenSpan operands) {
        if (!directive.text.ends_with("def"))
            return evaluate_condition(macros_.expand(operands, true), directive.location);
        if (operands.empty() || !operands[0].is_identifier())
            fail(directive.location, "#{} takes a macro name", directive.text);
        return macros_.is_defined(operands[0].text) == (directive.text == "ifdef");
    }

    // Returns whether `directive` is one of the conditional directives.
    bool process_conditional(FileState& state, const Token& directive, TokenSpan operands) {
        const std::string_view name = directive.text;
        if (name == "if" || name == "ifdef" || name == "ifndef") {
            const bool is_active = state.is_active() && test_condition(directive, operands);
            state.conditionals.push_back({directive.location, is_active, is_active || !state.is_active()});
            return true;
        }
        if (name != "elif" && name != "else" && name != "endif")
            return false;
        if (state.conditionals.empty() || (name != "endif" && state.conditionals.back().has_else))
            fail(directive.location, "#{} has no matching #if", name);
        Conditional& conditional = state.conditionals.back();
        conditional.has_else = name == "else";
        conditional.is_active = !conditional.is_decided && (name != "elif" || test_condition(directive, operands));
        conditional.is_decided |= conditional.is_active;
        if (name == "endif")
            state.conditionals.pop_back();
        return true;
    }

    void process_directive(FileState& state, const Token& directive, TokenSpan operands) {
        const std::string_view name = directive.text;
        if (process_conditional(state, directive, operands) || !state.is_active() || name == "warning")
            return;
        if (name == "error")
            fail(directive.location, "#error {}", join_tokens(operands));
        if (name != "define" && name != "undef" && name != "include" && name != "line" && name != "pragma")
            fail(directive.location, "unknown preprocessor directive '#{}'", name);
        if (operands.empty())
            fail(directive.location, "#{} needs an operand", name);
        if (name == "include")
            return include_file(state, operands);
        if (name == "line")
            return set_line(state, directive, macros_.expand(operands));
        flush_text();
        if (name == "define")
            macros_.define(operands);
        else if (name == "undef")
            macros_.undefine(operands[0].text);
        else
            process_pragma(state, operands);
    }

    void set_line(FileState& state, const Token& directive, const Tokens& operands) {
        if (operands.empty() || operands[0].kind != Token::Kind::number)
            fail(directive.location, "#line takes a line number");
        const uint64_t line = parse_integer_literal(operands[0].text, operands[0].location).value;
        state.line_offset += static_cast<uint32_t>(line) - (directive.location.line + 1);
        if (operands.size() > 1 && operands[1].kind == Token::Kind::string)
            state.presumed_path = &pool_.emplace_back(operands[1].text.substr(1, operands[1].text.size() - 2));
    }

    // Other pragmas control only diagnostics, or the tools around a compiler.
    void process_pragma(FileState& state, TokenSpan operands) {
        if (operands[0].text == "once")
            state.file.has_pragma_once = true;
        else if (operands[0].text == "pack_matrix" && operands.size() > 2)
            packs_row_major_ = operands[2].text == "row_major";
        else if (operands[0].text == "kernel" && operands.size() > 1)
            declare_kernel(operands[1].text, operands.subspan(2));
    }

    // The words after a kernel's name are macros that are defined for that kernel only.
    void declare_kernel(std::string_view name, TokenSpan definitions) {
        const bool is_selected = options_.entry.empty() ? result_.kernels.empty() : options_.entry == name;
        result_.kernels.push_back(name);
        for (auto start = definitions.begin(); is_selected && start != definitions.end();) {
            const auto end = std::find_if(start + 1, definitions.end(), std::mem_fn(&Token::follows_space));
            define_option(join_tokens({std::exchange(start, end), end}));
        }
    }

    fs::path resolve_include(const FileState& state, TokenSpan operands) {
        const bool is_macro = operands[0].is_identifier();
        const std::string text = is_macro ? join_tokens(macros_.expand(operands)) : join_tokens(operands);
        const size_t end = text.find(text.starts_with('<') ? '>' : '"', 1);
        if (end == text.npos || (text[0] != '<' && text[0] != '"'))
            fail(operands[0].location, "#include takes \"file\" or <file>");
        const std::string name = text.substr(1, end - 1);
        std::vector<fs::path> directories;
        if (text[0] == '"')
            directories.push_back(fs::path(*state.file.path).parent_path());
        directories.insert(directories.end(), options_.include_folders.begin(), options_.include_folders.end());
        if (text[0] == '"')
            directories.push_back(fs::path(*main_path_).parent_path());
        for (const fs::path& directory : directories)
            if (const std::optional<fs::path> path = find_file(directory, name))
                return *path;
        fail(operands[0].location, "cannot find the included file '{}'", name);
    }

    void include_file(const FileState& state, TokenSpan operands) {
        if (include_depth_ == limits::include_depth || ++include_count_ > limits::includes)
            fail(operands[0].location, "#include is limited to {} levels and {} files; does this one include itself?",
                 limits::include_depth, limits::includes);
        const fs::path path = resolve_include(state, operands);
        std::error_code ignored;
        const auto [entry, is_new] = files_.try_emplace(fs::canonical(path, ignored));
        SourceFile& file = entry->second;
        if (is_new) {
            file.path = &pool_.emplace_back(path.string());
            file.tokens = tokenize(read_text(path), file.path, pool_);
            result_.includes.push_back(path);
        }
        if (file.has_pragma_once)
            return;
        ++include_depth_;
        process_file(file, 0);
        --include_depth_;
    }

    const FrontendOptions& options_;
    StringPool& pool_;
    MacroTable macros_;
    const std::string* main_path_ = nullptr;
    std::map<fs::path, SourceFile> files_; // by canonical path
    Tokens pending_text_;
    PreprocessedSource result_;
    unsigned include_depth_ = 0;
    unsigned include_count_ = 0;
    std::optional<bool> packs_row_major_;
};

}

PreprocessedSource preprocess(const GlslSource& source, const FrontendOptions& options, StringPool& pool) {
    return Preprocessor(options, pool).run(source);
}

}
