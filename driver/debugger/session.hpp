#pragma once

#include "driver/debugger/view/view.hpp"

namespace lanewise::driver {
struct MomentName;
struct Parting;
}

namespace lanewise::debugger {

// The debugger's model: commands in, views out. It follows one wave at a time, and the workgroup's other waves run as
// their turns come. A command that cannot be done throws an InputError and changes nothing. One that `control`
// interrupts throws Interrupted, except that a run ends where it has come to.
class Session {
public:
    Session(const std::string& path, const OpenOptions& options, Control& control,
            size_t checkpoint_budget = Timeline::default_budget);

    std::shared_ptr<const View> view() const { return view_; }
    size_t checkpoint_bytes() const { return timeline_.checkpoint_bytes(); }

    void step_instruction(Direction direction);
    void step_line(Direction direction);
    void run(Direction direction);                          // to a trap, or the end of the job
    void run_to(const TrapSite& site, Direction direction); // in this wave, past all traps
    void go_to(Moment moment);
    void go_to_named(const driver::MomentName& moment);
    void go_to_finding(const TimedFinding& finding);
    void go_to_nth_finding(size_t number);         // counting from 1. It runs ahead until it has found so many
    void go_to_cause(const TimedFinding& finding); // the earlier of its two instructions
    void go_to_parting(const driver::Parting& parting);
    void pick_wave(uint32_t wave); // at the same time, or at its start if it has ended

    // These stop where all is computed: at the last export, or for a pixel that is discarded, there. A pixel's fragment
    // is the last that is written, as far as is known. In an image that no draw writes, it is the last store.
    void go_to_pixel(const driver::Buffer* image, Pixel pixel);
    void go_to_fragment(const Fragment& fragment);
    void go_to_corner(const Corner& corner);

    // With a profile of this code, each view has a clock. The steps are of the followed wave.
    void set_profile(std::shared_ptr<const Profile> profile);
    void go_to_cycle(uint64_t group, uint32_t wave, Cycle cycle);
    void step_cycle(Direction direction);
    void step_event(Direction direction); // to where it does something else, or a load returns

    // Goes back to the instruction that made a value.
    void find_writer(Place place, unsigned lane, const std::string& name);
    void find_last_writer(Place place, const std::string& name); // of memory, in the whole run

    void edit(Place place, LaneMask lanes, uint64_t bits);
    void undo_edits();

    void set_trap(Trap trap); // replaces any at its site
    void toggle_trap(const TrapSite& site);
    void set_stops(bool at_findings, bool at_nans);

    // Takes over what another compilation of the job still means here: line breakpoints, and the wave and its line.
    void resume_from(const View& other);

    // Runs ahead to learn the run's findings and results. Any command may follow an interruption.
    void survey();

private:
    const WaveState& now() const { return *view_->now; }

    std::optional<Hit> search_from_now(Probe& probe, Direction direction, Reach reach);
    std::optional<Hit> find_trap(Direction direction);
    bool has_traps_beyond_workgroup() const;
    const TimedFinding* finding_beyond_workgroup(Direction direction);
    void run_to_end(Direction direction);

    void arrive(const Hit& hit, std::shared_ptr<const WaveState> before = nullptr);
    void arrive(Moment moment, Stop stop, std::shared_ptr<const WaveState> before = nullptr);
    View view_at(const Hit& hit, std::shared_ptr<const WaveState> before);
    std::shared_ptr<const MemoryUse> nearest_use(const View& view, bool of_image,
                                                 const std::shared_ptr<const MemoryUse>& known);
    std::optional<Hit> last_hit_in(uint64_t group, Probe& probe);
    void go_to_export(uint64_t group, Stop stop);
    const Clock& clock() const;
    void add_timing(View& view);
    void publish(View view);

    Control& control_;
    Timeline timeline_;
    Traps traps_;
    std::shared_ptr<const History> history_;
    std::shared_ptr<const Profile> profile_;
    std::map<const Code*, std::shared_ptr<const Heat>> heats_;
    std::optional<Cycle> cycle_; // if the last move was to one
    std::shared_ptr<const View> view_;
};

}
