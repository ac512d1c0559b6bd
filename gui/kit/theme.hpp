#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>

// How the window looks: colours by role, fonts, and the scale.
namespace lanewise::gui {

using Colour = ImU32;

struct Theme {
    // Surfaces
    Colour window, panel, header, raised, border, hover;
    // Text
    Colour text, muted, faint, accent, on_accent;
    // States. Each is also shown by a shape or a word.
    Colour current, active_lane, inactive_lane, changed, in_flight, picked, error, warning, good;
    // Syntax
    Colour keyword, type, number, comment, vector_register, scalar_register;

    std::array<Colour, 8> lines; // tell neighbouring source lines apart, wherever they appear
    std::array<Colour, 5> heat;  // from the lowest value to the highest
    std::array<Colour, 8> waits; // what a wave does with a cycle, as parts/activities.cpp groups that
};

enum class Font : uint8_t { text, bold, title, mono, small };

struct Look {
    bool is_light = false;
    float scale = 1;

    bool operator==(const Look&) const = default;
};

// Between frames only. It replaces ImGui's fonts, whose texture then has to be made again.
void set_look(Look look);

const Theme& theme();
ImFont* font(Font which);

// The whole pixels that a length has at the present scale.
float px(float points);

Colour faded(Colour colour, float opacity);
Colour mixed(Colour from, Colour to, float share);
Colour heat_colour(float share);
Colour line_colour(uint32_t line_number);
Colour legible_on(Colour background);

}
