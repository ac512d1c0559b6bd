#pragma once

#include "driver/debugger/session.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>

namespace lanewise::test {

inline constexpr debugger::Direction forward = debugger::Direction::forward;
inline constexpr debugger::Direction backward = debugger::Direction::backward;
inline constexpr std::array<std::string_view, 2> both_machines{"tahiti", "cypress"};

inline debugger::OpenOptions options_for(std::string_view target, bool optimised = false) {
    return {.preparing = {.target = find_target(target)}, .optimised = optimised};
}

inline std::string sample(std::string_view name) { return source_path("samples/" + std::string(name)); }

inline std::string in_course(std::string_view name) { return source_path("docs/course/" + std::string(name)); }

struct HasControl {
    debugger::Control control;
};

// A session, asked about by names and line numbers.
class Debugging : public HasControl, public debugger::Session {
public:
    explicit Debugging(const std::string& path, std::string_view target = "tahiti", bool optimised = false)
        : Session(path, options_for(target, optimised), control) {}

    uint32_t line() const { return view()->code().lines[view()->line()].line; }
    LaneMask exec() const { return view()->now->exec(); }
    std::string next() const { return std::string(view()->next().mnemonic()); }
    std::string reason() const { return view()->stop.reason; }
    debugger::AtLine at_line(uint32_t line) const { return {view()->code().files[0].path, line}; }

    debugger::Place place(std::string_view name) const {
        const std::vector<debugger::Place> places = view()->code().find(name);
        REQUIRE(places.size() == 1);
        return places[0];
    }

    const debugger::RowView& row(std::string_view name) const {
        const debugger::RowView* found = view()->find(place(name));
        REQUIRE(found);
        return *found;
    }

    uint32_t value(std::string_view name, unsigned lane) const { return row(name).row->values[lane]; }

    debugger::Place element(size_t buffer, uint64_t index) const {
        return {debugger::Place::Kind::memory, view()->debuggee->buffers()[buffer].address + 4 * index};
    }

    void step_to(std::string_view mnemonic) {
        do
            step_instruction(forward);
        while (next() != mnemonic);
    }
};

}
