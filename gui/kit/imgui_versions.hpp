#pragma once

#include <imgui.h>

#include <span>

// All that is written differently for Dear ImGui 1.86, which Debian 12 has, and for 1.92 and later.
#if IMGUI_VERSION_NUM < 19200
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#else
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#endif

namespace lanewise::gui {

float height_of(const ImFont* font);
ImTextureID texture_id(unsigned gl_texture);
ImGuiKey key_code(ImGuiKey key); // for IsKeyDown() and its kin

// Of a field of text that is being edited.
float scroll_across(ImGuiID field);

// Call these before and after adding all the fonts.
void clear_fonts();
void upload_fonts();

// Overrides what the back end has found for this frame.
void set_mouse_and_modifiers(ImVec2 place, std::span<const bool> buttons, bool control, bool shift);

}
