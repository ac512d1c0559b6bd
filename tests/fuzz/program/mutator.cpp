#include "tests/fuzz/program/mutator.hpp"

#include <cctype>
#include <cstring>
#include <random>

namespace lanewise::fuzz {
namespace {

constexpr std::string_view edge_texts[] = {"0",
                                           "1",
                                           "-1",
                                           "2",
                                           "3",
                                           "5",
                                           "17",
                                           "32",
                                           "63",
                                           "64",
                                           "65",
                                           "128",
                                           "255",
                                           "256",
                                           "1025",
                                           "65536",
                                           "0x7fffffff",
                                           "-2147483648",
                                           "4294967295",
                                           "4294967296",
                                           "0x8000000000000000",
                                           "18446744073709551615",
                                           "1e39",
                                           "-0.5",
                                           ".nan",
                                           "nan",
                                           "[]",
                                           "{}",
                                           "''",
                                           ""};
constexpr uint32_t edge_words[] = {0,          0xff,       0x100,      0xffff,     0x10000,
                                   0x7f800000, 0x7fffffff, 0x80000000, 0xfffffffc, 0xffffffff};

struct Range {
    size_t first = 0;
    size_t count = 0;
};

bool is_in_line(unsigned char c) { return c != '\n'; }
bool is_in_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }
bool is_digit(unsigned char c) { return std::isdigit(c) != 0; }

// A run of characters of one kind, from the first at or after a random place.
Range any_run(std::string_view text, bool (*belongs)(unsigned char), std::mt19937& random) {
    size_t first = random() % (text.size() + 1);
    while (first < text.size() && !belongs(text[first]))
        ++first;
    size_t end = first;
    while (first > 0 && belongs(text[first - 1]))
        --first;
    while (end < text.size() && belongs(text[end]))
        ++end;
    return {first, end - first};
}

}

void mutate_text(std::string& text, std::string_view other, unsigned seed) {
    std::mt19937 random(seed);
    const auto replace = [&](auto belongs, const std::string& with) {
        const Range range = any_run(text, belongs, random);
        text.replace(range.first, range.count, with);
    };
    const auto piece_of = [&](std::string_view source, auto belongs) {
        const Range range = any_run(source, belongs, random);
        return std::string(source.substr(range.first, range.count));
    };
    const std::string edge(edge_texts[random() % std::size(edge_texts)]);
    switch (random() % 8) {
    case 0: return replace(is_in_line, "");
    case 1: text.insert(any_run(text, is_in_line, random).first, piece_of(other, is_in_line) + '\n'); return;
    case 2: return replace(is_in_name, piece_of(other, is_in_name));
    case 3: return replace(is_in_name, piece_of(text, is_in_name));
    case 4: return replace(is_in_name, edge);
    case 5: return replace(is_digit, piece_of(text, is_digit));
    default: return replace(is_digit, edge);
    }
}

void mutate_words(std::string& bytes, std::string_view other, unsigned seed) {
    std::mt19937 random(seed);
    if (bytes.size() < 4 || other.size() < 4)
        return;
    const auto any_place = [&](std::string_view in) { return random() % (in.size() / 4) * 4; };
    const size_t at = any_place(bytes);
    const std::string_view borrowed = other.substr(any_place(other) & ~size_t{4}, 8);
    uint32_t word = 0;
    std::memcpy(&word, &bytes[at], 4);
    switch (random() % 8) {
    case 0: bytes.insert(at, borrowed); return;
    case 1: bytes.replace(at & ~size_t{4}, borrowed.size(), borrowed); return;
    case 2: word = edge_words[random() % std::size(edge_words)]; break;
    case 3: word += uint32_t(random() % 9) - 4; break;
    case 4: word = uint32_t(random() % 64); break;
    case 5: word ^= 1U << random() % 32; break;
    default: word ^= uint32_t(random() % 256) << random() % 25;
    }
    std::memcpy(&bytes[at], &word, 4);
}

}
