// Moving about, and what is seen on the way. Expected values are worked out from the shaders' sources.
#include "driver/debugger/view/memory_table.hpp"
#include "driver/debugger/view/narration.hpp"
#include "driver/debugger/worker.hpp"
#include "support/text.hpp"
#include "tests/debugger/debugging.hpp"

#include <bit>
#include <set>

namespace lanewise::test {
namespace {

using namespace debugger;

constexpr LaneMask lanes_below(unsigned count) { return lane_bit(count) - 1; }

TEST_CASE("stepping by line runs both sides of a branch, each with its own lanes") {
    for (const std::string_view target : both_machines) {
        CAPTURE(target);
        Debugging session(in_course("03-divergence/branch.yaml"), target);
        std::map<uint32_t, LaneMask> masks;
        std::vector<Moment> stops;
        std::vector<uint32_t> lines;
        for (; !session.view()->now->has_ended(); session.step_line(forward)) {
            masks.try_emplace(session.line(), session.exec());
            stops.push_back(session.view()->now->moment);
            if (session.line() != 0)
                lines.push_back(session.line());
        }
        std::erase(lines, 20); // main's closing brace, which only some releases of glslang give a line
        CHECK(lines == std::vector<uint32_t>{10, 11, 12, 13, 14, 15, 17, 19});
        CHECK(masks[13] == lanes_below(24));
        CHECK(masks[15] == (lanes_below(24) & ~lanes_below(16)));
        CHECK(masks[17] == ~lanes_below(24));
        CHECK(masks[19] == all_lanes);
        for (unsigned lane = 0; lane < wave_size; ++lane)
            CHECK(session.value("value", lane) == (lane < 16 ? lane + 10 : lane < 24 ? 99 : lane - 24));
        for (; !stops.empty(); stops.pop_back()) {
            session.step_line(backward);
            CHECK(session.view()->now->moment == stops.back());
        }
        CHECK(contains(input_error_of([&] { session.step_line(backward); }).what(), "at its start"));
    }
}

TEST_CASE("each trip of a loop and each call of a function visits a line once") {
    const ScratchFolder folder;
    const std::string shader = folder.write("visits.comp", R"(#version 450
layout(local_size_x = 64) in;
buffer B { uint results[]; };
uint limited(uint x) {
    if (x > 9)
        return 9;
    return x;
}
void main() {
    uint lane = gl_LocalInvocationID.x, sum = 0;
    for (uint i = 0; i < lane % 4; i++) {
        if (lane > 30)
            break;
        sum += i;
    }
    for (uint i = 0; i < 5; i++) sum += i;
    sum += limited(lane);
    sum += limited(lane / 2);
    results[lane] = sum;
})");
    for (const std::string_view target : both_machines) {
        Debugging session(shader, target);
        for (const auto& [line, visits] :
             std::map<uint32_t, int>{{5, 2}, {11, 4}, {12, 3}, {13, 1}, {14, 3}, {16, 6}}) {
            CAPTURE(target);
            session.go_to({});
            session.toggle_trap(session.at_line(line));
            int stops = 0;
            for (session.run(forward); !session.view()->now->has_ended(); session.run(forward))
                ++stops;
            CHECK(std::format("line {}: {}", line, stops) == std::format("line {}: {}", line, visits));
            session.toggle_trap(session.at_line(line));
        }
    }
}

TEST_CASE("variables of every kind are shown by name, and the compiler's copies are not") {
    const ScratchFolder folder;
    const std::string shader = folder.write("kinds.comp", R"(#version 450
layout(local_size_x = 64) in;
buffer B { float results[]; };
struct Pair { int a; vec2 b; };
float twice(float x) { float doubled = x * 2.0; return doubled; }
void main() {
    uint lane = gl_LocalInvocationID.x;
    const float table[3] = float[](1.5, 2.5, 3.5);
    bool odd = (lane & 1) != 0;
    Pair pair = Pair(-int(lane), vec2(lane, table[lane % 3]));
    uint slots[4] = uint[](0, 0, 0, 0);
    slots[lane & 3] = lane;
    float unused = twice(pair.b.y);
    if (odd) { int only_odd = 7; }
    results[lane] = slots[1];
})");
    for (const std::string_view target : both_machines) {
        CAPTURE(target);
        Debugging session(shader, target);
        session.run(forward);
        for (unsigned lane = 0; lane < wave_size; ++lane) {
            CHECK((session.value("odd", lane) != 0) == (lane % 2 == 1));
            CHECK(int32_t(session.value("pair.a", lane)) == -int32_t(lane));
            CHECK(std::bit_cast<float>(session.value("unused", lane)) == float(3 + 2 * (lane % 3)));
            CHECK(session.value("slots[2]", lane) == (lane % 4 == 2 ? lane : 0));
        }
        CHECK(session.row("pair.b.x").type == ValueType::f32);
        CHECK(session.row("doubled").note == "twice");
        CHECK(session.row("only_odd").row->known == 0xaaaaaaaaaaaaaaaa);
        for (const VariableScalar& variable : session.view()->code().variables)
            CHECK_FALSE((variable.name.starts_with("indexable") || variable.name.starts_with("param")));
        CHECK(Debugging(shader, target, true).view()->code().variables.empty());
    }
}

TEST_CASE("each kind of program in the course gives its expected results, on each machine that can run it") {
    for (const char* name : {"03-divergence/branch", "04-loops/collatz", "07-waterfall/indexing",
                             "08-wait-counters/loads", "11-lds/barrier", "11-lds/banks", "12-vliw/lighting"}) {
        const std::string job = in_course(name) + ".yaml";
        for (const std::string_view target : both_machines) {
            for (const bool optimised : {false, true}) {
                if ((job.ends_with("loads.yaml") || job.ends_with("indexing.yaml")) && target != both_machines[0])
                    continue;
                CAPTURE(job);
                CAPTURE(target);
                Debugging session(job, target, optimised);
                session.run(forward);
                CHECK(session.reason() == "The run has finished.");
                CHECK(session.view()->survey.findings.empty());
                CHECK(session.view()->survey.failures.empty());
            }
        }
    }
}

TEST_CASE("a waterfall says which lane and which register each trip picks") {
    Debugging session(sample("asm/waterfall.yaml"));
    for (unsigned trip = 0; trip < 4; ++trip) {
        session.step_to("v_readfirstlane_b32");
        CHECK(session.row("v3").picked == lane_bit(trip));
        session.step_to("v_movrels_b32");
        CHECK(session.view()->pick == std::format("It picks v{} (m0 is {}).", 4 + trip, trip));
        CHECK(session.exec() == LaneMask{0x1111111111111111} << trip);
        session.step_instruction(forward);
        CHECK(session.row("v2").changed == session.exec());
    }
}

TEST_CASE("a load is in flight until a wait covers it") {
    Debugging session(in_course("08-wait-counters/loads.yaml"));
    session.step_to("s_waitcnt");
    CHECK(session.view()->now->details.counters == std::array{2U, 0U, 1U});
    CHECK(session.row("v2").row->in_flight == all_lanes);
    CHECK(describe_wait(*session.view()) ==
          "This s_waitcnt waits for the buffer_load_dword that loads v2, and leaves 2 in flight.");
    session.step_instruction(forward);
    CHECK(session.row("v2").row->in_flight == 0);
    CHECK(session.row("v2").changed == all_lanes);
    CHECK(session.value("v2", 5) == 15);
    CHECK(session.row("v3").row->in_flight == all_lanes);
    CHECK(session.row("s8").row->in_flight != 0);
}

TEST_CASE("a group is taken apart into slots, ports and forwarded results") {
    Debugging session(sample("r600/swizzles.s"), "cypress");
    const Code& code = session.view()->code();
    const auto multiply = std::ranges::find(code.instructions, "MUL_IEEE", &Instruction::mnemonic);
    const GroupDetails first = *code.group(multiply[0]), second = *code.group(multiply[1]);
    CHECK(first.slots[2].text.empty());
    CHECK(first.slots[0].swizzle != first.slots[1].swizzle);
    std::map<std::string, std::string> readers;
    for (const auto& cycle : first.ports)
        readers[cycle[0].gpr] = cycle[0].slots;
    CHECK(readers == std::map<std::string, std::string>{{"", ""}, {"R3.x", "x"}, {"R4.x", "y"}});
    CHECK(first.constants.at(0).name == "CB0[0].x");
    REQUIRE(second.forwards.size() == 2);
    CHECK(second.forwards[1].producer == "MUL_IEEE");
}

TEST_CASE("any wave of any workgroup can be picked, and LDS is shown by its variables") {
    for (const std::string_view target : both_machines) {
        Debugging session(in_course("11-lds/barrier.yaml"), target);
        session.go_to({1, 2, 0});
        CHECK(describe_status(*session.view()->now, 0) == "at a barrier");
        session.run_to(session.at_line(15), forward);
        CHECK(session.value("mirrored", 3) == 256 + 255 - (128 + 3));
        const MemoryTable lds = memory_tables(*session.view()).back();
        const Place place = lds.row(1, 4)[2].place;
        CHECK(lds.name_of(place) == "staged[6]");
        CHECK(session.view()->now->read_memory(place) == 256 + 6);
        session.pick_wave(3);
        CHECK(session.value("id", 0) == 192);
        CHECK(contains(input_error_of([&] { session.go_to({2, 0, 0}); }).what(), "last workgroup is number 1"));
    }
}

TEST_CASE("a buffer is laid out in rows by the shader's own types") {
    const ScratchFolder folder;
    folder.write("rows.comp", R"(#version 450
struct P { vec3 place; int kind; float weights[3]; };
buffer B { uint count; P items[]; };
void main() { items[1].kind = -5; })");
    Debugging session(folder.write("rows.yaml", "{shader: rows.comp, buffers: {B: {type: u32, count: 20}}}"));
    session.run(forward);
    const MemoryTable table = memory_tables(*session.view()).at(0);
    std::vector<std::string> rows;
    for (uint64_t row = 0; row < table.row_count(2); ++row)
        rows.push_back(std::format("{} {}", table.name_of(table.row(row, 2).at(0).place), table.row(row, 2).size()));
    REQUIRE(rows.size() == 11);
    CHECK(join(std::span(rows).first(6), ", ") ==
          "B.count 1, B.items[0].place.x 2, B.items[0].place.z 1, B.items[0].kind 1, "
          "B.items[0].weights[0] 2, B.items[0].weights[2] 1");
    const MemoryTable::Cell kind = table.row(8, 2)[0];
    CHECK(kind.place == session.element(0, 4 + 8 + 3)); // std430 gives each item 32 bytes, from byte 16
    CHECK(format_number(session.view()->now->read_memory(kind.place), kind.type) == "-5");
    CHECK(table.row_of(kind.place, 2) == 8);
}

TEST_CASE("another compilation resumes at the same visit of the same line") {
    Debugging first(in_course("04-loops/collatz.yaml"));
    first.set_trap({first.at_line(16), "", 3});
    first.run(forward);
    Debugging second(in_course("04-loops/collatz.yaml"), "cypress");
    second.resume_from(*first.view());
    CHECK(second.line() == 16);
    CHECK(second.exec() == first.exec());
    CHECK(second.value("trips", 26) == 2);
    CHECK(second.view()->traps.list.size() == 1);
}

TEST_CASE("SPIR-V with no lines is stepped by instruction, with advice") {
    const ScratchFolder folder;
    const std::string module = folder.path("bare.spv");
    REQUIRE(
        run_program({"glslangValidator", "-V", "--amb", in_course("03-divergence/branch.comp"), "-o", module}).status ==
        0);
    Debugging session(module);
    CHECK_FALSE(session.view()->code().has_lines());
    CHECK(contains(missing_source_advice(session.view()->step()), "glslangValidator -g"));
    session.step_line(forward);
    CHECK(session.view()->now->moment.step == 1);
}

TEST_CASE("every OpenCL workload is stepped by source line, and runs to its expected results") {
    for (const std::string& job : source_files("samples/workloads", "opencl.yaml")) {
        for (const std::string_view target : both_machines) {
            CAPTURE(job);
            CAPTURE(target);
            Debugging session(job, target);
            std::set<std::string> lines;
            for (int step = 0; step < 100 && !session.view()->now->has_ended(); ++step) {
                session.step_line(forward);
                const SourceLine line = session.view()->code().lines[session.view()->line()];
                REQUIRE(line.line != 0);
                if (const SourceFile& file = session.view()->code().files[line.file]; file.path.ends_with(".cl"))
                    lines.emplace(trim(file.lines.at(line.line - 1)));
            }
            CHECK(lines.size() >= 2);
            CHECK((!contains(job, "mandelbrot") || lines.contains("if (rr + ii > 16384)")));
            session.run(forward);
            // LLVM miscompiles two for R600, as tests/workloads/opencl_test.cpp shows.
            const bool is_miscompiled = target == "cypress" && (contains(job, "histogram") || contains(job, "median"));
            CHECK(session.view()->survey.failures.empty() != is_miscompiled);
        }
    }
}

TEST_CASE("a job's dispatches follow one another, each with its own code and expectations") {
    const ScratchFolder folder;
    const auto shader = [](std::string_view change) {
        return std::format("#version 450\nlayout(local_size_x = 2) in;\nbuffer B {{ uint b[]; }};\nvoid main() "
                           "{{\nb[gl_GlobalInvocationID.x] {};\n}}\n",
                           change);
    };
    folder.write("add.comp", shader("+= 3"));
    folder.write("double.comp", shader("*= 2"));
    Debugging session(folder.write("job.yaml", R"(buffers: {b: {type: u32, values: [1, 2, 3, 4]}}
steps:
  - {shader: add.comp, groups: 2, expect: {b: {values: [4, 5, 6, 0]}}}
  - {shader: double.comp, groups: 2}
expect: {b: {values: [8, 10, 12, 14]}})"));
    session.run(forward);
    CHECK(session.view()->step().shader->path.ends_with("double.comp"));
    REQUIRE(session.view()->survey.failures.size() == 1);
    CHECK(session.view()->survey.failures[0].differences.at(0).actual == "7");
    for (const uint64_t group : {2, 0}) {
        session.find_writer(session.element(0, 1), 0, "b[1]");
        CHECK(session.view()->now->moment.group == group);
    }
    CHECK(session.view()->step().shader->path.ends_with("add.comp"));
}

TEST_CASE("a worker pauses an endless run, and keeps its job when another cannot be opened") {
    const ScratchFolder folder;
    OpenOptions options;
    options.simulator.max_steps = UINT64_MAX;
    Worker worker([] {});
    worker.open(folder.write("spin.s", "again: s_add_u32 s0, s0, 1\ns_branch again\n"), options);
    std::atomic<bool> has_started = false;
    worker.post([&](Session& session) {
        has_started = true;
        has_started.notify_all();
        session.run(forward);
    });
    has_started.wait(false);
    worker.pause();
    worker.wait_until_idle();
    CHECK(worker.status().view->stop.reason == "Paused.");
    worker.open(folder.write("wrong.s", "v_nope\n"), options);
    worker.wait_until_idle();
    CHECK(contains(render(worker.status().open_error.value()), "wrong.s:1:1: error:"));
    CHECK(worker.status().view->debuggee->path().ends_with("spin.s"));
}

}
}
