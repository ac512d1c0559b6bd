#include "driver/paths.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/activities.hpp"
#include "gui/parts/editor.hpp"
#include "gui/parts/listing.hpp"
#include "gui/parts/syntax.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::gui {
namespace {

class SourcePanel final : public Panel {
    void follow(State& state) override { reveal_line(state.view().code(), state.view().line(), true); }

    void draw(State& state, Box body, Box tools) override {
        const Code& code = state.view().code();
        if (state.editing)
            return draw_editor(state, body, tools);
        if (!code.has_lines())
            return notice(body, with_quotes(missing_source_advice(state.view().step())));
        reveal_line(code, state.asked.line, false);
        draw_file_name(state, tools);
        const debugger::SourceFile& file = code.files[*file_];
        if (!file.problem.empty())
            return notice(body, std::format("{}: {}", file.path, file.problem));
        body.cut_top(px(2));
        const float digit = mono_width();
        numbers_width_ = digit * float(std::max<size_t>(2, std::to_string(file.lines.size()).size()));
        const Box view = scroller_.frame(body,
                                         margin_width() + numbers_width_ + px(16) + digit * float(longest_line_) +
                                             (shows_heat(state) ? px(92) : 0),
                                         double(file.lines.size()) * row_height());
        scroller_.rows(view, file.lines.size(), row_height(),
                       [&](uint64_t index, Box row) { draw_line(state, uint32_t(index + 1), row); });
    }

    void reveal_line(const Code& code, uint32_t line, bool needs_a_line) {
        if (line == 0 && (file_ || !needs_a_line || !code.has_lines()))
            return;
        const SourceLine source = code.lines[std::max(line, 1U)];
        show_file(code, source.file);
        scroller_.reveal_y(double(source.line - 1) * row_height(), row_height());
    }

    void show_file(const Code& code, uint32_t index) {
        if (file_ == index)
            return;
        const debugger::SourceFile& file = code.files[*(file_ = index)];
        language_ = language_of(file.path);
        open_comments_ = find_open_comments(file.lines);
        longest_line_ = 0;
        for (const std::string& line : file.lines)
            longest_line_ = std::max(longest_line_, line.size());
        code_lines_.clear();
        for (uint32_t line = 1; line < code.lines.size(); ++line) {
            if (code.lines[line].file == index)
                code_lines_[code.lines[line].line] = line;
        }
    }

    void draw_file_name(State& state, Box tools) {
        const Code& code = state.view().code();
        std::vector<std::string> names;
        for (const debugger::SourceFile& file : code.files)
            names.push_back(driver::name_in_folder(file.path));
        put(tools, shows_heat(state) ? "cycles" : "active lanes", {theme().faint, Font::text, Align::right});
        if (button(tools.cut_right(button_width("Edit")), "Edit"))
            state.edit(code.files[*file_].path,
                       code.lines[state.view().line()].file == *file_ ? code.lines[state.view().line()].line : 1);
        if (names.size() == 1)
            text(tools, names[0], {theme().muted});
        else if (const auto picked = drop_down("file", tools, names, *file_))
            show_file(code, uint32_t(*picked));
    }

    void draw_line(State& state, uint32_t number, Box row) {
        const View& view = state.view();
        const debugger::SourceFile& file = view.code().files[*file_];
        const auto found = code_lines_.find(number);
        const uint32_t line = found == code_lines_.end() ? 0 : found->second;
        RowMarks marks;
        if (line != 0) {
            marks = {line == view.line() && !view.now->has_ended(), line == state.asked.lit_line};
            mark_findings(marks, view, [&](const Instruction& each) { return each.line == line; });
        }
        const Touch mouse = draw_listing_row(state, row, debugger::AtLine{file.path, number}, marks);
        if (mouse.hovers)
            state.asking.lit_line = line;
        if (mouse.clicks && line != 0)
            state.asking.instruction = std::ranges::find(view.code().instructions, line, &Instruction::line)->index;
        text(row.cut_left(numbers_width_), std::to_string(number),
             {line != 0 ? line_colour(number) : theme().faint, Font::mono, Align::right});
        if (const Box stripe = row.cut_left(px(13)); line != 0)
            fill(stripe.inset(px(5), 0), line_colour(number));
        if (line != 0 && shows_heat(state))
            draw_heat(row, view.heat->lines[line], view.heat->hottest_line, view.heat->cycles);
        else if (line != 0 && view.line_lanes[line])
            draw_lanes(row, width_of(file.lines[number - 1], Font::mono), *view.line_lanes[line], number,
                       marks.is_next);
        const Clip clip(row);
        draw_code({row.x - scroller_.x(), row.y, row.w + scroller_.x(), row.h}, file.lines[number - 1], language_,
                  open_comments_[number - 1]);
    }

    // Where a long line needs the room, the bar shrinks to its underline, and is left out if it would be full.
    static void draw_lanes(Box row, float text_width, LaneMask lanes, uint32_t number, bool is_next) {
        const float width = px(row.w > px(520) ? 128 : 64);
        const Box box = row.cut_right(width + px(12));
        const bool is_crowded = text_width > row.w + px(4);
        if (is_crowded && lanes == debugger::all_lanes)
            return;
        lane_bar(is_crowded ? box.centred(width, box.h).cut_bottom(px(3)) : box.centred(width, px(10)), lanes,
                 mixed(theme().panel, line_colour(number), is_next ? 1 : 0.75F));
        const std::string words =
            std::format("Line {} {} with {}.", number, is_next ? "runs" : "last ran", debugger::format_lanes(lanes));
        caption(box, words);
        if (touch(box).hovers)
            tip(words);
    }

    Scroller scroller_;
    std::optional<uint32_t> file_;
    Language language_ = Language::shader;
    std::vector<bool> open_comments_;
    std::map<uint32_t, uint32_t> code_lines_; // from a line's number to its index in Code::lines
    size_t longest_line_ = 0;
    float numbers_width_ = 0;
};

}

std::unique_ptr<Panel> source_panel() { return std::make_unique<SourcePanel>(); }

}
