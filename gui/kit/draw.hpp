#pragma once

#include "gui/kit/theme.hpp"
#include "isa/target.hpp"

#include <string>
#include <vector>

// Drawing into rectangles of the current ImGui window. Text is only ever text here: never a format or an ImGui label.
namespace lanewise::gui {

// A rectangle in pixels. Things are laid out by cutting pieces off one.
struct Box {
    float x = 0, y = 0, w = 0, h = 0;

    float right() const { return x + w; }
    float bottom() const { return y + h; }
    ImVec2 centre() const { return {x + w / 2, y + h / 2}; }
    bool holds(ImVec2 point) const { return point.x >= x && point.x < right() && point.y >= y && point.y < bottom(); }
    Box inset(float dx, float dy) const { return {x + dx, y + dy, w - 2 * dx, h - 2 * dy}; }
    Box centred(float width, float height) const;

    Box cut_left(float width);
    Box cut_right(float width);
    Box cut_top(float height);
    Box cut_bottom(float height);
};

enum class Align : uint8_t { left, centre, right };

struct Pen {
    Colour colour = theme().text;
    Font font = Font::text;
    Align align = Align::left;
};

// What a frame says and where, as a screen reader would want it. It is how tests read the window.
struct Caption {
    std::string panel;
    std::string text;
    Box box;
    bool is_cut_short = false;
};

void record_captions_in(std::vector<Caption>* captions);                 // or null, not to
void start_captions();                                                   // of a new frame
std::string set_caption_panel(std::string_view name);                    // returns the one before
void caption(Box box, std::string_view text, bool is_cut_short = false); // for what is not drawn by text()

// Nothing is drawn or touched outside the box while this lives.
class Clip {
public:
    explicit Clip(Box box);
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;
    ~Clip();
};

bool is_unclipped(ImVec2 point);

void fill(Box box, Colour colour, float rounding = 0);
void outline(Box box, Colour colour, float rounding = 0, float thickness = 1);
void hatch(Box box, Colour colour);
void line(ImVec2 from, ImVec2 to, Colour colour, float thickness = 1);
void triangle(ImVec2 a, ImVec2 b, ImVec2 c, Colour colour);

float width_of(std::string_view text, Font font = Font::text);
inline float mono_width() { return width_of("0", Font::mono); } // of one character
float row_height();                                             // of a listing

// One line, in the middle of the box's height. It ends in an ellipsis if it does not fit. Returns its width.
float text(Box box, std::string_view text, Pen pen = {});

// The same at the left or the right of a row, which loses the room that it takes, and a gap.
void put(Box& row, std::string_view text, Pen pen = {}, float gap = px(8));

// With no caption and no ellipsis.
void glyphs(Box box, std::string_view text, Pen pen);

// Wraps, and takes its room from the top of the column.
void paragraph(Box& column, std::string_view text, Pen pen = {});
float height_of_paragraph(std::string_view text, float width, Font font = Font::text);

// Lane 0 is on the left. Lanes that are off are lower as well as paler.
void lane_bar(Box box, LaneMask lanes, Colour colour = theme().active_lane);

}
