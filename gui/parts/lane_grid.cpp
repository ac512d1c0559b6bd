#include "gui/parts/lane_grid.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

using debugger::has_lane;
using debugger::LaneRow;
using debugger::RowView;

std::string text_of(uint64_t bits, ValueType type, size_t room, bool is_heat) {
    constexpr size_t least_float_room = 5; // in less, only the odd float would fit, and say less than its colour does
    const std::string fitted = format_within(bits, type, room);
    if (!std::isfinite(to_number(bits, type)))
        return fitted.empty() ? "!" : fitted;
    return (type == ValueType::f32 || type == ValueType::f64) && is_heat && room < least_float_room ? "" : fitted;
}

CellMarks marks_of(const RowView& row, LaneMask exec, unsigned lane) {
    const bool is_undefined = has_lane(row.row->undefined & ~row.row->in_flight, lane);
    return {!has_lane(exec | row.picked, lane),
            has_lane(row.changed, lane),
            has_lane(row.row->in_flight, lane),
            has_lane(row.picked, lane),
            is_undefined,
            is_undefined && has_lane(row.read, lane)};
}

}

HeatScale::HeatScale(const LaneRow& row, ValueType type) : type_(type) {
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        const std::optional<uint64_t> bits = has_lane(row.undefined, lane) ? std::nullopt : held_bits(row, lane);
        if (const double number = bits ? to_number(*bits, type) : NAN; std::isfinite(number)) {
            low_ = std::min(low_, number);
            high_ = std::max(high_, number);
        }
    }
}

Colour HeatScale::colour_of(uint64_t bits) const {
    const double number = to_number(bits, type_);
    if (!std::isfinite(number))
        return theme().error;
    // A few small integers would otherwise look as far apart as any numbers can be.
    const double span = std::max(
        high_ - low_, type_ == ValueType::f32 || type_ == ValueType::f64 || type_ == ValueType::f16 ? 0.0 : 3.0);
    return high_ > low_ ? heat_colour(float((number - low_) / span)) : theme().raised;
}

void draw_pixel_cell(Box box, const debugger::PixelLanes& pixels, unsigned lane, Colour live) {
    const Theme& t = theme();
    if (has_lane(pixels.live, lane)) {
        fill(box, live);
    } else if (has_lane(pixels.helpers, lane)) {
        fill(box, mixed(t.panel, live, 0.15F));
        outline(box, t.muted);
    } else if (has_lane(pixels.killed, lane)) {
        fill(box, mixed(t.panel, t.error, 0.25F));
        icon(box, Icon::cross, t.error);
    }
}

std::string_view role_of(const debugger::PixelLanes& pixels, unsigned lane) {
    return has_lane(pixels.live, lane)      ? "live"
           : has_lane(pixels.helpers, lane) ? "helper"
           : has_lane(pixels.killed, lane)  ? "killed"
                                            : "unused";
}

ValueType shown_type(const RowView& row, Format format) {
    switch (format) {
    case Format::hex: return ValueType::bits;
    case Format::integer:
        if (is_wide_number(row.type))
            return row.type == ValueType::u64 ? ValueType::u64 : ValueType::i64;
        return row.type == ValueType::u32 || row.type == ValueType::i16 || row.type == ValueType::i8 ? row.type
                                                                                                     : ValueType::i32;
    case Format::real:
        return is_wide_number(row.type) ? ValueType::f64 : row.type == ValueType::f16 ? row.type : ValueType::f32;
    default: return row.type;
    }
}

std::optional<uint64_t> held_bits(const LaneRow& row, unsigned lane) {
    if (!has_lane(row.in_flight, lane))
        return has_lane(row.known, lane) ? std::optional(row.bits_in(lane)) : std::nullopt;
    return row.place.is_register() ? std::optional<uint64_t>(row.old_values[lane]) : std::nullopt;
}

void value_tip(const View& view, const RowView& row, unsigned lane) {
    tip(px(250), [&](Box& column) {
        const bool has_lanes = row.row->place.has_lanes();
        Box title = column.cut_top(row_height());
        put(title, row.name, {theme().text, Font::mono});
        text(title,
             !has_lanes
                 ? row.note
                 : std::format("in lane {}{}", lane, has_lane(view.now->exec(), lane) ? "" : ", which is inactive"),
             {theme().muted});
        if (const std::optional<uint64_t> bits = held_bits(*row.row, lane)) {
            fact(column, "hex", format_value(*bits, ValueType::bits));
            fact(column, "integer", format_value(*bits, shown_type(row, Format::integer)));
            fact(column, "float", format_value(*bits, shown_type(row, Format::real)));
        } else if (!has_lane(row.row->known, lane)) {
            paragraph(column, "This lane has not assigned it.");
        }
        if (has_lane(row.row->undefined, lane))
            paragraph(column, "It is undefined: the hardware could have anything here.", {theme().warning});
        const LaneRow* old = view.before->find(row.row->place);
        if (const auto bits = old && has_lane(row.changed, lane) ? held_bits(*old, lane) : std::nullopt)
            fact(column, "was", format_value(*bits, row.type));
        if (has_lane(row.row->in_flight, lane))
            fact(column, "load brings", format_value(row.row->bits_in(lane), row.type));
        column.cut_top(px(4));
    });
}

Box LaneGrid::cells(Box row, unsigned first, unsigned count) const {
    const float from = std::round(left + pitch * float(first)), to = std::round(left + pitch * float(first + count));
    const bool ends_quad = state.view().now->pixels && (first + count) % 4 == 0;
    return {from, row.y, to - from - (ends_quad ? px(4) : 1), row.h - 1};
}

unsigned LaneGrid::lane_at_mouse() const {
    return unsigned(std::clamp((ImGui::GetIO().MousePos.x - left) / pitch, 0.0F, wave_size - 1.0F));
}

void LaneGrid::draw_numbers(Box row) const {
    const Clip clip(row);
    const unsigned every = pitch >= width_of("00", Font::small) + px(3) ? 1 : 4;
    for (unsigned lane = 0; lane < wave_size; lane += every) {
        if (every == 1 || std::abs(int(lane) - int(state.lane)) > 1)
            glyphs(cells(row, lane), std::to_string(lane),
                   {lane % 4 == 0 ? theme().muted : theme().faint, Font::small, Align::centre});
    }
    const Box chosen = cells(row, state.lane).inset(every == 1 ? 0 : -px(2), 0);
    fill(chosen, theme().accent, px(3));
    glyphs(chosen, std::to_string(state.lane), {theme().on_accent, Font::small, Align::centre});
    caption(row, "lane numbers");
    if (touch(row).clicks)
        state.lane = lane_at_mouse();
}

void LaneGrid::draw_pixels(Box row) const {
    const Clip clip(row);
    for (unsigned lane = 0; lane < wave_size; ++lane)
        draw_pixel_cell(cells(row, lane), *state.view().now->pixels, lane);
    if (touch(row).clicks)
        state.lane = lane_at_mouse();
}

void LaneGrid::draw_mask(Box row, LaneMask lanes, LaneMask changed, Colour colour) const {
    const Clip clip(row);
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        const bool is_on = has_lane(lanes, lane);
        draw_cell(cells(row, lane), "", is_on ? colour : theme().inactive_lane,
                  {.is_changed = has_lane(changed, lane)});
        glyphs(cells(row, lane), is_on ? "1" : "0",
               {is_on ? legible_on(colour) : theme().faint, Font::small, Align::centre});
    }
    if (touch(row).clicks)
        state.lane = lane_at_mouse();
}

// As heat colours, neighbours that look the same are one cell, which then has room for their value.
void LaneGrid::draw_values(Box row, const RowView& values) const {
    const Clip clip(row);
    const LaneMask exec = state.view().now->exec();
    const bool is_heat = state.format == Format::heat;
    const ValueType type = shown_type(values, state.format);
    const Font face = is_heat ? Font::small : Font::mono;
    const HeatScale heat(*values.row, type);
    for (unsigned lane = 0, count = 1; lane < wave_size; lane += count) {
        const std::optional<uint64_t> bits = held_bits(*values.row, lane);
        const CellMarks marks = marks_of(values, exec, lane);
        for (count = 1; is_heat && lane + count < wave_size && held_bits(*values.row, lane + count) == bits &&
                        marks_of(values, exec, lane + count) == marks;)
            ++count;
        const Box box = cells(row, lane, count);
        if (box.right() < row.x || box.x > row.right())
            continue;
        if (!bits && !marks.is_in_flight) {
            fill(box.centred(box.w - px(6), 1), theme().border);
            continue;
        }
        const auto room = size_t(std::max(0.0F, box.w - px(2)) / width_of("0", face));
        const std::string value = bits ? text_of(*bits, type, room, is_heat) : "";
        draw_cell(box, value, is_heat && bits ? heat.colour_of(*bits) : theme().raised, marks, face);
    }
    if (state.selection && state.selection->place == values.row->place)
        outline(cells(row, state.lane).inset(-1, 0), theme().text, 0, px(2));
    if (const Touch mouse = touch(row); mouse.hovers) {
        outline(cells(row, lane_at_mouse()), theme().text);
        value_tip(state.view(), values, lane_at_mouse());
        select_on_click(state, mouse, {values.row->place, values.name, type}, lane_at_mouse());
    }
}

}
