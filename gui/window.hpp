#pragma once

#include "gui/kit/theme.hpp"
#include "support/png.hpp"

#include <chrono>
#include <memory>
#include <optional>

struct SDL_Window;
union SDL_Event;

namespace lanewise::gui {

struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};

inline constexpr Size smallest_window{900, 560};

// What has happened since the last frame, besides what ImGui has been told.
struct Input {
    bool is_empty = true;
    bool moves_mouse = false;
    bool presses = false; // a key or a button
    std::string key;      // such as "Ctrl+F10"
    bool is_repeat = false;
    std::string dropped_file;
    bool moves_window = false; // perhaps to a screen of another density
    bool closes = false;
};

// All that touches SDL, OpenGL and ImGui's back ends. Everything else counts in the pixels that are really drawn.
class Window {
public:
    // Nothing appears until show(). Throws an InputError if there is no display and one is needed.
    explicit Window(bool needs_display);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    void show(Size size);
    void set_title(const std::string& title);
    Size size() const;
    Size size_for_screen() const;
    float display_scale() const;

    // Waits for something to happen, for ever if no time is given.
    Input poll(std::optional<std::chrono::milliseconds> patience);
    static void wake(); // from any thread

    void begin_frame(Look look);
    void paint();            // what has been drawn since
    Picture picture() const; // between paint() and present()
    void present();

    // Where the user's settings are kept.
    static std::string settings_folder();

private:
    bool take(const SDL_Event& event, Input& input);
    Size pixels() const;

    SDL_Window* window_ = nullptr;
    void* context_ = nullptr;
    std::optional<Look> look_;
    std::optional<ImVec2> mouse_;
    std::array<bool, 3> buttons_{};
    uint16_t modifiers_ = 0;
};

}
