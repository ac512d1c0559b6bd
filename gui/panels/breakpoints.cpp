#include "gui/commands.hpp"
#include "gui/dialogs/dialogs.hpp"
#include "gui/panels/panel.hpp"

namespace lanewise::gui {
namespace {

void draw_trap(State& state, Box& column, debugger::Trap trap) {
    const bool is_watch = std::holds_alternative<debugger::OnChange>(trap.site);
    Box row = column.cut_top(px(24));
    if (icon_button(row.cut_right(px(24)), Icon::cross, "Remove", true, theme().muted))
        state.worker.post([site = trap.site](Session& session) { session.toggle_trap(site); });
    row.cut_right(px(4));
    if (button(row.cut_right(button_width("Condition…")).inset(0, px(2)), "Condition…"))
        state.dialog = trap_dialog(state, trap.site);
    std::string details = trap.condition.empty() ? "" : "if " + trap.condition;
    if (trap.first_visit > 1)
        details += std::format("{}from visit {}", details.empty() ? "" : ", ", trap.first_visit);
    if (!details.empty())
        text(column.cut_top(row_height()).inset(px(22), 0), details, {theme().muted, Font::mono});
    if (checkbox(row, (is_watch ? "Watch " : "") + describe(trap.site), trap.is_enabled)) {
        trap.is_enabled = !trap.is_enabled;
        state.worker.post([trap](Session& session) { session.set_trap(trap); });
    }
}

class BreakpointsPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        const View& view = state.view();
        scroller_.column(body, [&](Box& column) {
            for (const std::string_view name : {"stop-at-findings", "stop-at-nan"}) {
                if (const Command& stop = command(name);
                    checkbox(column.cut_top(px(24)), stop.label, stop.is_on(state)))
                    stop.run(state);
            }
            heading(column, "Breakpoints and watchpoints");
            for (const debugger::Trap& trap : view.traps.list)
                draw_trap(state, column, trap);
            if (view.traps.list.empty())
                paragraph(column,
                          "None. Click in a listing's margin to set a breakpoint, or right-click a value to watch it.",
                          {theme().muted});
            if (view.edit_count == 0)
                return;
            heading(column, "Edits", std::format("{} in this run", view.edit_count));
            const Command& undo = command("undo-edits");
            if (button(column.cut_top(px(24)).cut_left(button_width(undo.label)), undo.label))
                undo.run(state);
        });
    }

    Scroller scroller_;
};

}

std::unique_ptr<Panel> breakpoints_panel() { return std::make_unique<BreakpointsPanel>(); }

}
