// A pixel wave's lanes as the squares of pixels that they stand for.

#include "gui/panels/panel.hpp"
#include "gui/parts/lane_grid.hpp"
#include "gui/parts/listing.hpp"

#include <bit>
#include <cmath>

namespace lanewise::gui {
namespace {

using debugger::has_lane;

void draw_counts(const View& view, Box row) {
    const debugger::PixelLanes& pixels = *view.now->pixels;
    if (view.code().has_modes && !view.now->has_ended())
        tag(row, name_of(view.next().mode),
            view.next().mode == Instruction::Mode::exact ? theme().muted : colour_of(view.next().mode), Align::right);
    for (const auto& [lanes, sample] : {std::pair(pixels.live, debugger::PixelLanes{.live = 1}),
                                        std::pair(pixels.helpers, debugger::PixelLanes{.helpers = 1}),
                                        std::pair(pixels.killed, debugger::PixelLanes{.killed = 1})}) {
        draw_pixel_cell(row.cut_left(px(12)).centred(px(12), px(12)), sample, 0);
        row.cut_left(px(5));
        put(row, std::format("{} {}", std::popcount(lanes), role_of(sample, 0)), {theme().muted}, px(10));
    }
}

// It has the selected value, or else its lane's number.
void draw_lane(State& state, Box box, unsigned lane, const debugger::RowView* values) {
    const View& view = state.view();
    const debugger::PixelLanes& pixels = *view.now->pixels;
    const bool is_active = has_lane(view.now->exec(), lane) && !view.now->has_ended();
    const std::optional<uint64_t> bits =
        values && !has_lane(values->row->undefined, lane) ? held_bits(*values->row, lane) : std::nullopt;
    const Colour full = bits     ? HeatScale(*values->row, values->type).colour_of(*bits)
                        : values ? theme().raised
                                 : mixed(theme().accent, theme().panel, 0.45F);
    const Colour ground = is_active ? full : mixed(full, theme().panel, 0.6F);
    draw_pixel_cell(box, pixels, lane, ground);
    const std::string label =
        !values ? std::to_string(lane)
        : bits  ? format_within(*bits, values->type, size_t((box.w - px(4)) / width_of("0", Font::small)))
                : "";
    if (!has_lane(pixels.killed, lane) && box.h >= px(12))
        glyphs(box, label,
               {has_lane(pixels.live, lane) ? legible_on(ground)
                : is_active                 ? theme().text
                                            : theme().faint,
                Font::small, Align::centre});
    if (lane == state.lane)
        outline(box.inset(-1, -1), theme().current, 0, px(2));
    const Touch mouse = touch(box);
    if (const debugger::Pixel pixel = debugger::pixel_of(view.debuggee->quads_of(view.now->time.group)[lane / 4], lane);
        mouse.hovers)
        tip(std::format("Lane {} is pixel ({}, {}): {}, and {} now.", lane, pixel.x, pixel.row, role_of(pixels, lane),
                        is_active ? "active" : "inactive"));
    if (mouse.clicks)
        state.lane = lane;
}

// Four quads in a row make a whole wave the block of 8 by 8 pixels that it mostly is.
class QuadsPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        constexpr unsigned side = 4;
        const View& view = state.view();
        if (!view.now->pixels)
            return notice(body, "Only pixel waves have quads. Click in the picture to go to one.");
        body = body.inset(px(10), px(4));
        draw_counts(view, body.cut_top(px(24)));
        const debugger::RowView* values =
            state.selection && state.selection->place.has_lanes() ? view.find(state.selection->place) : nullptr;
        text(body.cut_bottom(px(20)), values ? values->name : "Select a value to see it here.",
             {values ? theme().text : theme().faint, values ? Font::mono : Font::text, Align::centre});
        const float gap = px(5), height = std::min(px(36), std::floor((body.h - side * gap) / side / 2));
        const float width = std::min(values ? px(60) : height, std::floor((body.w - side * gap) / side / 2));
        const Box block = body.centred(side * (2 * width + gap) - gap, side * (2 * height + gap) - gap);
        const auto lanes = unsigned(4 * view.debuggee->quads_of(view.now->time.group).size());
        for (unsigned lane = 0; lane < lanes; ++lane) {
            const unsigned across = lane / 4 % side, down = lane / 4 / side, row = lane / 2 % 2;
            const float x = float(across) * (2 * width + gap) + float(lane % 2) * width,
                        y = float(down) * (2 * height + gap) + float(row) * height;
            draw_lane(state,
                      {block.x + x, view.debuggee->is_bottom_up() ? block.bottom() - y - height : block.y + y,
                       width - 1, height - 1},
                      lane, values);
        }
    }
};

}

std::unique_ptr<Panel> quads_panel() { return std::make_unique<QuadsPanel>(); }

}
