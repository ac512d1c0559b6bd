#include "gui/parts/cells.hpp"

#include "gui/bars.hpp"
#include "gui/commands.hpp"

namespace lanewise::gui {

void draw_cell(Box box, std::string_view value, Colour ground, CellMarks marks, Font font, Align align) {
    const Theme& t = theme();
    if (marks.is_undefined) {
        ground = marks.is_misread ? mixed(t.panel, t.error, 0.3F) : t.header;
        value = box.w > px(70) ? "undefined" : "?";
    }
    ground = marks.is_in_flight ? mixed(t.panel, t.in_flight, 0.15F) : ground;
    ground = marks.is_inactive ? mixed(ground, t.panel, 0.8F) : ground;
    fill(box, ground);
    if (marks.is_in_flight)
        hatch(box, faded(t.in_flight, 0.45F));
    if (marks.is_changed) {
        fill({box.x, box.bottom() - px(3), box.w, px(3)}, t.panel);
        fill({box.x, box.bottom() - px(2), box.w, px(2)}, t.changed);
    }
    const Box room = box.inset(align == Align::centre ? 0 : px(6), 0);
    text(room, value,
         {marks.is_misread                          ? t.error
          : marks.is_inactive || marks.is_undefined ? mixed(t.faint, t.muted, 0.3F)
                                                    : legible_on(ground),
          font, align});
    if (marks.is_picked)
        outline(box.inset(-1, -1), t.picked, 0, px(2));
}

void select_on_click(State& state, Touch mouse, const Selection& value, unsigned lane) {
    if (!mouse.clicks && !mouse.asks_for_menu)
        return;
    state.selection = value;
    state.lane = lane;
    if (mouse.asks_for_menu)
        state.asking.menu = value_menu;
    if (mouse.double_clicks)
        command("edit").run_if_enabled(state);
}

void draw_legend(Box row) {
    constexpr std::pair<std::string_view, CellMarks> samples[] = {{"changed", {.is_changed = true}},
                                                                  {"inactive", {.is_inactive = true}},
                                                                  {"in flight", {.is_in_flight = true}},
                                                                  {"picked", {.is_picked = true}},
                                                                  {"undefined", {.is_undefined = true}}};
    for (const auto& [name, marks] : samples) {
        if (row.w < px(20) + width_of(name))
            return;
        draw_cell(row.cut_left(px(15)).centred(px(15), px(14)), "7", heat_colour(0.4F), marks, Font::small);
        row.cut_left(px(5));
        put(row, name, {theme().muted}, px(10));
    }
}

}
