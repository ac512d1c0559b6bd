#pragma once

#include <functional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace lanewise::test {

// One invocation's variables. Words are v0, v1 and so on, and booleans b0 to b2. Of the arrays, three are private,
// one is its own part of a shared array and one its own part of a buffer.
struct Invocation {
    uint32_t id;
    uint32_t group;
    std::span<const uint32_t> inputs;
    uint32_t k0, k1;
    std::vector<uint32_t> words;
    std::vector<uint32_t> booleans;
    std::vector<std::vector<uint32_t>> arrays;
    std::vector<uint32_t> counters; // i0, i1 and so on, by loop depth
};

// Each piece of a program is made twice over: as GLSL, and as its meaning on the host.
struct Expression {
    std::string text;
    std::function<uint32_t(const Invocation&)> value;
};

class ExpressionMaker {
public:
    static constexpr unsigned input_count = 256, boolean_count = 3;

    ExpressionMaker(uint32_t seed, std::set<unsigned> left_out);

    // Numbers the piece that has just been made, and says whether it is to stay.
    bool keeps_piece() { return !left_out_.contains(pieces++); }
    static Expression constant(uint32_t number);
    static std::string element(unsigned array, const std::string& index);

    uint32_t below(size_t limit) { return random_() % limit; }
    uint32_t awkward_word();

    // A `uniform` one avoids the invocation's id, and mostly the variables that depend on it.
    Expression word(unsigned depth, bool uniform);
    Expression condition(unsigned depth, bool uniform);
    Expression index_into(unsigned array, bool uniform);

    // The first few words are only ever given uniform values, though perhaps under divergent control.
    unsigned uniform_words;
    unsigned word_count;
    std::vector<unsigned> array_sizes;
    unsigned counters_in_scope = 0;
    unsigned pieces = 0;

private:
    Expression leaf(bool uniform);
    Expression compound(unsigned depth, bool uniform);

    Expression table_lookups();
    Expression integer_operation(unsigned depth, bool uniform);
    Expression float_operation(unsigned depth, bool uniform);

    std::mt19937 random_;
    std::set<unsigned> left_out_;
};

}
