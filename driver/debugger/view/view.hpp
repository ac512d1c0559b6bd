#pragma once

#include "driver/debugger/analyses/profile.hpp"
#include "driver/debugger/stops/search.hpp"
#include "driver/debugger/stops/traps.hpp"
#include "driver/debugger/view/history.hpp"
#include "driver/debugger/view/wave_state.hpp"

// What the debugger shows. A view never changes, so one thread can read it while another works on the next.
namespace lanewise::debugger {

// A row of lanes with all that is to be said about it.
struct RowView {
    const LaneRow* row = nullptr;
    std::string name;
    std::string note; // a variable's function, or the variable that a register was last given
    ValueType type = ValueType::bits;
    LaneMask changed = 0; // by the step that led here
    LaneMask read = 0;    // these two by the next instruction
    LaneMask written = 0;
    LaneMask picked = 0;      // by the next instruction, or else by the last
    bool starts_mask = false; // it and the next SGPR were last written as a lane mask
};

// An SI memory operation that no wait has covered.
struct Pending {
    const Instruction* instruction = nullptr;
    si::Counter counter = si::Counter::vm;
    std::string effect;      // such as "loads v2"
    unsigned followers = 0;  // a wait for this limit covers it
    bool is_awaited = false; // by the next instruction
};

// The value of one operand in one lane.
struct OperandValue {
    std::string name;
    bool is_written = false;
    std::string value;
    std::string note;
};

// The followed wave on the timed chip.
struct Clock {
    const WaveTrace* wave = nullptr;
    Cycle cycle = 0;
    std::optional<sim::timing::Stretch> stretch; // none once it has left
    std::vector<Flight> in_flight;

    unsigned counter(si::Counter which) const;
};

struct View {
    const Debuggee::Step& step() const { return debuggee->step_of(now->time.group); }
    const Code& code() const { return *step().code; }
    const Instruction& next() const { return code().at(now->progress().pc); }
    const Instruction* last() const; // the one that the wave has just executed
    const WaveHistory& wave_history() const { return history->of(now->moment.wave); }

    // The line of the next instruction, or if that has none, of the nearest earlier one. An index into Code::lines.
    uint32_t line() const;

    const RowView* find(Place place) const;
    const RowView* find(std::string_view name) const; // a vector's name gives its first component
    std::optional<Place> first_store() const;         // the lowest byte of LDS or memory that the step to here changed
    std::vector<Pending> pending() const;
    std::vector<OperandValue> operands(const Instruction& instruction, size_t part, unsigned lane) const;

    // The next instruction if it is an ALU group, or else the one that the wave comes to next or came from.
    const Instruction* nearest_group() const;

    // The wave's nearest step, other than the present one, that reaches at least so far into memory.
    std::optional<Moment> next_to_reach(Instruction::Reaches least, Direction direction) const;

    // Asks for a value in each pixel, as it is at this point of the code. A part of a small vector brings the whole,
    // which can then be shown as a colour.
    FrameQuery query_over_frame(Place place, ValueType type, const std::string& name) const;

    // Fills in `rows`, `line_lanes`, `pick` and the masks from the rest.
    void annotate();

    std::shared_ptr<const Debuggee> debuggee;
    std::shared_ptr<const WaveState> now;
    std::shared_ptr<const WaveState> before; // the step that led here
    std::shared_ptr<const History> history;
    std::vector<RowView> rows;
    std::vector<std::optional<LaneMask>> line_lanes; // those that last ran each of Code::lines
    std::string pick;                                // which lane or register an instruction chooses, as a sentence
    std::vector<std::optional<LaneMask>> mask_lanes; // what each of the mask plan's masks last held
    std::optional<uint32_t> mask;                    // that the wave runs under
    std::shared_ptr<const MemoryUse> memory_use;     // of the next instruction, or else the nearest that has one
    std::shared_ptr<const MemoryUse> lookup;         // the same, among those that use the texture unit
    std::shared_ptr<const Profile> profile;          // these three need code that has been timed, and no edits
    std::shared_ptr<const Heat> heat;
    std::optional<Clock> clock;
    Stop stop;
    uint64_t arrival = 0; // counts the moves, so that a window knows when to follow

    Traps traps;
    Survey survey;
    size_t edit_count = 0;
    bool was_given_profile = false; // whether or not it suits this code
};

// Why a program has no source to show, and how to get it.
std::string missing_source_advice(const Debuggee::Step& step);

// Takes "12", for a line of the present shader, or "blur.frag:12" for one of any of the job's. Throws an InputError.
AtLine parse_line(std::string_view text, const View& view);

}
