#pragma once

#include "gui/panels/panel.hpp"

// What the list of passes shares with the panel of their changes.
namespace lanewise::gui {

// Null if there is none yet, or ever. The box then says why.
std::shared_ptr<const debugger::Compilation> compilation_of(State& state, Box box);

bool is_left_out(const State& state, std::string_view pass);

// Until one is chosen, it is the last that changed anything.
std::string_view chosen_pass(const State& state, const debugger::Compilation& compilation);

}
