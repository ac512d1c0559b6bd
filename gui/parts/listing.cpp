#include "gui/parts/listing.hpp"

#include "gui/bars.hpp"
#include "support/text.hpp"

namespace lanewise::gui {
namespace {

void draw_breakpoint(Box box, const debugger::Trap& trap) {
    const bool is_conditional = !trap.condition.empty() || trap.first_visit > 1;
    icon(box, !trap.is_enabled ? Icon::ring : is_conditional ? Icon::diamond : Icon::dot, theme().error);
    caption(box, "breakpoint");
}

}

// The entry for the code's end is listed only if something branches there.
CodeRows::CodeRows(const Code& code) {
    for (const Instruction& instruction : code.instructions) {
        if (!instruction.label.empty())
            rows.push_back({&instruction});
        first_rows.push_back(rows.size());
        if (instruction.bytes == 0 && instruction.label.empty())
            continue;
        for (size_t part = 0; part < instruction.parts.size(); ++part) {
            rows.push_back({&instruction, part});
            longest_text =
                std::max(longest_text, instruction.parts[part].text.size() + (instruction.in_clause ? 2 : 0));
        }
    }
}

float margin_width() { return px(33); }

Touch draw_listing_row(State& state, Box& row, const debugger::TrapSite& site, RowMarks marks, bool has_margin_marks) {
    const Theme& t = theme();
    if (marks.is_blamed)
        fill(row, faded(t.error, 0.2F));
    else if (marks.is_next)
        fill(row, faded(t.current, 0.2F));
    else if (marks.is_lit)
        fill(row, faded(t.text, 0.1F));
    if (state.cursor == site && has_margin_marks)
        outline(row, faded(t.accent, 0.8F));
    Box margin = row.cut_left(margin_width());
    const Touch in_margin = touch(margin), in_text = touch(row);
    const Box left = margin.cut_left(px(16));
    if (const debugger::Trap* trap = state.view().traps.find(site); trap && has_margin_marks)
        draw_breakpoint(left, *trap);
    else if (marks.finding && has_margin_marks)
        icon(left, Icon::warning, colour_of(*marks.finding));
    else if (marks.caused && has_margin_marks) {
        icon(left, Icon::ring, colour_of(*marks.caused));
        caption(left, "cause");
    } else if (in_margin.hovers)
        icon(left, Icon::dot, faded(t.error, 0.35F));
    if (marks.is_next && has_margin_marks) {
        icon(margin.cut_left(px(14)), Icon::pointer, t.current);
        caption(margin, "next");
    }
    if (in_margin.hovers && (marks.finding || marks.caused))
        tip(with_quotes((marks.finding ? marks.finding : marks.caused)->message));
    if (in_margin.clicks)
        state.worker.post([site](Session& session) { session.toggle_trap(site); });
    if (in_text.clicks || in_text.asks_for_menu || in_margin.asks_for_menu)
        state.cursor = site;
    if (in_text.asks_for_menu || in_margin.asks_for_menu)
        state.asking.menu = cursor_menu;
    return in_text;
}

void mark_findings(RowMarks& marks, const View& view, const std::function<bool(const Instruction&)>& test) {
    for (const auto& [finding, moment] : view.survey.findings) {
        if (view.debuggee->step_of(moment.group).code != view.step().code)
            continue;
        const bool suffers = test(view.code().at(finding.address)),
                   causes = finding.cause_address && test(view.code().at(*finding.cause_address));
        marks.finding = suffers && !marks.finding ? &finding : marks.finding;
        marks.caused = causes && !marks.caused ? &finding : marks.caused;
        marks.is_blamed |= (suffers || causes) && moment == view.now->moment;
    }
}

void draw_line_number(Box& row, uint32_t number, float width, bool is_first) {
    if (const Box box = row.cut_left(width); number != 0 && is_first)
        text(box, std::to_string(number), {line_colour(number), Font::mono, Align::right});
    if (const Box stripe = row.cut_left(px(13)); number != 0)
        fill(stripe.inset(px(5), 0), line_colour(number));
}

void draw_change(Box& row, debugger::Change change, float sign_width, Font font) {
    const bool is_added = change == debugger::Change::added;
    const Colour colour = is_added ? theme().good : theme().error;
    if (change != debugger::Change::kept) {
        fill(row, faded(colour, 0.15F));
        text({row.x, row.y, sign_width, row.h}, is_added ? "+" : "-", {colour, font, Align::centre});
    }
    row.cut_left(sign_width);
}

void draw_bracket(Box box, const Instruction& instruction, size_t part) {
    if (!instruction.is_group)
        return;
    box.cut_top(part == 0 ? px(3) : 0);
    box.cut_bottom(part + 1 == instruction.parts.size() ? px(3) : 0);
    fill({box.x + px(6), box.y, px(2), box.h}, theme().faint);
}

std::string format_registers(const Code& code, std::vector<uint16_t> numbers, Place::Kind kind) {
    std::ranges::sort(numbers);
    std::vector<std::string> ranges;
    for (auto first = numbers.begin(); first != numbers.end();) {
        auto last = std::adjacent_find(first, numbers.end(), [](uint16_t a, uint16_t b) { return b > a + 1; });
        last = last == numbers.end() ? last - 1 : last;
        ranges.push_back(code.name_of({kind, *first}) + (*last == *first ? "" : "-" + code.name_of({kind, *last})));
        first = last + 1;
    }
    return join(ranges, ", ");
}

std::string_view name_of(Instruction::Mode mode) { return std::array{"Exact", "WQM", "WWM"}[size_t(mode)]; }

Colour colour_of(Instruction::Mode mode) {
    return std::array{theme().faint, theme().warning, theme().picked}[size_t(mode)];
}

void draw_use_heading(State& state, Box& column, const debugger::MemoryUse& use, Instruction::Reaches least) {
    const View& view = state.view();
    const Instruction& instruction = view.code().instructions[use.instruction];
    Box row = column.cut_top(px(24));
    for (const bool is_later : {true, false}) {
        if (!icon_button(row.cut_right(px(20)), is_later ? Icon::right : Icon::left,
                         is_later ? "Go to the next such instruction" : "Go to the one before"))
            continue;
        if (const auto moment = view.next_to_reach(least, is_later ? Direction::forward : Direction::backward))
            state.worker.post([moment](Session& session) { session.go_to(*moment); });
    }
    const Touch mouse = touch(row);
    const auto distance = int64_t(use.moment.step - view.now->moment.step);
    put(row, instruction.is_group ? "LDS" : instruction.mnemonic(),
        {mouse.hovers ? theme().accent : theme().text, Font::mono});
    text(row,
         distance == 0  ? "is next"
         : distance < 0 ? std::format("{} back", -distance)
                        : std::format("{} ahead", distance),
         {theme().muted});
    if (mouse.hovers) {
        state.asking.lit_line = instruction.line;
        tip(std::format("Step {}, at {}. Click to go there.", use.moment.step, location_of(view.code(), instruction)));
    }
    if (mouse.clicks)
        state.worker.post([moment = use.moment](Session& session) { session.go_to(moment); });
}

Colour colour_of(const sim::Finding& finding) {
    return finding.severity == sim::Severity::error ? theme().error : theme().warning;
}

std::string location_of(const Code& code, const Instruction& instruction) {
    return describe(site_of(code, instruction));
}

void reveal(State& state, const Instruction& instruction) {
    state.asking.line = instruction.line;
    state.asking.instruction = instruction.index;
    state.cursor = debugger::AtInstruction{&state.view().code(), instruction.address};
}

}
