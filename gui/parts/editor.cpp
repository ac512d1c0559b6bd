// ImGui's text field does the editing, but has only one colour. So its text is invisible, and the same text is drawn
// under it with syntax colours.

#include "gui/parts/editor.hpp"

#include "driver/paths.hpp"
#include "gui/kit/imgui_versions.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/syntax.hpp"
#include "support/text.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

namespace lanewise::gui {
namespace {

constexpr const char* field_id = "##editor";

// What the field has made of this frame.
struct Field {
    std::optional<unsigned>& goes_to_line;
    std::optional<size_t> caret; // a byte of the text, while it has the keyboard
    ImVec2 origin;               // of the first character
};

size_t start_of_line(std::string_view text, unsigned line) {
    size_t at = 0;
    for (; line > 1 && text.find('\n', at) != text.npos; --line)
        at = text.find('\n', at) + 1;
    return std::min(text.find_first_not_of(" \t", at), text.size());
}

int on_edit(ImGuiInputTextCallbackData* data) {
    Field& field = *static_cast<Field*>(data->UserData);
    const std::optional<unsigned> line = std::exchange(field.goes_to_line, std::nullopt);
    if (line && std::count(data->Buf, data->Buf + data->CursorPos, '\n') + 1 != *line)
        data->CursorPos = data->SelectionStart = data->SelectionEnd =
            int(start_of_line({data->Buf, size_t(data->BufTextLen)}, *line));
    field.caret = size_t(data->CursorPos);
    return 0;
}

Field use_field(Editing& editing, Box box) {
    Field field{editing.goes_to_line};
    std::string& words = editing.draft.text;
    // ImGui takes Escape to mean that all edits are to be thrown away.
    const bool escapes = ImGui::IsKeyDown(key_code(ImGuiKey_Escape));
    std::string spare = escapes ? words : "";
    ImGui::PushFont(font(Font::mono));
    for (const ImGuiCol role : {ImGuiCol_Text, ImGuiCol_FrameBg, ImGuiCol_ScrollbarBg})
        ImGui::PushStyleColor(role, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, 0);
    ImGui::SetCursorScreenPos({box.x, box.y});
    if (editing.goes_to_line && ImGui::GetActiveID() != ImGui::GetID(field_id))
        ImGui::SetKeyboardFocusHere();
    ImGui::InputTextMultiline(field_id, escapes ? &spare : &words, {box.w, box.h},
                              ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackAlways, on_edit, &field);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(3);
    ImGui::PopFont();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    field.origin = {box.x + padding.x - (field.caret ? scroll_across(ImGui::GetID(field_id)) : 0),
                    box.y + padding.y - ImGui::GetCurrentWindow()->DC.ChildWindows.back()->Scroll.y};
    return field;
}

void draw_lines(const Editing& editing, const Field& field, Box numbers, Box box) {
    const std::string_view words = editing.draft.text;
    const std::vector<std::string_view> views = split_lines(words);
    const std::vector<bool> open_comments = find_open_comments(std::vector<std::string>(views.begin(), views.end()));
    const Language language = language_of(editing.draft.path());
    const bool has_error = editing.error && driver::same_file(editing.error->where().file, editing.draft.path());
    const float height = height_of(font(Font::mono));
    for (auto index = size_t(std::max(0.0F, (box.y - field.origin.y) / height)); index < views.size(); ++index) {
        Box row{field.origin.x, field.origin.y + height * float(index), box.right() - field.origin.x - px(14), height};
        if (row.y > box.bottom())
            break;
        const bool is_wrong = has_error && editing.error->where().line == index + 1;
        if (is_wrong)
            fill({numbers.x, row.y, numbers.w + box.w, row.h}, faded(theme().error, 0.18F));
        text({numbers.x, row.y, numbers.w, row.h}, std::to_string(index + 1),
             {is_wrong ? theme().error : theme().faint, Font::mono, Align::right});
        const Clip clip(box);
        row.cut_left(draw_code(row, views[index], language, open_comments[index]) + px(16));
        if (is_wrong)
            text(row, editing.error->what(), {theme().error});
    }
    if (!field.caret)
        return;
    const std::string_view before = words.substr(0, *field.caret);
    fill({field.origin.x + width_of(before.substr(before.rfind('\n') + 1), Font::mono),
          field.origin.y + height * float(std::ranges::count(before, '\n')), px(2), height},
         theme().accent);
}

void draw_banner(Box& body, const std::string& words, Colour colour) {
    Box box = body.cut_bottom(std::min(height_of_paragraph(words, body.w - px(40)) + px(12), body.h / 2));
    const Clip clip(box);
    fill(box, mixed(theme().panel, colour, 0.16F));
    icon(box.cut_left(px(30)).cut_top(px(28)), Icon::warning, colour);
    box = {box.x, box.y + px(6), box.w - px(10), box.h};
    paragraph(box, words);
}

}

void draw_editor(State& state, Box body, Box tools) {
    Editing& editing = *state.editing;
    if (editing.is_outdated)
        draw_banner(body, "Another program has changed this file. Your edits are still here.", theme().warning);
    if (const std::optional<InputError>& error = editing.error) {
        const Location& where = error->where();
        draw_banner(body,
                    std::format("{}{}: {}", driver::name_in_folder(where.file),
                                where.line == 0 ? "" : std::format(":{}", where.line), error->what()),
                    theme().error);
    }
    {
        const Clip clip(body);
        const Box numbers = body.cut_left(width_of("0000", Font::mono) + px(6));
        draw_lines(editing, use_field(editing, body), numbers, body);
    }
    const bool closes = button(tools.cut_right(button_width("Close")), "Close");
    tools.cut_right(px(6));
    const bool saves = button(tools.cut_right(button_width("Save and rerun")), "Save and rerun", Emphasis::primary);
    put(tools, driver::name_in_folder(editing.draft.path()), {theme().muted});
    if (editing.draft.is_modified())
        tag(tools, "unsaved", theme().warning);
    if (saves)
        state.save_and_rerun();
    else if (closes)
        state.stop_editing();
}

void draw_lone_editor(State& state, Box box) {
    set_caption_panel("source");
    box = box.inset(px(4), px(4));
    Box bar = draw_pane_frame(box).inset(px(10), px(3));
    put(bar, "This job cannot run yet", {theme().text, Font::bold}, px(14));
    draw_editor(state, box, bar);
}

}
