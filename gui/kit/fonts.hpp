#pragma once

#include <imgui.h>

#include <array>

namespace lanewise::gui {

using Fonts = std::array<ImFont*, 5>; // in the order of Font

// Replaces those in ImGui's atlas.
Fonts load_fonts(float scale);

}
