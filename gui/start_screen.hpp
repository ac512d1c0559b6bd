#pragma once

#include "gui/kit/scroller.hpp"
#include "gui/state.hpp"

namespace lanewise::gui {

// The course's lessons, and the samples.
void draw_start_screen(State& state, Box box, Scroller& scroller);

}
