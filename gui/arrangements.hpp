#pragma once

#include "gui/panels/panel.hpp"

// Which panels go where, for each purpose and for a lesson's stop.
namespace lanewise::gui {

// Either two halves, or a stack of panels.
struct Pane {
    std::string name;
    std::vector<std::string_view> panels;
    std::vector<Pane> halves;
    bool is_side_by_side = false;
    float share = 0; // of the first half
};

Pane present_arrangement(const State& state, Box box);

// Turns to the first arrangement that has this panel, unless the present one does.
void make_room_for(State& state, std::string_view panel, Box box);

}
