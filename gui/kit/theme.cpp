#include "gui/kit/theme.hpp"

#include "gui/kit/fonts.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

constexpr Colour rgb(uint32_t hex) { return IM_COL32(hex >> 16, hex >> 8 & 0xff, hex & 0xff, 0xff); }

constexpr Theme dark{.window = rgb(0x0d1015),
                     .panel = rgb(0x171b22),
                     .header = rgb(0x1e232c),
                     .raised = rgb(0x2a313d),
                     .border = rgb(0x363f4e),
                     .hover = rgb(0x38424f),
                     .text = rgb(0xdde3ec),
                     .muted = rgb(0x97a2b3),
                     .faint = rgb(0x667183),
                     .accent = rgb(0x5aa9ff),
                     .on_accent = rgb(0x08121f),
                     .current = rgb(0xffd166),
                     .active_lane = rgb(0x4cc79a),
                     .inactive_lane = rgb(0x262c37),
                     .changed = rgb(0xffa94d),
                     .in_flight = rgb(0xc49bff),
                     .picked = rgb(0xff7ab8),
                     .error = rgb(0xff6b6b),
                     .warning = rgb(0xf5c451),
                     .good = rgb(0x5fd39a),
                     .keyword = rgb(0xc9a0ff),
                     .type = rgb(0x6fd0e0),
                     .number = rgb(0xf2b880),
                     .comment = rgb(0x8593a5),
                     .vector_register = rgb(0x86d9a8),
                     .scalar_register = rgb(0x82b8ff),
                     .lines = {rgb(0x5b9df0), rgb(0xe0a458), rgb(0x56bf8f), rgb(0xd97aa6), rgb(0x4fb8c9), rgb(0xb9bd5c),
                               rgb(0x9d8cf0), rgb(0xe08268)},
                     .heat = {rgb(0x27365c), rgb(0x28598a), rgb(0x23808f), rgb(0x4aa876), rgb(0xc3cc5a)},
                     .waits = {rgb(0x5fd39a), rgb(0x2c7470), rgb(0x7d8799), rgb(0x8f6fe0), rgb(0x4b8fe0), rgb(0xeba345),
                               rgb(0xd97aa6), rgb(0xc95560)}};

constexpr Theme light{.window = rgb(0xd5dae2),
                      .panel = rgb(0xffffff),
                      .header = rgb(0xf0f2f6),
                      .raised = rgb(0xe2e6ed),
                      .border = rgb(0xc3cad5),
                      .hover = rgb(0xd0d7e2),
                      .text = rgb(0x1c232e),
                      .muted = rgb(0x556173),
                      .faint = rgb(0x8691a1),
                      .accent = rgb(0x1668d0),
                      .on_accent = rgb(0xffffff),
                      .current = rgb(0xb87800),
                      .active_lane = rgb(0x1f9d6d),
                      .inactive_lane = rgb(0xe6e9ef),
                      .changed = rgb(0xd45500),
                      .in_flight = rgb(0x7d3fd6),
                      .picked = rgb(0xcf1f7a),
                      .error = rgb(0xcf2a2a),
                      .warning = rgb(0x9a6a00),
                      .good = rgb(0x17804f),
                      .keyword = rgb(0x7a35c9),
                      .type = rgb(0x08748a),
                      .number = rgb(0xa8500a),
                      .comment = rgb(0x667385),
                      .vector_register = rgb(0x14753f),
                      .scalar_register = rgb(0x1a5cc0),
                      .lines = {rgb(0x3f86e0), rgb(0xd9922e), rgb(0x2fa873), rgb(0xd45c96), rgb(0x23a3b8),
                                rgb(0x9ca12c), rgb(0x8570e6), rgb(0xdd6a4b)},
                      .heat = {rgb(0xe9f1fb), rgb(0xc3def3), rgb(0x93d2d6), rgb(0x8fd49a), rgb(0xf0d95c)},
                      .waits = {rgb(0x1f9d6d), rgb(0xa5d8cc), rgb(0xa3acba), rgb(0x9a7ae6), rgb(0x5c9ce8),
                                rgb(0xf0a33c), rgb(0xe085b0), rgb(0xdb5f68)}};

Look current_look;
Fonts current_fonts;

// For the few of ImGui's own widgets that are used: menus, pop-ups and text fields.
void style_imgui(const Theme& t) {
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {px(10), px(8)};
    style.FramePadding = {px(8), px(5)};
    style.ItemSpacing = {px(12), px(8)};
    style.PopupRounding = style.WindowRounding = px(6);
    style.FrameRounding = px(4);
    style.FrameBorderSize = 1;
    const std::pair<ImGuiCol, Colour> colours[] = {
        {ImGuiCol_Text, t.text},          {ImGuiCol_TextDisabled, t.faint},
        {ImGuiCol_WindowBg, t.window},    {ImGuiCol_PopupBg, t.header},
        {ImGuiCol_MenuBarBg, t.header},   {ImGuiCol_Border, t.border},
        {ImGuiCol_Separator, t.border},   {ImGuiCol_FrameBg, t.panel},
        {ImGuiCol_Header, t.raised},      {ImGuiCol_HeaderHovered, t.hover},
        {ImGuiCol_HeaderActive, t.hover}, {ImGuiCol_TextSelectedBg, faded(t.accent, 0.35F)},
        {ImGuiCol_ModalWindowDimBg, 0}};
    for (const auto& [role, colour] : colours)
        style.Colors[role] = ImGui::ColorConvertU32ToFloat4(colour);
}

}

void set_look(Look look) {
    current_look = look;
    current_fonts = load_fonts(look.scale);
    style_imgui(theme());
}

const Theme& theme() { return current_look.is_light ? light : dark; }
ImFont* font(Font which) { return current_fonts[size_t(which)]; }
float px(float points) { return std::round(points * current_look.scale); }

Colour faded(Colour colour, float opacity) {
    return (colour & ~IM_COL32_A_MASK) | Colour(float(colour >> IM_COL32_A_SHIFT) * opacity) << IM_COL32_A_SHIFT;
}

Colour mixed(Colour from, Colour to, float share) {
    Colour result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        result |= Colour(std::lerp(float(from >> shift & 0xff), float(to >> shift & 0xff), share)) << shift;
    return result;
}

Colour heat_colour(float share) {
    const auto& stops = theme().heat;
    const float along = std::clamp(share, 0.0F, 1.0F) * float(stops.size() - 1);
    const size_t below = std::min(size_t(along), stops.size() - 2);
    return mixed(stops[below], stops[below + 1], along - float(below));
}

Colour line_colour(uint32_t line_number) {
    return line_number == 0 ? theme().faint : theme().lines[line_number % theme().lines.size()];
}

Colour legible_on(Colour background) {
    const ImVec4 c = ImGui::ColorConvertU32ToFloat4(background);
    return 0.2126F * c.x + 0.7152F * c.y + 0.0722F * c.z > 0.52F ? dark.on_accent : light.panel;
}

}
