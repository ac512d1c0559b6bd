#pragma once

#include "gui/state.hpp"

namespace lanewise::gui {

void draw_dialog(State& state); // if one is open

std::unique_ptr<Dialog> open_dialog(const State& state);
std::unique_ptr<Dialog> help_dialog();
std::unique_ptr<Dialog> error_dialog(const InputError& error, bool offers_editing = false);

// The first choice is the usual one.
struct Choice {
    std::string label;
    std::function<void(State&)> act;
};
std::unique_ptr<Dialog> choice_dialog(std::string title, std::string words, std::vector<Choice> choices);

struct Question {
    std::string label;
    std::string answer;
    const char* hint = "";
};

// `accept` throws an InputError to refuse the answers, and the dialog then stays open to say why.
using Accept = std::function<void(State&, std::span<const std::string> answers)>;
std::unique_ptr<Dialog> prompt(std::string title, std::vector<Question> questions, Accept accept,
                               std::string help = "");

std::unique_ptr<Dialog> trap_dialog(const State& state, const debugger::TrapSite& site);
std::unique_ptr<Dialog> edit_dialog(const State& state); // of the selection
std::unique_ptr<Dialog> go_to_dialog(const State& state);
std::unique_ptr<Dialog> pixel_dialog(const State& state);

}
