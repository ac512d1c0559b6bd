#include "gui/window.hpp"

#include "gui/kit/imgui_versions.hpp"
#include "support/error.hpp"

#include <SDL.h>
#include <SDL_opengl.h>
#include <SDL_syswm.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace lanewise::gui {
namespace {

// Left to itself, SDL would settle for a driver whose windows nobody can see.
void start_video(bool needs_display) {
    const std::string drivers = std::format("x11,cocoa{}{}", std::getenv("WAYLAND_DISPLAY") ? ",wayland" : "",
                                            needs_display ? "" : ",offscreen");
    SDL_SetHint(SDL_HINT_VIDEODRIVER, drivers.c_str());
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        throw InputError({},
                         "there is no display to open the debugger's window on ({}); set DISPLAY, or use "
                         "--screenshot OUT.png or `lanewise run`, which need none",
                         SDL_GetError());
}

std::string name_of_key(SDL_Keysym key) {
    // On some keyboards the digits need Shift, so they go by their place.
    const bool is_digit = key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0;
    return std::format("{}{}{}{}", (key.mod & KMOD_CTRL) != 0 ? "Ctrl+" : "", (key.mod & KMOD_LALT) != 0 ? "Alt+" : "",
                       (key.mod & KMOD_SHIFT) != 0 ? "Shift+" : "",
                       is_digit ? SDL_GetScancodeName(key.scancode) : SDL_GetKeyName(key.sym));
}

}

Window::Window(bool needs_display) {
    start_video(needs_display);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 2);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
        SDL_GL_SetAttribute(channel, 8);
}

void Window::show(Size size) {
    window_ = SDL_CreateWindow("Lanewise", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width, size.height,
                               SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    context_ = window_ ? SDL_GL_CreateContext(window_) : nullptr;
    if (!context_)
        throw InputError({}, "the debugger's window needs OpenGL 3.2: {}", SDL_GetError());
    SDL_SetWindowMinimumSize(window_, smallest_window.width, smallest_window.height);
    SDL_GL_SetSwapInterval(1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigInputTextCursorBlink = false; // it would need frames while nothing happens
    ImGui_ImplSDL2_InitForOpenGL(window_, context_);
    ImGui_ImplOpenGL3_Init("#version 150");
}

Window::~Window() {
    if (context_) {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext();
        SDL_GL_DeleteContext(context_);
    }
    SDL_Quit();
}

void Window::set_title(const std::string& title) { SDL_SetWindowTitle(window_, title.c_str()); }

Size Window::size() const {
    Size size;
    SDL_GetWindowSize(window_, &size.width, &size.height);
    return size;
}

Size Window::pixels() const {
    Size size;
    SDL_GL_GetDrawableSize(window_, &size.width, &size.height);
    return size;
}

Size Window::size_for_screen() const {
    SDL_Rect screen{0, 0, 1280, 720};
    SDL_GetDisplayUsableBounds(0, &screen);
    return {std::max(std::min(screen.w, 1280), screen.w * 9 / 10),
            std::max(std::min(screen.h, 720), screen.h * 9 / 10)};
}

// Wayland gives a window more pixels than it asked for. On X11, desktops state their scale as Xft.dpi.
float Window::display_scale() const {
#ifdef SDL_VIDEO_DRIVER_X11
    constexpr float usual_density = 96, most_scale = 4;
    SDL_SysWMinfo system{};
    SDL_VERSION(&system.version);
    if (SDL_GetWindowWMInfo(window_, &system) == SDL_TRUE && system.subsystem == SDL_SYSWM_X11) {
        const char* density = XGetDefault(system.info.x11.display, "Xft", "dpi");
        return density ? std::clamp(float(std::atoi(density)) / usual_density, 1.0F, most_scale) : 1;
    }
#endif
    return float(pixels().width) / float(size().width);
}

Input Window::poll(std::optional<std::chrono::milliseconds> patience) {
    Input input;
    SDL_Event event;
    for (int has_event = SDL_WaitEventTimeout(&event, patience ? int(patience->count()) : -1); has_event != 0;
         has_event = SDL_PollEvent(&event)) {
        input.is_empty = false;
        if (take(event, input))
            break;
    }
    return input;
}

// ImGui sees only the state at each frame's start, and would miss a press and release that both came between two. So
// this returns true for an event that needs a frame to itself.
bool Window::take(const SDL_Event& event, Input& input) {
    ImGui_ImplSDL2_ProcessEvent(&event);
    switch (event.type) {
    case SDL_MOUSEMOTION:
        mouse_ = ImVec2(float(event.motion.x), float(event.motion.y));
        input.moves_mouse = true;
        return false;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        mouse_ = ImVec2(float(event.button.x), float(event.button.y));
        if (event.button.button == SDL_BUTTON_LEFT || event.button.button == SDL_BUTTON_RIGHT)
            buttons_[event.button.button == SDL_BUTTON_LEFT ? ImGuiMouseButton_Left : ImGuiMouseButton_Right] =
                event.type == SDL_MOUSEBUTTONDOWN;
        return input.presses = true;
    case SDL_KEYDOWN:
        modifiers_ = event.key.keysym.mod;
        input.key = name_of_key(event.key.keysym);
        input.is_repeat = event.key.repeat != 0;
        input.presses = true;
        return !input.is_repeat;
    case SDL_KEYUP: modifiers_ = event.key.keysym.mod; return ImGui::GetIO().WantTextInput;
    case SDL_DROPFILE:
        input.dropped_file = event.drop.file;
        SDL_free(event.drop.file);
        return true;
    case SDL_WINDOWEVENT:
        input.moves_window |=
            event.window.event == SDL_WINDOWEVENT_DISPLAY_CHANGED || event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
        if (event.window.event == SDL_WINDOWEVENT_LEAVE && !buttons_[ImGuiMouseButton_Left])
            mouse_.reset();
        return false;
    case SDL_QUIT: return input.closes = true;
    default: return false;
    }
}

void Window::wake() {
    SDL_Event event{.type = SDL_USEREVENT};
    SDL_PushEvent(&event);
}

void Window::begin_frame(Look look) {
    if (look != look_) {
        set_look(look);
        upload_fonts();
        look_ = look;
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    // The back end asks for the present state, which may be ahead of the events that have been taken.
    ImGuiIO& io = ImGui::GetIO();
    const float density = float(pixels().width) / float(size().width);
    io.DisplaySize = {float(pixels().width), float(pixels().height)};
    io.DisplayFramebufferScale = {1, 1};
    set_mouse_and_modifiers(mouse_ ? ImVec2(mouse_->x * density, mouse_->y * density) : ImVec2(-FLT_MAX, -FLT_MAX),
                            buttons_, (modifiers_ & KMOD_CTRL) != 0, (modifiers_ & KMOD_SHIFT) != 0);
    ImGui::NewFrame();
}

void Window::paint() {
    const ImVec4 ground = ImGui::ColorConvertU32ToFloat4(theme().window);
    glViewport(0, 0, pixels().width, pixels().height);
    glClearColor(ground.x, ground.y, ground.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

Picture Window::picture() const {
    const auto [width, height] = pixels();
    const size_t row_bytes = size_t{4} * width;
    std::string upside_down(row_bytes * height, '\0');
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, upside_down.data());
    Picture picture{uint32_t(width), uint32_t(height)};
    for (size_t row = height; row-- > 0;)
        picture.rgba.append(upside_down, row * row_bytes, row_bytes);
    for (size_t alpha = 3; alpha < picture.rgba.size(); alpha += 4)
        picture.rgba[alpha] = '\xff';
    return picture;
}

void Window::present() { SDL_GL_SwapWindow(window_); }

std::string Window::settings_folder() {
    const std::unique_ptr<char, void (*)(void*)> folder(SDL_GetPrefPath("", "lanewise"), SDL_free);
    return folder ? folder.get() : "";
}

}
