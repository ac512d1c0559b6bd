// What stops a run, who wrote a value, and edits.
#include "tests/debugger/debugging.hpp"

#include <bit>

namespace lanewise::test {
namespace {

using namespace debugger;

// The lanes of the collatz lesson that start a trip, counting from 0, with an `n` that passes the test.
LaneMask collatz_lanes(unsigned trip, const std::function<bool(unsigned)>& test) {
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        unsigned n = lane + 1;
        for (unsigned done = 0; done < trip && n > 4; ++done)
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        lanes |= n > 4 && test(n) ? lane_bit(lane) : 0;
    }
    return lanes;
}

TEST_CASE("a breakpoint stops on each trip, forwards and back") {
    for (const std::string_view target : both_machines) {
        CAPTURE(target);
        Debugging session(in_course("04-loops/collatz.yaml"), target);
        session.toggle_trap(session.at_line(16));
        const auto check_trip = [&](unsigned trip) {
            CHECK(session.line() == 16);
            CHECK(session.exec() == collatz_lanes(trip, [](unsigned) { return true; }));
        };
        for (unsigned trip = 0; trip < 12; ++trip) {
            session.run(forward);
            check_trip(trip);
        }
        session.run(forward);
        CHECK(session.reason() == "The run has finished.");
        for (unsigned trip = 12; trip-- > 0;) {
            session.run(backward);
            check_trip(trip);
        }
        session.run(backward);
        CHECK(session.view()->now->moment == Moment{});
    }
}

TEST_CASE("conditions and hit counts choose the trip and name the lanes") {
    for (const std::string_view target : both_machines) {
        Debugging session(in_course("04-loops/collatz.yaml"), target);
        session.set_trap({session.at_line(12), "n > 200 && lane < 48"});
        session.run(forward);
        CHECK(session.value("trips", 26) == 3);
        CHECK(session.view()->stop.lanes == (collatz_lanes(3, [](unsigned n) { return n > 200; }) & 0xffffffffffff));
        session.set_trap({session.at_line(16), "", 7});
        session.toggle_trap(session.at_line(12));
        session.run(forward);
        CHECK(session.value("trips", 26) == 6);
        for (const char* bad : {"n", "m == 1", "n == one", "n = 1", "n == 1 &&"})
            CHECK_THROWS_AS(session.set_trap({session.at_line(12), bad}), InputError);
        CHECK_THROWS_AS(session.toggle_trap(session.at_line(99)), InputError);
        CHECK(session.view()->traps.list.size() == 1);
    }
}

TEST_CASE("a breakpoint on an instruction can test a register") {
    Debugging session(sample("asm/waterfall.yaml"));
    const Code& code = session.view()->code();
    const auto move = std::ranges::find(code.instructions, "v_movrels_b32", &Instruction::mnemonic);
    session.set_trap({AtInstruction{&code, move->address}, "m0 == 2"});
    session.run(forward);
    CHECK(session.exec() == 0x4444444444444444);
}

TEST_CASE("watchpoints stop after a register or memory changes") {
    Debugging waterfall(sample("asm/waterfall.yaml"));
    waterfall.toggle_trap(OnChange{waterfall.place("v2"), "v2", ValueType::u32, lane_bit(6)});
    waterfall.run(forward);
    CHECK(waterfall.reason() == "v2 went from 0 to 306 in lane 6.");
    for (const std::string_view target : both_machines) {
        Debugging session(in_course("11-lds/barrier.yaml"), target);
        session.toggle_trap(OnChange{session.element(0, 330), "items[330]", ValueType::u32});
        session.run(forward);
        CHECK(session.reason() == "items[330] went from 330 to 437.");
        CHECK(session.view()->now->moment.group == 1);
        CHECK(session.view()->now->moment.wave == 1);
    }
}

TEST_CASE("a run stops at a finding, from either side") {
    Debugging session(sample("asm/missing_wait.yaml"));
    for (const Direction direction : {forward, backward}) {
        session.run(direction);
        CHECK(session.line() == 4);
        CHECK(session.reason().starts_with("missing-wait"));
        session.run(direction);
        CHECK_FALSE(session.reason().starts_with("missing-wait"));
    }
    session.set_stops(false, false);
    session.run(forward);
    CHECK(session.view()->now->has_ended());
    CHECK(session.view()->survey.findings.size() == 1);
}

TEST_CASE("the first NaN is traced back to the assignment that caused it") {
    for (const std::string_view target : both_machines) {
        CAPTURE(target);
        Debugging session(sample("debugging/nan.yaml"), target);
        session.set_stops(true, true);
        session.run(forward);
        CHECK(session.line() == 15);
        CHECK(session.view()->stop.lanes == lane_bit(41));
        session.find_writer(session.place("radius"), 41, "radius");
        CHECK(session.line() == 13);
        session.find_writer(session.place("radius"), 40, "radius");
        CHECK(session.line() == 11);
        CHECK_THROWS_AS(session.find_writer(session.place("radius"), 40, "radius"), InputError);
    }
}

TEST_CASE("the writer of memory may be a wave of an earlier workgroup") {
    Debugging session(in_course("11-lds/barrier.yaml"));
    session.run(forward);
    session.find_writer(session.element(0, 130), 0, "items[130]");
    CHECK(session.view()->now->moment.group == 0);
    CHECK(session.view()->now->moment.wave == 2);
    CHECK(session.next() == "buffer_store_dword");
}

TEST_CASE("an edit changes what follows, survives going back, and can be undone") {
    Debugging session(in_course("08-wait-counters/loads.yaml"));
    session.edit(session.element(1, 7), all_lanes, 1000);
    session.step_to("s_waitcnt");
    session.edit(session.place("v4"), lane_bit(3), 50);
    const auto result = [&](uint64_t index) { return session.view()->now->read_memory(session.element(0, index)); };
    for (int round = 0; round < 2; ++round) {
        session.run(forward);
        CHECK(result(3) == 50 + 13 + 106 + 102);
        CHECK(result(7) == 5 + 17 + 1000 + 102);
        CHECK(session.view()->survey.failures.size() == 1);
        session.run(backward);
    }
    session.undo_edits();
    session.run(forward);
    CHECK(result(3) == 5 + 13 + 106 + 102);
    CHECK(session.view()->survey.failures.empty());
}

TEST_CASE("a double is watched, compared and marked as changed by both its words") {
    const ScratchFolder folder;
    // 1.0 and 2.0 differ only in their high words, and no float is 0.1.
    const std::string shader = folder.write("wide.comp", R"(#version 450
layout(local_size_x = 64) in;
buffer B { double results[]; };
void main() {
    double d = 1.0lf;
    d = d + d;
    d = 0.1lf;
    results[gl_LocalInvocationID.x] = d;
})");
    Debugging session(shader);
    session.run_to(session.at_line(6), forward);
    session.step_line(forward);
    CHECK(session.row("d").changed == all_lanes);

    session.step_line(backward);
    const OnChange watch{session.place("d"), "d", ValueType::f64};
    session.toggle_trap(watch);
    session.run(forward);
    CHECK(session.reason() == "d went from 1.0 to 2.0 in lane 0.");

    session.toggle_trap(watch);
    session.set_trap({session.at_line(8), "d == 0.1"});
    session.run(forward);
    CHECK(contains(session.reason(), "d == 0.1 in all lanes"));
}

TEST_CASE("a line is named by its number, or by a file of any of the job's shaders") {
    const ScratchFolder folder;
    const std::string first = folder.write("a.s", "s_endpgm\n"), second = folder.write("b.s", "s_nop 0\ns_endpgm\n");
    const Debugging session(folder.write("job.yaml", "steps: [{shader: a.s}, {shader: b.s}]"));
    CHECK(parse_line("1", *session.view()) == AtLine{first, 1});
    CHECK(parse_line("b.s:2", *session.view()) == AtLine{second, 2});
    for (const char* bad : {"", "0", "b.s", "b.s:", ".s:1", "c.s:1"})
        CHECK_THROWS_AS(parse_line(bad, *session.view()), InputError);
}

}
}
