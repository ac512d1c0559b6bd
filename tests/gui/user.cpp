#include "tests/gui/user.hpp"

#include "support/text.hpp"

#include <SDL.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>

namespace lanewise::test {
namespace {

using namespace std::chrono_literals;

constexpr gui::Size screen{1920, 1080};
constexpr auto patience = 30s; // only a test that fails waits this long

class XServer {
public:
    // It picks a display that is free, and writes its number once it takes clients.
    XServer() {
        int ends[2];
        REQUIRE(pipe(ends) == 0);
        const std::string descriptor = std::to_string(ends[1]),
                          size = std::format("{}x{}x24", screen.width, screen.height);
        if (process_ = fork(); process_ == 0) {
            prctl(PR_SET_PDEATHSIG, SIGTERM);
            execlp("Xvfb", "Xvfb", "-displayfd", descriptor.c_str(), "-screen", "0", size.c_str(), "-nolisten", "tcp",
                   "-noreset", "-r", nullptr);
            _exit(1);
        }
        close(ends[1]);
        std::string display = ":";
        for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';)
            display += digit;
        close(ends[0]);
        REQUIRE_MESSAGE(display.size() > 1, "Xvfb did not start");
        setenv("DISPLAY", display.c_str(), 1);
        unsetenv("WAYLAND_DISPLAY");
        unsetenv("SDL_VIDEODRIVER");
    }

    ~XServer() {
        kill(process_, SIGTERM);
        waitpid(process_, nullptr, 0);
    }

private:
    pid_t process_ = 0;
};

}

void use_fresh_desktop() {
    static const XServer server;
    static std::optional<ScratchFolder> home;
    setenv("XDG_DATA_HOME", home.emplace().path("").c_str(), 1);
}

void drop_on_window(const std::string& path) {
    SDL_Event event{.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path.c_str())}};
    // sdl2-compat hands a pushed event to SDL 3 as it is, and that has the name at this offset.
    std::memcpy(&event.padding[32], &event.drop.file, sizeof event.drop.file);
    SDL_PushEvent(&event);
}

User::User(const std::string& sample, gui::AppOptions options) {
    if (!sample.empty())
        options.file = source_path(sample);
    app_ = std::make_unique<gui::App>(options);
    const gui::Size size = *app_->state().settings.size;
    origin_ = {float(screen.width - size.width) / 2, float(screen.height - size.height) / 2};
    wait_until([] { return true; }, "the first frame");
    act({}, spare_place());
}

User::~User() { gui::record_captions_in(nullptr); }

void User::wait_until(const std::function<bool()>& holds, std::string_view what) {
    wait_while_busy_until([&] { return app_->is_settled() && holds(); }, what);
}

void User::press_without_waiting(const std::string& key) { REQUIRE(run_program({"xdotool", "key", key}).status == 0); }

void User::wait_while_busy_until(const std::function<bool()>& holds, std::string_view what) {
    for (const auto deadline = std::chrono::steady_clock::now() + patience;
         std::chrono::steady_clock::now() < deadline;) {
        std::vector<gui::Caption> drawn;
        gui::record_captions_in(&drawn);
        app_->turn(10ms);
        gui::record_captions_in(nullptr);
        if (!drawn.empty())
            captions_ = std::move(drawn);
        if (holds())
            return;
    }
    std::string shown;
    for (const gui::Caption& each : captions_)
        shown += std::format("[{}] {}\n", each.panel, each.text);
    throw std::runtime_error(std::format("waited in vain for {}. The window shows:\n{}", what, shown));
}

std::vector<std::string> User::move_to(ImVec2 point) const {
    return {"mousemove", std::to_string(int(origin_.x + point.x)), std::to_string(int(origin_.y + point.y))};
}

// In the window's corner, and not where the mouse is.
ImVec2 User::spare_place() { return {ImGui::GetIO().MousePos.x == 1 ? 2.0F : 1.0F, 1}; }

// Events come in order. So once the window has seen the mouse move, it has seen all that came before.
void User::act(std::vector<std::string> words, ImVec2 then_move_to) {
    words.insert(words.begin(), "xdotool");
    std::ranges::copy(move_to(then_move_to), std::back_inserter(words));
    REQUIRE(run_program(words).status == 0);
    const ImVec2& mouse = ImGui::GetIO().MousePos;
    wait_until([&] { return mouse.x == std::floor(then_move_to.x) && mouse.y == std::floor(then_move_to.y); },
               "the mouse");
}

void User::press(const std::string& key, int times) {
    std::vector<std::string> words{"key"};
    words.insert(words.end(), size_t(times), key);
    act(words, spare_place());
}

void User::enter(const std::string& text) {
    type(text);
    press("Return");
}

void User::type(const std::string& text) {
    wait_until([] { return ImGui::GetIO().WantTextInput; }, "a field to type in");
    act({"type", "--args", "1", text}, spare_place());
}

void User::click(ImVec2 point, int button) {
    std::vector<std::string> words = move_to(point);
    words.insert(words.end(), {"click", std::to_string(button)});
    ImGui::GetIO().MouseDoubleClickTime = 0; // how soon one click follows another is up to the machine
    act(words, spare_place());
}

// The mouse has to stay near, since a turn counts where it is in the next frame.
void User::turn_wheel(ImVec2 point, int button) {
    rest_on(point);
    act({"click", std::to_string(button)}, {point.x + 1, point.y});
}

void User::rest_on(ImVec2 point) { act({}, point); }

void User::drag(ImVec2 from, ImVec2 to) {
    std::vector<std::string> words = move_to(from);
    words.insert(words.end(), {"mousedown", "1"});
    act(words, to);
    act({"mouseup", "1"}, spare_place());
}

const gui::Caption* User::caption(std::string_view panel, std::string_view text) const {
    const gui::Caption* found = nullptr;
    for (const gui::Caption& each : captions_) {
        if (each.panel == panel && each.text == text)
            return &each;
        found = !found && each.panel == panel && contains(each.text, text) ? &each : found;
    }
    return found;
}

gui::Box User::find(std::string_view panel, std::string_view text) {
    if (!sees(panel, text))
        wait_until([&] { return sees(panel, text); }, std::format("'{}' in {}", text, panel));
    return caption(panel, text)->box;
}

std::string User::row(std::string_view panel, std::string_view text) {
    const float y = find(panel, text).centre().y;
    std::multimap<float, std::string> by_x;
    for (const gui::Caption& each : captions_) {
        if (each.panel == panel && std::abs(each.box.centre().y - y) < gui::px(4))
            by_x.emplace(each.box.x, each.text);
    }
    std::vector<std::string> texts;
    for (const auto& [x, words] : by_x)
        texts.push_back(words);
    return join(texts, "|");
}

ImVec2 User::cell(std::string_view name, unsigned lane) {
    const gui::Box numbers = find("lanes", "lane numbers");
    return {numbers.x + numbers.w * (float(lane) + 0.5F) / wave_size, find("lanes", name).centre().y};
}

}
