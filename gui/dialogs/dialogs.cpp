// The frame that all dialogs have, and those that ask for no value.
#include "gui/dialogs/dialogs.hpp"

#include "gui/commands.hpp"
#include "gui/kit/imgui_versions.hpp"
#include "gui/kit/scroller.hpp"
#include "gui/parts/cells.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

class ErrorDialog final : public Dialog {
public:
    ErrorDialog(const InputError& error, bool offers_editing) : message_(trim(render(error))) {
        if (offers_editing && can_edit_at(error))
            editable_ = error;
    }

    std::string title() const override { return "This file cannot be opened"; }
    ImVec2 size() const override { return {px(760), height_of_paragraph(message_, px(730), Font::mono) + px(56)}; }

    bool draw(State& state, Box box) override {
        Box buttons = box.cut_bottom(px(26));
        const bool closes = button(buttons.cut_right(px(90)), "Close", Emphasis::primary);
        buttons.cut_right(px(8));
        if (editable_ && button(buttons.cut_right(px(110)), "Edit the file"))
            return !state.edit_at(*editable_);
        box.cut_bottom(px(12));
        fill(box, theme().panel, px(4));
        scroller_.column(box, [&](Box& column) { paragraph(column, message_, {theme().text, Font::mono}); });
        return !closes && !ImGui::IsKeyPressed(key_code(ImGuiKey_Enter));
    }

private:
    std::string message_;
    std::optional<InputError> editable_;
    Scroller scroller_;
};

class ChoiceDialog final : public Dialog {
public:
    ChoiceDialog(std::string title, std::string words, std::vector<Choice> choices)
        : title_(std::move(title)), words_(std::move(words)), choices_(std::move(choices)) {}

    std::string title() const override { return title_; }
    ImVec2 size() const override { return {px(460), height_of_paragraph(words_, px(460)) + px(44)}; }

    bool draw(State& state, Box box) override {
        Box buttons = box.cut_bottom(px(26));
        paragraph(box, words_);
        for (const Choice& each : choices_) {
            const Box place = buttons.cut_right(std::max(px(90), button_width(each.label)));
            buttons.cut_right(px(8));
            if (!button(place, each.label, &each == choices_.data() ? Emphasis::primary : Emphasis::plain))
                continue;
            if (each.act)
                each.act(state);
            return false;
        }
        return true;
    }

private:
    std::string title_;
    std::string words_;
    std::vector<Choice> choices_;
};

class HelpDialog final : public Dialog {
    std::string title() const override { return "Keys and marks"; }
    ImVec2 size() const override { return {px(1060), px(616)}; }

    bool draw(State& /*state*/, Box box) override {
        scroller_.column(box.inset(-px(10), 0), [&](Box& page) {
            paragraph(page, "A GPU runs 64 invocations of a shader as one wave. Each is a lane, and all lanes share "
                            "one instruction. "
                            "The EXEC mask says which lanes an instruction changes, so a branch is run by switching "
                            "lanes off and on.");
            draw_legend(page.cut_top(px(24)));
            Box rest = page;
            const float pitch = std::floor((page.w + px(28)) / 3);
            for (const std::vector<std::string_view>& menus :
                 {std::vector<std::string_view>{"Run"}, {"Inspect", "Help"}, {"View", "File"}}) {
                Box column = rest.cut_left(pitch - px(28));
                rest.cut_left(px(28));
                for (const std::string_view menu : menus)
                    draw_keys(column, menu);
                page.y = std::max(page.y, column.y);
            }
        });
        return true;
    }

    static void draw_keys(Box& column, std::string_view menu) {
        column.cut_top(px(6));
        heading(column, menu);
        for (const Command& each : all_commands()) {
            if (each.menu != menu || each.keys[0].empty())
                continue;
            Box row = column.cut_top(px(22));
            for (const std::string_view key : {each.keys[1], each.keys[0]}) {
                if (!key.empty())
                    tag(row, key, theme().accent, Align::right);
            }
            text(row, each.label);
        }
    }

    Scroller scroller_;
};

// ImGui would fade the rest of the window out over many frames, and this window draws few.
void draw_ground(Box box) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::PushClipRect({0, 0}, screen, false);
    fill({0, 0, screen.x, screen.y}, faded(theme().window, 0.7F));
    fill(box, theme().header, px(8));
    outline(box, theme().border, px(8));
    ImGui::PopClipRect();
}

}

void draw_dialog(State& state) {
    if (state.dialog) {
        const ImVec2 screen = ImGui::GetIO().DisplaySize, wanted = state.dialog->size();
        const Box box = Box{0, 0, screen.x, screen.y}.centred(std::min(wanted.x + px(36), screen.x - px(20)),
                                                              std::min(wanted.y + px(60), screen.y - px(20)));
        ImGui::SetNextWindowPos({box.x, box.y});
        ImGui::SetNextWindowSize({box.w, box.h});
        if (!ImGui::IsPopupOpen("dialog"))
            ImGui::OpenPopup("dialog");
    }
    if (!ImGui::BeginPopupModal("dialog", nullptr,
                                ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                                    ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse))
        return;
    if (state.dialog) {
        set_caption_panel("dialog");
        const ImVec2 at = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
        draw_ground({at.x, at.y, size.x, size.y});
        Box box = Box{at.x, at.y, size.x, size.y}.inset(px(18), px(14));
        Box title = box.cut_top(px(24));
        box.cut_top(px(8));
        const bool closes = icon_button(title.cut_right(px(24)), Icon::cross, "Close (Escape)", true, theme().muted);
        text(title, state.dialog->title(), {theme().text, Font::bold});
        // What it does may open another.
        if (std::unique_ptr<Dialog> open = std::move(state.dialog); open->draw(state, box) && !closes && !state.dialog)
            state.dialog = std::move(open);
    }
    if (!state.dialog)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

std::unique_ptr<Dialog> help_dialog() { return std::make_unique<HelpDialog>(); }
std::unique_ptr<Dialog> error_dialog(const InputError& error, bool offers_editing) {
    return std::make_unique<ErrorDialog>(error, offers_editing);
}

std::unique_ptr<Dialog> choice_dialog(std::string title, std::string words, std::vector<Choice> choices) {
    return std::make_unique<ChoiceDialog>(std::move(title), std::move(words), std::move(choices));
}

}
