#include "driver/debugger/stops/condition.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lanewise::debugger {
namespace {

enum Outcome : unsigned { less = 1, equal = 2, greater = 4, unordered = 8 };

// The longer spellings come first.
constexpr std::array<std::pair<std::string_view, unsigned>, 6> operators{{{"==", equal},
                                                                          {"!=", less | greater | unordered},
                                                                          {"<=", less | equal},
                                                                          {">=", greater | equal},
                                                                          {"<", less},
                                                                          {">", greater}}};

// Here a NaN equals a NaN, so that one can be asked for.
Outcome compare(double a, double b) {
    return a < b ? less : a > b ? greater : a == b || (std::isnan(a) && std::isnan(b)) ? equal : unordered;
}

// A register is taken to hold what it is compared with.
ValueType type_written(std::string_view number) {
    const std::string word = lower_case(number);
    if (word.starts_with("0x") || word == "true" || word == "false")
        return ValueType::u32;
    if (driver::apparent_type(driver::scalar_node(word), 4).is_real())
        return ValueType::f32;
    return word.starts_with('-') || parse_value(word, std::nullopt) <= INT32_MAX ? ValueType::i32 : ValueType::u32;
}

}

Condition::Condition(std::string_view text, const Code& code) {
    if (trim(text).empty())
        return;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find("&&", start), text.size());
        comparisons_.push_back(read_comparison(trim(text.substr(start, end - start)), code));
        start = end + 2;
    }
}

Condition::Comparison Condition::read_comparison(std::string_view text, const Code& code) {
    const size_t at = std::min(text.find_first_of("=!<>"), text.size());
    const auto* found =
        std::ranges::find_if(operators, [&](const auto& each) { return text.substr(at).starts_with(each.first); });
    if (found == operators.end())
        throw InputError({}, "'{}' is not a comparison, such as i == 3 or lane < 8", text);
    const std::string_view name = trim(text.substr(0, at)), number = trim(text.substr(at + found->first.size()));
    const ValueType written = type_written(number);
    Comparison comparison{.places = code.find(name), .outcomes = found->second, .type = written};
    if (comparison.places.empty()) {
        if (name != "lane" && name != "wave" && name != "group")
            throw InputError({}, "there is no variable or 32-bit register '{}'", name);
        comparison.subject = name == "lane" ? Subject::lane : name == "wave" ? Subject::wave : Subject::group;
    }
    comparison.number = to_number(parse_value(number, std::nullopt), written);
    comparison.wide_number =
        written == ValueType::f32 ? driver::read_real(driver::scalar_node(number)) : comparison.number;
    return comparison;
}

LaneMask Condition::holds(const Timeline& timeline, uint32_t wave, LaneMask lanes) const {
    for (const Comparison& comparison : comparisons_)
        lanes &= lanes == 0 ? 0 : holds(comparison, timeline, wave);
    return lanes;
}

LaneMask Condition::holds(const Comparison& comparison, const Timeline& timeline, uint32_t wave) {
    const Execution& execution = timeline.execution();
    WideLaneValues values{};
    LaneMask known = all_lanes;
    ValueType type = ValueType::u32;
    if (comparison.subject == Subject::lane) {
        std::iota(values.begin(), values.end(), 0);
    } else if (comparison.subject != Subject::place) {
        values.fill(comparison.subject == Subject::wave ? wave : timeline.time().group);
    } else if (comparison.places[0].is_register()) {
        values = execution.whole_row(wave, comparison.places[0]);
        type = comparison.type;
    } else {
        // Of variables that share a name, the one in scope is taken to be the one last assigned.
        const std::vector<TrackedValue>& variables = execution.notes(wave).variables;
        const Place latest =
            std::ranges::max(comparison.places, {}, [&](Place each) { return variables[each.number].last_step; });
        values = execution.whole_row(wave, latest);
        type = execution.code().variables[latest.number].type;
        known =
            variables[latest.number].known & (is_wide_number(type) ? variables[latest.number + 1].known : all_lanes);
    }
    const double number = type == ValueType::f64 ? comparison.wide_number : comparison.number;
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        if ((compare(to_number(values[lane], type), number) & comparison.outcomes) != 0)
            lanes |= lane_bit(lane);
    }
    return lanes & known;
}

}
