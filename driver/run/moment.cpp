#include "driver/run/moment.hpp"

#include <charconv>

namespace lanewise::driver {
namespace {

// Takes a number off the front of the text, if `separator` comes before it.
template <class Number>
bool take(std::string_view& text, std::string_view separator, Number& number) {
    if (!text.starts_with(separator))
        return false;
    const auto [end, error] = std::from_chars(text.begin() + separator.size(), text.end(), number);
    if (error == std::errc{})
        text = {end, text.end()};
    return error == std::errc{};
}

bool take_workgroup(std::string_view& text, std::string_view separator, Extent& id) {
    if (!take(text, separator, id[0]))
        return false;
    if (take(text, ",", id[1]))
        take(text, ",", id[2]);
    return true;
}

}

std::string format_moment(const MomentName& moment) {
    const auto [x, y, z] = moment.workgroup;
    return std::format("{}{}{},{},{}:{}:{}", moment.step == 0 ? "" : std::format("{}/", moment.step + 1),
                       moment.is_vertex ? "v" : "", x, y, z, moment.wave, moment.instructions);
}

MomentName read_moment(std::string_view text) {
    MomentName moment;
    std::string_view rest = text;
    size_t step = 1;
    const bool has_step = text.contains('/') && take(rest, "", step);
    const std::string_view slash = has_step ? "/" : "", slash_v = has_step ? "/v" : "v";
    moment.is_vertex = rest.starts_with(slash_v);
    if (step == 0 || !take_workgroup(rest, moment.is_vertex ? slash_v : slash, moment.workgroup) ||
        !take(rest, ":", moment.wave) || !take(rest, ":", moment.instructions) || !rest.empty())
        throw InputError({}, "--moment takes [STEP/]X,Y,Z:WAVE:INSTRUCTIONS, as a finding prints it, not '{}'", text);
    moment.step = step - 1;
    return moment;
}

sim::WaveLog::Choice read_wave_choice(std::string_view text) {
    sim::WaveLog::Choice choice;
    std::string_view rest = text;
    const bool has_workgroup = take_workgroup(rest, "", choice.workgroup);
    if (uint32_t wave = 0; take(rest, ":", wave))
        choice.wave = wave;
    if (!has_workgroup || !rest.empty())
        throw InputError({}, "--log-wave takes X[,Y[,Z]][:WAVE], such as 0:1, not '{}'", text);
    return choice;
}

}
