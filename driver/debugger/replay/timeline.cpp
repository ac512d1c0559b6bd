#include "driver/debugger/replay/timeline.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lanewise::debugger {
namespace {

constexpr uint64_t least_spacing = 8192;
constexpr uint64_t bytes_copied_per_tick = 512; // in the time that one watched instruction takes
constexpr uint64_t unwatched_speed_up = 8;
constexpr uint64_t ticks_between_reports = 1024;
constexpr uint64_t unwatched_chunk = 1 << 18;
constexpr uint64_t shortest_leap = 64; // in workgroups

bool is_same(const TimedFinding& a, const TimedFinding& b) {
    return a.moment == b.moment && a.finding.rule == b.finding.rule && a.finding.address == b.finding.address &&
           a.finding.cause_address == b.finding.cause_address;
}

uint64_t ticks_of(const sim::Stepper& stepper, uint32_t waves) {
    uint64_t ticks = 0;
    for (uint32_t wave = 0; wave < waves; ++wave)
        ticks += stepper.progress(wave).steps;
    return ticks;
}

}

Timeline::Timeline(const std::string& path, const OpenOptions& options, Control& control, size_t budget)
    : control_(control), memory_(std::make_unique<sim::Memory>()),
      debuggee_(std::make_shared<const Debuggee>(path, options, *memory_, control)), tapped_options_(options.simulator),
      checkpoints_(budget), last_group_(debuggee_->group_count() - 1),
      snapshot_(std::make_shared<const Snapshot>(*memory_, nullptr)) {
    tapped_options_.watcher = &tap_;
    start_survey();
    add_checkpoint();
    open_group();
}

void Timeline::seek(Time target) {
    reach_group(target);
    while (time_ < target && step()) {
    }
}

void Timeline::seek(Moment target) {
    target.wave = std::min(target.wave, debuggee_->step_of(target.group).launch->waves_per_group() - 1);
    const Time start = checkpoints_.before(target);
    if (is_lost_ || !execution_ || time_.group != target.group || time_ < start || !is_before(*execution_, target))
        seek(start);
    const auto has_arrived = [&] {
        return execution_->has_ended(target.wave) ||
               (!is_before(*execution_, target) && execution_->stepper().current_wave() == target.wave);
    };
    while (time_.group == target.group && !has_arrived() && step()) {
    }
}

// Leaves the timeline watching the target's workgroup, or the run's last, no later than the target.
void Timeline::reach_group(Time target) {
    target = std::min(target, Time{last_group_, Time::last});
    const Checkpoint& nearest = checkpoints_.at_or_before(target);
    if (is_lost_ || time_ > target || time_ < nearest.time || (is_ahead_ && time_.group != target.group))
        restore(nearest);
    const bool skips = time_.group < target.group;
    while (time_.group < target.group) {
        if (can_leap_to(target.group)) {
            execution_.reset();
            time_ = {target.group, 0};
            is_ahead_ = true;
        } else if (!skip_group()) {
            return reach_group(target);
        }
    }
    if (skips)
        add_checkpoint();
    if (!execution_)
        open_group();
}

bool Timeline::can_leap_to(uint64_t group) const {
    const Debuggee::Step& step = debuggee_->step_of(group);
    const auto is_on_the_way = [&](const Edit& edit) { return edit.time >= time_ && edit.time.group < group; };
    return step.is_independent && time_.group >= step.first_group && group - time_.group >= shortest_leap &&
           group > survey_.frontier.group && std::ranges::none_of(edits_, is_on_the_way);
}

void Timeline::restore(const Checkpoint& checkpoint) {
    checkpoint.memory->restore(*memory_, has_stored_ ? nullptr : snapshot_.get());
    snapshot_ = checkpoint.memory;
    has_stored_ = is_lost_ = is_ahead_ = false;
    time_ = checkpoint.time;
    ticks_since_checkpoint_ = 0;
    if (checkpoint.execution)
        execution_.emplace(*checkpoint.execution);
    else
        execution_.reset();
}

sim::Stepper& Timeline::stepper_for(sim::Fidelity fidelity) {
    const Debuggee::Step& step = debuggee_->step_of(time_.group);
    std::unique_ptr<sim::Stepper>& stepper = steppers_[{&step, fidelity}];
    if (!stepper)
        stepper = debuggee_->make_stepper(
            step, *memory_, fidelity == sim::Fidelity::every_step ? tapped_options_ : debuggee_->options().simulator,
            fidelity);
    debuggee_->start_group(time_.group, *stepper);
    return *stepper;
}

void Timeline::open_group() {
    const Debuggee::Step& step = debuggee_->step_of(time_.group);
    execution_.emplace(*step.code, stepper_for(sim::Fidelity::every_step).clone(), step.launch->waves_per_group());
    apply_edits(execution_->stepper());
    if (spacing_ == 0)
        spacing_ =
            std::max(least_spacing, std::bit_ceil((snapshot_->size() + execution_->bytes()) / bytes_copied_per_tick));
}

bool Timeline::group_is_over() const {
    return execution_->stepper().status() != sim::GroupStatus::running || time_ == refusal_;
}

bool Timeline::step() {
    if (group_is_over())
        return false;
    if (time_.tick % ticks_between_reports == 0)
        report_progress();
    try {
        execution_->stepper().keep_logs_in(is_at_frontier() ? &buffer_logs_ : nullptr);
        has_stored_ |= execution_->step().stores;
    } catch (const InputError& error) {
        refusal_ = time_;
        refusal_reason_ = error.what();
        last_group_ = time_.group;
        is_lost_ = true;
        seek(*refusal_);
        return false;
    }
    move_to(time_.tick + 1, execution_->stepper());
    // Only a store makes a checkpoint dear, since all of memory then has to be compared.
    if (time_.tick % (has_stored_ ? spacing_ : least_spacing) == 0)
        add_checkpoint();
    return true;
}

MemoryUse Timeline::step_and_tap() {
    const uint32_t wave = execution_->stepper().current_wave();
    MemoryUse use{moment_of(wave), execution_->next(wave).index};
    const std::unique_ptr<MemoryTap, void (*)(MemoryTap*)> tapping(&tap_, [](MemoryTap* tap) { tap->use = nullptr; });
    tap_.use = &use;
    step();
    return use;
}

bool Timeline::next_group() {
    // Whatever follows the draw may read its targets.
    if (const Time end = time_; is_ahead_ && end.group + 1 == debuggee_->step_of(end.group).end_group()) {
        while (survey_.frontier.group < end.group && !survey_.is_complete)
            extend_survey();
        is_lost_ = true;
        seek(end);
    }
    if (!close_group(execution_->stepper()))
        return false;
    open_group();
    return true;
}

// Runs the rest of a workgroup unwatched. Returns false if the run ends in it.
bool Timeline::skip_group() {
    const uint64_t group = time_.group;
    const bool is_edited = std::ranges::any_of(edits_, [&](const Edit& edit) { return edit.time.group == group; });
    sim::Stepper& stepper = execution_ ? execution_->stepper()
                                       : stepper_for(is_edited ? sim::Fidelity::every_step : sim::Fidelity::results);
    is_lost_ = has_stored_ = true;
    try {
        run_to_end(stepper);
    } catch (const InputError&) {
        stepper.take_findings();
        seek(Time{group, Time::last}); // to learn exactly where
        return next_group();
    }
    is_lost_ = false;
    const bool goes_on = close_group(stepper);
    is_lost_ = !goes_on;
    return goes_on;
}

// It pauses at each edit, and at the frontier so that no finding is counted twice.
void Timeline::run_to_end(sim::Stepper& stepper) {
    const uint32_t waves = debuggee_->step_of(time_.group).launch->waves_per_group();
    apply_edits(stepper);
    while (stepper.status() == sim::GroupStatus::running) {
        report_progress();
        Time pause{time_.group, time_.tick + unwatched_chunk};
        if (const auto edit = std::ranges::upper_bound(edits_, time_, {}, &Edit::time); edit != edits_.end())
            pause = std::min(pause, edit->time);
        if (survey_.frontier > time_)
            pause = std::min(pause, survey_.frontier);
        stepper.keep_logs_in(is_at_frontier() ? &buffer_logs_ : nullptr);
        stepper.advance(pause.tick - time_.tick);
        move_to(ticks_of(stepper, waves), stepper);
    }
}

void Timeline::move_to(uint64_t tick, sim::Stepper& stepper) {
    const bool is_new = is_at_frontier();
    std::vector<sim::Finding> findings = stepper.take_findings();
    // A dispatch's stepper reports these itself as it starts, but not if it is a checkpoint's copy.
    if (time_ == Time{debuggee_->step_of(time_.group).first_group, 0}) {
        for (sim::Finding& finding : stepper.findings_in_code()) {
            if (!std::ranges::contains(findings, finding))
                findings.push_back(std::move(finding));
        }
    }
    if (stepper.status() == sim::GroupStatus::finished)
        finish_pixels(stepper, is_new);
    ticks_since_checkpoint_ += tick - time_.tick;
    time_.tick = tick;
    for (sim::Finding& finding : findings) {
        if (is_new)
            note(std::move(finding));
    }
    if (is_new)
        survey_.frontier = time_;
    if (!edits_.empty())
        apply_edits(stepper);
}

// A wave's pixels reach their targets with its last instruction.
void Timeline::finish_pixels(const sim::Stepper& stepper, bool is_new) {
    const Debuggee::Step& step = debuggee_->step_of(time_.group);
    if (step.stage() != Stage::fragment)
        return;
    has_stored_ = true;
    const PixelFates fates{stepper.valid_pixels(0), debuggee_->finish_group(time_.group, stepper, *memory_)};
    if (is_new)
        (*fates_)[step.first_pixel_wave + time_.group - step.first_group] = fates;
}

// Leaves out those that `lanewise run` does.
void Timeline::list_findings() {
    survey_.findings.clear();
    for (const TimedFinding& timed : all_findings_) {
        const auto is_cause = [&](const TimedFinding& other) {
            return debuggee_->step_of(other.moment.group).code == debuggee_->step_of(timed.moment.group).code &&
                   follows_from(timed.finding, other.finding);
        };
        if (std::ranges::none_of(all_findings_, is_cause))
            survey_.findings.push_back(timed);
    }
}

void Timeline::note(sim::Finding finding) {
    for (TimedFinding& known : all_findings_) {
        const sim::Finding& first = known.finding;
        if (first.rule == finding.rule && first.address == finding.address &&
            first.cause_address == finding.cause_address &&
            debuggee_->step_of(known.moment.group).code == debuggee_->step_of(time_.group).code) {
            known.finding.count += finding.count;
            for (TimedFinding& listed : survey_.findings)
                listed.finding.count = is_same(listed, known) ? known.finding.count : listed.finding.count;
            return;
        }
    }
    const Moment moment{time_.group, finding.wave, finding.step};
    all_findings_.push_back({std::move(finding), moment});
    list_findings();
}

bool Timeline::close_group(const sim::Stepper& stepper) {
    const bool is_new = is_at_frontier();
    if (stepper.status() != sim::GroupStatus::finished || time_.group == last_group_) {
        last_group_ = time_.group;
        if (is_new)
            conclude(stepper);
        return false;
    }
    execution_.reset();
    if (const Debuggee::Step& step = debuggee_->step_of(time_.group); &step != &debuggee_->step_of(time_.group + 1))
        finish_step(step, is_new);
    time_ = {time_.group + 1, 0};
    if (is_new)
        survey_.frontier = time_;
    if (ticks_since_checkpoint_ >= spacing_ * unwatched_speed_up)
        add_checkpoint();
    return true;
}

void Timeline::finish_step(const Debuggee::Step& step, bool is_new) {
    is_lost_ = has_stored_ = true;
    const std::vector<driver::Failure> failures = debuggee_->finish_step(step, *memory_);
    is_lost_ = false;
    if (!is_new)
        return;
    survey_.failures.append_range(failures);
    buffer_logs_ = {};
}

void Timeline::conclude(const sim::Stepper& stepper) {
    if (stepper.status() == sim::GroupStatus::finished)
        finish_step(debuggee_->step_of(time_.group), true);
    else
        survey_.stop_reason = refusal_ ? refusal_reason_ : "a wave cannot go on from a finding";
    survey_.is_complete = true;
    picture_survey();
}

void Timeline::extend_survey() {
    const Time start{survey_.frontier.group, 0};
    if (is_lost_ || is_ahead_ || time_.group != start.group || time_ > survey_.frontier) {
        restore(checkpoints_.at_or_before(survey_.frontier));
        while (time_.group < start.group && skip_group()) {
        }
    }
    skip_group();
}

void Timeline::picture_survey() { survey_.memory = snapshot(); }

void Timeline::start_survey() {
    fates_ = std::make_shared<std::vector<PixelFates>>(debuggee_->pixel_wave_count());
    survey_ = {.memory = survey_.memory ? survey_.memory : snapshot_, .fates = fates_};
    all_findings_.clear();
    buffer_logs_ = {};
}

std::optional<uint64_t> Timeline::last_group_to_change(Place place) {
    restore(checkpoints_.at_or_before({}));
    std::optional<uint64_t> last;
    for (bool goes_on = true; goes_on;) {
        const uint64_t group = time_.group, before = read(place);
        goes_on = skip_group();
        last = read(place) != before ? group : last;
    }
    return last;
}

void Timeline::prepare_to_step_back_from(Time time) {
    if (time_.tick % least_spacing == 0 && time_.tick != 0 && time_ < time &&
        time.tick - time_.tick <= 2 * least_spacing)
        add_checkpoint();
}

void Timeline::add_checkpoint() {
    ticks_since_checkpoint_ = 0;
    if (!is_ahead_ && !checkpoints_.has(time_))
        checkpoints_.add(
            {time_, snapshot(), time_.tick == 0 ? nullptr : std::make_shared<const Execution>(*execution_)});
}

Time Timeline::checkpoint_before(Time time) const {
    return checkpoints_
        .at_or_before(time.tick != 0 ? Time{time.group, time.tick - 1} : Time{time.group - 1, Time::last})
        .time;
}

std::shared_ptr<const Snapshot> Timeline::snapshot() {
    if (std::exchange(has_stored_, false))
        snapshot_ = std::make_shared<const Snapshot>(*memory_, snapshot_.get());
    return snapshot_;
}

void Timeline::report_progress() const {
    control_.group.store(time_.group, std::memory_order_relaxed);
    control_.tick.store(time_.tick, std::memory_order_relaxed);
    control_.throw_if_interrupted();
}

std::span<char> Timeline::bytes_at(Place place, const sim::Stepper* stepper) const {
    if (place.kind == Place::Kind::lds) {
        const std::span<char> lds = const_cast<sim::Stepper*>(stepper)->edit_lds();
        return place.number + place.bytes <= lds.size() ? lds.subspan(place.number, place.bytes) : std::span<char>();
    }
    const sim::Region region = memory_->region_at(place.number);
    return region.bytes_from(place.number) >= place.bytes ? std::span(region.host(place.number), place.bytes)
                                                          : std::span<char>();
}

uint64_t Timeline::read(Place place) const {
    uint64_t bits = 0;
    std::ranges::copy(bytes_at(place, execution_ ? &execution_->stepper() : nullptr), reinterpret_cast<char*>(&bits));
    return bits;
}

void Timeline::apply_edits(sim::Stepper& stepper) {
    for (const Edit& edit : std::ranges::equal_range(edits_, time_, {}, &Edit::time)) {
        const auto number = uint32_t(edit.place.number);
        if (edit.place.kind == Place::Kind::scalar) {
            stepper.set_scalar(edit.wave, number, uint32_t(edit.bits));
        } else if (edit.place.kind == Place::Kind::vector) {
            stepper.set_vector(edit.wave, number, edit.lanes, uint32_t(edit.bits));
        } else {
            const std::span<char> bytes = bytes_at(edit.place, &stepper);
            std::copy_n(reinterpret_cast<const char*>(&edit.bits), bytes.size(), bytes.begin());
            has_stored_ = true;
        }
    }
}

void Timeline::edit(uint32_t wave, Place place, LaneMask lanes, uint64_t bits) {
    if (place.kind == Place::Kind::variable)
        throw InputError({}, "a variable is only a record of its assignments; edit the register that holds it");
    if (time_.group < debuggee_->first_editable_group())
        throw InputError({}, "no value can be edited before the last draw is rasterised, since its waves are worked "
                             "out only once; edit the source instead");
    if (place.is_register() ? !execution_->wave(wave).row(place) : bytes_at(place, &execution_->stepper()).empty())
        throw InputError({}, "there is no such place to edit");
    edits_.erase(std::ranges::upper_bound(edits_, time_, {}, &Edit::time), edits_.end());
    edits_.push_back({time_, wave, place, lanes, bits});
    forget_from(time_);
    apply_edits(execution_->stepper());
}

void Timeline::undo_edits() {
    if (edits_.empty())
        return;
    forget_from(edits_.front().time);
    edits_.clear();
    is_lost_ = true;
}

void Timeline::forget_from(Time time) {
    checkpoints_.drop_after_edit_at(time);
    start_survey();
    refusal_.reset();
    last_group_ = debuggee_->group_count() - 1;
}

}
