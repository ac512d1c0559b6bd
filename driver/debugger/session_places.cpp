// The commands that go to where something was made: a pixel, a vertex, a result, or the cause of a finding.

#include "driver/debugger/session.hpp"
#include "driver/debugger/stops/probes.hpp"
#include "driver/run/moment.hpp"
#include "driver/tools/diff/diff.hpp"

#include <algorithm>

namespace lanewise::debugger {

std::optional<Hit> Session::last_hit_in(uint64_t group, Probe& probe) {
    timeline_.seek(Time{group, Time::last});
    if (timeline_.time().group != group)
        throw InputError({}, "the run ends before that, in workgroup {}", timeline_.time().group);
    return search(timeline_, probe, timeline_.time(), 0, Direction::backward, Reach::workgroup);
}

void Session::go_to_export(uint64_t group, Stop stop) {
    const std::optional<Hit> hit = last_hit_in(group, *export_probe());
    const Time time = hit ? hit->time : Time{group, Time::last};
    // The variable that was assigned last is mostly an output, and so the one to look at first.
    timeline_.seek(time);
    const std::vector<TrackedValue>& variables = timeline_.execution().notes(0).variables;
    if (const auto last = std::ranges::max_element(variables, {}, &TrackedValue::last_step); last != variables.end())
        stop.place = {Place::Kind::variable, uint64_t(last - variables.begin())};
    arrive({time, 0, std::move(stop)});
}

void Session::go_to_pixel(const driver::Buffer* image, Pixel pixel) {
    const Debuggee& job = *view_->debuggee;
    if (image && (pixel.x >= image->image->size[0] || pixel.row >= image->image->size[1]))
        throw InputError({}, "there is no pixel ({}, {}) in '{}', which has {} x {}", pixel.x, pixel.row, image->name,
                         image->image->size[0], image->image->size[1]);
    const auto draws_it = [&](const Debuggee::Step& step) { return step.draw && step.draw->draws_to(image->address); };
    if (image && std::ranges::none_of(job.steps(), draws_it))
        return find_last_writer(
            {Place::Kind::memory, address_of(*image, pixel), uint8_t(std::min(image->image->format.bytes(), 8U))},
            std::format("{}[{}, {}]", image->name, pixel.x, pixel.row));
    const std::vector<Fragment> fragments = fragments_at(job, image, pixel);
    if (fragments.empty())
        throw InputError({}, "no wave shades pixel ({}, {})", pixel.x, pixel.row);
    const bool is_in_doubt = fragments.size() > 1 && !job.step_of(fragments.back().group).draw->pipeline.tests_early;
    while (is_in_doubt && !timeline_.survey().has_passed(fragments.back().group) && !timeline_.survey().is_complete)
        timeline_.extend_survey();
    const auto written = std::find_if(fragments.rbegin(), fragments.rend(), [&](const Fragment& each) {
        return fate_of(each, job, timeline_.survey()) <= Fragment::Fate::written;
    });
    go_to_fragment(written == fragments.rend() ? fragments.back() : *written);
}

void Session::go_to_fragment(const Fragment& fragment) {
    const Pixel pixel = pixel_of(view_->debuggee->quads_of(fragment.group)[fragment.lane / 4], fragment.lane);
    const std::string start = std::format("Pixel ({}, {}) is lane {}.", pixel.x, pixel.row, fragment.lane);
    const LaneMask lanes = lane_bit(fragment.lane);
    if (const auto hit = search(timeline_, *discard_probe(fragment.lane), {fragment.group, 0}, 1, Direction::forward,
                                Reach::workgroup))
        return arrive({hit->time, 0, {start + " This instruction discards it.", lanes}});
    go_to_export(fragment.group, {start + " This is its export: step back, or ask who wrote a value.", lanes});
}

void Session::go_to_corner(const Corner& corner) {
    go_to_export(corner.group,
                 {std::format("Vertex {} is lane {}. This is its last export: step back, or ask who wrote a value.",
                              corner.id, corner.lane),
                  lane_bit(corner.lane)});
}

void Session::find_last_writer(Place place, const std::string& name) {
    const std::optional<uint64_t> group = timeline_.last_group_to_change(place);
    std::optional<Hit> hit = group ? last_hit_in(*group, *writer_probe(0, place, 0)) : std::nullopt;
    if (!hit)
        throw InputError({}, "no instruction of the whole run changes {}", name);
    hit->stop.reason = std::format("This instruction is the last to change {}.", name);
    arrive(*hit);
}

// A store of what is there already changes nothing, so the source's line has to stand in for it.
void Session::go_to_parting(const driver::Parting& parting) {
    const Debuggee& job = *view_->debuggee;
    const Place place{Place::Kind::memory, parting.address};
    const auto step = std::ranges::find(job.steps(), parting.step, &Debuggee::Step::index);
    const std::optional<uint64_t> group =
        step == job.steps().end() ? std::nullopt : job.group_of(*step, parting.workgroup);
    if (!parting.is_stored || !group)
        return find_last_writer(place, parting.place);
    const uint32_t wave = parting.invocation / wave_size;
    std::optional<Hit> hit = last_hit_in(*group, *writer_probe(wave, place, 0));
    const Traps line{{{AtLine{parting.where.file, parting.where.line}}}, false};
    hit = hit ? hit : last_hit_in(*group, *trap_probe(line, wave));
    const std::string reason = std::format("The source stores {} in {}, but the machine code leaves {}.", parting.meant,
                                           parting.place, parting.actual);
    arrive({hit ? hit->time : Time{*group, 0},
            hit ? hit->wave : wave,
            {reason, lane_bit(parting.invocation % wave_size), place, false, true}});
}

void Session::go_to_named(const driver::MomentName& moment) {
    const Debuggee& job = *view_->debuggee;
    for (const Debuggee::Step& step : job.steps()) {
        if (step.index != moment.step || (step.stage() == Stage::vertex) != moment.is_vertex)
            continue;
        if (const auto group = job.group_of(step, moment.workgroup);
            group && moment.wave < step.launch->waves_per_group())
            return go_to({*group, moment.wave, moment.instructions});
    }
    throw InputError({}, "the job has no wave for the moment {}", format_moment(moment));
}

void Session::go_to_nth_finding(size_t number) {
    while (view_->survey.findings.size() < number && !view_->survey.is_complete)
        survey();
    const std::vector<TimedFinding> findings = view_->survey.findings;
    if (findings.empty())
        throw InputError({}, "the run has no finding");
    if (findings.size() < number)
        throw InputError({}, "there is no finding {}: the run has {}", number, findings.size());
    go_to_finding(findings[number - 1]);
}

// The other party to a race or a divergent barrier is another wave, which may come to it earlier or later.
void Session::go_to_cause(const TimedFinding& timed) {
    const Debuggee::Step& step = view_->debuggee->step_of(timed.moment.group);
    const Traps only{{{AtInstruction{step.code.get(), timed.finding.cause_address.value()}}}, false};
    const bool is_own = timed.finding.rule != sim::Rule::race && timed.finding.rule != sim::Rule::barrier_divergence;
    timeline_.seek(timed.moment);
    const Time time = timeline_.time();
    const auto look = [&](std::optional<uint32_t> wave, Direction direction, Reach reach) {
        return search(timeline_, *trap_probe(only, wave), time, timed.moment.wave, direction, reach);
    };
    std::optional<Hit> hit = is_own ? look(timed.moment.wave, Direction::backward, Reach::workgroup) : std::nullopt;
    for (uint32_t wave = 0; !hit && wave < step.launch->waves_per_group(); ++wave)
        hit = wave == timed.moment.wave ? std::nullopt : look(wave, Direction::backward, Reach::workgroup);
    hit = hit ? hit : look(std::nullopt, Direction::backward, Reach::job);
    if (!hit)
        throw InputError({}, "no wave has run that instruction by then");
    hit->stop = {std::format("The other instruction of the {} finding, as it last ran before that.",
                             name_of(timed.finding.rule)),
                 is_own ? timed.finding.lanes : 0};
    arrive(*hit);
}

}
