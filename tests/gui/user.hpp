#pragma once

#include "gui/app.hpp"
#include "tests/harness/harness.hpp"

namespace lanewise::test {

// Starts an X server of the test's own, once, and points this process and its children at it. Each call gives the
// window a new place for its settings.
void use_fresh_desktop();

void drop_on_window(const std::string& path);

// Someone at the real window. Keys and clicks go through the X server, and what they see is the text that was drawn.
// Every action returns once the window shows its whole outcome, however slow the machine is.
class User {
public:
    explicit User(const std::string& sample = "", gui::AppOptions options = {.size = gui::Size{1280, 720}});
    ~User();

    void press(const std::string& key, int times = 1); // by X's name, as in "shift+F10"
    void enter(const std::string& text);               // into the field that takes the focus
    void type(const std::string& text);                // into the same, with no Enter
    void click(ImVec2 point, int button = 1);
    void click(std::string_view panel, std::string_view text, int button = 1) {
        click(find(panel, text).centre(), button);
    }
    void rest_on(ImVec2 point);
    void turn_wheel(ImVec2 point, int button);
    void drag(ImVec2 from, ImVec2 to);

    // These look for a caption that is `text`, or else that has it in it.
    bool sees(std::string_view panel, std::string_view text) const { return caption(panel, text) != nullptr; }
    gui::Box find(std::string_view panel, std::string_view text); // it waits for one to appear

    // All the captions at the height of one, from left to right, with "|" between.
    std::string row(std::string_view panel, std::string_view text);

    // The middle of a lane's cell in the row that has this name.
    ImVec2 cell(std::string_view name, unsigned lane);

    void wait_until(const std::function<bool()>& holds, std::string_view what);

    // For while the debugger runs, when the window never settles.
    void press_without_waiting(const std::string& key);
    void wait_while_busy_until(const std::function<bool()>& holds, std::string_view what);

    gui::App& app() { return *app_; }
    const debugger::View& view() { return app_->state().view(); }
    const std::vector<gui::Caption>& captions() const { return captions_; }

private:
    const gui::Caption* caption(std::string_view panel, std::string_view text) const;
    void act(std::vector<std::string> words, ImVec2 then_move_to);
    std::vector<std::string> move_to(ImVec2 point) const;
    ImVec2 spare_place();

    std::unique_ptr<gui::App> app_;
    std::vector<gui::Caption> captions_;
    ImVec2 origin_; // of the window on the screen
};

inline constexpr int right_button = 3, wheel_up = 4, wheel_down = 5;

inline std::string next_line(User& user) { return user.row("source", "next"); }

}
