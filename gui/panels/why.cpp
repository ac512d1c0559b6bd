#include "gui/panels/panel.hpp"
#include "gui/parts/listing.hpp"

namespace lanewise::gui {
namespace {

class WhyPanel final : public Panel {
    void follow(State& state) override {
        if (kinds_.empty())
            take(state.view().code());
        follows_ = true;
    }

    void take(const Code& code) {
        reasons_ = reasons_in(code);
        kinds_ = {"all"};
        for (const debugger::Reason& reason : reasons_) {
            if (!std::ranges::contains(kinds_, reason.kind))
                kinds_.push_back(reason.kind);
        }
    }

    void draw(State& state, Box body, Box tools) override {
        if (reasons_.empty())
            return notice(body, state.view().code().program->debug.remarks.empty()
                                    ? "This code has no remarks from a compiler."
                                    : "This code has no wait, nop, mode switch, waterfall or branch to explain.");
        if (choice_width(kinds_) <= tools.w)
            kind_ = choice(tools.cut_right(choice_width(kinds_)), kinds_, kind_).value_or(kind_);
        std::vector<debugger::Reason> shown;
        std::ranges::copy_if(reasons_, std::back_inserter(shown),
                             [&](const debugger::Reason& each) { return kind_ == 0 || each.kind == kinds_[kind_]; });
        const float height = px(38);
        const auto next = std::ranges::find(shown, &state.view().next(), &debugger::Reason::instruction);
        if (std::exchange(follows_, false) && next != shown.end())
            scroller_.reveal_y(double(next - shown.begin()) * height, height);
        scroller_.rows(scroller_.frame(body, 0, double(shown.size()) * height), shown.size(), height,
                       [&](uint64_t index, Box row) { draw_reason(state, shown[index], row); });
    }

    static void draw_reason(State& state, const debugger::Reason& reason, Box box) {
        const Instruction& instruction = *reason.instruction;
        const Touch mouse = touch(box);
        if (mouse.hovers || &instruction == &state.view().next())
            fill(box, mouse.hovers ? theme().header : faded(theme().current, 0.14F));
        if (mouse.hovers)
            state.asking.lit_line = instruction.line;
        if (mouse.clicks)
            reveal(state, instruction);
        draw_line_number(box, state.view().code().lines[instruction.line].line, px(32), true);
        box = {box.x, box.y + px(1), box.w - px(6), box.h - px(2)};
        Box title = box.cut_top(row_height());
        tag(title, reason.kind, theme().muted, Align::right);
        put(title, std::format("{:04x}", instruction.address), {theme().faint, Font::small});
        text(title,
             instruction.is_group    ? std::format("a group of {}", instruction.parts.size())
             : instruction.waits_for ? instruction.parts[0].text
                                     : std::string(instruction.mnemonic()),
             {theme().text, Font::mono});
        if (text(box, instruction.parts[0].remark, {theme().muted}) >= box.w && mouse.hovers)
            tip(instruction.parts[0].remark);
    }

    Scroller scroller_;
    std::vector<debugger::Reason> reasons_;
    std::vector<std::string_view> kinds_;
    size_t kind_ = 0;
    bool follows_ = true;
};

}

std::unique_ptr<Panel> why_panel() { return std::make_unique<WhyPanel>(); }

}
