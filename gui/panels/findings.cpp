#include "driver/debugger/view/narration.hpp"
#include "driver/wording.hpp"
#include "gui/commands.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/listing.hpp"
#include "gui/parts/syntax.hpp"

namespace lanewise::gui {
namespace {

void draw_verdict(Box& column, Icon which, Colour colour, std::string_view words) {
    column.cut_top(px(4));
    icon({column.x, column.y, px(16), px(16)}, which, colour);
    column.cut_left(px(22));
    paragraph(column, with_quotes(words));
    column = {column.x - px(22), column.y, column.w + px(22), column.h};
}

// One of a finding's two instructions. Returns whether it is clicked.
bool draw_party(Box& column, const Code& code, uint32_t address, Icon mark, Colour colour) {
    const Instruction& instruction = code.at(address);
    const auto part = std::ranges::find(instruction.parts, address, &Instruction::Part::address);
    Box row = column.cut_top(px(24)).inset(0, 1);
    const Touch mouse = touch(row);
    fill(row, mouse.hovers ? theme().hover : theme().panel, px(4));
    icon(row.cut_left(px(24)), mark, colour);
    if (mouse.hovers)
        tip(std::format("Go to {}", location_of(code, instruction)));
    const Clip clip(row);
    const std::string panel = set_caption_panel("code of a finding");
    draw_code(row, (part == instruction.parts.end() ? instruction.parts[0] : *part).text, Language::assembly);
    set_caption_panel(panel);
    return mouse.clicks;
}

// Text that leads somewhere. Returns whether it is clicked.
bool draw_link(Box& column, const std::string& words, Font face, std::string_view help) {
    const Touch mouse = touch({column.x, column.y, column.w, height_of_paragraph(words, column.w, face)});
    paragraph(column, words, {mouse.hovers ? theme().text : theme().accent, face});
    if (mouse.hovers)
        tip(help);
    return mouse.clicks;
}

void go_to_difference(State& state, const std::string& name, uint64_t address) {
    const driver::Buffer& buffer = *state.view().debuggee->buffer_at(address);
    if (!buffer.image)
        return state.worker.post(
            [=](Session& session) { session.find_last_writer({Place::Kind::memory, address}, name); });
    state.image = buffer.name;
    go_to_pixel(state, debugger::pixel_at(buffer, address));
}

void offer_comparison(State& state, Box& column) {
    const Command& compare = command("diff");
    const Box box = column.cut_top(px(30)).cut_bottom(px(24)).cut_left(button_width(compare.label));
    if (touch(box).hovers)
        tip("Runs what the source means beside the optimised machine code, as “lanewise diff” does.");
    if (button(box, compare.label))
        compare.run(state);
}

void draw_comparison(State& state, Box& column, const debugger::Task<driver::DiffReport>& task) {
    const std::shared_ptr<const driver::DiffReport> report = task.result();
    if (!report)
        return draw_verdict(column, task.is_done() ? Icon::warning : Icon::run, theme().muted,
                            task.is_done() ? std::format("It cannot be compared: {}.", task.problem())
                                           : "Comparing the machine code with the source…");
    if (!report->parting)
        return draw_verdict(column, Icon::tick, theme().good,
                            std::format("The machine code gives the source's {}.",
                                        driver::counted(report->compared_words, "stored dword")));
    const driver::Parting& parting = *report->parting;
    draw_verdict(column, Icon::cross, theme().error,
                 std::format("The machine code differs from the source in {}: {}.",
                             driver::counted(parting.count, "dword"), parting.blame));
    if (draw_link(column, std::format("First: {} is {}, not {}", parting.place, parting.actual, parting.meant),
                  Font::mono, "Go to the moment when it is stored"))
        go_to_parting(state, parting);
}

void draw_finding(State& state, Box& column, const debugger::TimedFinding& timed) {
    const Theme& t = theme();
    const auto& [finding, moment] = timed;
    const Code& code = *state.view().debuggee->step_of(moment.group).code;
    const std::string when = std::format("{}, {}{}", describe_moment(*state.view().debuggee, moment, ", "),
                                         debugger::format_lanes(finding.lanes),
                                         finding.count == 1 ? "" : std::format("; {} times in all", finding.count));
    const std::string message = with_quotes(finding.message);
    const std::string fix = finding.fix.empty() ? "" : "To fix it: " + with_quotes(finding.fix);
    float height = px(finding.cause_address ? 82 : 58);
    for (const std::string* words : {&message, &fix, &when})
        height += words->empty() ? 0 : height_of_paragraph(*words, column.w - px(20)) + px(4);
    column.cut_top(px(4));
    const Box ground = column.cut_top(height);
    const Touch mouse = touch(ground);
    fill(ground, mouse.hovers ? t.raised : t.header, px(5));
    if (state.view().now->moment == moment)
        outline(ground, colour_of(finding), px(5));
    Box inside = ground.inset(px(10), 0);
    inside.cut_top(px(4));
    Box title = inside.cut_top(px(22));
    icon(title.cut_left(px(14)), Icon::warning, colour_of(finding));
    title.cut_left(px(6));
    put(title, name_of(finding.rule), {colour_of(finding), Font::bold});
    put(title, finding.severity == sim::Severity::error ? "error" : "warning", {t.muted});
    text(title, location_of(code, code.at(finding.address)), {t.accent, Font::text, Align::right});
    paragraph(inside, message);
    const bool goes_to_cause =
        finding.cause_address && draw_party(inside, code, *finding.cause_address, Icon::ring, colour_of(finding));
    draw_party(inside, code, finding.address, Icon::warning, colour_of(finding));
    inside.cut_top(px(4));
    paragraph(inside, fix, {t.muted});
    paragraph(inside, when, {t.muted});
    if (mouse.clicks)
        state.worker.post([timed, goes_to_cause](Session& session) {
            goes_to_cause ? session.go_to_cause(timed) : session.go_to_finding(timed);
        });
}

void draw_results(State& state, Box& column) {
    const View& view = state.view();
    if (!view.survey.stop_reason.empty())
        return draw_verdict(column, Icon::warning, theme().warning,
                            std::format("The run ends early: {}.", view.survey.stop_reason));
    if (view.survey.failures.empty() && view.debuggee->expectation_count() != 0)
        draw_verdict(column, Icon::tick, theme().good, "The buffers hold what the job expects.");
    for (const driver::Failure& failure : view.survey.failures) {
        draw_verdict(column, Icon::cross, theme().error, failure.message);
        for (const auto& [place, expected, actual, address] : failure.differences) {
            if (draw_link(column, std::format("{} is {}, not {}", place, actual, expected), Font::mono,
                          "Go to where it is made") &&
                address)
                go_to_difference(state, place, *address);
        }
    }
}

class FindingsPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        const View& view = state.view();
        scroller_.column(body, [&](Box& column) {
            if (const auto* task = state.analyses.diff())
                draw_comparison(state, column, *task);
            for (const debugger::TimedFinding& finding : view.survey.findings)
                draw_finding(state, column, finding);
            column.cut_top(px(4));
            if (!view.survey.is_complete)
                return draw_verdict(column, Icon::run, theme().muted,
                                    std::format("Running ahead to check the rest of the job: workgroup {} of {}.",
                                                state.status.progress.group, view.debuggee->group_count()));
            if (view.survey.findings.empty())
                draw_verdict(column, Icon::tick, theme().good,
                             view.debuggee->options().simulator.check == sim::CheckLevel::none
                                 ? "Checks are off."
                                 : "The whole run breaks no rule that is checked.");
            draw_results(state, column);
            if (!state.analyses.diff() && command("diff").is_enabled(state))
                offer_comparison(state, column);
        });
    }

    Scroller scroller_;
};

}

std::unique_ptr<Panel> findings_panel() { return std::make_unique<FindingsPanel>(); }

}
