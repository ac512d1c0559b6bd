#pragma once

#include "gui/state.hpp"

namespace lanewise::gui {

// State::editing, in the source panel's place; or in the whole box, for a job that has never opened.
void draw_editor(State& state, Box body, Box tools);
void draw_lone_editor(State& state, Box box);

}
