#include "gui/kit/imgui_versions.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cstdint>

#if IMGUI_VERSION_NUM < 19200
#include <imgui_freetype.h>
#endif

namespace lanewise::gui {

#if IMGUI_VERSION_NUM < 19200

float height_of(const ImFont* font) { return font->FontSize; }
ImTextureID texture_id(unsigned gl_texture) { return reinterpret_cast<ImTextureID>(uintptr_t{gl_texture}); }
ImGuiKey key_code(ImGuiKey key) { return ImGui::GetKeyIndex(key); }

float scroll_across(ImGuiID field) {
    const ImGuiInputTextState* state = ImGui::GetInputTextState(field);
    return state ? state->ScrollX : 0;
}

void clear_fonts() {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
}

void upload_fonts() {
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

void set_mouse_and_modifiers(ImVec2 place, std::span<const bool> buttons, bool control, bool shift) {
    ImGuiIO& io = ImGui::GetIO();
    io.MousePos = place;
    std::ranges::copy(buttons, io.MouseDown);
    io.KeyCtrl = control;
    io.KeyShift = shift;
}

#else

float height_of(const ImFont* font) { return font->LegacySize; }
ImTextureID texture_id(unsigned gl_texture) { return gl_texture; }
ImGuiKey key_code(ImGuiKey key) { return key; }

float scroll_across(ImGuiID field) {
    const ImGuiInputTextState* state = ImGui::GetInputTextState(field);
    return state ? state->Scroll.x : 0;
}

// With no size of its own, the style takes that of the first font.
void clear_fonts() {
    ImGui::GetIO().Fonts->Clear();
    ImGui::GetStyle().FontSizeBase = 0;
}

// Glyphs are uploaded as they are first drawn.
void upload_fonts() {}

// The last events in the queue win, as long as it is emptied in each frame.
void set_mouse_and_modifiers(ImVec2 place, std::span<const bool> buttons, bool control, bool shift) {
    ImGuiIO& io = ImGui::GetIO();
    io.ConfigInputTrickleEventQueue = false;
    io.AddMousePosEvent(place.x, place.y);
    for (int button = 0; const bool is_down : buttons)
        io.AddMouseButtonEvent(button++, is_down);
    io.AddKeyEvent(ImGuiMod_Ctrl, control);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
}

#endif

}
