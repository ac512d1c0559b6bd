#include "gui/layout.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

std::string title_of(const PanelKind& kind, const View& view) {
    const size_t count = kind.count ? kind.count(view) : 0;
    return count == 0 ? std::string(kind.title) : std::format("{} {}", kind.title, count);
}

}

void Layout::draw(State& state, Box box) {
    if (code_ != &state.view().code()) {
        const bool is_same_job = debuggee_ && debuggee_->path() == state.view().debuggee->path();
        std::erase_if(panels_, [&](const auto& each) { return !is_same_job || !panel_kind(each.first).outlasts_code; });
        code_ = &state.view().code();
        debuggee_ = state.view().debuggee;
    }
    if (!state.asked.panel.empty()) {
        make_room_for(state, state.asked.panel, box);
        raised_[{state.purpose, state.asked.panel}] = ++raisings_;
    }
    if (state.purpose == Purpose::profile)
        state.analyses.profile();
    draw_pane(state, present_arrangement(state, box), box.inset(px(4), px(4)));
}

void Layout::draw_pane(State& state, const Pane& pane, Box box) {
    if (!pane.halves.empty())
        return draw_halves(state, pane, box);
    const Box whole = box;
    const Clip clip(box);
    Box bar = draw_pane_frame(box);
    set_caption_panel("tabs");
    const PanelKind& kind = draw_tabs(state, pane, bar);
    std::unique_ptr<Panel>& panel = panels_[kind.name];
    if (!panel)
        panel = kind.make();
    set_caption_panel(kind.name);
    panel->show(state, box, bar.inset(px(6), px(3)));
    if (state.tour && state.tour->stop().focus.framed == kind.name)
        outline(whole, theme().accent, px(5), px(2));
}

void Layout::draw_halves(State& state, const Pane& pane, Box box) {
    const bool across = pane.is_side_by_side;
    const auto moved = state.settings.shares.find(pane.name);
    const float share = moved == state.settings.shares.end() ? pane.share : moved->second;
    const Box whole = box;
    const Box first = across ? box.cut_left(std::round(box.w * share)) : box.cut_top(std::round(box.h * share));
    const Box divider = across ? box.cut_left(px(4)) : box.cut_top(px(4));
    const Box handle = across ? divider.inset(-px(1), 0) : divider.inset(0, -px(1));
    set_caption_panel("dividers");
    caption(divider, pane.name);
    const bool is_held = is_dragged(pane.name.c_str(), handle);
    if (is_held || ImGui::IsItemHovered()) {
        ImGui::SetMouseCursor(across ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
        fill(divider.inset(px(1), px(1)), theme().accent);
    }
    if (const ImVec2 mouse = ImGui::GetIO().MousePos; is_held) {
        const float wanted = across ? (mouse.x - px(2) - whole.x) / whole.w : (mouse.y - px(2) - whole.y) / whole.h;
        state.settings.shares[pane.name] = std::clamp(wanted, Settings::least_share, 1 - Settings::least_share);
    }
    draw_pane(state, pane.halves[0], first);
    draw_pane(state, pane.halves[1], box);
}

// Returns the panel that is in front.
const PanelKind& Layout::draw_tabs(State& state, const Pane& pane, Box& bar) {
    const Font face = pane.panels.size() == 1 ? Font::bold : Font::text;
    std::vector<const PanelKind*> kinds;
    float words_width = 0;
    for (const std::string_view name : pane.panels) {
        kinds.push_back(&panel_kind(name));
        words_width += width_of(title_of(*kinds.back(), state.view()), face);
    }
    const PanelKind& front = *std::ranges::max(
        kinds, {}, [&](const PanelKind* kind) { return raised_[{state.purpose, std::string(kind->name)}]; });
    const float padding = std::clamp(std::floor((bar.w - words_width) / float(kinds.size())), px(4), px(20));
    const float squeeze = std::min(1.0F, (bar.w - padding * float(kinds.size())) / words_width);
    for (const PanelKind* kind : kinds) {
        const std::string title = title_of(*kind, state.view());
        Box tab = bar.cut_left(std::floor(width_of(title, face) * squeeze) + padding);
        const Touch mouse = touch(tab);
        if (mouse.clicks)
            state.asking.panel = kind->name;
        if (mouse.hovers)
            tip(kind->help);
        const bool is_alarming = kind->name == "findings" && kind->count(state.view()) != 0;
        text(tab, title,
             {is_alarming                      ? theme().error
              : kind == &front || mouse.hovers ? theme().text
                                               : theme().muted,
              face, Align::centre});
        if (kind == &front && kinds.size() > 1)
            fill(tab.cut_bottom(px(2)).inset(px(4), 0), theme().accent);
    }
    return front;
}

}
