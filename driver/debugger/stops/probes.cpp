#include "driver/debugger/stops/probes.hpp"

#include <algorithm>

namespace lanewise::debugger {
namespace {

class LineProbe final : public Probe {
public:
    explicit LineProbe(uint32_t wave) : wave_(wave) {}

    std::optional<Stop> before(const Timeline& timeline, uint32_t wave) override {
        return wave == wave_ && timeline.execution().starts_line(wave) ? std::optional(Stop{}) : std::nullopt;
    }

    std::optional<Stop> after(const Timeline& timeline, uint32_t wave) override {
        return wave == wave_ && timeline.execution().has_ended(wave) ? std::optional(Stop{.is_past = true})
                                                                     : std::nullopt;
    }

private:
    uint32_t wave_;
};

class DiscardProbe final : public Probe {
public:
    explicit DiscardProbe(unsigned lane) : lane_(lane) {}

    std::optional<Stop> after(const Timeline& timeline, uint32_t wave) override {
        return has_lane(timeline.execution().valid_pixels(wave), lane_) ? std::nullopt : std::optional(Stop{});
    }

private:
    unsigned lane_;
};

class ExportProbe final : public Probe {
    std::optional<Stop> before(const Timeline& timeline, uint32_t wave) override {
        return timeline.execution().next(wave).exports ? std::optional(Stop{}) : std::nullopt;
    }
};

class WriterProbe final : public Probe {
public:
    WriterProbe(uint32_t wave, Place place, unsigned lane) : wave_(wave), place_(place), lane_(lane) {}

    std::optional<Stop> before(const Timeline& timeline, uint32_t wave) override {
        const Execution& execution = timeline.execution();
        if (!place_.belongs_to_wave())
            old_bits_ = timeline.read(place_);
        else if (wave == wave_ && (place_.is_register() ? writes_register(execution) : assigns_variable(execution)))
            return Stop{.lanes = place_.has_lanes() ? lane_bit(lane_) : 0, .place = place_};
        return std::nullopt;
    }

    std::optional<Stop> after(const Timeline& timeline, uint32_t /*wave*/) override {
        return !place_.belongs_to_wave() && timeline.read(place_) != old_bits_ ? std::optional(Stop{.place = place_})
                                                                               : std::nullopt;
    }

private:
    bool writes_register(const Execution& execution) {
        resolve(execution.next(wave_).accesses, execution.wave(wave_), accesses_);
        return std::ranges::any_of(accesses_, [&](const Access& access) {
            return access.writes && access.covers(place_) && has_lane(access.lanes, lane_);
        });
    }

    bool assigns_variable(const Execution& execution) const {
        return has_lane(execution.stepper().exec(wave_), lane_) &&
               std::ranges::any_of(execution.next(wave_).assignments, [&](const DebugInfo::Assignment& assignment) {
                   return execution.assigned(assignment, wave_, lane_) == place_;
               });
    }

    uint32_t wave_;
    Place place_;
    unsigned lane_;
    uint64_t old_bits_ = 0;
    std::vector<Access> accesses_;
};

}

std::unique_ptr<Probe> line_probe(uint32_t wave) { return std::make_unique<LineProbe>(wave); }

std::unique_ptr<Probe> discard_probe(unsigned lane) { return std::make_unique<DiscardProbe>(lane); }

std::unique_ptr<Probe> export_probe() { return std::make_unique<ExportProbe>(); }

std::unique_ptr<Probe> writer_probe(uint32_t wave, Place place, unsigned lane) {
    return std::make_unique<WriterProbe>(wave, place, lane);
}

}
