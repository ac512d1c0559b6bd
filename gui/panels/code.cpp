#include "gui/panels/panel.hpp"
#include "gui/parts/activities.hpp"
#include "gui/parts/instruction_tip.hpp"
#include "gui/parts/listing.hpp"
#include "gui/parts/syntax.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

constexpr unsigned most_arrow_tracks = 6;

class CodePanel final : public Panel {
    struct Arrow {
        uint32_t from; // both are indices of instructions
        uint32_t to;
        unsigned track = 0;

        uint32_t first() const { return std::min(from, to); }
        uint32_t last() const { return std::max(from, to); }
    };

    void follow(State& state) override {
        if (listing_.rows.empty())
            lay_out(state.view().code());
        const Instruction* last = state.view().last();
        bring_into_view(state.view().now->has_ended() && last ? *last : state.view().next());
    }

    void lay_out(const Code& code) {
        listing_ = CodeRows(code);
        for (const Instruction& instruction : code.instructions) {
            for (const uint16_t number : instruction.explanation ? std::span(instruction.explanation->live.vectors)
                                                                 : std::span<const uint16_t>())
                registers_ = std::max<unsigned>(registers_, number + 1);
            if (instruction.target)
                arrows_.push_back({instruction.index, code.at(*instruction.target).index});
        }
        for (const SourceLine line : code.lines)
            line_digits_ = std::max(line_digits_, std::to_string(line.line).size());
        assign_tracks(code.instructions.size());
    }

    // Short arrows go nearest to the code, so that nested branches do not cross.
    void assign_tracks(size_t instructions) {
        std::ranges::sort(arrows_, {}, [](const Arrow& arrow) { return arrow.last() - arrow.first(); });
        std::vector<uint8_t> taken(instructions);
        for (Arrow& arrow : arrows_) {
            const std::span<uint8_t> passed = std::span(taken).subspan(arrow.first(), arrow.last() - arrow.first() + 1);
            arrow.track = std::min<unsigned>(std::ranges::max(passed), most_arrow_tracks - 1);
            std::ranges::fill(passed, uint8_t(arrow.track + 1));
            tracks_ = std::max(tracks_, arrow.track + 1);
        }
    }

    void bring_into_view(const Instruction& instruction) {
        scroller_.reveal_y(double(listing_.first_rows[instruction.index]) * row_height(),
                           double(instruction.parts.size()) * row_height());
    }

    float arrows_width() const { return tracks_ == 0 ? 0 : px(5) * float(tracks_) + px(7); }
    float numbers_width() const { return mono_width() * float(line_digits_); }
    static float modes_width(const Code& code) { return code.has_modes ? width_of("Exact", Font::small) + px(6) : 0; }
    static bool shows_live(const State& state) {
        return state.purpose == Purpose::compiler && !state.view().code().program->debug.explanations.empty();
    }
    static float address_width() { return width_of("00000", Font::small); }

    void draw(State& state, Box body, Box tools) override {
        const Code& code = state.view().code();
        if (state.asked.instruction)
            bring_into_view(code.instructions[*state.asked.instruction]);
        put(tools,
            shows_heat(state)   ? "cycles"
            : shows_live(state) ? "live registers"
                                : "times run",
            {theme().faint, Font::text, Align::right});
        text(tools, code.is_r600() ? "R600" : "Southern Islands", {theme().muted});
        body.cut_top(px(2));
        const float gutters =
            margin_width() + address_width() + numbers_width() + px(13) + arrows_width() + modes_width(code);
        const Box view = scroller_.frame(body,
                                         gutters + mono_width() * float(listing_.longest_text) +
                                             (shows_heat(state) || shows_live(state) ? px(96) : px(4)),
                                         double(listing_.rows.size()) * row_height());
        scroller_.rows(view, listing_.rows.size(), row_height(), [&](uint64_t index, Box row) {
            if (const auto [instruction, part] = listing_.rows[index]; part)
                return draw_part(state, *instruction, *part, row);
            row.cut_left(gutters);
            text(row, listing_.rows[index].instruction->label + ":", {theme().type, Font::mono});
        });
        const Clip clip(view);
        for (const bool is_next : {false, true}) {
            for (const Arrow& arrow : arrows_) {
                if ((arrow.from == state.view().next().index) == is_next)
                    draw_arrow(view, view.x + gutters - px(2), arrow, is_next ? theme().current : theme().faint);
            }
        }
    }

    void draw_arrow(Box view, float right, const Arrow& arrow, Colour colour) const {
        const auto middle = [&](uint32_t instruction) {
            const float y = scroller_.top_of_row(view, listing_.first_rows[instruction], row_height()) +
                            std::floor(row_height() / 2);
            return std::clamp(y, view.y - row_height(), view.bottom() + row_height());
        };
        const float from = middle(arrow.from), to = middle(arrow.to), x = right - px(9) - px(5) * float(arrow.track);
        if (from == to && arrow.from != arrow.to)
            return;
        fill({x, std::min(from, to), px(1), std::abs(to - from)}, colour);
        fill({x, from, right - x - px(2), px(1)}, colour);
        fill({x, to, right - x - px(3), px(1)}, colour);
        triangle({right - px(5), to - px(3)}, {right, to + px(1) / 2}, {right - px(5), to + px(4)}, colour);
    }

    void draw_part(State& state, const Instruction& instruction, size_t part, Box row) {
        const View& view = state.view();
        const uint32_t number = view.code().lines[instruction.line].line;
        const bool is_next = &instruction == &view.next() && !view.now->has_ended();
        if (number != 0 && !is_next && instruction.line == view.line() && !view.now->has_ended())
            fill(row, faded(line_colour(number), 0.1F));
        RowMarks marks{is_next, number != 0 && instruction.line == state.asked.lit_line};
        mark_findings(marks, view, [&](const Instruction& each) { return &each == &instruction; });
        Touch mouse =
            draw_listing_row(state, row, debugger::AtInstruction{&view.code(), instruction.address}, marks, part == 0);
        if (mouse.clicks)
            state.asking.line = instruction.line;
        if (const Box address = row.cut_left(address_width()); part == 0)
            text(address, std::format("{:04x}", instruction.address), {theme().faint, Font::small});
        draw_line_number(row, number, numbers_width(), CodeRow{&instruction, part}.starts_source_line());
        if (const Box box = row.cut_left(modes_width(view.code())); box.w > 0)
            text(box, name_of(instruction.mode), {colour_of(instruction.mode), Font::small});
        row.cut_left(arrows_width());
        if (shows_heat(state))
            draw_heat(row, part == 0 ? view.heat->instructions[instruction.index] : sim::timing::InstructionCounters(),
                      view.heat->hottest_instruction, view.heat->cycles);
        else if (shows_live(state))
            draw_live(row, instruction, part);
        mouse.hovers &= !shows_heat(state) || ImGui::GetIO().MousePos.x < row.right();
        draw_text(state, instruction, part, row);
        if (mouse.hovers) {
            state.asking.lit_line = instruction.line;
            instruction_tip(state, instruction, part);
        }
    }

    // A column for each vector register, so that a value's life is a stripe. A wait or a nop changes none.
    void draw_live(Box& row, const Instruction& instruction, size_t part) const {
        const float pitch = std::min(px(4), px(64) / float(registers_));
        Box box = row.cut_right(pitch * float(registers_) + px(36));
        const Instruction* known = &instruction;
        while (!known->explanation && known->bytes != 0)
            ++known;
        if (!known->explanation)
            return;
        const std::vector<uint16_t>& live = known->explanation->live.vectors;
        text(box.cut_left(px(24)), part == 0 && instruction.explanation ? std::to_string(live.size()) : "",
             {theme().muted, Font::small, Align::right});
        for (const uint16_t number : live)
            fill({box.x + px(6) + std::floor(pitch * float(number)), box.y, std::max(1.0F, std::floor(pitch) - 1),
                  box.h},
                 faded(theme().vector_register, 0.55F));
    }

    // Returns whether there is anything to say.
    static bool draw_stall(Box row, const sim::timing::InstructionCounters& counters, uint64_t hottest) {
        const std::optional<Activity> stall = main_stall(counters.cycles);
        if (counters.conflict_cycles != 0)
            tag(row, "bank conflicts", colour_of(Activity::lds_wait));
        else if (stall && counters.cycles.sum() * 8 >= hottest)
            text(row, debugger::describe(*stall), {mixed(colour_of(*stall), theme().text, 0.35F)});
        else
            return false;
        return true;
    }

    void draw_text(const State& state, const Instruction& instruction, size_t part, Box row) const {
        const View& view = state.view();
        const Instruction::Part& shown = instruction.parts[part];
        const Clip clip(row);
        row = {row.x - scroller_.x(), row.y, row.w + scroller_.x() - px(4), row.h};
        if (instruction.in_clause)
            draw_bracket(row.cut_left(2 * mono_width()), instruction, part);
        row.cut_left(draw_code(row, shown.text, Language::assembly) + mono_width());
        if (shows_heat(state) && part == 0 &&
            draw_stall(row, view.heat->instructions[instruction.index], view.heat->hottest_instruction))
            return;
        const std::string visits = std::format("×{}", view.now->visits[instruction.index]);
        if (part == 0 && !shows_heat(state) && !shows_live(state) && view.now->visits[instruction.index] != 0 &&
            width_of(visits, Font::small) < row.w)
            put(row, visits, {theme().muted, Font::small, Align::right});
        const std::string& aside = instruction.is_group || shown.remark.empty() ? shown.computes : shown.remark;
        if (!aside.empty() && row.w > std::min(px(90), width_of("; " + aside, Font::mono)))
            text(row, "; " + aside, {theme().comment, Font::mono});
    }

    Scroller scroller_;
    CodeRows listing_;
    std::vector<Arrow> arrows_;
    unsigned tracks_ = 0;
    unsigned registers_ = 1; // up to the highest vector register that is ever live
    size_t line_digits_ = 2;
};

}

std::unique_ptr<Panel> code_panel() { return std::make_unique<CodePanel>(); }

}
