#include "gui/panels/panel.hpp"

#include <bit>

namespace lanewise::gui {
namespace {

void draw_level(Box& column, std::string_view name, LaneMask lanes, Colour colour) {
    Box row = column.cut_top(px(22));
    if (touch(row).hovers)
        tip(debugger::format_lanes(lanes));
    text(row.cut_left(px(76)), name);
    text(row.cut_right(px(60)), std::format("{} lanes", std::popcount(lanes)),
         {theme().muted, Font::text, Align::right});
    lane_bar(row.inset(0, px(5)), lanes, colour);
}

class StackPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        const debugger::WaveState& now = *state.view().now;
        const std::vector<sim::StackLevel>& stack = now.details.stack;
        scroller_.column(body, [&](Box& column) {
            draw_level(column, "Active now", now.exec(), theme().active_lane);
            heading(column, "Saved masks", stack.empty() ? "" : "the top of the stack first");
            for (size_t depth = stack.size(); depth > 0; --depth)
                draw_level(column, std::format("{}  {}", depth, stack[depth - 1].is_loop ? "loop" : "branch"),
                           stack[depth - 1].lanes, theme().scalar_register);
            if (stack.empty())
                paragraph(column, "None. A branch or a loop pushes the lanes that are active, and its end pops them.",
                          {theme().muted});
            if (!now.details.lds_queue.empty())
                heading(column, "LDS queue", std::format("in lane {}, the next to be read first", state.lane));
            for (const sim::Row& row : now.details.lds_queue)
                text(column.cut_top(row_height()), format_value(row[state.lane], ValueType::bits),
                     {theme().text, Font::mono});
        });
    }

    Scroller scroller_;
};

}

std::unique_ptr<Panel> stack_panel() { return std::make_unique<StackPanel>(); }

}
