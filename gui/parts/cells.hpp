#pragma once

#include "gui/state.hpp"

// How one value is marked and selected, wherever it is shown.
namespace lanewise::gui {

struct CellMarks {
    bool is_inactive = false;
    bool is_changed = false;
    bool is_in_flight = false;
    bool is_picked = false;
    bool is_undefined = false;
    bool is_misread = false; // undefined, and about to be read

    bool operator==(const CellMarks&) const = default;
};

void draw_cell(Box box, std::string_view value, Colour ground, CellMarks marks, Font font = Font::mono,
               Align align = Align::centre);

// A click selects the value, a right click opens its menu, and a double click edits it.
void select_on_click(State& state, Touch mouse, const Selection& value, unsigned lane);

// Samples of the marks, with their names, as far as the row has room.
void draw_legend(Box row);

}
