// The same shader as another chip would run it. Lines have the colours that they have in the other listings.

#include "gui/panels/panel.hpp"
#include "gui/parts/listing.hpp"
#include "gui/parts/syntax.hpp"
#include "support/text.hpp"

namespace lanewise::gui {
namespace {

using debugger::Compilation;

void draw_statistics(Box row, std::string_view target, const debugger::Task<Compilation>& task) {
    std::vector<std::string> parts;
    for (size_t index = 0; task.result() && index < std::min<size_t>(task.result()->statistics.size(), 3); ++index)
        parts.push_back(
            std::format("{:.6g} {}", task.result()->statistics[index].value, task.result()->statistics[index].key));
    text(row.cut_left(px(64)), target);
    text(row, join(parts, ", "), {theme().muted});
}

class OtherPanel final : public Panel {
    void follow(State& /*state*/) override { follows_ = true; }

    void draw(State& state, Box body, Box tools) override {
        const View& view = state.view();
        if (!is_source(view.step().shader->kind))
            return notice(body, "This job gives machine code, which cannot be compiled for another chip.");
        draw_tools(view, tools);
        const auto& task = state.analyses.compiled_for(view.step(), *target_);
        if (!is_ready(task, body, "Compiling"))
            return;
        if (code_ != task.result()->code)
            lay_out(task.result()->code);
        Box head = body.cut_top(2 * row_height() + px(8)).inset(px(10), px(4));
        draw_statistics(head.cut_top(row_height()), target_->name, task);
        draw_statistics(head, view.debuggee->target().name,
                        state.analyses.compiled_for(view.step(), view.debuggee->target()));
        fill(body.cut_top(1), theme().border);
        if (const uint32_t line = state.asked.line != 0            ? state.asked.line
                                  : std::exchange(follows_, false) ? view.line()
                                                                   : 0;
            line != 0) {
            const auto first = std::ranges::find(listing_.rows, view.code().lines[line], [&](const CodeRow& row) {
                return code_->lines[row.instruction->line];
            });
            if (first != listing_.rows.end())
                scroller_.reveal_y(double(first - listing_.rows.begin()) * row_height(), 3 * row_height());
        }
        const Box room = scroller_.frame(body, px(50) + mono_width() * float(listing_.longest_text),
                                         double(listing_.rows.size()) * row_height());
        scroller_.rows(room, listing_.rows.size(), row_height(),
                       [&](uint64_t index, Box row) { draw_row(state, listing_.rows[index], row); });
    }

    void draw_tools(const View& view, Box tools) {
        target_ = target_ ? target_ : &other_machine(view.code());
        if (const Target* picked = target_drop_down("other", tools, *target_))
            target_ = picked;
    }

    void lay_out(std::shared_ptr<const Code> code) {
        code_ = std::move(code);
        listing_ = CodeRows(*code_);
        follows_ = true;
    }

    void draw_row(State& state, CodeRow shown, Box row) const {
        const View& view = state.view();
        const Instruction& instruction = *shown.instruction;
        const SourceLine source = shown.part ? code_->lines[instruction.line] : SourceLine{};
        const auto own = std::ranges::find(view.code().lines, source);
        const auto line = uint32_t(own == view.code().lines.end() ? 0 : own - view.code().lines.begin());
        if (line != 0 && (line == state.asked.lit_line || line == view.line()))
            fill(row, line == view.line() ? faded(line_colour(source.line), 0.14F) : faded(theme().text, 0.1F));
        if (const Touch mouse = touch(row); mouse.hovers && shown.part) {
            state.asking.lit_line = line;
            tip(instruction.parts[*shown.part].help);
            if (mouse.clicks && line != 0)
                reveal(state, *std::ranges::find(view.code().instructions, line, &Instruction::line));
        }
        draw_line_number(row, source.line, px(32), shown.starts_source_line());
        const Clip clip(row);
        row = {row.x - scroller_.x(), row.y, row.w + scroller_.x(), row.h};
        if (!shown.part)
            return put(row, instruction.label + ":", {theme().type, Font::mono});
        if (instruction.in_clause)
            draw_bracket(row.cut_left(2 * mono_width()), instruction, *shown.part);
        draw_code(row, instruction.parts[*shown.part].text, Language::assembly);
    }

    const Target* target_ = nullptr;
    std::shared_ptr<const Code> code_;
    CodeRows listing_;
    Scroller scroller_;
    bool follows_ = true;
};

}

std::unique_ptr<Panel> other_panel() { return std::make_unique<OtherPanel>(); }

}
