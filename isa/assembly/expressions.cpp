#include "isa/assembly/reader.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace lanewise::assembly {
namespace {

constexpr unsigned max_expression_depth = 200;

using Bits = uint64_t;

int64_t as_signed(Bits bits) { return static_cast<int64_t>(bits); }
Bits truth(bool holds) { return holds ? ~Bits{0} : 0; }

struct Operator {
    std::string_view text;
    int precedence;
    Bits (*apply)(Bits, Bits);
};

// Unlike in C, the bitwise operators bind more tightly than addition, and a comparison that holds gives -1.
constexpr Operator operators[] = {
    {"||", 1, [](Bits a, Bits b) -> Bits { return a != 0 || b != 0; }},
    {"&&", 2, [](Bits a, Bits b) -> Bits { return a != 0 && b != 0; }},
    {"==", 3, [](Bits a, Bits b) { return truth(a == b); }},
    {"!=", 3, [](Bits a, Bits b) { return truth(a != b); }},
    {"<>", 3, [](Bits a, Bits b) { return truth(a != b); }},
    {"<", 3, [](Bits a, Bits b) { return truth(as_signed(a) < as_signed(b)); }},
    {"<=", 3, [](Bits a, Bits b) { return truth(as_signed(a) <= as_signed(b)); }},
    {">", 3, [](Bits a, Bits b) { return truth(as_signed(a) > as_signed(b)); }},
    {">=", 3, [](Bits a, Bits b) { return truth(as_signed(a) >= as_signed(b)); }},
    {"+", 4, [](Bits a, Bits b) { return a + b; }},
    {"-", 4, [](Bits a, Bits b) { return a - b; }},
    {"|", 5, [](Bits a, Bits b) { return a | b; }},
    {"!", 5, [](Bits a, Bits b) { return a | ~b; }},
    {"^", 5, [](Bits a, Bits b) { return a ^ b; }},
    {"&", 5, [](Bits a, Bits b) { return a & b; }},
    {"*", 6, [](Bits a, Bits b) { return a * b; }},
    {"/", 6, [](Bits a, Bits b) { return as_signed(b) == -1 ? -a : static_cast<Bits>(as_signed(a) / as_signed(b)); }},
    {"%", 6, [](Bits a, Bits b) { return as_signed(b) == -1 ? 0 : static_cast<Bits>(as_signed(a) % as_signed(b)); }},
    {"<<", 6, [](Bits a, Bits b) { return b < 64 ? a << b : 0; }},
    {">>", 6, [](Bits a, Bits b) { return b < 64 ? a >> b : 0; }},
};

bool is_numeric_label_use(std::string_view text) {
    return (text.ends_with('b') || text.ends_with('f')) && text.find_first_not_of("0123456789") == text.size() - 1;
}

bool looks_like_float(const Token& token) {
    if (token.kind != Token::Kind::number || token.text.starts_with('\''))
        return false;
    const std::string text = lower_case(token.text);
    return text.find_first_of(text.starts_with("0x") ? ".p" : ".e") != text.npos;
}

std::optional<Bits> character(std::string_view quoted) {
    constexpr std::string_view escapes = "n\nt\tr\r''\\\\";
    if (quoted.size() == 3)
        return static_cast<uint8_t>(quoted[1]);
    const size_t escape = quoted.size() == 4 && quoted[1] == '\\' ? escapes.find(quoted[2]) : escapes.npos;
    return escape == escapes.npos ? std::nullopt : std::optional<Bits>(escapes[escape | 1]);
}

std::optional<Bits> whole_number(std::string_view token) {
    if (token.starts_with('\''))
        return character(token);
    const std::string text = lower_case(token);
    const int base = text.starts_with("0x") ? 16 : text.starts_with("0b") ? 2 : text.starts_with('0') ? 8 : 10;
    const char* end = text.data() + text.size();
    Bits value = 0;
    const auto [stop, error] = std::from_chars(text.data() + (base == 16 || base == 2 ? 2 : 0), end, value, base);
    return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

// LLVM computes a function's register counts from those of its callees with these.
struct Function {
    using Arguments = std::span<const int64_t>;

    std::string_view name;
    size_t argument_count; // 0 for any number
    int64_t (*evaluate)(Arguments);
};

int64_t evaluate_max(Function::Arguments values) { return std::ranges::max(values); }
int64_t evaluate_or(Function::Arguments values) { return std::ranges::fold_left(values, 0, std::bit_or<int64_t>()); }

int64_t evaluate_align_to(Function::Arguments values) {
    return as_signed(object::aligned(Bits(values[0]), std::max<Bits>(Bits(values[1]), 1)));
}

// The arguments say whether VCC, flat scratch and XNACK are used. Before gfx8, XNACK takes no SGPRs.
int64_t evaluate_extra_sgprs(Function::Arguments uses) { return uses[1] != 0 ? 4 : uses[0] != 0 ? 2 : 0; }

constexpr Function functions[] = {{"max", 0, evaluate_max},
                                  {"or", 0, evaluate_or},
                                  {"alignto", 2, evaluate_align_to},
                                  {"extrasgprs", 3, evaluate_extra_sgprs},
                                  {"totalnumvgprs", 2, evaluate_max}};

const Function* find_function(const Token& name) {
    const auto* found =
        std::ranges::find_if(functions, [&](const Function& function) { return name.is(function.name); });
    return found == std::end(functions) ? nullptr : found;
}

}

Value Reader::expression() {
    const Token& start = peek();
    const Value value = binary(1);
    if (value.relocation)
        throw InputError(where(start), "only a 32-bit literal, .long or .quad can hold a relocation");
    return value;
}

Value Reader::relocatable_expression() { return binary(1); }

uint32_t Reader::file_index(const std::string& file) {
    const auto index = static_cast<uint32_t>(std::ranges::find(files_, file) - files_.begin());
    if (index == files_.size())
        files_.push_back(file);
    return index;
}

Value Reader::binary(int least_precedence) {
    Value left = unary();
    while (true) {
        const auto* op = std::ranges::find(operators, peek().text, &Operator::text);
        if (op == std::end(operators) || op->precedence < least_precedence)
            return left;
        const Token& sign = take();
        const Value right = binary(op->precedence + 1);
        if (right.relocation || (left.relocation && (right.labels != 0 || (!sign.is("+") && !sign.is("-")))))
            throw InputError(where(sign), "all that can be done to a relocation is to add a number after it");
        if (left.labels != 0 && right.labels != 0 && left.section != right.section)
            throw InputError(where(sign), "these addresses are in different sections");
        left.section = left.labels != 0 ? left.section : right.section;
        left.known &= right.known;
        left.forward |= right.forward;
        left.labels = sign.is("+") ? left.labels + right.labels : sign.is("-") ? left.labels - right.labels : 0;
        if (left.known && right.number == 0 && (sign.is("/") || sign.is("%")))
            throw InputError(where(sign), "this divides by zero");
        left.number =
            left.known ? as_signed(op->apply(static_cast<Bits>(left.number), static_cast<Bits>(right.number))) : 0;
    }
}

Value Reader::unary() {
    if (++depth_ > max_expression_depth)
        throw InputError(where(peek()), "this expression is nested more than {} deep", max_expression_depth);
    const Token& sign = peek();
    const bool has_sign = accept("-") || accept("+") || accept("~") || accept("!");
    Value value = has_sign ? unary() : primary();
    if (has_sign && !sign.is("+")) {
        if (value.relocation)
            throw InputError(where(sign), "all that can be done to a relocation is to add a number after it");
        const auto bits = static_cast<Bits>(value.number);
        value.number = as_signed(sign.is("-") ? -bits : sign.is("~") ? ~bits : Bits{bits == 0});
        value.labels = sign.is("-") ? -value.labels : 0;
    }
    --depth_;
    return value;
}

Value Reader::primary() {
    if (accept("(")) {
        const Value value = relocatable_expression();
        expect(")");
        return value;
    }
    if (accept("."))
        return here;
    if (peek(1).is("(") && find_function(peek()))
        return call();
    if (peek().kind != Token::Kind::name && peek().kind != Token::Kind::number)
        fail_expecting("a number or a symbol");
    const Token& token = take();
    if (peek().is("@"))
        return relocated(token);
    if (std::ranges::contains(object::scratch_symbols, token.text))
        return {.labels = 1,
                .symbol = token.text,
                .relocation = &object::relocation_kind(object::RelocationType::abs32_lo)};
    if (token.kind == Token::Kind::name || is_numeric_label_use(token.text))
        return symbols.value_of(token, *this);
    if (const std::optional<Bits> number = whole_number(token.text))
        return {as_signed(*number)};
    throw InputError(where(token), "'{}' is not a whole number of at most 64 bits", token.text);
}

Value Reader::call() {
    const Token& name = take();
    const Function& function = *find_function(name);
    expect("(");
    std::vector<int64_t> arguments;
    Value result;
    do {
        const Value argument = expression();
        arguments.push_back(argument.number);
        result.forward |= argument.forward;
        result.known &= argument.known;
    } while (accept(","));
    expect(")");
    if (function.argument_count != 0 && arguments.size() != function.argument_count)
        throw InputError(where(name), "{}() takes {} arguments, not {}", function.name, function.argument_count,
                         arguments.size());
    result.number = function.evaluate(arguments);
    return result;
}

// The symbol need not be defined here.
Value Reader::relocated(const Token& name) {
    std::string suffix;
    while (accept("@"))
        suffix += "@" + lower_case(take().text);
    std::vector<std::string_view> known;
    for (const object::RelocationKind& kind : object::relocation_kinds()) {
        if (kind.suffix == suffix && name.kind == Token::Kind::name)
            return {.labels = 1, .symbol = name.text, .relocation = &kind};
        if (!kind.suffix.empty())
            known.push_back(kind.suffix);
    }
    throw InputError(where(name), "a relocation is a symbol's name and one of {}", join(known, ", "));
}

int64_t Reader::in_range(Value value, const Token& start, int64_t min, int64_t max, std::string_view what) const {
    if (value.known && (value.number < min || value.number > max))
        throw InputError(where(start), "{} must be from {} to {}, not {}", what, min, max, value.number);
    return value.known ? value.number : min;
}

int64_t Reader::integer(int64_t min, int64_t max, std::string_view what) {
    const Token& start = peek();
    return in_range(expression(), start, min, max, what);
}

int64_t Reader::integer_now(int64_t min, int64_t max, std::string_view what) {
    const Token& start = peek();
    const Value value = expression();
    if (value.forward)
        throw InputError(where(start), "{} can use only symbols that are defined above it", what);
    return in_range(value, start, min, max, what);
}

std::optional<double> Reader::accept_float() {
    if (!looks_like_float(peek(peek().is("-") ? 1 : 0)))
        return std::nullopt;
    const bool negative = accept("-");
    const Token& token = take();
    const bool is_hex = lower_case(token.text).starts_with("0x");
    const char* end = token.text.data() + token.text.size();
    double value = 0;
    const auto [stop, error] = std::from_chars(token.text.data() + (is_hex ? 2 : 0), end, value,
                                               is_hex ? std::chars_format::hex : std::chars_format::general);
    if (error != std::errc{} || stop != end)
        throw InputError(where(token), "'{}' is not a number that a double can hold", token.text);
    return negative ? -value : value;
}

}
