#include "driver/debugger/session.hpp"

#include "driver/debugger/line_diff.hpp"
#include "driver/debugger/stops/condition.hpp"
#include "driver/debugger/stops/probes.hpp"

#include <algorithm>

namespace lanewise::debugger {
namespace {

constexpr std::chrono::milliseconds time_between_reports{100}; // of the survey
constexpr uint64_t furthest_use = 4096;                        // in steps

// Where a line is now that its file has been read again.
AtLine follow(AtLine at, const Debuggee& before, const Debuggee& after) {
    const auto lines_in = [&](const Debuggee& debuggee) {
        for (const Debuggee::Step& step : debuggee.steps()) {
            if (const auto file = std::ranges::find(step.code->files, at.path, &SourceFile::path);
                file != step.code->files.end())
                return std::vector<std::string_view>(file->lines.begin(), file->lines.end());
        }
        return std::vector<std::string_view>();
    };
    at.line = follow_line(at.line, diff_lines(lines_in(before), lines_in(after)));
    return at;
}

bool has_breakpoint_code(const TrapSite& site, const Debuggee& debuggee) {
    const auto* at = std::get_if<AtLine>(&site);
    return !at || std::ranges::any_of(debuggee.steps(), [&](const Debuggee::Step& step) {
        return step.code->find_line(at->path, at->line).has_value();
    });
}

}

Session::Session(const std::string& path, const OpenOptions& options, Control& control, size_t checkpoint_budget)
    : control_(control), timeline_(path, options, control, checkpoint_budget) {
    arrive(Hit{});
}

void Session::step_instruction(Direction direction) {
    Moment target = now().moment;
    if (direction == Direction::backward && target.step == 0)
        throw InputError({}, "this wave is at its start");
    if (direction == Direction::forward && now().has_ended())
        throw InputError({}, "this wave has ended");
    target.step += direction == Direction::forward ? 1 : -1;
    arrive(target, {}, direction == Direction::forward ? view_->now : nullptr);
}

void Session::step_line(Direction direction) {
    const bool is_forward = direction == Direction::forward;
    if (!view_->code().has_lines() || (is_forward ? now().has_ended() : now().moment.step == 0))
        return step_instruction(direction);
    // While other waves have their turns, this one stands before the instruction that it will run next.
    timeline_.seek(now().moment);
    const uint32_t wave = now().moment.wave;
    const Time from = is_forward ? std::max(timeline_.time(), now().time) : std::min(timeline_.time(), now().time);
    if (const std::optional<Hit> hit = search(timeline_, *line_probe(wave), from, wave, direction, Reach::workgroup))
        arrive(*hit, is_forward ? view_->now : nullptr);
    else
        go_to({from.group, wave, is_forward ? Time::last : 0});
}

std::optional<Hit> Session::search_from_now(Probe& probe, Direction direction, Reach reach) {
    return search(timeline_, probe, now().time, now().moment.wave, direction, reach);
}

void Session::run(Direction direction) {
    try {
        if (const std::optional<Hit> hit = find_trap(direction))
            return arrive(*hit);
        if (const TimedFinding* finding = finding_beyond_workgroup(direction))
            return go_to_finding(TimedFinding(*finding));
        run_to_end(direction);
    } catch (const Interrupted&) {
        control_.interrupt = false;
        const Time reached = timeline_.time();
        const Time near = reached.group == now().time.group
                              ? timeline_.checkpoint_before({reached.group, reached.tick + 1})
                              : Time{reached.group, 0};
        timeline_.seek(direction == Direction::forward ? std::max(near, now().time) : std::min(near, now().time));
        arrive({timeline_.time(), timeline_.execution().stepper().current_wave(), {"Paused."}});
    }
}

// Watching every instruction is several times slower than running, so it is done only where a trap may be met.
std::optional<Hit> Session::find_trap(Direction direction) {
    while (traps_.at_findings && timeline_.survey().frontier < now().time && !timeline_.survey().is_complete)
        timeline_.extend_survey();
    return search_from_now(*trap_probe(traps_), direction,
                           has_traps_beyond_workgroup() ? Reach::job : Reach::workgroup);
}

bool Session::has_traps_beyond_workgroup() const {
    return traps_.at_nans || std::ranges::any_of(traps_.list, [&](const Trap& trap) {
               const auto* watch = std::get_if<OnChange>(&trap.site);
               return trap.is_enabled &&
                      (!watch || watch->place.kind == Place::Kind::memory || watch->group != now().time.group);
           });
}

const TimedFinding* Session::finding_beyond_workgroup(Direction direction) {
    const uint64_t group = now().time.group;
    const auto nearest = [&]() -> const TimedFinding* {
        const TimedFinding* best = nullptr;
        for (const TimedFinding& each : timeline_.survey().findings) {
            if (direction == Direction::backward ? each.moment.group < group : each.moment.group > group && !best)
                best = &each;
        }
        return traps_.at_findings ? best : nullptr;
    };
    while (direction == Direction::forward && !nearest() && !timeline_.survey().is_complete)
        timeline_.extend_survey();
    return nearest();
}

void Session::run_to_end(Direction direction) {
    if (direction == Direction::backward)
        return arrive({{}, 0, {"This is the start of the run."}});
    timeline_.seek(Time{Time::last, Time::last});
    const std::string& reason = timeline_.survey().stop_reason;
    arrive({timeline_.time(),
            timeline_.execution().stepper().current_wave(),
            {reason.empty() ? "The run has finished." : std::format("The run ends here: {}.", reason)}});
}

void Session::run_to(const TrapSite& site, Direction direction) {
    const Traps only{{{site}}, false};
    std::optional<Hit> hit = search_from_now(*trap_probe(only, now().moment.wave), direction, Reach::workgroup);
    if (!hit)
        throw InputError({}, "this wave {} {}",
                         direction == Direction::forward ? "will not come to" : "has not been at", describe(site));
    hit->stop = {};
    arrive(*hit);
}

void Session::go_to(Moment moment) {
    if (moment.group >= view_->debuggee->group_count())
        throw InputError({}, "the last workgroup is number {}", view_->debuggee->group_count() - 1);
    arrive(moment, {});
}

void Session::go_to_finding(const TimedFinding& finding) { arrive(finding.moment, stop_at(finding.finding)); }

void Session::pick_wave(uint32_t wave) {
    if (wave >= now().waves.size())
        throw InputError({}, "this workgroup's last wave is number {}", now().waves.size() - 1);
    if (cycle_ && view_->clock && profile_->wave_of(now().time.group, wave))
        return go_to_cycle(now().time.group, wave, *cycle_);
    if (now().waves[wave].progress.status == sim::WaveStatus::ended)
        return arrive({now().time.group, wave, 0}, {"That wave had ended, so this is its start."});
    arrive({now().time, wave});
}

void Session::find_writer(Place place, unsigned lane, const std::string& name) {
    const uint32_t wave = now().moment.wave;
    const Reach reach = place.kind == Place::Kind::memory ? Reach::job : Reach::workgroup;
    const std::string what = place.has_lanes() ? std::format("{} in lane {}", name, lane) : name;
    std::optional<Hit> hit = search_from_now(*writer_probe(wave, place, lane), Direction::backward, reach);
    if (hit)
        hit->stop.reason = std::format("This instruction wrote {}.", what);
    for (const Edit& edit : timeline_.edits()) {
        const bool is_in_reach =
            (reach == Reach::job || edit.time.group == now().time.group) && edit.time <= now().time;
        const bool is_same =
            edit.place == place && has_lane(edit.lanes, lane) && (!place.is_register() || edit.wave == wave);
        if (is_in_reach && is_same && (!hit || edit.time > hit->time))
            hit = Hit{edit.time, edit.wave, {std::format("You edited {} here.", what)}};
    }
    if (!hit)
        throw InputError({}, "nothing has {} {} since the {} started", place.belongs_to_wave() ? "written" : "changed",
                         what,
                         reach == Reach::job       ? "job"
                         : place.belongs_to_wave() ? "wave"
                                                   : "workgroup");
    arrive(*hit);
}

void Session::edit(Place place, LaneMask lanes, uint64_t bits) {
    timeline_.seek(now().time);
    timeline_.edit(now().moment.wave, place, lanes, bits);
    history_.reset();
    arrive({now().time, now().moment.wave, {"Edited. The run goes on from here with the new value."}}, view_->now);
}

void Session::undo_edits() {
    timeline_.undo_edits();
    history_.reset();
    arrive(now().moment, {"The edits are undone."});
}

void Session::set_trap(Trap trap) {
    if (!has_breakpoint_code(trap.site, *view_->debuggee))
        throw InputError({}, "there is no code at or after {}", describe(trap.site));
    const Trap* known = traps_.find(trap.site);
    if (!known || known->condition != trap.condition)
        Condition::check(trap.condition, view_->code());
    if (known)
        traps_.list[size_t(known - traps_.list.data())] = std::move(trap);
    else
        traps_.list.push_back(std::move(trap));
    publish(*view_);
}

void Session::toggle_trap(const TrapSite& site) {
    if (std::erase_if(traps_.list, [&](const Trap& trap) { return trap.site == site; }) == 0)
        return set_trap({site});
    publish(*view_);
}

void Session::set_stops(bool at_findings, bool at_nans) {
    traps_.at_findings = at_findings;
    traps_.at_nans = at_nans;
    publish(*view_);
}

void Session::resume_from(const View& other) {
    traps_ = other.traps;
    std::erase_if(traps_.list, [](const Trap& trap) { return !std::holds_alternative<AtLine>(trap.site); });
    for (Trap& trap : traps_.list)
        trap.site = follow(std::get<AtLine>(trap.site), *other.debuggee, *view_->debuggee);
    const Moment moment = other.now->moment;
    arrive(Moment{std::min(moment.group, view_->debuggee->group_count() - 1), moment.wave, 0}, {});
    if (other.now->has_ended())
        return go_to({now().moment.group, now().moment.wave, Time::last});
    if (other.next().exports && view_->step().draw)
        return go_to_export(now().moment.group, {});
    if (moment.step == 0 || other.line() == 0)
        return;
    const SourceLine line = other.code().lines[other.line()];
    const bool is_entering = !other.last() || other.last()->line != other.line();
    const uint32_t visit = other.now->line_visits[other.line()] + (is_entering ? 1 : 0);
    for (const uint32_t first_visit : {visit, 1U}) {
        const Traps only{{{follow({other.code().files[line.file].path, line.line}, *other.debuggee, *view_->debuggee),
                           "", first_visit}},
                         false};
        if (const auto hit =
                search_from_now(*trap_probe(only, now().moment.wave), Direction::forward, Reach::workgroup))
            return arrive({hit->time, hit->wave});
    }
}

void Session::survey() {
    const auto deadline = std::chrono::steady_clock::now() + time_between_reports;
    while (!timeline_.survey().is_complete) {
        const size_t known = timeline_.survey().findings.size();
        timeline_.extend_survey();
        if (timeline_.survey().findings.size() != known || std::chrono::steady_clock::now() > deadline) {
            timeline_.picture_survey();
            break;
        }
    }
    if (!now().is_ahead || !timeline_.survey().has_passed(now().time.group))
        return publish(*view_);
    View caught_up = view_at({now().time, now().moment.wave, view_->stop}, nullptr);
    caught_up.arrival = view_->arrival;
    publish(std::move(caught_up));
}

void Session::arrive(Moment moment, Stop stop, std::shared_ptr<const WaveState> before) {
    timeline_.seek(moment);
    if (timeline_.time().group != moment.group)
        throw InputError({}, "the run ends in workgroup {}, before that one", timeline_.time().group);
    arrive({timeline_.time(), std::min(moment.wave, timeline_.execution().wave_count() - 1), std::move(stop)},
           std::move(before));
}

void Session::arrive(const Hit& hit, std::shared_ptr<const WaveState> before) {
    View view = view_at(hit, std::move(before));
    cycle_.reset();
    publish(std::move(view));
}

// The next instruction's, or else the latest, or else the first to come. A scalar load counts only while it is next.
std::shared_ptr<const MemoryUse> Session::nearest_use(const View& view, bool of_image,
                                                      const std::shared_ptr<const MemoryUse>& known) {
    using enum Instruction::Reaches;
    const Moment now = view.now->moment;
    for (const uint64_t stride : {~uint64_t{0}, uint64_t{1}}) {
        for (uint64_t look = view.now->has_ended() ? 1 : 0;
             look < furthest_use && view.wave_history().at(now.step + look * stride); ++look) {
            const Moment moment{now.group, now.wave, now.step + look * stride};
            const Instruction::Reaches reaches =
                view.code().instructions[view.wave_history().at(moment.step)->instruction].reaches;
            if (reaches < (of_image ? image : look == 0 ? constants : lds))
                continue;
            if (known && known->moment == moment && timeline_.edits().empty() && view_->edit_count == 0)
                return known;
            timeline_.seek(moment);
            return std::make_shared<const MemoryUse>(timeline_.step_and_tap());
        }
    }
    return nullptr;
}

// Unless told otherwise, what counts as changed is what the wave's last instruction did.
View Session::view_at(const Hit& hit, std::shared_ptr<const WaveState> before) {
    timeline_.seek(hit.time);
    View view{.debuggee = timeline_.debuggee(),
              .now = std::make_shared<const WaveState>(timeline_, hit.wave),
              .stop = hit.stop,
              .arrival = view_ ? view_->arrival + 1 : 0};
    if (const Moment moment = view.now->moment; !before && moment.step != 0) {
        timeline_.seek(Moment{moment.group, moment.wave, moment.step - 1});
        before = std::make_shared<const WaveState>(timeline_, hit.wave);
    }
    view.before = before ? std::move(before) : view.now;
    if (!history_ || !history_->suits(view.now->time))
        history_ = std::make_shared<const History>(timeline_, view.now->time);
    view.history = history_;
    view.annotate();
    view.memory_use = nearest_use(view, false, view_ ? view_->memory_use : nullptr);
    view.lookup = nearest_use(view, true, view_ ? view_->lookup : nullptr);
    if (const auto& place = view.stop.place; place && !place->belongs_to_wave() && view.memory_use)
        view.stop.lanes = view.memory_use->lanes_at(*place);
    return view;
}

void Session::publish(View view) {
    view.traps = traps_;
    view.survey = timeline_.survey();
    view.edit_count = timeline_.edits().size();
    add_timing(view);
    view_ = std::make_shared<const View>(std::move(view));
}

}
