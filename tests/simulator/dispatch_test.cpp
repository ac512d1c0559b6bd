// Workgroups, barriers, threads and stepping.

#include "simulator/engine/runner.hpp"
#include "simulator/si/scoreboard.hpp"
#include "tests/simulator/rig.hpp"

namespace lanewise::test {
namespace {

using sim::GroupStatus;

TEST_CASE("every invocation runs once, with its own ids") {
    Rig rig(R"(
        v_mov_b32 v3, s6
        v_mad_u32_u24 v3, v3, 3, s5
        v_mad_u32_u24 v3, v3, 2, s4
        v_mad_u32_u24 v3, v3, 7, v2
        v_mad_u32_u24 v3, v3, 3, v1
        v_mad_u32_u24 v3, v3, 5, v0
        v_lshlrev_b32 v4, 2, v3
        buffer_atomic_add v3, v4, s[0:3], 0 offen)");
    rig.launch = {.groups = {2, 3, 20}, .group_size = {5, 3, 7}};
    using enum sim::ScalarStart::Source;
    rig.launch.scalars = {{4, 0, group_id_x}, {5, 0, group_id_y}, {6, 0, group_id_z}};
    const uint64_t out = rig.bind(0, Words(size_t{120} * 105));
    rig.options.threads = 3;
    rig.run_clean();
    CHECK(rig.buffer(out) == tabulate(size_t{120} * 105, [](uint32_t i) { return i; }));
    CHECK(rig.result.statistics == sim::Statistics{240, 240UL * 9, 240UL * 8, 120UL * 105 * 8});
}

TEST_CASE("lane use follows EXEC from one instruction to the next") {
    Rig rig("v_mov_b32 v1, 0\n v_cmpx_gt_u32 vcc, 10, v0\n v_mov_b32 v1, 0\n s_mov_b64 exec, 0\n v_mov_b32 v1, 0");
    rig.run_clean();
    CHECK(rig.result.statistics.vector_instructions == 4);
    CHECK(rig.result.statistics.active_lanes == 64 + 64 + 10);
}

// Reverses 128 values through shared memory, with a third wave that leaves before the barrier.
constexpr const char* reversal = R"(
        v_cmpx_gt_u32 vcc, 0x80, v0
        s_cbranch_execz end
        s_mov_b32 m0, -1
        v_lshlrev_b32 v1, 2, v0
        s_lshl_b32 s4, s4, 9
        v_add_i32 v4, vcc, s4, v1
        buffer_load_dword v2, v4, s[0:3], 0 offen
        s_waitcnt vmcnt(0)
        ds_write_b32 v1, v2
        s_waitcnt lgkmcnt(0)
        s_barrier
        v_sub_i32 v1, vcc, 508, v1
        ds_read_b32 v3, v1
        s_waitcnt lgkmcnt(0)
        buffer_store_dword v3, v4, s[0:3], 0 offen
    end:)";

TEST_CASE("a barrier holds each wave until all that have not ended are there") {
    Rig rig(reversal);
    rig.launch = {.groups = {5, 1, 1}, .group_size = {192, 1, 1}};
    rig.set_group_id(4);
    const uint64_t data = rig.bind(0, tabulate(640, [](uint32_t i) { return i; }));
    rig.run_clean();
    CHECK(rig.buffer(data) == tabulate(640, [](uint32_t i) { return i ^ 127; }));
}

// The first wave counts its trips until the second sets a flag in shared memory.
constexpr const char* spin = R"(
        s_mov_b32 m0, -1
        v_cmp_gt_u32 vcc, 64, v0
        s_cbranch_vccnz again
        ds_write_b32 v1, v0
        s_endpgm
    again:
        ds_read_b32 v2, v1
        v_add_i32 v3, vcc, 1, v3
        s_waitcnt lgkmcnt(0)
        v_cmp_eq_u32 vcc, 0, v2
        s_cbranch_vccnz again
        buffer_store_dword v3, off, s[0:3], 0)";

TEST_CASE("a wave that spins lets the others run") {
    Rig rig(spin);
    rig.launch.group_size = {128, 1, 1};
    rig.options.max_steps = 100'000;
    rig.bind(0, {0});
    rig.run_clean();
}

TEST_CASE("a workgroup starts from nothing that an earlier one left") {
    Rig rig(R"(
        s_mov_b32 m0, -1
        ds_add_rtn_u32 v2, v1, v0
        s_waitcnt lgkmcnt(0)
        v_or_b32 v5, s8, v5
        v_add_i32 v5, vcc, v5, v2
        s_mov_b32 s8, -1
        buffer_atomic_umax v5, off, s[0:3], 0)");
    rig.launch.groups = {3, 1, 1};
    const uint64_t out = rig.bind(0, {0});
    rig.run_clean();
    CHECK(rig.buffer(out) == Words{62 * 63 / 2});
}

// Lower workgroups take longer, so that threads would overtake each other if they could.
std::string after_delay(std::string_view assembly) {
    return std::format(R"(
        s_andn2_b32 s5, 255, s4
        s_lshl_b32 s5, s5, 2
    delay:
        s_sub_u32 s5, s5, 1
        s_cbranch_scc0 delay
        {})",
                       assembly);
}

Rig many_groups(std::string_view assembly, unsigned threads) {
    Rig rig(after_delay(assembly));
    rig.launch.groups = {200, 1, 1};
    rig.set_group_id(4);
    rig.options.threads = threads;
    return rig;
}

TEST_CASE("atomics that show their order run in the order of their workgroups") {
    for (const unsigned threads : {1, 2, 7}) {
        Rig rig = many_groups(R"(
            s_mov_b64 exec, 1
            v_mov_b32 v1, 4
            buffer_atomic_add v1, off, s[0:3], 0 glc
            v_mov_b32 v2, s4
            s_waitcnt vmcnt(0)
            buffer_store_dword v2, v1, s[8:11], 0 offen)",
                              threads);
        rig.bind(0, {0});
        const uint64_t list = rig.bind(8, Words(200));
        rig.run_clean();
        CHECK(rig.buffer(list) == tabulate(200, [](uint32_t i) { return i; }));
    }
}

TEST_CASE("atomics without a result lose no update, and mixed kinds keep their order") {
    uint32_t mixed = 0;
    for (uint32_t group = 0; group < 200; ++group)
        mixed = (mixed + group) ^ 0x55;
    for (const unsigned threads : {1, 2, 7}) {
        Rig sum = many_groups("buffer_atomic_add v0, off, s[0:3], 0", threads);
        Rig mix = many_groups(R"(
            s_mov_b64 exec, 1
            v_mov_b32 v1, s4
            v_mov_b32 v2, 0x55
            buffer_atomic_add v1, off, s[0:3], 0
            buffer_atomic_xor v2, off, s[0:3], 0)",
                              threads);
        for (const auto& [rig, expected] : {std::pair(&sum, 200U * 2016), std::pair(&mix, mixed)}) {
            const uint64_t address = rig->bind(0, {0});
            rig->run_clean();
            CHECK(rig->buffer(address) == Words{expected});
        }
    }
}

TEST_CASE("findings and figures do not depend on the thread count, even when a workgroup stops the run") {
    const auto result_on = [](unsigned threads) {
        Rig rig = many_groups(R"(
            s_cmp_lt_u32 s4, 37
            s_cbranch_scc1 end
            buffer_load_dword v1, off, s[0:3], 0
            v_mov_b32 v2, v1
            s_cmp_ge_u32 s4, 0x96
            s_cbranch_scc1 1000
        end:)",
                              threads);
        rig.bind(0, {0});
        rig.run();
        return rig.result;
    };
    const sim::Result result = result_on(1);
    REQUIRE(result.findings.size() == 2);
    CHECK(result.findings[0].workgroup[0] == 37);
    CHECK(result.findings[0].count == 150 - 37 + 1);
    CHECK(result.findings[1].workgroup[0] == 150);
    for (const unsigned threads : {2, 3, 16})
        CHECK(result_on(threads) == result);
}

TEST_CASE("every workgroup of a large grid runs once, on any number of threads") {
    for (const unsigned threads : {1, 2, 7}) {
        Rig rig("v_mov_b32 v1, s4\n buffer_atomic_add v1, off, s[0:3], 0");
        const uint64_t sum = rig.bind(0, {0});
        rig.set_group_id(4);
        rig.launch.groups = {5000, 1, 1};
        rig.launch.group_size = {1, 1, 1};
        rig.options.threads = threads;
        rig.run_clean();
        CHECK(rig.buffer(sum) == Words{4999 * 5000 / 2});
    }
}

TEST_CASE("progress can cancel a run, even within one endless wave") {
    for (const unsigned threads : {1, 3}) {
        Rig rig("again: buffer_atomic_swap v0, off, s[0:3], 0\n s_branch again");
        rig.bind(0, {0});
        rig.launch.groups = {50, 1, 1};
        int calls = 0;
        rig.options = {.max_steps = UINT64_MAX, .threads = threads};
        rig.options.progress = [&](uint64_t done, uint64_t groups) { return done == 0 && groups == 50 && ++calls < 2; };
        CHECK(sim::simulate(rig.program, rig.launch, rig.memory, rig.options).ending == sim::Ending::cancelled);
        CHECK(calls == 2);
    }
}

TEST_CASE("a launch past the hardware's limits is refused, and an empty one does nothing") {
    const auto refusal = [](const std::function<void(Rig&)>& change) {
        Rig rig("");
        change(rig);
        return std::string(input_error_of([&] { rig.run(); }).what());
    };
    CHECK(contains(refusal([](Rig& rig) { rig.launch.group_size = {1 << 16, 1 << 16, 1}; }), "invocations"));
    CHECK(contains(refusal([](Rig& rig) { rig.launch.groups.fill(UINT32_MAX); }), "workgroups"));
    CHECK(contains(refusal([](Rig& rig) { rig.program.header.vgprs = 257; }), "VGPRs"));
    CHECK(contains(refusal([](Rig& rig) { rig.program.header.lds_bytes = 32769; }), "shared memory"));
    CHECK(contains(refusal([](Rig& rig) { rig.program.header.scratch_bytes = UINT32_MAX; }), "scratch"));
    Rig rig("");
    rig.launch.groups = {0, 1, 1};
    rig.run_clean();
    CHECK(rig.result.statistics.waves == 0);
}

TEST_CASE("a workgroup that is copied to a new runner after every instruction ends as a straight run does") {
    for (const char* assembly : {reversal, spin}) {
        Rig rig(assembly);
        rig.launch.group_size = {192, 1, 1};
        rig.program.header.lds_bytes = 512;
        rig.bind(0, tabulate(128, [](uint32_t i) { return i; }));
        const sim::Kernel kernel = rig.steppable_kernel();

        sim::Memory straight_memory = rig.memory;
        sim::Runner straight(kernel, straight_memory);
        straight.start({});
        sim::Workgroup group = straight.group;
        REQUIRE(straight.advance(UINT64_MAX) == GroupStatus::finished);

        sim::Memory stepped_memory = rig.memory;
        sim::Statistics stepped{.waves = 3};
        while (group.status == GroupStatus::running) {
            sim::Runner runner(kernel, stepped_memory);
            runner.group = group;
            runner.advance(1);
            group = runner.group;
            stepped += runner.take_tally().statistics;
        }
        CHECK(group == straight.group);
        CHECK(stepped_memory == straight_memory);

        rig.run_clean();
        CHECK(stepped_memory == rig.memory);
        CHECK(stepped == rig.result.statistics);
    }
}

TEST_CASE("the wait counters rise and fall as a wave is stepped") {
    Rig rig(R"(
        buffer_load_dword v1, off, s[0:3], 0
        buffer_store_dword v2, off, s[0:3], 0
        s_load_dword s8, s[0:1], 0
        s_waitcnt vmcnt(1)
        s_waitcnt expcnt(0) lgkmcnt(0))");
    rig.bind(0, {0});
    const sim::Kernel kernel = rig.steppable_kernel();
    sim::Runner runner(kernel, rig.memory);
    runner.start({});
    const sim::si::WaitCounters counters{dynamic_cast<const sim::si::Listing&>(*kernel.translation.code),
                                         runner.group.waves[0].scoreboard};
    for (const Words& expected : {Words{1, 0, 0}, {2, 1, 0}, {2, 1, 1}, {1, 1, 1}, {1, 0, 0}}) {
        runner.advance(1);
        CHECK(tabulate(3, [&](uint32_t i) { return counters.count(si::Counter(i)); }) == expected);
    }
}

}
}
