#include "compiler/tokens.hpp"

#include "support/real_literal.hpp"
#include "support/text.hpp"

#include <bit>
#include <charconv>
#include <cmath>

namespace lanewise::compiler {

Tokens::Tokens(std::string_view text, std::string file) : file_(std::move(file)) {
    unsigned number = 0;
    for (std::string_view line : split_lines(text)) {
        ++number;
        line = line.substr(0, line.find(';'));
        const size_t before = tokens_.size();
        for (size_t start = 0; (start = line.find_first_not_of(" \t,", start)) != line.npos;) {
            const size_t length = std::max<size_t>(1, line.substr(start).find_first_of(" \t,()"));
            tokens_.push_back({line.substr(start, length), number});
            start += tokens_.back().text.size();
        }
        if (tokens_.size() != before)
            tokens_.push_back({"\n", number});
    }
}

std::string_view Tokens::take() {
    if (at_line_end())
        fail("more");
    return tokens_[next_++].text;
}

bool Tokens::accept(std::string_view word) {
    const bool found = !at_end() && peek() == word;
    next_ += found ? 1 : 0;
    return found;
}

void Tokens::expect(std::string_view word) {
    if (!accept(word))
        fail(std::format("'{}'", word));
}

void Tokens::end_line() {
    if (!accept("\n"))
        fail("the end of the line");
}

uint32_t Tokens::as_number(std::string_view text) const {
    const char* const end = text.data() + text.size();
    const auto whole = [&](std::from_chars_result read) { return read.ec == std::errc() && read.ptr == end; };
    const bool is_hex = text.starts_with("0x");
    if (int64_t integer = 0; whole(std::from_chars(text.data() + (is_hex ? 2 : 0), end, integer, is_hex ? 16 : 10)))
        return static_cast<uint32_t>(integer);
    if (float real = 0; whole(std::from_chars(text.data(), end, real)))
        return std::bit_cast<uint32_t>(real);
    fail("a number or a known name");
}

uint32_t Tokens::number() {
    const uint32_t bits = as_number(peek());
    ++next_;
    return bits;
}

std::optional<uint32_t> Tokens::number_after(char sigil) {
    if (!peek().starts_with(sigil))
        return std::nullopt;
    const uint32_t bits = as_number(peek().substr(1));
    ++next_;
    return bits;
}

SourceLine Tokens::source_line() {
    const std::string_view text = peek();
    const size_t colon = text.find(':');
    if (!text.starts_with('!') || colon == text.npos)
        return {.line = number_after('!').value_or(0)};
    const SourceLine source{as_number(text.substr(1, colon - 1)), as_number(text.substr(colon + 1))};
    ++next_;
    return source;
}

void Tokens::fail(std::string_view expected) const {
    if (at_end())
        throw InputError({file_}, "expected {}, but the text ends", expected);
    throw InputError({file_, tokens_[next_].line}, "expected {}, not '{}'", expected, trim(peek()));
}

std::string spell_number(uint32_t bits) {
    const auto integer = static_cast<int32_t>(bits);
    if (integer > -65536 && integer < 1 << 20)
        return std::to_string(integer);
    const auto number = std::bit_cast<float>(bits);
    if (!(std::abs(number) >= 1e-4F && std::abs(number) < 1e7F))
        return std::format("{:#x}", bits);
    return format_real_literal(number);
}

std::string annotated(std::string code, SourceLine source, std::string_view comment) {
    if (source.line != 0)
        code = std::format("{:60} !{}{}", code, source.file == 0 ? "" : std::format("{}:", source.file), source.line);
    if (!comment.empty())
        code = std::format("{:66} ; {}", code, comment);
    return code + '\n';
}

}
