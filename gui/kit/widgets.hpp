#pragma once

#include "gui/kit/icons.hpp"

#include <functional>
#include <optional>
#include <span>

namespace lanewise::gui {

// What the mouse is doing to a box.
struct Touch {
    bool hovers = false;
    bool clicks = false;
    bool double_clicks = false;
    bool asks_for_menu = false;
};

Touch touch(Box box);

// Whether a press that began in the box is still held. `id` has to stay the same meanwhile.
bool is_dragged(const char* id, Box box);

// What the mouse does to something that can be both moved and clicked.
struct Grip {
    bool hovers = false;
    bool clicks = false; // it is let go where it was pressed
    ImVec2 drag;         // since the last frame
    float wheel = 0;
};
Grip grip(const char* id, Box box);

// Tips appear only once the mouse has come to rest.
void allow_tips(bool allowed);
void tip(std::string_view text);
void tip(float width, const std::function<void(Box& column)>& draw);

enum class Emphasis : uint8_t { plain, primary, disabled };

float button_width(std::string_view label);
bool button(Box box, std::string_view label, Emphasis emphasis = Emphasis::plain);
bool icon_button(Box box, Icon which, std::string_view label, bool is_enabled = true, Colour colour = theme().text);
bool checkbox(Box row, std::string_view label, bool is_on);

// Buttons of which one is down. Returns the one that is clicked.
float choice_width(std::span<const std::string_view> labels);
std::optional<size_t> choice(Box box, std::span<const std::string_view> labels, size_t chosen, bool is_enabled = true);

// A button at the left of the row that opens a list. Returns the entry that is picked.
float drop_down_width(std::string_view entry);
std::optional<size_t> drop_down(const char* id, Box& row, std::span<const std::string> entries, size_t chosen);
const Target* target_drop_down(const char* id, Box& row, const Target& chosen);

// Returns true on Enter.
bool text_field(const char* id, Box box, std::string& value, const char* hint, bool takes_focus);

// A word on a tinted ground, at the left or right of the row.
void tag(Box& row, std::string_view word, Colour colour, Align align = Align::left);

void heading(Box& column, std::string_view title, std::string_view aside = {});

// A name and its value, on a row that is cut off the column.
void fact(Box& column, std::string_view name, std::string_view value, float name_width = px(76));

// A row of a list that can be clicked, cut off the column. `row` becomes the room inside it.
Touch card(Box& column, Box& row, bool is_chosen = false);

// Messages set code off with backticks, which are made for terminals.
std::string with_quotes(std::string_view message);

// In the middle of a panel that has nothing else to show.
void notice(Box box, std::string_view text);

}
