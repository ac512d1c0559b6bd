#include "driver/job/shader_test/words.hpp"

#include "driver/job/job.hpp"
#include "support/text.hpp"

#include <bit>
#include <charconv>

namespace lanewise::driver::shader_test {
namespace {

bool is_hexadecimal(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

}

Words::Words(std::string_view line, Location place) : where(std::move(place)) {
    constexpr std::string_view blanks = " \t(),;";
    line = line.substr(0, line.find('#'));
    for (size_t at = line.find_first_not_of(blanks); at != line.npos; at = line.find_first_not_of(blanks, at)) {
        words_.push_back(line.substr(at, line.find_first_of(blanks, at) - at));
        at += words_.back().size();
    }
}

std::string Words::rest() const { return join(std::span(words_).subspan(next_), " "); }

bool Words::take(std::string_view phrase) {
    size_t at = next_;
    for (; !phrase.empty(); ++at) {
        const std::string_view wanted = phrase.substr(0, phrase.find(' '));
        if (at == words_.size() || words_[at] != wanted)
            return false;
        phrase.remove_prefix(std::min(wanted.size() + 1, phrase.size()));
    }
    next_ = at;
    return true;
}

std::string_view Words::word() {
    if (is_empty())
        fail_expecting("another word");
    return words_[next_++];
}

float Words::real() {
    return is_hexadecimal(peek()) ? std::bit_cast<float>(integer()) : static_cast<float>(wide_real());
}

double Words::wide_real() {
    const std::string_view text = peek().substr(peek().starts_with('+') ? 1 : 0);
    if (is_hexadecimal(text))
        return std::bit_cast<double>(wide_integer());
    double value = 0;
    if (std::from_chars(text.begin(), text.end(), value).ec != std::errc{})
        fail_expecting("a number");
    ++next_;
    return value;
}

template <class Integer>
Integer Words::read_integer() {
    const bool is_negative = peek().starts_with('-');
    const std::string_view text = peek().substr(is_negative || peek().starts_with('+') ? 1 : 0);
    const int base = is_hexadecimal(text) ? 16 : text.starts_with('0') ? 8 : 10;
    Integer value = 0;
    if (std::from_chars(text.begin() + (base == 16 ? 2 : 0), text.end(), value, base).ec != std::errc{})
        fail_expecting(std::format("an integer of {} bits", 8 * sizeof value));
    ++next_;
    return is_negative ? 0 - value : value;
}

uint32_t Words::integer() { return read_integer<uint32_t>(); }

uint64_t Words::wide_integer() { return read_integer<uint64_t>(); }

std::vector<uint32_t> Words::number_of(std::string_view type) {
    if (type == "handle" || type.contains("16") || type.contains('8'))
        throw Skipped(where, "values of the type {} are not supported", type);
    const bool is_integer = type.starts_with('i') || type.starts_with('u');
    if (!is_wide_type(type))
        return {is_integer ? integer() : std::bit_cast<uint32_t>(real())};
    const uint64_t bits = is_integer ? wide_integer() : std::bit_cast<uint64_t>(wide_real());
    return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
}

uint32_t Words::count(uint32_t min, uint32_t max) {
    const uint32_t value = integer();
    if (value >= min && value <= max)
        return value;
    --next_;
    fail_expecting(std::format("a number from {} to {}", min, max));
}

void Words::fail_expecting(std::string_view what) const {
    throw InputError(where, "expected {}, but found {}", what,
                     is_empty() ? "the end of the line" : std::format("'{}'", peek().substr(0, 40)));
}

}
