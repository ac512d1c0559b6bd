// As in LLVM, a body is kept as text: its parameters are replaced, and the result is read like a file of its own.
#include "isa/assembly/macros.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace lanewise::assembly {
namespace {

constexpr unsigned max_depth = 100;
constexpr uint64_t max_expanded_bytes = 32 << 20;
constexpr uint64_t bytes_for_each_expansion = 16; // so that empty ones count too

[[noreturn]] void refuse_size() {
    throw InputError({}, "macros, repeats and includes expand past the limit of {} MiB", max_expanded_bytes >> 20);
}

bool opens(const Token& token, std::string_view opener) {
    if (opener == ".rept")
        return token.is(".rept") || token.is(".irp") || token.is(".irpc");
    return opener == ".if" ? lower_case(token.text).starts_with(opener) : token.is(opener);
}

bool is_operand(const Token& token) { return token.kind != Token::Kind::punctuation; }

}

struct Macros::Row {
    std::string_view name;
    void (Macros::*read)();
};

std::span<const Macros::Row> Macros::rows() {
    static constexpr Row rows[] = {
        {".macro", &Macros::define},
        {".purgem", &Macros::undefine},
        {".exitm", &Macros::leave},
        {".endm", &Macros::stray_end},
        {".rept", &Macros::repeat},
        {".irp", &Macros::repeat_for_values},
        {".irpc", &Macros::repeat_for_values},
        {".endr", &Macros::stray_end},
        {".include", &Macros::include},
        {".error", &Macros::fail_as_asked},
        {".if", &Macros::start_conditional},
        {".ifeq", &Macros::start_conditional},
        {".ifne", &Macros::start_conditional},
        {".iflt", &Macros::start_conditional},
        {".ifle", &Macros::start_conditional},
        {".ifgt", &Macros::start_conditional},
        {".ifge", &Macros::start_conditional},
        {".ifdef", &Macros::start_conditional},
        {".ifndef", &Macros::start_conditional},
        {".ifb", &Macros::start_conditional},
        {".ifnb", &Macros::start_conditional},
        {".ifc", &Macros::start_conditional},
        {".ifnc", &Macros::start_conditional},
        {".elseif", &Macros::next_branch},
        {".else", &Macros::next_branch},
        {".endif", &Macros::end_conditional},
    };
    return rows;
}

std::vector<std::string_view> Macros::names() {
    std::vector<std::string_view> all;
    std::ranges::transform(rows(), std::back_inserter(all), &Row::name);
    return all;
}

void Macros::read_all() {
    std::vector<Location> outer = std::exchange(conditionals_, {});
    for (; !in_.finished() && !is_leaving_; in_.next_line())
        read_statement_();
    if (!conditionals_.empty() && !is_leaving_)
        throw InputError(conditionals_.back(), "this has no .endif");
    conditionals_ = std::move(outer);
}

bool Macros::read() {
    if (const auto macro = macros_.find(in_.peek().text); macro != macros_.end()) {
        invoke(in_.take(), macro->second);
        return true;
    }
    for (const Row& row : in_.peek().text.starts_with('.') ? rows() : std::span<const Row>()) {
        if (in_.peek().is(row.name)) {
            directive_ = &in_.take();
            (this->*row.read)();
            return true;
        }
    }
    return false;
}

// Takes the first of `stops` that belongs to the block, from the next line on. The last of them is what closes one.
const Token& Macros::skip_to(std::string_view opener, std::initializer_list<std::string_view> stops,
                             const Location& start) {
    for (unsigned depth = 0;; in_.skip_rest_of_line()) {
        if (in_.next_line(); in_.finished())
            throw InputError(start, "this has no {}", stops.end()[-1]);
        while (in_.peek(1).is(":"))
            in_.go_to(in_.position() + 2);
        const Token& first = in_.take();
        if (depth == 0 && std::ranges::any_of(stops, [&](std::string_view stop) { return first.is(stop); }))
            return first;
        depth += opens(first, opener) ? 1 : first.is(stops.end()[-1]) ? -1 : 0;
    }
}

Macros::Body Macros::read_body(std::string_view opener, std::string_view end) {
    const Token& line_end = in_.peek();
    const Token& last = skip_to(opener, {end}, in_.where(*directive_));
    return {std::string(line_end.text.end(), last.text.begin()), in_.file(), line_end.line + 1};
}

// An argument ends at a comma, or at a blank with no operator beside it.
std::string Macros::read_argument() {
    const Token *first = &in_.peek(), *last = nullptr;
    for (int depth = 0; !in_.at_end_of_line(); last = &in_.take()) {
        const Token& next = in_.peek();
        const bool is_apart = last && last->text.end() != next.text.begin() && is_operand(next) &&
                              (is_operand(*last) || last->is(")") || last->is("]"));
        if (depth <= 0 && (next.is(",") || is_apart))
            break;
        depth += (next.is("(") || next.is("[")) - (next.is(")") || next.is("]"));
    }
    in_.accept(",");
    if (last == first && first->kind == Token::Kind::string)
        return std::string(first->text.substr(1, first->text.size() - 2));
    return last ? std::string(first->text.begin(), last->text.end()) : "";
}

void Macros::define() {
    const Token& name = in_.take_name("the macro's name");
    Macro macro;
    for (in_.accept(","); !in_.at_end_of_line(); in_.accept(",")) {
        Parameter& parameter = macro.parameters.emplace_back();
        parameter.name = in_.take_name("a parameter's name").text;
        if (in_.accept(":"))
            (in_.take_one_of(std::array<std::string_view, 2>{"req", "vararg"}, "qualifier") == 0
                 ? parameter.is_required
                 : parameter.takes_rest) = true;
        if (in_.accept("="))
            parameter.value = read_argument();
    }
    macro.body = read_body(".macro", ".endm");
    if (!macros_.emplace(name.text, std::move(macro)).second)
        throw InputError(in_.where(name), "the macro '{}' is already defined", name.text);
}

void Macros::undefine() {
    if (const Token& name = in_.take_name("the macro's name"); macros_.erase(std::string(name.text)) == 0)
        throw InputError(in_.where(name), "there is no macro '{}'", name.text);
}

void Macros::invoke(const Token& name, Macro macro) {
    std::vector<Parameter>& parameters = macro.parameters;
    for (auto next = parameters.begin(); !in_.at_end_of_line(); ++next) {
        const Token& start = in_.peek();
        if (in_.peek(1).is("=")) {
            next = std::ranges::find(parameters, in_.take().text, &Parameter::name);
            in_.expect("=");
        }
        if (next == parameters.end())
            throw InputError(in_.where(start), "the macro '{}' has no parameter for this", name.text);
        const std::string value = next->takes_rest ? std::string(in_.skip_rest_of_line()) : read_argument();
        next->value = value.empty() ? next->value : value;
    }
    for (const Parameter& parameter : parameters) {
        if (parameter.is_required && parameter.value.empty())
            throw InputError(in_.where(name), "the macro '{}' needs its argument '{}'", name.text, parameter.name);
    }
    const std::string text = substituted(macro.body.text, parameters);
    const std::string use = std::format("in '{}', used on line {}", name.text, name.line);
    const bool is_outermost = macro_depth_++ == 0;
    ++invocations_;
    try {
        expand(macro.body, text);
    } catch (const InputError& error) {
        if (!is_outermost || error.where().file.empty())
            throw;
        throw InputError(error.where(), "{} ({})", error.what(), use);
    }
    --macro_depth_;
    is_leaving_ = false;
}

void Macros::leave() {
    if (macro_depth_ == 0)
        throw InputError({}, "this is not inside a macro");
    is_leaving_ = true;
}

// "\name" is a parameter, "\@" counts the macros used so far, and "\()" ends a name.
std::string Macros::substituted(std::string_view text, std::span<const Parameter> parameters) const {
    std::string result;
    for (size_t mark = text.find('\\'); mark != text.npos; mark = text.find('\\')) {
        result += text.substr(0, mark);
        text.remove_prefix(mark + 1);
        const std::string_view name = leading_word(text);
        const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
        const bool is_parameter = parameter != parameters.end(), is_count = text.starts_with('@'),
                   is_break = text.starts_with("()");
        result += is_parameter ? parameter->value : is_count ? std::to_string(invocations_) : is_break ? "" : "\\";
        text.remove_prefix(is_parameter ? name.size() : is_count ? 1 : is_break ? 2 : 0);
        if (result.size() > max_expanded_bytes)
            refuse_size();
    }
    return result.append(text);
}

void Macros::expand(const Body& body, const std::string& text) {
    if (expanded_bytes_ += text.size() + bytes_for_each_expansion; expanded_bytes_ > max_expanded_bytes)
        refuse_size();
    if (++depth_ > max_depth)
        throw InputError({}, "macros, repeats and includes are nested more than {} deep", max_depth);
    Tokens outer = std::exchange<Tokens>(in_, Tokens(text, body.file, body.first_line));
    read_all();
    static_cast<Tokens&>(in_) = std::move(outer);
    --depth_;
}

void Macros::repeat() {
    const auto count = static_cast<uint64_t>(in_.integer_now(0, INT32_MAX, "the count"));
    const Body body = read_body(".rept", ".endr");
    if (count * (body.text.size() + bytes_for_each_expansion) > max_expanded_bytes)
        refuse_size();
    for (uint64_t done = 0; done < count && !is_leaving_; ++done)
        expand(body, body.text);
}

void Macros::repeat_for_values() {
    const bool by_character = directive_->is(".irpc");
    Parameter parameter{std::string(in_.take_name("a parameter's name").text)};
    in_.accept(",");
    std::vector<std::string> values;
    for (const char character : by_character ? read_argument() : "")
        values.emplace_back(1, character);
    while (!by_character && !in_.at_end_of_line())
        values.push_back(read_argument());
    const Body body = read_body(".rept", ".endr");
    for (const std::string& value : values) {
        parameter.value = value;
        expand(body, substituted(body.text, {&parameter, 1}));
    }
}

void Macros::include() {
    const std::string path = std::filesystem::path(in_.file()).parent_path() / in_.string();
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
        throw InputError({}, "there is no file '{}'", path);
    in_.file_index(path);
    expand({.file = path}, read_text(path));
}

void Macros::fail_as_asked() { throw InputError({}, "{}", in_.at_end_of_line() ? ".error is reached" : in_.string()); }

void Macros::stray_end() { throw InputError({}, "there is nothing for this {} to end", directive_->text); }

bool Macros::condition(const Token& directive) {
    const std::string name = lower_case(directive.text);
    const bool is_negated = name.starts_with(".ifn");
    if (name.ends_with("def"))
        return in_.symbols.defines(in_.take_name("a symbol's name").text) != is_negated;
    if (name.ends_with('b'))
        return in_.skip_rest_of_line().empty() != is_negated;
    if (name.ends_with('c')) {
        const std::string first = read_argument();
        return (first == read_argument()) != is_negated;
    }
    const int64_t value = in_.integer_now(INT64_MIN, INT64_MAX, "a condition");
    return name == ".ifeq"   ? value == 0
           : name == ".iflt" ? value < 0
           : name == ".ifle" ? value <= 0
           : name == ".ifgt" ? value > 0
           : name == ".ifge" ? value >= 0
                             : value != 0;
}

// Goes to the first branch that holds, if any does.
void Macros::start_conditional() {
    const Location start = in_.where(*directive_);
    const Token* branch = directive_;
    while (!branch->is(".else") && !branch->is(".endif") && !condition(*branch))
        branch = &skip_to(".if", {".elseif", ".else", ".endif"}, start);
    if (!branch->is(".endif"))
        conditionals_.push_back(start);
}

// The branch that was taken ends here.
void Macros::next_branch() {
    if (conditionals_.empty())
        stray_end();
    in_.skip_rest_of_line();
    skip_to(".if", {".endif"}, conditionals_.back());
    conditionals_.pop_back();
}

void Macros::end_conditional() {
    if (conditionals_.empty())
        stray_end();
    conditionals_.pop_back();
}

}
