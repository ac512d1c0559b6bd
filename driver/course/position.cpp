// Takes a session to a stop. Positions quote the code rather than count its lines, so that they outlast edits to it.

#include "driver/course/lesson.hpp"

#include <algorithm>

namespace lanewise::course {
namespace {

using debugger::Direction;
using debugger::Session;

debugger::AtLine line_with(const debugger::Code& code, const driver::Node& quote) {
    const std::string& text = quote.text("some of a line's text");
    std::vector<debugger::AtLine> found;
    for (const SourceLine& each : std::span(code.lines).subspan(1)) {
        const debugger::SourceFile& file = code.files[each.file];
        if (each.line <= file.lines.size() && file.lines[each.line - 1].contains(text))
            found.push_back({file.path, each.line});
    }
    if (found.empty())
        throw InputError(quote.where(), "no line that has code has this text");
    if (found.size() > 1)
        throw InputError(quote.where(), "lines {} and {} both have this text", found[0].line, found[1].line);
    return found[0];
}

void go_to_line(Session& session, const driver::Node& quote, uint32_t visit) {
    const debugger::AtLine line = line_with(session.view()->code(), quote);
    const auto start = session.view();
    const bool is_there = start->code().find_line(line.path, line.line) == start->next().line;
    for (uint32_t visits = is_there ? 1 : 0; visits < visit; ++visits)
        blaming(quote.where(), [&] { session.run_to(line, Direction::forward); });
}

void go_to_instruction(Session& session, const driver::Node& quote, uint32_t visit) {
    const std::string& text = quote.text("some of an instruction's text");
    const auto view = session.view();
    debugger::Moment moment = view->now->moment;
    for (; const auto* sample = view->wave_history().at(moment.step); ++moment.step) {
        if (view->code().instructions[sample->instruction].mentions(text) && --visit == 0)
            return session.go_to(moment);
    }
    throw InputError(quote.where(), "the wave does not come to an instruction with this text, or not so often");
}

void go_to_position(Session& session, const Position& position) {
    const bool names_code = !position.line.is_null() || !position.instruction.is_null();
    if (position.pixel)
        session.go_to_pixel(session.view()->debuggee->picture(), *position.pixel);
    const uint64_t group = position.pixel ? session.view()->now->moment.group : position.workgroup;
    if (!position.pixel || names_code)
        session.go_to({group, position.wave, 0});
    if (session.view()->now->moment.wave != position.wave)
        throw InputError({}, "the workgroup has no wave {}", position.wave);
    if (!position.line.is_null())
        go_to_line(session, position.line, position.instruction.is_null() ? position.visit : 1);
    if (!position.instruction.is_null())
        go_to_instruction(session, position.instruction, position.visit);
    if (position.is_at_finding)
        session.go_to_nth_finding(1);
    if (position.is_at_end)
        session.go_to({group, position.wave, debugger::Time::last});
    for (uint64_t step = 0; step < position.steps; ++step)
        session.step_instruction(Direction::forward);
}

}

void go_to(Session& session, const Stop& stop) {
    blaming(stop.where, [&] { go_to_position(session, stop.position); });
}

}
