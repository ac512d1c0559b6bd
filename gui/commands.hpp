#pragma once

#include "gui/state.hpp"

// All that the user can ask for by name. Menus, keys, buttons, help and `--do` come from this one table.
namespace lanewise::gui {

struct Command {
    std::string_view menu;
    std::string_view name;
    std::string_view label;
    std::array<std::string_view, 2> keys;
    bool (*is_enabled)(const State&);
    void (*run)(State&);
    bool (*is_on)(const State&) = nullptr; // of a switch
    bool ends_section = false;

    std::string key_names() const;
    void run_if_enabled(State& state) const;
    bool works_while_typing() const;
};

inline constexpr std::array<std::string_view, 5> menu_names{"File", "Run", "Inspect", "View", "Help"};

std::span<const Command> all_commands();
const Command& command(std::string_view name); // throws an InputError if there is none
const Command* command_for_key(std::string_view key);

// Two that take an argument.
void go_to_pixel(State& state, debugger::Pixel pixel); // of the image that is shown
void go_to_parting(State& state, const driver::Parting& parting);

}
