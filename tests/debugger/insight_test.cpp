// What the debugger knows beside a wave's state: pixels, accesses, cycles, findings and the compiler's plan. Expected
// values are worked out from the shaders.

#include "driver/debugger/analyses/analyses.hpp"
#include "driver/debugger/files.hpp"
#include "driver/run/run.hpp"
#include "support/files.hpp"
#include "tests/debugger/debugging.hpp"

#include <bit>
#include <set>

namespace lanewise::test {
namespace {

using namespace debugger;

float real(uint32_t bits) { return std::bit_cast<float>(bits); }

// One triangle covers the pixels with x + y < 15 of 16 by 16. A texel of the 64 by 64 texture is a quarter of a pixel.
std::string write_triangle(const ScratchFolder& folder) {
    folder.write("corner.vert", R"(#version 450
void main() {
    vec2 place = vec2(gl_VertexIndex == 1 ? 0.95 : -1, gl_VertexIndex == 2 ? 0.95 : -1);
    gl_Position = vec4(place, 0, 1);
})");
    folder.write("corner.frag", R"(#version 450
layout(binding = 0) uniform sampler2D grid;
layout(location = 0) out vec4 colour;
void main() {
    vec2 uv = gl_FragCoord.xy / 16.0;
    if (int(gl_FragCoord.x) == 9)
        discard;
    colour = texture(grid, uv);
})");
    return folder.write("corner.yaml", R"(
shader: [corner.vert, corner.frag]
images: {grid: {size: [64, 64], fill: [1, 0, 0, 1], mipmaps: true}, picture: {size: [16, 16]}}
draw: {vertices: 3, colour: picture})");
}

TEST_CASE("a dispatch's illegal group is among its findings, once") {
    const ScratchFolder folder;
    Debugging session(folder.write("a.s", "ALU\n MOV R2.x, R0.x VEC_012\n || MOV R2.y, R1.x\nNOP end_of_program\n"),
                      "cypress");
    while (!session.view()->survey.is_complete)
        session.survey();
    REQUIRE(session.view()->survey.findings.size() == 1);
    CHECK(session.view()->survey.findings[0].finding.rule == sim::Rule::illegal_group);
    CHECK(session.view()->survey.findings[0].finding.count == 1);
}

TEST_CASE("the compiler's view is of the code that runs, when two blocks share a buffer") {
    for (const std::string_view target : both_machines) {
        const Debugging session(source_path("tests/shaders/jobs/aliases.yaml"), target, true);
        const debugger::View& view = *session.view();
        const debugger::Compilation shown(view.step(), view.debuggee->options(), view.debuggee->target(), true);
        CHECK(shown.code->program->code == view.code().program->code);
    }
}

TEST_CASE("a pixel leads to its lane, its quad's helpers, its texels and its vertices") {
    const ScratchFolder folder;
    for (const Target& target : all_targets()) {
        INFO(target.name);
        Debugging session(write_triangle(folder), target.name);
        const Debuggee& job = *session.view()->debuggee;
        session.go_to_pixel(job.picture(), {8, 6});
        const std::shared_ptr<const View> view = session.view();
        const auto lane = unsigned(std::countr_zero(view->stop.lanes));
        CHECK(view->next().exports);
        CHECK(real(session.value("uv.x", lane)) == 8.5F / 16);
        // Of its quad, (9, 6) and both below lie outside.
        CHECK((view->now->pixels->live >> lane & 15) == 0b0001);
        CHECK((view->now->pixels->helpers >> lane & 15) == 0b1110);

        const Lookup::Lane& lookup = view->lookup->lookup->each[lane];
        CHECK(lookup.coordinates[1] == 6.5 / 16);
        CHECK(lookup.derivatives[0][0] == 1.0F / 16);
        CHECK(lookup.level == 2);
        CHECK((lookup.texels.at(0).level == 2 && lookup.texels[0].place == Extent{8, 6, 0}));

        session.go_to_pixel(job.picture(), {9, 2});
        CHECK(contains(session.reason(), "discards it"));
        const LaneMask doomed = session.view()->stop.lanes;
        session.step_instruction(forward);
        CHECK((session.view()->now->pixels->killed & doomed) == doomed);

        const std::vector<Corner> corners = corners_of(fragments_at(job, job.picture(), {8, 6}).at(0), job);
        CHECK((*corners.at(1).screen)[0] == doctest::Approx(15.6));
        session.go_to_corner(corners[1]);
        CHECK(real(session.value("place.x", corners[1].lane)) == 0.95F);
        CHECK(contains(input_error_of([&] { session.go_to_pixel(job.picture(), {15, 15}); }).what(), "no wave shades"));
    }
}

TEST_CASE("a variable over the frame has a value where a pixel comes to the line") {
    const ScratchFolder folder;
    for (const std::string_view target : both_machines) {
        const std::string job = write_triangle(folder);
        Debugging session(job, target);
        session.go_to_pixel(session.view()->debuggee->picture(), {2, 2});
        const FrameValues frame = values_over_frame(
            job, options_for(target), {1, {session.place("uv.y")}, {ValueType::f32}, session.view()->next().address},
            session.control);
        for (uint32_t y = 0; y < 16; ++y) {
            for (uint32_t x = 0; x < 16; ++x) {
                const bool is_shown = x + y < 15 && x != 9;

                REQUIRE(frame.text_at({x, y}).has_value() == is_shown);
                if (is_shown)
                    REQUIRE(real(frame.channels[0].bits[16 * y + x]) == (float(y) + 0.5F) / 16);
            }
        }
    }
}

TEST_CASE("a column of a table is one bank, and 64 numbers in a row are four cache lines") {
    for (const std::string_view target : both_machines) {
        Debugging session(in_course("11-lds/banks.yaml"), target, true);
        std::set<unsigned> cycles;
        for (; !session.view()->now->has_ended(); session.step_instruction(forward)) {
            const MemoryUse& use = *session.view()->memory_use;
            if (use.moment != session.view()->now->moment || session.view()->next().reaches < Instruction::Reaches::lds)
                continue;
            if (use.is_lds)
                cycles.insert(use.half_waves(32).at(0).cycles);
            else
                CHECK(use.lines().size() == 4);
        }
        CHECK(cycles == std::set<unsigned>{1, 32});
    }
}

TEST_CASE("the profile has the cycles of `lanewise run`, and a counter falls when its load returns") {
    const std::string job = in_course("08-wait-counters/loads.yaml");
    Debugging session(job);
    const auto profile = std::make_shared<const Profile>(job, options_for("tahiti"), session.control);
    CHECK(double(profile->cycles) ==
          value_of(driver::run_file(job, {}, {.timing = {.is_on = true}}).figures, "cycles"));
    session.set_profile(profile);
    session.step_to("s_waitcnt");
    const Clock start = *session.view()->clock;
    CHECK(start.counter(si::Counter::vm) == 2);
    CHECK(start.stretch->activity == Activity::memory_wait);
    const Cycle done = std::ranges::find(start.in_flight, si::Counter::vm, &Flight::counter)->done;
    session.go_to_cycle(0, 0, done - 1);
    CHECK(session.view()->clock->counter(si::Counter::vm) == 2);
    session.step_cycle(forward);
    CHECK(session.view()->clock->counter(si::Counter::vm) < 2);

    session.edit(Place::vector(1), all_lanes, 0);
    CHECK_FALSE(session.view()->clock);
}

TEST_CASE("a trace that passes its budget still gives the whole profile") {
    Control control;
    const std::string job = sample("workloads/reduce/glsl.yaml");
    const Profile whole(job, options_for("tahiti"), control), cut(job, options_for("tahiti"), control, 100'000);
    CHECK(cut.cycles == whole.cycles);
    CHECK(cut.traced_cycles < whole.traced_cycles);
}

TEST_CASE("the findings are those of `lanewise run`, and undefined lanes are known") {
    const ScratchFolder folder;
    folder.write("race.comp", R"(#version 450
layout(local_size_x = 64) in;
buffer B { uint cells[]; };
shared uint some[64];
void main() {
    if (gl_LocalInvocationID.x < 8)
        some[gl_LocalInvocationID.x] = cells[64];
    uint copy = some[gl_LocalInvocationID.x];
    cells[gl_LocalInvocationID.x] = gl_WorkGroupID.x;
})");
    const std::string job =
        folder.write("race.yaml", "{shader: race.comp, groups: 2, buffers: {cells: {type: u32, count: 72}}}");
    for (const std::string_view target : both_machines) {
        OpenOptions options = options_for(target);
        options.simulator.check = sim::CheckLevel::all;
        Control control;
        Session session(job, options, control);
        session.go_to({0, 0, Time::last});
        CHECK(session.view()->find(session.view()->code().find("copy").at(0))->row->undefined == all_lanes << 8);
        while (!session.view()->survey.is_complete)
            session.survey();
        const std::vector<TimedFinding> findings = session.view()->survey.findings;
        REQUIRE(findings.size() == driver::run_file(job, options.preparing, {options.simulator}).findings.size());
        CHECK((findings.at(0).finding.rule == sim::Rule::race && findings[0].moment.group == 1));
        session.go_to_cause(findings[0]);
        CHECK(session.view()->now->moment.group == 0);
    }
}

TEST_CASE("the mask plan's masks hold the lanes of their arms, and what is read next is live") {
    for (const std::string_view target : both_machines) {
        Debugging session(in_course("03-divergence/branch.yaml"), target);
        session.run_to(session.at_line(17), forward);
        const std::shared_ptr<const View> view = session.view();
        std::map<std::pair<uint32_t, DebugInfo::Mask::Kind>, LaneMask> found;
        for (size_t id = 2; const DebugInfo::Mask& mask : std::span(view->code().program->debug.masks).subspan(2))
            found[{mask.line.line, mask.kind}] = view->mask_lanes[id++].value_or(0);
        using enum DebugInfo::Mask::Kind;
        CHECK(found[{12, and_}] == 0xffffff);
        CHECK(found[{14, and_}] == 0xff0000);
        CHECK(found[{14, and_not}] == 0xffff);
    }
    for (const Target& target : all_targets()) {
        const Debugging session(sample("pictures/march.yaml"), target.name, true);
        for (const Instruction& each : session.view()->code().instructions) {
            for (const Access& access : each.explanation ? std::span(each.accesses) : std::span<const Access>()) {
                if (!access.writes && access.first.has_lanes() && access.first.number < sim::rows::pv &&
                    each.is_group == session.view()->code().is_r600() && !each.mnemonic().starts_with("v_interp"))
                    REQUIRE_MESSAGE(std::ranges::contains(each.explanation->live.vectors, access.first.number),
                                    each.parts[0].text);
            }
        }
    }
}

TEST_CASE("a line follows its text through an edit") {
    const std::vector<Change> changes = diff_lines({"a", "b", "c", "d", "e"}, {"new", "a", "B", "C", "e"});
    std::vector<uint32_t> lines;
    for (uint32_t line = 1; line <= 5; ++line)
        lines.push_back(follow_line(line, changes));
    CHECK(lines == std::vector<uint32_t>{2, 3, 4, 4, 5});
}

TEST_CASE("a draft is saved as its file was written, and knows when another program has changed that") {
    const ScratchFolder folder;
    Draft draft(folder.write("a b.comp", "\xef\xbb\xbfone\r\ntwo\r\n"));
    draft.text += "three\n";
    CHECK(draft.is_modified());
    draft.save();
    CHECK(read_bytes(draft.path()) == "\xef\xbb\xbfone\r\ntwo\r\nthree\r\n");
    CHECK_FALSE((draft.is_modified() || draft.has_changed_on_disk()));
    write_file(draft.path(), "other");
    CHECK(draft.has_changed_on_disk());
}

}
}
