#pragma once

#include "driver/debugger/replay/timeline.hpp"

namespace lanewise::debugger {

// Comparisons with numbers, joined by &&, such as "lane < 8 && sum >= 1.5". Each is of a variable, a register, or
// `lane`, `wave` or `group`.
class Condition {
public:
    // Throws an InputError if the text is malformed, or names something that the code lacks.
    Condition(std::string_view text, const Code& code);

    static void check(std::string_view text, const Code& code) { const Condition unused(text, code); }

    bool is_empty() const { return comparisons_.empty(); }

    // Those of `lanes` in which all comparisons hold.
    LaneMask holds(const Timeline& timeline, uint32_t wave, LaneMask lanes) const;

private:
    enum class Subject : uint8_t { place, lane, wave, group };

    struct Comparison {
        Subject subject = Subject::place;
        std::vector<Place> places; // all that have the name
        unsigned outcomes = 0;     // a bit for each of less, equal, greater and unordered
        double number = 0;
        double wide_number = 0; // for a double: not rounded to a float
        ValueType type = ValueType::u32;
    };

    static Comparison read_comparison(std::string_view text, const Code& code);
    static LaneMask holds(const Comparison& comparison, const Timeline& timeline, uint32_t wave);

    std::vector<Comparison> comparisons_;
};

}
