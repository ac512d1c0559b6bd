#include "driver/debugger/view/narration.hpp"
#include "gui/panels/panel.hpp"
#include "gui/parts/listing.hpp"

#include <cmath>

namespace lanewise::gui {
namespace {

constexpr std::array<std::string_view, 3> counted{"vector memory", "exports, store data", "LDS, scalar loads"};

// A pip for each count that it can hold. Those that the next instruction waits for are filled, and the others hatched.
void draw_counter(Box& column, const View& view, si::Counter counter) {
    const Theme& t = theme();
    const si::CounterInfo about = info(counter);
    const unsigned count = view.clock ? view.clock->counter(counter) : view.now->details.counters[size_t(counter)];
    const unsigned limit = view.next().waits_for ? (*view.next().waits_for)[counter] : about.max;
    Box row = column.cut_top(px(22));
    Box name = row.cut_left(px(104));
    put(name, std::format("{} {}", about.name, count), {count == 0 ? t.text : t.in_flight, Font::mono}, px(5));
    if (count > limit)
        text(name, std::format("→ {}", limit), {t.current, Font::mono});
    if (row.w > px(230))
        text(row.cut_right(px(124)), counted[size_t(counter)], {t.muted, Font::text, Align::right});
    Box pips = row.inset(0, px(5));
    const float pitch = std::floor(pips.w / info(si::Counter::vm).max);
    for (unsigned index = 0; index < about.max; ++index) {
        const Box pip{pips.cut_left(pitch).x, pips.y, pitch - px(2), pips.h};
        fill(pip, index >= count ? t.inactive_lane : index >= limit ? t.current : faded(t.in_flight, 0.4F), px(2));
        if (index < count && index < limit)
            hatch(pip, t.in_flight);
    }
}

void draw_operation(State& state, Box& column, const debugger::Pending& operation) {
    const Theme& t = theme();
    Box row;
    const Touch mouse = card(column, row);
    const std::string wait = std::format("{}({})", info(operation.counter).name, operation.followers);
    tag(row, operation.is_awaited ? "awaited" : "until " + wait, operation.is_awaited ? t.current : t.in_flight,
        Align::right);
    put(row, operation.instruction->mnemonic(), {t.text, Font::mono});
    text(row, operation.effect, {t.muted});
    if (mouse.hovers) {
        state.asking.lit_line = operation.instruction->line;
        tip(std::format("Issued at {}, it {}. A wait for {} covers it.",
                        location_of(state.view().code(), *operation.instruction), operation.effect, wait));
    }
    if (mouse.clicks)
        reveal(state, *operation.instruction);
}

// Its ground fills up as its time runs out.
void draw_flight(State& state, Box& column, const debugger::Flight& flight) {
    const View& view = state.view();
    const Instruction& instruction = view.code().at(flight.address);
    Box row;
    const Touch mouse = card(column, row);
    const float share = float(view.clock->cycle - flight.issued) / float(flight.done - flight.issued);
    fill(row.inset(-px(6), 0).cut_left((row.w + px(12)) * share), faded(theme().in_flight, 0.25F), px(4));
    put(row, std::format("{} to go", flight.done - view.clock->cycle), {theme().in_flight, Font::small, Align::right});
    put(row, instruction.mnemonic(), {theme().text, Font::mono});
    if (mouse.hovers) {
        state.asking.lit_line = instruction.line;
        tip(std::format("Issued at {}, it lowers {} in cycle {}, after {} cycles. Click to go to it.",
                        location_of(view.code(), instruction),
                        view.code().is_r600() ? "the count of fetches" : info(flight.counter).name, flight.done,
                        flight.done - flight.issued));
    }
    if (mouse.clicks)
        state.worker.post([moment = debugger::Moment{view.now->moment.group, view.now->moment.wave, flight.step}](
                              Session& session) { session.go_to(moment); });
}

void draw_flights(State& state, Box& column) {
    const std::vector<debugger::Flight>& flights = state.view().clock->in_flight;
    heading(column, "In flight",
            std::format("{}in cycle {}", flights.empty() ? "nothing, " : "", state.view().clock->cycle));
    for (const debugger::Flight& flight : flights)
        draw_flight(state, column, flight);
}

class WaitsPanel final : public Panel {
    void draw(State& state, Box body, Box /*tools*/) override {
        const View& view = state.view();
        scroller_.column(body, [&](Box& column) {
            for (const si::Counter counter : {si::Counter::vm, si::Counter::lgkm, si::Counter::exp}) {
                if (!view.code().is_r600())
                    draw_counter(column, view, counter);
            }
            if (view.clock)
                return draw_flights(state, column);
            if (view.code().is_r600())
                return paragraph(column,
                                 "R600 has no wait counters. In a timed run, the fetches in flight are listed here.",
                                 {theme().muted});
            const std::vector<debugger::Pending> pending = view.pending();
            heading(column, "In flight", pending.empty() ? "" : "oldest first");
            paragraph(column, describe_wait(view), {theme().current});
            if (pending.empty())
                paragraph(column,
                          "Nothing. A load or store is listed here from when it issues until an s_waitcnt covers it. "
                          "Until then, its registers may not be used.",
                          {theme().muted});
            for (const debugger::Pending& operation : pending)
                draw_operation(state, column, operation);
        });
    }

    Scroller scroller_;
};

}

std::unique_ptr<Panel> waits_panel() { return std::make_unique<WaitsPanel>(); }

}
