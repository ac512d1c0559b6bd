// Any walk back and forth gives the state of a straight run.
#include "driver/run/run.hpp"
#include "tests/debugger/debugging.hpp"

#include <rapidcheck.h>

namespace lanewise::test {
namespace {

using namespace debugger;

// Each workgroup is long enough for several checkpoints, and depends on the one before. Its waves diverge, index an
// array, and meet in LDS and in memory.
constexpr std::string_view shader = R"(#version 450
layout(local_size_x = 160) in;
buffer Data { uint total; uint cells[]; };
shared uint passed[160];
void main() {
    uint id = gl_LocalInvocationID.x;
    uint state = cells[id] + gl_WorkGroupID.x;
    uint recent[4] = uint[](1, 2, 3, 4);
    for (uint round = 0; round < 24; round++) {
        for (uint i = 0; i < (state & 7); i++)
            recent[(state >> i) & 3] += i;
        passed[id] = state * 1664525 + recent[id & 3];
        barrier();
        state = passed[(id + 37) % 160] >> 3;
        barrier();
        if (state % 3 == 0)
            cells[id] ^= state;
    }
    atomicAdd(total, state);
})";

constexpr uint64_t groups = 3;
constexpr size_t small_budget = 100'000; // so that checkpoints are thinned out on the way

template <class T>
T below(T limit) {
    return *rc::gen::resize(100, rc::gen::inRange<T>(0, limit));
}

void move_at_random(Session& session) {
    const Direction direction = below(2) == 0 ? forward : backward;
    const std::shared_ptr<const View> view = session.view();
    const AtLine line{view->code().files[0].path, 6 + below(14U)};
    try {
        switch (below(8)) {
        case 0: return session.step_instruction(direction);
        case 1: return session.step_line(direction);
        case 2: return session.run(direction);
        case 3: return session.run_to(line, direction);
        case 4: return session.set_trap({line, "", 1 + below(20U)});
        case 5: return session.pick_wave(below(3U));
        case 6: return session.find_writer(view->rows[below(view->rows.size())].row->place, below(wave_size), "it");
        default: return session.go_to({below(groups), below(3U), below(uint64_t{12'000})});
        }
    } catch (const InputError&) {
        RC_ASSERT(session.view() == view); // a refusal, such as of a step back from the start, changes nothing
    }
}

// It only ever steps forwards, one instruction at a time, so it uses no checkpoint.
void compare_with_straight_run(const std::string& job, const OpenOptions& options, const std::optional<Edit>& edit,
                               std::vector<std::shared_ptr<const WaveState>> seen) {
    Control control;
    Timeline straight(job, options, control);
    std::ranges::sort(seen, {}, &WaveState::time);
    for (const auto& state : seen) {
        for (;;) {
            if (edit && straight.time() == edit->time && straight.edits().empty())
                straight.edit(edit->wave, edit->place, edit->lanes, edit->bits);
            if (straight.time() == state->time)
                break;
            RC_ASSERT((straight.step() || straight.next_group()));
        }
        RC_ASSERT_FALSE(WaveState(straight, state->moment.wave) != *state);
    }
}

std::string write_job(const ScratchFolder& folder) {
    folder.write("walk.comp", shader);
    return folder.write(
        "walk.yaml",
        std::format("{{shader: walk.comp, groups: {}, buffers: {{Data: {{type: u32, count: 161, random: 1}}}}}}",
                    groups));
}

TEST_CASE("any walk back and forth gives the state of a straight run") {
    const ScratchFolder folder;
    const std::string job = write_job(folder);
    CHECK(rc::check([&] {
        const OpenOptions options = options_for(both_machines[below(size_t{2})], below(2) == 0);
        Control control;
        Session session(job, options, control, below(2) == 0 ? small_budget : Timeline::default_budget);
        std::optional<Edit> edit;
        if (below(2) == 0) {
            session.go_to({below(groups), 0, below(uint64_t{3000})});
            edit = {
                session.view()->now->time, 0, {Place::Kind::lds, 4 * below(uint64_t{160})}, all_lanes, below(1000U)};
            session.edit(edit->place, edit->lanes, edit->bits);
        }
        std::vector<std::shared_ptr<const WaveState>> seen;
        for (int move = 0; move < 12; ++move) {
            move_at_random(session);
            seen.push_back(session.view()->now);
        }
        compare_with_straight_run(job, options, edit, seen);
    }));
}

// The clock's cycle must lie where the trace has the wave at that very step, however it was reached.
TEST_CASE("so does any walk by cycles") {
    const ScratchFolder folder;
    const std::string job = write_job(folder);
    Control control;
    const std::array profiles{std::make_shared<const Profile>(job, options_for(both_machines[0]), control),
                              std::make_shared<const Profile>(job, options_for(both_machines[1]), control)};
    CHECK(rc::check([&] {
        const size_t machine = below(size_t{2});
        const OpenOptions options = options_for(both_machines[machine], true);
        Session session(job, options, control, below(2) == 0 ? small_budget : Timeline::default_budget);
        session.set_profile(profiles[machine]);
        std::vector<std::shared_ptr<const WaveState>> seen;
        for (int move = 0; move < 5; ++move) {
            if (below(3) == 0)
                move_at_random(session);
            session.go_to_cycle(session.view()->now->moment.group, below(3U), below(profiles[machine]->cycles));
            const std::shared_ptr<const View> start = session.view();
            const WaveTrace& wave = *start->clock->wave;
            const Cycle count = std::min<Cycle>(below(12U), wave.end - start->clock->cycle);
            for (Cycle cycle = 0; cycle < count; ++cycle)
                session.step_cycle(forward);
            const std::shared_ptr<const View> later = session.view();
            RC_ASSERT(later->clock->cycle == start->clock->cycle + count);
            RC_ASSERT(later->now->has_ended() ||
                      later->next().address == profiles[machine]->address_at(wave, later->now->moment.step));
            for (Cycle cycle = 0; cycle < count; ++cycle)
                session.step_cycle(backward);
            RC_ASSERT(session.view()->clock->cycle == start->clock->cycle);
            RC_ASSERT_FALSE(*session.view()->now != *start->now);
            seen.insert(seen.end(), {start->now, later->now});
        }
        compare_with_straight_run(job, options, std::nullopt, seen);
    }));
}

// Two draws of overlapping triangles, blended and with a late depth test. The second samples what the first drew.
std::string write_draws(const ScratchFolder& folder) {
    folder.write("fan.vert", R"(#version 450
void main() {
    float angle = 2.1 * float(gl_VertexIndex) + 0.4 * float(gl_VertexIndex / 3);
    gl_Position = vec4(1.6 * cos(angle), 1.6 * sin(angle), 0.5 + 0.4 * sin(3.0 * angle), 1);
})");
    folder.write("first.frag", R"(#version 450
layout(location = 0) out vec4 colour;
void main() { colour = vec4(fract(gl_FragCoord.xy / 9.0), gl_FragCoord.z, 1); })");
    folder.write("second.frag", R"(#version 450
layout(binding = 0) uniform sampler2D first;
layout(location = 0) out vec4 colour;
void main() {
    vec2 place = gl_FragCoord.xy / 64.0;
    vec4 sum = vec4(0);
    for (int i = 0; i < int(gl_FragCoord.x) % 4; i++)
        sum += texture(first, place * float(i + 1));
    if (sum.x > 1.2)
        discard;
    colour = vec4(sum.xyz * fwidth(sum.y), 0.5);
})");
    return folder.write("draws.yaml", R"(
images: {first: {size: [64, 64]}, second: {size: [64, 64]}, depths: {size: [64, 64], format: depth}}
steps:
- {shader: [fan.vert, first.frag], draw: {vertices: 9, colour: first, depth: depths, clear_depth: 1}}
- {shader: [fan.vert, second.frag], draw: {vertices: 9, colour: second, depth: depths, clear_depth: 1, blend: alpha}}
)");
}

TEST_CASE("so does any walk through draws, whether or not the survey has got there") {
    const ScratchFolder folder;
    const std::string job = write_draws(folder);
    unsigned leaps = 0;
    CHECK(rc::check([&] {
        const OpenOptions options = options_for(both_machines[below(size_t{2})], below(2) == 0);
        Control control;
        Session session(job, options, control, below(2) == 0 ? small_budget : Timeline::default_budget);
        const Debuggee& debuggee = *session.view()->debuggee;
        std::vector<std::shared_ptr<const WaveState>> seen;
        for (int move = 0; move < 8; ++move) {
            const int kind = below(8);
            if (const Pixel pixel{below(64U), below(64U)};
                kind == 0 && !fragments_at(debuggee, debuggee.picture(), pixel).empty())
                session.go_to_pixel(debuggee.picture(), pixel);
            else if (kind == 1)
                session.survey();
            else if (kind < 5)
                session.go_to({below(debuggee.group_count()), 0, below(uint64_t{150})});
            else
                move_at_random(session);
            seen.push_back(session.view()->now);
            leaps += seen.back()->is_ahead;
        }
        compare_with_straight_run(job, options, std::nullopt, seen);
    }));
    CHECK(leaps > 0);
}

TEST_CASE("going back undoes what was done to the global data share") {
    const ScratchFolder folder;
    Debugging session(folder.write("count.s", "s_mov_b32 m0, 64\nv_mov_b32 v1, 0\nv_mov_b32 v2, 1\nds_add_rtn_u32 v3, "
                                              "v1, v2 gds\ns_waitcnt lgkmcnt(0)\ns_endpgm\n"));
    for (int round = 0; round < 3; ++round) {
        session.go_to({});
        session.step_to("s_endpgm");
        CHECK(session.value("v3", 5) == 5);
    }
}

TEST_CASE("a draw has its waves between those of the dispatches around it") {
    const ScratchFolder folder;
    folder.write("cover.vert", "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, "
                               "gl_VertexIndex == 2 ? 3 : -1, 0, 1); }");
    folder.write("count.frag", "#version 450\nbuffer B { uint total; };\nvoid main() { atomicAdd(total, 1); }");
    folder.write("double.comp",
                 "#version 450\nbuffer B { uint total; };\nvoid main() { uint seen = total; total = 2 * seen; }");
    const std::string start = "buffers: {total: {type: u32, values: [1]}}\nsteps:\n",
                      dispatch = "- shader: double.comp\n";
    const std::string draw = "- {shader: [cover.vert, count.frag], draw: {vertices: 3, size: [4, 4]}}\n";
    Debugging session(folder.write("job.yaml", start + dispatch + draw + dispatch));
    REQUIRE(session.view()->debuggee->group_count() == 4);
    for (const uint64_t group : {3, 0, 3}) {
        session.go_to({group, 0, Time::last});
        CHECK(session.value("seen", 0) == (group == 0 ? 1 : 2 + 4 * 4));
    }
    session.go_to({1, 0, 0});
    CHECK(contains(input_error_of([&] { session.edit(Place::vector(0), all_lanes, 1); }).what(),
                   "before the last draw is rasterised"));
}

TEST_CASE("the debugger's run ends with the memory that `lanewise run` leaves") {
    for (const std::string_view target : both_machines) {
        for (const char* job : {"workloads/bitonic/glsl.yaml", "workloads/histogram/glsl.yaml", "pictures/mesh.yaml",
                                "pictures/cutout.yaml"}) {
            driver::PreparedJob prepared = driver::prepare_file(sample(job), options_for(target, true).preparing);
            driver::run(prepared, prepared.memory);
            prepared.memory.provide_gds();
            Debugging session(sample(job), target, true);
            session.go_to({session.view()->debuggee->group_count() - 2, 1, 100});
            session.go_to({0, 0, 50});
            session.run(forward);
            CHECK((*session.view()->now->memory == Snapshot(prepared.memory, nullptr)));
            CHECK(session.view()->survey.failures.empty());
        }
    }
}

}
}
