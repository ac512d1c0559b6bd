#pragma once

#include "gui/state.hpp"

// The two bars at the window's top, and the menus. Each bar takes its room from the box.
namespace lanewise::gui {

void draw_toolbar(State& state, Box& box);

// One sentence on what is going on, and the present moment.
void draw_narration(State& state, Box& box, bool is_running);

// For State::Requests::menu.
inline constexpr std::string_view value_menu = "value";
inline constexpr std::string_view cursor_menu = "cursor";

void draw_context_menus(State& state);

}
