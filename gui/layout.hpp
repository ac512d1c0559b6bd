#pragma once

#include "gui/arrangements.hpp"

namespace lanewise::gui {

// Draws the panels as tabs, in panes with movable dividers between them.
class Layout {
public:
    void draw(State& state, Box box);

private:
    void draw_pane(State& state, const Pane& pane, Box box);
    void draw_halves(State& state, const Pane& pane, Box box);
    const PanelKind& draw_tabs(State& state, const Pane& pane, Box& bar);

    std::map<std::string_view, std::unique_ptr<Panel>> panels_;
    std::map<std::pair<Purpose, std::string>, uint64_t> raised_; // when each panel was last brought to the front
    uint64_t raisings_ = 0;
    std::shared_ptr<const debugger::Debuggee> debuggee_; // that the panels were made for
    const Code* code_ = nullptr;
};

}
