#include "gui/panels/panel.hpp"
#include "gui/parts/instruction_tip.hpp"
#include "gui/parts/listing.hpp"
#include "gui/parts/syntax.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

using debugger::GroupDetails;

constexpr std::string_view slot_letters = "xyzwt";

Colour slot_colour(char letter) { return theme().lines[slot_letters.find(letter)]; }

void draw_slot_letter(Box box, char letter, bool is_used = true) {
    box = box.centred(px(14), px(14));
    fill(box, is_used ? slot_colour(letter) : theme().inactive_lane, px(3));
    glyphs(box, {&letter, 1}, {is_used ? legible_on(slot_colour(letter)) : theme().faint, Font::small, Align::centre});
}

void draw_slot_letters(Box& row, std::string_view letters) {
    for (const char letter : letters)
        draw_slot_letter(row.cut_left(px(15)), letter);
}

std::string shown(uint32_t bits) {
    debugger::LaneValues values{bits};
    return format_within(bits, debugger::apparent_type(values, 1), 10);
}

// A column for each group of the clause, with a mark for each slot that it fills.
void draw_clause(State& state, Box box, const Instruction& group, const GroupDetails& details) {
    const float pitch = std::clamp(std::floor(box.w / float(details.clause_groups)), px(3), px(10));
    const auto room = size_t(box.w / pitch);
    const size_t first = std::min(details.position - std::min(details.position, room / 2),
                                  details.clause_groups - std::min(room, details.clause_groups));
    box.cut_left(box.w - pitch * float(std::min(room, details.clause_groups)));
    for (size_t member = first; member < std::min(first + room, details.clause_groups); ++member) {
        const Instruction& each = state.view().code().instructions[group.index - details.position + member];
        const Box column = box.cut_left(pitch);
        for (size_t slot = 0; slot < details.slots.size(); ++slot) {
            const bool is_used = std::ranges::any_of(
                each.parts, [&](const Instruction::Part& part) { return part.text[0] == slot_letters[slot]; });
            fill({column.x + 1, column.y + px(2) + px(4) * float(slot), pitch - 2, px(3)},
                 is_used ? slot_colour(slot_letters[slot]) : theme().inactive_lane);
        }
        if (member == details.position)
            outline(column.inset(-1, 0), theme().text);
        if (touch(column).clicks)
            reveal(state, each);
    }
}

void draw_slots(const State& state, Box& column, const Instruction& group, const GroupDetails& details) {
    for (size_t slot = 0; slot < details.slots.size(); ++slot) {
        const auto& [instruction, swizzle] = details.slots[slot];
        Box row = column.cut_top(row_height());
        const auto part = std::ranges::find(group.parts, slot_letters[slot],
                                            [](const Instruction::Part& each) { return each.text[0]; });
        if (touch(row).hovers && part != group.parts.end())
            instruction_tip(state, group, size_t(part - group.parts.begin()));
        draw_slot_letter(row.cut_left(px(14)), slot_letters[slot], !instruction.empty());
        row.cut_left(px(6));
        put(row, swizzle, {theme().muted, Font::small, Align::right}, px(4));
        if (const Clip clip(row); instruction.empty())
            text(row, "empty", {theme().faint});
        else
            draw_code(row, instruction, Language::assembly);
    }
    column.cut_top(px(4));
    if (group.parts.size() == details.slots.size())
        paragraph(column,
                  details.slots.size() == r600::slot_count ? "All five slots are in use."
                                                           : "All four slots are in use.",
                  {theme().muted});
    else if (!details.why_not_fuller.empty())
        paragraph(column, std::format("Why it is no fuller: {}.", details.why_not_fuller), {theme().muted});
}

void draw_ports(Box& column, const GroupDetails& details) {
    heading(column, "Read ports", "each bank reads one GPR in a cycle");
    const float label = px(48), pitch = std::floor((column.w - label) / r600::channels);
    Box titles = column.cut_top(px(14));
    titles.cut_left(label);
    for (unsigned channel = 0; channel < r600::channels; ++channel)
        text(titles.cut_left(pitch), std::format("bank {}", slot_letters[channel]),
             {theme().muted, Font::small, Align::centre});
    for (unsigned cycle = 0; cycle < r600::read_cycles; ++cycle) {
        Box row = column.cut_top(px(20));
        text(row.cut_left(label), std::format("cycle {}", cycle), {theme().muted, Font::small});
        for (const GroupDetails::Port& port : details.ports[cycle]) {
            Box cell = row.cut_left(pitch).inset(1, 1);
            const bool clashes = port.gpr.contains('/');
            fill(cell, port.gpr.empty() ? theme().header : theme().raised, px(3));
            if (touch(cell).hovers && !port.gpr.empty())
                tip(std::format("In cycle {}, this bank reads {} for slots {}.{}", cycle, port.gpr, port.slots,
                                clashes ? " It cannot read both." : ""));
            cell = cell.inset(px(3), 0);
            put(cell, port.gpr, {clashes ? theme().error : theme().vector_register, Font::mono}, px(3));
            const Clip clip(cell);
            if (px(15) * float(port.slots.size()) <= cell.w)
                draw_slot_letters(cell, port.slots);
            else
                glyphs(cell, port.slots, {theme().text, Font::small});
        }
    }
}

// The values are those that the group will get only if it is the next.
void draw_forwards(const State& state, Box& column, const GroupDetails& details, bool is_next) {
    heading(column, "Forwarded",
            details.forwards.empty() ? "nothing"
            : is_next                ? std::format("from the group before, in lane {}", state.lane)
                                     : "from the group before");
    Box row;
    for (const GroupDetails::Forward& forward : details.forwards) {
        if (row.w < px(170))
            row = column.cut_top(row_height());
        Box cell = row.cut_left(std::max(px(170), std::floor(column.w / 2)));
        const std::string name = state.view().code().name_of(forward.place);
        if (touch(cell).hovers)
            tip(std::format("{} is the result of the {} in the group before. It needs no read port.", name,
                            forward.producer));
        text(cell.cut_left(px(32)), name, {theme().vector_register, Font::mono});
        put(cell, "→", {theme().muted, Font::mono}, px(3));
        draw_slot_letters(cell, forward.slots);
        cell.cut_left(px(6));
        text(cell, is_next ? shown(state.view().now->read(forward.place, state.lane)) : forward.producer,
             {theme().text, Font::mono});
    }
}

void draw_constants(const View& view, Box& column, const GroupDetails& details) {
    std::vector<std::string> literals, constants;
    for (const uint32_t bits : details.literals)
        literals.push_back(shown(bits));
    if (!literals.empty())
        heading(column, "Literals", join(literals, ",  "));
    heading(column, "Constant cache", details.locks.empty() ? "no line is locked" : join(details.locks, ",  "));
    for (const GroupDetails::Constant& constant : details.constants) {
        const auto address = view.debuggee->constant_address(view.now->time.group, constant.bank, constant.dword);
        constants.push_back(
            std::format("{}={}", constant.name,
                        address ? shown(uint32_t(view.now->read_memory({Place::Kind::memory, *address}))) : "unbound"));
    }
    Box row;
    for (const std::string& constant : constants) {
        if (width_of(constant, Font::mono) >= row.w)
            row = column.cut_top(row_height());
        row.cut_left(draw_code(row, constant, Language::assembly) + px(14));
    }
}

class GroupPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        const View& view = state.view();
        const auto* clicked = state.cursor ? std::get_if<debugger::AtInstruction>(&*state.cursor) : nullptr;
        if (state.cursor != cursor_at_arrival_ && clicked && view.code().at(clicked->address).is_group)
            return draw_group(state, body, view.code().at(clicked->address), "Selected group");
        if (const Instruction* group = view.nearest_group())
            return draw_group(state, body, *group,
                              group == &view.next() || (view.next().opens_clause && group == &view.next() + 1)
                                  ? "Next group"
                                  : "Nearest group");
        notice(body, "The wave runs no ALU group near this step.");
    }

    void follow(State& state) override { cursor_at_arrival_ = state.cursor; }

    void draw_group(State& state, Box body, const Instruction& group, std::string_view title) {
        const GroupDetails details = *state.view().code().group(group);
        scroller_.column(body, [&](Box& column) {
            Box row = column.cut_top(px(23));
            put(row, title, {theme().text, Font::bold});
            put(row, std::format("{} of {} in its clause", details.position + 1, details.clause_groups),
                {theme().muted});
            draw_clause(state, row, group, details);
            column.cut_top(px(3));
            draw_slots(state, column, group, details);
            draw_ports(column, details);
            draw_forwards(state, column, details, &group == &state.view().next());
            draw_constants(state.view(), column, details);
        });
    }

    Scroller scroller_;
    std::optional<debugger::TrapSite> cursor_at_arrival_;
};

}

std::unique_ptr<Panel> group_panel() { return std::make_unique<GroupPanel>(); }

}
