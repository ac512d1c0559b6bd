// The probe that stops at breakpoints, watchpoints, findings and NaNs.

#include "driver/debugger/stops/condition.hpp"
#include "driver/debugger/stops/probes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lanewise::debugger {
namespace {

// A trap as it applies to one program.
struct ArmedTrap {
    const Trap* trap;
    Condition condition;
    std::optional<uint32_t> line;
    std::optional<uint32_t> instruction;
    const OnChange* watch = nullptr;
    WideLaneValues old_values{};
    uint64_t old_bits = 0;
};

std::optional<ArmedTrap> arm(const Trap& trap, const Code& code) {
    std::optional<ArmedTrap> armed;
    try {
        armed = {&trap, Condition(trap.condition, code)};
    } catch (const InputError&) {
        return std::nullopt; // it names a variable of another of the job's shaders
    }
    if (const auto* at = std::get_if<AtLine>(&trap.site))
        armed->line = code.find_line(at->path, at->line);
    if (const auto* at = std::get_if<AtInstruction>(&trap.site); at && at->code == &code)
        armed->instruction = code.at(at->address).index;
    armed->watch = std::get_if<OnChange>(&trap.site);
    return armed;
}

bool is_watching(const OnChange& watch, const Timeline& timeline, uint32_t wave) {
    if (watch.place.kind == Place::Kind::memory)
        return true;
    return watch.group == timeline.time().group && (watch.place.kind == Place::Kind::lds || watch.wave == wave);
}

LaneMask nan_lanes(const Access& access, const WaveReader& wave) {
    LaneMask lanes = 0;
    for (LaneMask rest = access.lanes; rest != 0; rest &= rest - 1) {
        const auto lane = unsigned(std::countr_zero(rest));
        lanes |= std::isnan(to_number(wave.read_as(access.first, lane, access.type), access.type)) ? lane_bit(lane) : 0;
    }
    return lanes;
}

class TrapProbe final : public Probe {
public:
    TrapProbe(const Traps& traps, std::optional<uint32_t> only_wave) : traps_(traps), only_wave_(only_wave) {}

    std::optional<Stop> before(const Timeline& timeline, uint32_t wave) override {
        if (only_wave_.value_or(wave) != wave)
            return std::nullopt;
        const Execution& execution = timeline.execution();
        if (code_ != &execution.code())
            arm_for(execution.code());
        moment_ = timeline.moment_of(wave);
        exec_ = execution.stepper().exec(wave);
        if (traps_.at_nans)
            resolve(execution.next(wave).accesses, execution.wave(wave), accesses_);
        std::optional<Stop> stop;
        for (ArmedTrap& armed : armed_) {
            if (armed.watch)
                remember(armed, timeline, wave);
            else if (!stop)
                stop = breaks(armed, timeline, wave);
        }
        return stop;
    }

    std::optional<Stop> after(const Timeline& timeline, uint32_t wave) override {
        if (only_wave_.value_or(wave) != wave)
            return std::nullopt;
        for (const TimedFinding& timed : timeline.survey().findings) {
            if (traps_.at_findings && timed.moment == moment_)
                return stop_at(timed.finding);
        }
        if (std::optional<Stop> stop = traps_.at_nans ? made_nan(timeline.execution().wave(wave)) : std::nullopt)
            return stop;
        for (const ArmedTrap& armed : armed_) {
            if (std::optional<Stop> stop = armed.watch ? changed(armed, timeline, wave) : std::nullopt)
                return stop;
        }
        return std::nullopt;
    }

private:
    void arm_for(const Code& code) {
        code_ = &code;
        armed_.clear();
        for (const Trap& trap : traps_.list) {
            if (std::optional<ArmedTrap> armed = trap.is_enabled ? arm(trap, code) : std::nullopt)
                armed_.push_back(std::move(*armed));
        }
    }

    // A wave that passes through a line with no lane active has not run it, as the source sees things.
    std::optional<Stop> breaks(const ArmedTrap& armed, const Timeline& timeline, uint32_t wave) const {
        const Execution& execution = timeline.execution();
        const Instruction& next = execution.next(wave);
        const bool at_line = armed.line == next.line && execution.starts_line(wave) && exec_ != 0;
        if (!at_line && armed.instruction != next.index)
            return std::nullopt;
        const WaveNotes& notes = execution.notes(wave);
        const uint32_t visit = 1 + (at_line ? notes.line_visits[next.line] : notes.visits[next.index]);
        const LaneMask lanes = armed.condition.is_empty() ? 0 : armed.condition.holds(timeline, wave, exec_);
        if (visit < armed.trap->first_visit || (lanes == 0 && !armed.condition.is_empty()))
            return std::nullopt;
        const std::string where =
            lanes == 0 ? "" : std::format(": {} in {}", armed.trap->condition, format_lanes(lanes));
        return Stop{std::format("Breakpoint at {}, visit {}{}.", describe(armed.trap->site), visit, where), lanes};
    }

    static void remember(ArmedTrap& armed, const Timeline& timeline, uint32_t wave) {
        if (!is_watching(*armed.watch, timeline, wave))
            return;
        if (armed.watch->place.belongs_to_wave())
            armed.old_values = timeline.execution().whole_row(wave, armed.watch->place);
        else
            armed.old_bits = timeline.read(armed.watch->place);
    }

    std::optional<Stop> changed(const ArmedTrap& armed, const Timeline& timeline, uint32_t wave) const {
        const OnChange& watch = *armed.watch;
        if (!is_watching(watch, timeline, wave))
            return std::nullopt;
        const auto stop = [&](uint64_t from, uint64_t to, const std::string& where, LaneMask lanes) {
            return Stop{std::format("{} went from {} to {}{}.", watch.name, format_value(from, watch.type),
                                    format_value(to, watch.type), where),
                        lanes, watch.place, true};
        };
        if (!watch.place.belongs_to_wave()) {
            const uint64_t bits = timeline.read(watch.place);
            const bool stops = bits != armed.old_bits && armed.condition.holds(timeline, wave, exec_) != 0;
            return stops ? std::optional(stop(armed.old_bits, bits, "", 0)) : std::nullopt;
        }
        const WideLaneValues values = timeline.execution().whole_row(wave, watch.place);
        LaneMask lanes = 0;
        for (unsigned lane = 0; lane < wave_size; ++lane)
            lanes |= values[lane] != armed.old_values[lane] ? lane_bit(lane) & watch.lanes : 0;
        if (lanes = armed.condition.holds(timeline, wave, lanes); lanes == 0)
            return std::nullopt;
        const int first = std::countr_zero(lanes);
        if (!watch.place.has_lanes())
            return stop(armed.old_values[first], values[first], "", 0);
        return stop(armed.old_values[first], values[first], std::format(" in lane {}", first), lanes);
    }

    std::optional<Stop> made_nan(const WaveReader& wave) const {
        for (const Access& access : accesses_) {
            const bool is_float = access.type == ValueType::f32 || access.type == ValueType::f64;
            if (const LaneMask lanes = access.writes && is_float ? nan_lanes(access, wave) : 0; lanes != 0)
                return Stop{std::format("This instruction leaves a NaN in {} in {}.",
                                        code_->register_name(access.first, access.count), format_lanes(lanes)),
                            lanes, access.first};
        }
        return std::nullopt;
    }

    const Traps& traps_;
    std::optional<uint32_t> only_wave_;
    const Code* code_ = nullptr;
    std::vector<ArmedTrap> armed_;
    Moment moment_; // these three are from before the instruction
    LaneMask exec_ = 0;
    std::vector<Access> accesses_;
};

}

Stop stop_at(const sim::Finding& finding) {
    return {.reason = std::format("{}: {}.", name_of(finding.rule), finding.message),
            .lanes = finding.lanes,
            .is_finding = true};
}

std::unique_ptr<Probe> trap_probe(const Traps& traps, std::optional<uint32_t> only_wave) {
    return std::make_unique<TrapProbe>(traps, only_wave);
}

}
