// How what waves do with their cycles is shown, wherever it is.

#pragma once

#include "gui/state.hpp"

namespace lanewise::gui {

using debugger::Activity;
using ActivityCycles = sim::timing::Per<Activity>;

// Activities that are alike share a colour.
Colour colour_of(Activity activity);
void draw_activity_legend(Box row); // as far as there is room

// The whole bar, shared among the activities.
void draw_activity_bar(Box box, const ActivityCycles& cycles);
// A row for each of the largest.
void list_activities(Box& column, const ActivityCycles& cycles, size_t most);

// The activity that takes most cycles, other than issuing, if it takes more than that does.
std::optional<Activity> main_stall(const ActivityCycles& cycles);

inline bool shows_heat(const State& state) { return state.purpose == Purpose::profile && state.view().heat; }

// The share of a shader's cycles that a line or an instruction takes, at the right of its row.
void draw_heat(Box& row, const sim::timing::InstructionCounters& counters, uint64_t hottest, uint64_t all);

}
