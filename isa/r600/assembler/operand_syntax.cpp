#include "isa/r600/assembler/operand_syntax.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace lanewise::r600 {
namespace {

using assembly::Reader;
using assembly::Token;

constexpr unsigned banks = 16;
constexpr unsigned constants_in_bank = 256 * kcache_line;
constexpr unsigned selectors = 512;

std::optional<unsigned> number_after(std::string_view text, size_t start) {
    unsigned number = 0;
    const auto [stop, error] = std::from_chars(text.begin() + std::min(start, text.size()), text.end(), number);
    return error == std::errc{} && stop == text.end() ? std::optional(number) : std::nullopt;
}

Reference split_name(std::string_view token) {
    const std::string text = lower_case(token);
    const size_t dot = std::min(text.find('.'), text.size());
    const size_t digits = std::min(text.find_first_of("0123456789"), dot);
    Reference reference{.number = number_after(std::string_view(text).substr(0, dot), digits)};
    reference.name = text.substr(0, reference.number ? digits : dot);
    reference.channels = text.substr(std::min(dot + 1, text.size()));
    return reference;
}

const NamedSelector* find_selector(std::string_view name) {
    const auto found = std::ranges::find_if(named_selectors(),
                                            [&](const NamedSelector& each) { return lower_case(each.name) == name; });
    return found == named_selectors().end() ? nullptr : &*found;
}

// Rather than a symbol in an expression.
bool starts_reference(const Reader& in, size_t ahead) {
    if (in.peek(ahead).kind != Token::Kind::name)
        return false;
    const Reference reference = split_name(in.peek(ahead).text);
    return in.peek(ahead + 1).is("[") || (reference.name == "r" && reference.number) ||
           (reference.name == "c" && reference.number && !reference.channels.empty()) ||
           (!reference.number && find_selector(reference.name));
}

std::string accept_channels(Reader& in) {
    return in.peek().text.starts_with('.') ? lower_case(in.take().text.substr(1)) : "";
}

unsigned subscript_below(const Reference& reference, unsigned limit) {
    if (!reference.subscript || *reference.subscript >= limit)
        throw InputError(reference.where, "this needs a number from 0 to {} in square brackets", limit - 1);
    return *reference.subscript;
}

// Locks the constant's line if no set has it: by lengthening a set that ends just before it, or else in a free one.
Source lock_constant(const Reference& reference, Locks& locks) {
    using enum KcacheLock::Mode;
    const unsigned bank = *reference.number, index = subscript_below(reference, constants_in_bank + kcache_line);
    const auto own = std::span(locks).first(2);
    if (!source_for_constant(locks, bank, index) && index < constants_in_bank) {
        const KcacheLock wanted{one_line, static_cast<uint8_t>(bank), static_cast<uint8_t>(index / kcache_line)};
        const auto before = std::ranges::find_if(own, [&](KcacheLock lock) {
            return lock.mode == one_line && lock.bank == bank && lock.line + 1 == wanted.line;
        });
        if (before != own.end())
            before->mode = two_lines;
        else if (const auto unused = std::ranges::find(own, none, &KcacheLock::mode); unused != own.end())
            *unused = wanted;
    }
    if (const std::optional<Source> source = source_for_constant(locks, bank, index))
        return *source;
    throw InputError(
        reference.where,
        "the clause's two kcache sets lock other constants; start a new clause, or lock two more with ALU_EXTENDED");
}

unsigned selector_of(const Reference& reference, Locks& locks) {
    const std::string& name = reference.name;
    if (name == "r")
        return reference.gpr();
    if (name == "kc" && reference.number && *reference.number < kcache_sets)
        return Source::kcache(*reference.number, subscript_below(reference, kcache_set_size), 0).selector;
    if (name == "cb" && reference.number && *reference.number < banks)
        return lock_constant(reference, locks).selector;
    if (name == "c") {
        const std::optional<unsigned> index = reference.number ? reference.number : reference.subscript;
        if (index.value_or(file_constants) >= file_constants || (reference.number && reference.subscript))
            throw InputError(reference.where, "expected a constant from C0 to C{}", file_constants - 1);
        return sel::first_file_constant + *index;
    }
    if (name == "param")
        return sel::first_parameter + subscript_below(reference, selectors - sel::first_parameter);
    if (name == "selector")
        return subscript_below(reference, selectors);
    if (const NamedSelector* named = find_selector(name); named && !reference.subscript)
        return named->selector;
    throw InputError(reference.where, "expected a source such as R1.x, CB0[2].y (banks 0 to 15), PV.z, PS or a number");
}

uint32_t read_bits(Reader& in, bool between_bars) {
    const Token& start = in.peek();
    if (const std::optional<double> real = in.accept_float()) {
        if (std::isinf(static_cast<float>(*real)))
            throw InputError(in.where(start), "{} is too large for a float", *real);
        return std::bit_cast<uint32_t>(static_cast<float>(*real));
    }
    const assembly::Value value = between_bars ? in.unary() : in.expression();
    if (value.forward)
        throw InputError(in.where(start), "'{}' is not a source such as R1.x, or a symbol that is defined above",
                         start.text);
    return static_cast<uint32_t>(in.in_range(value, start, INT32_MIN, UINT32_MAX, "a literal"));
}

Source place_literal(uint32_t bits, const Reference& place, GroupContext& context) {
    auto& literals = context.literals;
    auto* found = std::ranges::find(literals, std::optional(bits));
    if (!place.channels.empty())
        found = &literals[place.channel()];
    else if (found == literals.end())
        found = std::ranges::find(literals, std::optional<uint32_t>());
    if (found == literals.end())
        throw InputError(place.where, "a group has room for {} literals, and this is one more", max_literals);
    if (found->value_or(bits) != bits)
        throw InputError(place.where, "the group has another literal in that channel");
    *found = bits;
    return {sel::literal, static_cast<uint8_t>(found - literals.begin())};
}

Source read_value(Reader& in, char type, GroupContext& context, bool between_bars) {
    const Location where = in.where(in.peek());
    if (starts_reference(in, 0)) {
        const Reference reference = read_reference(in);
        const bool needs_channel =
            reference.name == "pv" || !find_selector(reference.name) || !reference.channels.empty();
        return {static_cast<uint16_t>(selector_of(reference, context.locks)),
                needs_channel ? reference.channel() : uint8_t{0}, reference.relative};
    }
    if (in.accept_call("lit")) {
        const uint32_t bits = read_bits(in, false);
        in.expect(")");
        return place_literal(bits, {.channels = accept_channels(in), .where = where}, context);
    }
    const uint32_t bits = read_bits(in, between_bars);
    const std::optional<Source> constant = source_for_number(bits, type);
    return constant ? *constant : place_literal(bits, {.where = where}, context);
}

}

unsigned Reference::gpr() const {
    const std::optional<unsigned> index = number ? number : subscript;
    if (name != "r" || !index || *index >= max_gprs || (number && subscript))
        throw InputError(where, "expected a register from R0 to R{}", max_gprs - 1);
    return *index;
}

uint8_t Reference::channel() const {
    if (channels.size() != 1 || !channel_names.contains(channels))
        throw InputError(where, "this needs one channel after it: .x, .y, .z or .w");
    return static_cast<uint8_t>(channel_names.find(channels));
}

uint8_t Reference::channel_mask() const {
    unsigned mask = 0;
    for (const char letter : channels) {
        const size_t index = channel_names.find(letter);
        if (letter != '_' && (index == channel_names.npos || mask >> index != 0))
            throw InputError(where, "the channels that are written must be some of xyzw, in that order");
        mask |= letter == '_' ? 0 : 1U << index;
    }
    return static_cast<uint8_t>(mask);
}

Swizzle Reference::swizzle(unsigned count, uint8_t padding) const {
    if (channels.empty() || channels.size() > count || channels.find_first_not_of(pick_names) != channels.npos)
        throw InputError(where, "this needs {} of x, y, z, w, 0, 1 and _ after a dot",
                         count == 1 ? "one" : std::format("up to {}", count));
    Swizzle picked{};
    for (size_t i = 0; i < count; ++i)
        picked[i] = i < channels.size() ? static_cast<uint8_t>(pick_names.find(channels[i])) : padding;
    return picked;
}

Reference read_reference(Reader& in) {
    if (in.peek().kind != Token::Kind::name)
        in.fail_expecting("a register such as R1.x");
    Reference reference = split_name(in.peek().text);
    reference.where = in.where(in.take());
    if (!reference.channels.empty() || !in.accept("["))
        return reference;
    reference.relative = in.accept("ar");
    const bool is_plain = !reference.relative || in.accept("+");
    reference.subscript = is_plain ? static_cast<unsigned>(in.integer_now(0, UINT16_MAX, "the index")) : 0;
    in.expect("]");
    reference.channels = accept_channels(in);
    return reference;
}

std::optional<unsigned> accept_numbered(Reader& in, std::string_view prefix, unsigned max) {
    const Token& token = in.peek();
    const auto number =
        lower_case(token.text).starts_with(lower_case(prefix)) ? number_after(token.text, prefix.size()) : std::nullopt;
    if (number && *number > max)
        throw InputError(in.where(token), "the last is {}{}", prefix, max);
    if (number)
        in.take();
    return number;
}

Source read_source(Reader& in, char type, GroupContext& context) {
    const bool neg_call = in.accept_call("neg");
    const bool minus_modifies =
        starts_reference(in, 1) || in.peek(1).is("|") || in.peek(1).is("lit") || in.peek(1).is("abs");
    const bool negate = neg_call || (minus_modifies && in.accept("-"));
    const bool abs_call = in.accept_call("abs");
    const bool bars = !abs_call && in.accept("|");
    Source source = read_value(in, type, context, bars);
    if (abs_call || bars) {
        in.expect(bars ? "|" : ")");
        source.absolute = true;
        source.negate = false;
    }
    if (neg_call)
        in.expect(")");
    source.negate ^= negate;
    return source;
}

KcacheLock read_lock(Reader& in) {
    using enum KcacheLock::Mode;
    const Location where = in.where(in.peek());
    const std::optional<unsigned> bank = accept_numbered(in, "CB", banks - 1);
    if (!bank)
        in.fail_expecting("a bank and its constants, such as CB0[0:15]");
    in.expect("[");
    const bool follows_loop = in.accept("loop");
    if (follows_loop)
        in.expect("+");
    const int64_t first = in.integer_now(0, constants_in_bank - 1, "the first constant");
    in.expect(":");
    const int64_t count = in.integer_now(0, UINT16_MAX, "the last constant") + 1 - first;
    in.expect("]");
    if (first % kcache_line != 0 || (count != kcache_set_size && (count != kcache_line || follows_loop)))
        throw InputError(where, "a kcache set locks one or two whole lines of {} constants, such as [0:15] or [16:47]",
                         kcache_line);
    return {follows_loop           ? loop_relative
            : count == kcache_line ? one_line
                                   : two_lines,
            static_cast<uint8_t>(*bank), static_cast<uint8_t>(first / kcache_line)};
}

}
