#include "gui/kit/widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

namespace lanewise::gui {
namespace {

bool are_tips_allowed = false;

float segment_width(std::string_view label) { return width_of(label) + px(18); }

}

Touch touch(Box box) {
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    if (!box.holds(mouse) || !is_unclipped(mouse) || !ImGui::IsWindowHovered())
        return {};
    return {true, ImGui::IsMouseClicked(ImGuiMouseButton_Left), ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left),
            ImGui::IsMouseClicked(ImGuiMouseButton_Right)};
}

bool is_dragged(const char* id, Box box) {
    ImGui::SetCursorScreenPos({box.x, box.y});
    ImGui::InvisibleButton(id, {std::max(box.w, 1.0F), std::max(box.h, 1.0F)});
    return ImGui::IsItemActive();
}

Grip grip(const char* id, Box box) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool is_held = is_dragged(id, box),
               has_moved = io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > px(4) * px(4);
    const bool hovers = ImGui::IsItemHovered() && !(is_held && has_moved);
    return {hovers, ImGui::IsItemDeactivated() && !has_moved, is_held && has_moved ? io.MouseDelta : ImVec2(),
            hovers ? io.MouseWheel : 0};
}

void allow_tips(bool allowed) { are_tips_allowed = allowed; }

void tip(float width, const std::function<void(Box& column)>& draw) {
    if (!are_tips_allowed)
        return;
    ImGui::BeginTooltip();
    const ImVec2 start = ImGui::GetCursorScreenPos();
    Box column{start.x, start.y, width, ImGui::GetIO().DisplaySize.y};
    const std::string panel = set_caption_panel("tip");
    draw(column);
    set_caption_panel(panel);
    ImGui::Dummy({width, column.y - start.y - px(4)});
    ImGui::EndTooltip();
}

void tip(std::string_view words) {
    tip(std::min(width_of(words) + 1, px(420)), [&](Box& column) { paragraph(column, words); });
}

float button_width(std::string_view label) { return width_of(label) + px(24); }

bool button(Box box, std::string_view label, Emphasis emphasis) {
    const Theme& t = theme();
    const Touch mouse = emphasis == Emphasis::disabled ? Touch{} : touch(box);
    const bool is_primary = emphasis == Emphasis::primary;
    fill(box, is_primary ? mixed(t.accent, t.text, mouse.hovers ? 0.2F : 0) : mouse.hovers ? t.hover : t.raised, px(4));
    text(box, label,
         {is_primary                       ? t.on_accent
          : emphasis == Emphasis::disabled ? t.faint
                                           : t.text,
          Font::text, Align::centre});
    return mouse.clicks;
}

bool icon_button(Box box, Icon which, std::string_view label, bool is_enabled, Colour colour) {
    const Touch mouse = touch(box);
    if (mouse.hovers && is_enabled)
        fill(box, theme().hover, px(4));
    icon(box, which, is_enabled ? colour : faded(theme().faint, 0.6F));
    caption(box, label);
    if (mouse.hovers)
        tip(label);
    return mouse.clicks && is_enabled;
}

bool checkbox(Box row, std::string_view label, bool is_on) {
    const Touch mouse = touch({row.x, row.y, px(22) + width_of(label), row.h});
    const Box square = row.cut_left(px(14)).centred(px(14), px(14));
    fill(square, is_on ? theme().accent : mouse.hovers ? theme().hover : theme().raised, px(3));
    if (is_on)
        icon(square, Icon::tick, theme().on_accent);
    else
        outline(square, theme().faint, px(3));
    row.cut_left(px(8));
    text(row, label);
    return mouse.clicks;
}

float choice_width(std::span<const std::string_view> labels) {
    float width = 0;
    for (const std::string_view label : labels)
        width += segment_width(label);
    return width;
}

std::optional<size_t> choice(Box box, std::span<const std::string_view> labels, size_t chosen, bool is_enabled) {
    const Theme& t = theme();
    std::optional<size_t> clicked;
    fill(box, t.raised, px(4));
    for (size_t index = 0; index < labels.size(); ++index) {
        const Box segment = box.cut_left(segment_width(labels[index]));
        const Touch mouse = is_enabled && index != chosen ? touch(segment) : Touch{};
        if (index == chosen || mouse.hovers)
            fill(segment, index == chosen && is_enabled ? t.accent : t.hover, px(4));
        const Colour ink = index != chosen ? (is_enabled ? t.text : t.faint) : is_enabled ? t.on_accent : t.text;
        text(segment, labels[index], {ink, Font::text, Align::centre});
        clicked = mouse.clicks ? index : clicked;
    }
    return clicked;
}

float drop_down_width(std::string_view entry) { return std::max(px(80), width_of(entry) + px(34)); }

std::optional<size_t> drop_down(const char* id, Box& row, std::span<const std::string> entries, size_t chosen) {
    Box box = row.cut_left(drop_down_width(entries[chosen]));
    row.cut_left(px(8));
    const Touch mouse = touch(box);
    if (mouse.clicks)
        ImGui::OpenPopup(id);
    fill(box, mouse.hovers ? theme().hover : theme().raised, px(4));
    ImGui::SetNextWindowPos({box.x, box.bottom() + px(2)});
    icon(box.cut_right(px(22)), Icon::down, theme().muted);
    box.cut_left(px(8));
    text(box, entries[chosen]);
    if (!ImGui::BeginPopup(id))
        return std::nullopt;
    std::optional<size_t> picked;
    for (size_t index = 0; index < entries.size(); ++index) {
        const ImVec2 at = ImGui::GetCursorScreenPos();
        const float width = std::max(px(100), width_of(entries[index]));
        ImGui::PushID(int(index));
        picked = ImGui::Selectable("", index == chosen, ImGuiSelectableFlags_SpanAllColumns) ? index : picked;
        ImGui::PopID();
        ImGui::SameLine(0, 0);
        ImGui::Dummy({width, 0});
        text({at.x, at.y, width, ImGui::GetFontSize()}, entries[index]);
    }
    ImGui::EndPopup();
    return picked;
}

const Target* target_drop_down(const char* id, Box& row, const Target& chosen) {
    std::vector<std::string> names;
    for (const Target& target : all_targets())
        names.emplace_back(target.name);
    const auto picked = drop_down(id, row, names, size_t(std::ranges::find(names, chosen.name) - names.begin()));
    return picked ? &all_targets()[*picked] : nullptr;
}

bool text_field(const char* id, Box box, std::string& value, const char* hint, bool takes_focus) {
    ImGui::SetCursorScreenPos({box.x, box.y});
    ImGui::SetNextItemWidth(box.w);
    if (takes_focus)
        ImGui::SetKeyboardFocusHere();
    ImGui::PushFont(font(Font::mono));
    const bool enters = ImGui::InputTextWithHint(
        id, hint, &value, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopFont();
    caption(box, value);
    return enters;
}

void tag(Box& row, std::string_view word, Colour colour, Align align) {
    const float width = width_of(word, Font::small) + px(10);
    if (width > row.w)
        return;
    const Box box = (align == Align::right ? row.cut_right(width) : row.cut_left(width)).centred(width, px(15));
    fill(box, faded(colour, 0.18F), px(4));
    text(box, word, {colour, Font::small, Align::centre});
    align == Align::right ? row.cut_right(px(4)) : row.cut_left(px(4));
}

void heading(Box& column, std::string_view title, std::string_view aside) {
    column.cut_top(px(4));
    Box row = column.cut_top(px(20));
    put(row, title, {theme().text, Font::bold});
    text(row, aside, {theme().muted});
}

void fact(Box& column, std::string_view name, std::string_view value, float name_width) {
    Box row = column.cut_top(row_height());
    text(row.cut_left(name_width), name, {theme().muted});
    text(row, value, {theme().text, Font::mono});
}

Touch card(Box& column, Box& row, bool is_chosen) {
    const Box box = column.cut_top(px(24)).inset(0, 1);
    const Touch mouse = touch(box);
    fill(box, mouse.hovers ? theme().raised : theme().header, px(4));
    if (is_chosen)
        outline(box, theme().current, px(4));
    row = box.inset(px(6), 0);
    return mouse;
}

std::string with_quotes(std::string_view message) {
    std::string quoted;
    bool is_open = false;
    for (const char c : message) {
        is_open ^= c == '`';
        quoted += c != '`' ? std::string(1, c) : is_open ? "“" : "”";
    }
    return quoted;
}

void notice(Box box, std::string_view words) {
    const float width = std::min(width_of(words) + 1, std::min(box.w - px(40), px(380)));
    Box column = box.centred(width, height_of_paragraph(words, width));
    paragraph(column, words, {theme().muted});
}

}
