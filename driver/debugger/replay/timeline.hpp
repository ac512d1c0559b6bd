#pragma once

#include "driver/debugger/replay/checkpoints.hpp"
#include "driver/debugger/replay/debuggee.hpp"
#include "driver/debugger/replay/memory_use.hpp"

namespace lanewise::debugger {

// A change that the user made. Every replay makes it again on coming to its time.
struct Edit {
    Time time;
    uint32_t wave = 0;
    Place place;
    LaneMask lanes = all_lanes;
    uint64_t bits = 0;
};

// The first occurrence of a finding.
struct TimedFinding {
    sim::Finding finding;
    Moment moment;
};

// What became of a pixel wave's pixels.
struct PixelFates {
    LaneMask valid = 0; // not discarded
    LaneMask written = 0;
};

// What is known of the whole run, as far as anything has run it.
struct Survey {
    Time frontier;
    bool is_complete = false;
    std::vector<TimedFinding> findings;
    std::string stop_reason; // why the run ends early
    std::vector<driver::Failure> failures;
    std::shared_ptr<const Snapshot> memory; // at or near the frontier
    // By pixel wave. Only those before the frontier may be read: the rest are still being written.
    std::shared_ptr<const std::vector<PixelFates>> fates;

    bool has_passed(uint64_t group) const { return group < frontier.group || (is_complete && stop_reason.empty()); }
};

// A job's whole run, in which any time can be reached: by restoring a checkpoint, running the workgroups in between at
// full speed, and watching only the last. All that moves it may throw Interrupted, after which it must seek again.
//
// A pixel wave that the survey has yet to reach, and that cannot depend on others, is run at once. The timeline is then
// *ahead*: all is as it will be, except that the targets lack the pixels of the waves that were left out.
class Timeline {
public:
    static constexpr size_t default_budget = size_t{256} << 20;

    Timeline(const std::string& path, const OpenOptions& options, Control& control, size_t budget = default_budget);

    const std::shared_ptr<const Debuggee>& debuggee() const { return debuggee_; }
    const Survey& survey() const { return survey_; }
    const std::vector<Edit>& edits() const { return edits_; }
    size_t checkpoint_bytes() const { return checkpoints_.bytes(); }
    Time time() const { return time_; }
    bool is_ahead() const { return is_ahead_; }
    const Execution& execution() const { return *execution_; }
    Moment moment_of(uint32_t wave) const { return {time_.group, wave, execution_->stepper().progress(wave).steps}; }

    // A target past the end of its wave, its workgroup or the run gives that end.
    void seek(Time target);
    void seek(Moment target);

    bool group_is_over() const;
    bool step();              // false if the workgroup is over
    bool next_group();        // from the end of one; false if the run is over
    MemoryUse step_and_tap(); // a step, and what it reaches

    // Called at each tick on the way to `time`, it leaves checkpoints close before that, whatever they cost.
    void prepare_to_step_back_from(Time time);

    // Where a replay of the instructions just before `time` would start.
    Time checkpoint_before(Time time) const;

    uint64_t read(Place place) const; // from LDS or memory
    std::shared_ptr<const Snapshot> snapshot();

    // At the present time. Later edits belonged to another future, and are dropped.
    void edit(uint32_t wave, Place place, LaneMask lanes, uint64_t bits);
    void undo_edits();

    // Takes the survey through one more workgroup. The timeline must seek afterwards.
    void extend_survey();
    void picture_survey(); // gives it its memory, straight after that

    // The last workgroup that changes a place in memory. The timeline must seek afterwards.
    std::optional<uint64_t> last_group_to_change(Place place);

private:
    void restore(const Checkpoint& checkpoint);
    void reach_group(Time target);
    bool can_leap_to(uint64_t group) const;
    bool is_at_frontier() const { return time_ == survey_.frontier && !survey_.is_complete; }
    void start_survey();
    void open_group();
    bool skip_group();
    void run_to_end(sim::Stepper& stepper);
    bool close_group(const sim::Stepper& stepper);
    void finish_step(const Debuggee::Step& step, bool is_new);
    void conclude(const sim::Stepper& stepper);
    void add_checkpoint();
    void move_to(uint64_t tick, sim::Stepper& stepper);
    void note(sim::Finding finding);
    void finish_pixels(const sim::Stepper& stepper, bool is_new);
    void list_findings();
    void apply_edits(sim::Stepper& stepper);
    void forget_from(Time time);
    void report_progress() const;
    std::span<char> bytes_at(Place place, const sim::Stepper* stepper) const; // only LDS needs one
    sim::Stepper& stepper_for(sim::Fidelity fidelity);

    Control& control_;
    std::unique_ptr<sim::Memory> memory_;
    std::shared_ptr<const Debuggee> debuggee_;
    MemoryTap tap_;
    sim::Options tapped_options_;
    std::map<std::pair<const Debuggee::Step*, sim::Fidelity>, std::unique_ptr<sim::Stepper>> steppers_;
    Checkpoints checkpoints_;
    std::vector<Edit> edits_; // in order of time
    Survey survey_;
    std::vector<TimedFinding> all_findings_; // with those that only follow from others
    std::shared_ptr<std::vector<PixelFates>> fates_;
    sim::BufferLogs buffer_logs_; // of the step that the frontier is in
    uint64_t last_group_ = 0;
    std::optional<Time> refusal_; // of an instruction that is not simulated
    std::string refusal_reason_;

    Time time_;
    std::optional<Execution> execution_; // empty between workgroups
    bool is_lost_ = false;               // the state is that of no time
    bool is_ahead_ = false;
    std::shared_ptr<const Snapshot> snapshot_;
    bool has_stored_ = false; // since that snapshot
    uint64_t spacing_ = 0;    // in ticks, between a workgroup's checkpoints
    uint64_t ticks_since_checkpoint_ = 0;
};

}
