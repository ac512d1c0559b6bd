#include "gui/kit/fonts.hpp"

#include "gui/kit/imgui_versions.hpp"

#include <cmath>
#include <span>

namespace lanewise::gui {
namespace {

constexpr unsigned char text_font[] = {
#embed LANEWISE_TEXT_FONT
};
constexpr unsigned char bold_font[] = {
#embed LANEWISE_BOLD_FONT
};
constexpr unsigned char mono_font[] = {
#embed LANEWISE_MONO_FONT
};

// Pairs of first and last code points. Users' sources and file names may be in Latin, Greek or Cyrillic letters.
constexpr ImWchar users_text[] = {0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2026, 0x2190, 0x2193, 0x2200, 0x22ff, 0};
constexpr ImWchar own_text[] = {0x20, 0xff, 0x2026, 0x2026, 0x2192, 0x2192, 0};

ImFont* add_font(std::span<const unsigned char> file, float height, const ImWchar* ranges) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<unsigned char*>(file.data()), int(file.size()),
                                                      std::round(height), &config, ranges);
}

}

Fonts load_fonts(float scale) {
    clear_fonts();
    return {add_font(text_font, 16 * scale, users_text), add_font(bold_font, 16 * scale, own_text),
            add_font(bold_font, 36 * scale, own_text), add_font(mono_font, 16 * scale, users_text),
            add_font(mono_font, 13 * scale, own_text)};
}

}
