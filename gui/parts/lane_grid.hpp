#pragma once

#include "gui/parts/cells.hpp"

#include <cmath>

namespace lanewise::gui {

// Spreads the heat colours from a row's lowest value to its highest.
class HeatScale {
public:
    HeatScale(const debugger::LaneRow& row, ValueType type);
    Colour colour_of(uint64_t bits) const;

private:
    ValueType type_;
    double low_ = INFINITY;
    double high_ = -INFINITY;
};

// A live lane is filled, a helper is hollow, and a killed one is crossed out.
void draw_pixel_cell(Box box, const debugger::PixelLanes& pixels, unsigned lane,
                     Colour live = mixed(theme().accent, theme().panel, 0.45F));
std::string_view role_of(const debugger::PixelLanes& pixels, unsigned lane);

// The type in which the user has asked to see a row.
ValueType shown_type(const debugger::RowView& row, Format format);

// What a lane holds, which for a load in flight is still the old value. Empty if nothing.
std::optional<uint64_t> held_bits(const debugger::LaneRow& row, unsigned lane);

// One value in every way that it can be read, and all that is marked about it.
void value_tip(const View& view, const debugger::RowView& row, unsigned lane);

// The 64 columns of the lanes panel, for one frame.
struct LaneGrid {
    State& state;
    float left = 0; // of lane 0, which may be scrolled out of view
    float pitch = 0;

    Box cells(Box row, unsigned first, unsigned count = 1) const;
    unsigned lane_at_mouse() const;

    void draw_numbers(Box row) const;
    void draw_pixels(Box row) const;
    void draw_mask(Box row, LaneMask lanes, LaneMask changed, Colour colour) const;
    void draw_values(Box row, const debugger::RowView& values) const;
};

}
