#include "gui/bars.hpp"

#include "driver/debugger/view/narration.hpp"
#include "gui/commands.hpp"
#include "gui/kit/imgui_versions.hpp"

#include <cctype>

namespace lanewise::gui {
namespace {

void caption_last_item(std::string_view label) {
    const ImVec2 at = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    caption({at.x, at.y, size.x, size.y}, label);
}

void menu_item(State& state, const Command& item) {
    const bool is_picked = ImGui::MenuItem(std::string(item.label).c_str(), item.key_names().c_str(),
                                           item.is_on && item.is_on(state), item.is_enabled(state));
    caption_last_item(item.label);
    if (is_picked)
        item.run(state);
}

void close_on_escape() {
    if (ImGui::IsKeyPressed(key_code(ImGuiKey_Escape)))
        ImGui::CloseCurrentPopup();
}

void draw_menu(State& state, std::string_view name) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    caption({at.x, at.y, width_of(name), ImGui::GetWindowHeight()}, name);
    if (!ImGui::BeginMenu(std::string(name).c_str()))
        return;
    for (const Command& item : all_commands()) {
        if (item.menu != name)
            continue;
        menu_item(state, item);
        if (item.ends_section)
            ImGui::Separator();
    }
    close_on_escape();
    ImGui::EndMenu();
}

void command_button(State& state, Box box, Icon which, std::string_view name, Colour colour = theme().text) {
    const Command& each = command(name);
    if (icon_button(box, which, std::format("{} ({})", each.label, each.key_names()), each.is_enabled(state), colour))
        each.run(state);
}

// A way to move, between a button for each direction.
void draw_mover(State& state, Box& row, std::string_view label, const std::string& name) {
    const float side = px(28);
    const bool runs = name == "run";
    Box box = row.cut_left(2 * side + width_of(label) + px(4));
    row.cut_left(px(6));
    fill(box, theme().raised, px(4));
    command_button(state, box.cut_left(side), runs ? Icon::run_back : Icon::step_back, name + "-back");
    const Box forward = box.cut_right(side);
    command_button(state, forward, runs ? Icon::run : Icon::step, name, runs ? theme().good : theme().accent);
    if (touch(box).clicks)
        command(name).run(state);
    text(box, label, {.align = Align::centre});
}

void draw_target(State& state, Box& row) {
    const debugger::Debuggee& job = *state.view().debuggee;
    if (!job.is_compiled())
        return put(row, job.target().name, {theme().muted, Font::text, Align::right}, px(12));
    Box box = row.cut_right(drop_down_width(job.target().name));
    row.cut_right(px(8));
    if (touch(box).hovers)
        tip("Compile for another chip, and come back to this line (Ctrl+T for the other machine)");
    if (const Target* picked = target_drop_down("target", box, job.target()))
        state.reopen([&](debugger::OpenOptions& options) { retarget(options, *picked); });
}

void draw_optimisation(State& state, Box& row) {
    constexpr std::array<std::string_view, 2> labels{"As written", "Optimised"};
    if (!state.view().debuggee->can_keep_variables() || choice_width(labels) > row.w)
        return;
    const Box box = row.cut_right(choice_width(labels));
    if (const auto picked = choice(box, labels, state.view().debuggee->options().optimised))
        state.use_optimised_code(*picked == 1);
    if (touch(box).hovers)
        tip("As written, the code keeps every variable and branch. Optimised, it is what “lanewise run” runs");
}

void draw_purposes(State& state, Box& row) {
    constexpr std::array<std::string_view, 5> all_labels{"Step", "Pixels", "Profile", "Compiler", "Lesson"};
    constexpr size_t lesson = all_labels.size() - 1;
    const std::span labels = std::span(all_labels).first(state.tour ? lesson + 1 : lesson);
    if (choice_width(labels) > row.w)
        return;
    const size_t chosen = state.tour && state.tour->arranges ? lesson : size_t(state.purpose);
    if (const auto picked = choice(row.cut_left(choice_width(labels)), labels, chosen); picked == lesson)
        state.tour->arranges = true;
    else if (picked)
        state.arrange_for(Purpose(*picked));
    row.cut_left(px(8));
}

void draw_controls(State& state, Box row) {
    const View& view = state.view();
    command_button(state, row.cut_left(px(30)), Icon::restart, "restart");
    row.cut_left(px(4));
    draw_mover(state, row, "Line", "line");
    draw_mover(state, row, view.code().is_r600() ? "Group" : "Instruction", "step");
    draw_mover(state, row, "Run", "run");
    command_button(state, row.cut_left(px(30)), Icon::pause, "pause");
    row.cut_left(px(6));
    draw_purposes(state, row);
    if (row.w > px(90))
        draw_target(state, row);
    draw_optimisation(state, row);
}

std::string capitalised(std::string words) {
    words[0] = char(std::toupper(uint8_t(words[0])));
    return words;
}

struct Message {
    std::string text;
    Icon icon;
    Colour colour;
};

Message message_of(const State& state, bool is_running) {
    using Kind = debugger::Narration::Kind;
    const Theme& t = theme();
    if (is_running)
        return {std::format("Running: workgroup {} of {}, {} instructions in. Escape pauses.",
                            state.status.progress.group, state.view().debuggee->group_count(),
                            state.status.progress.tick),
                Icon::run, t.good};
    if (!state.status.complaint.empty())
        return {capitalised(state.status.complaint) + ".", Icon::warning, t.warning};
    if (state.editing)
        return {"Ctrl+S saves the file and runs it again, with the same breakpoints. Escape leaves the editor.",
                Icon::file, t.accent};
    if (state.view().arrival == 0 && state.purpose == Purpose::pixels)
        return {"Click a pixel to see how it was made. The wheel zooms the picture, and F1 lists all keys.", Icon::step,
                t.accent};
    if (state.view().arrival == 0)
        return {"Press Down to step a source line, or Right to step an instruction. Up and Left go back, and F1 lists "
                "all keys.",
                Icon::step, t.accent};
    auto [kind, words] = narrate(state.view());
    if (kind == Kind::finding)
        return {with_quotes(words), Icon::warning, t.error};
    if (kind == Kind::instruction)
        return {std::move(words), Icon::pointer, t.current};
    if (kind == Kind::lanes)
        return {capitalised(std::move(words)), Icon::diamond, t.active_lane};
    return {std::move(words), Icon::pause, t.accent};
}

void draw_context_menu(State& state, std::string_view id, std::initializer_list<std::string_view> names) {
    if (state.asked.menu == id)
        ImGui::OpenPopup(id.data());
    if (!ImGui::BeginPopup(id.data()))
        return;
    for (const std::string_view name : names)
        menu_item(state, command(name));
    close_on_escape();
    ImGui::EndPopup();
}

}

void draw_toolbar(State& state, Box& box) {
    set_caption_panel("toolbar");
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), px(10)});
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    const bool is_shown = ImGui::BeginMainMenuBar();
    Box row = box.cut_top(ImGui::GetFrameHeight());
    ImGui::PopStyleVar(3);
    if (!is_shown)
        return;
    for (const std::string_view name : menu_names)
        draw_menu(state, name);
    row.cut_left(ImGui::GetCursorScreenPos().x + px(10));
    row.cut_right(px(8));
    if (state.has_job())
        draw_controls(state, row.inset(0, px(6)));
    ImGui::EndMainMenuBar();
}

void draw_narration(State& state, Box& box, bool is_running) {
    set_caption_panel("narration");
    const Message message = message_of(state, is_running);
    box.cut_top(px(4));
    Box row = box.cut_top(px(26)).inset(px(4), 0);
    fill(row, mixed(theme().panel, message.colour, message.icon == Icon::pointer ? 0 : 0.16F), px(5));
    icon(row.cut_left(px(30)), message.icon, message.colour);
    const View& view = state.view();
    const std::string moment = describe_moment(*view.debuggee, view.now->moment, "  ·  ") +
                               (view.clock ? std::format("  ·  cycle {}", view.clock->cycle) : "");
    const Box place = row.cut_right(width_of(moment) + px(24));
    text(place, moment, {touch(place).hovers ? theme().accent : theme().muted, Font::text, Align::centre});
    if (touch(place).clicks)
        command("go-to").run(state);
    if (text(row, message.text) >= row.w && touch(row).hovers)
        tip(message.text);
}

void draw_context_menus(State& state) {
    set_caption_panel("menu");
    draw_context_menu(state, value_menu, {"writer", "over-frame", "watch", "watch-all", "edit", "copy"});
    draw_context_menu(state, cursor_menu, {"to-cursor", "back-to-cursor", "breakpoint", "condition", "edit-source"});
}

}
