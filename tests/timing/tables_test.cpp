// Microbenchmarks, against the tables of AMD's OpenCL optimisation guide and of CLRX. Each finds a cost from the
// difference between two lengths of the same code, as one would on a card.
#include "tests/timing/timed.hpp"

namespace lanewise::test {
namespace {

// One compute unit runs workgroups of `waves` waves. Each does `before`, and then `body` over and over.
struct Bench {
    std::string target = "tahiti";
    unsigned waves = 1;
    std::string before;
    std::string keys;
    std::string machine;
    unsigned groups = 1;

    double cycles(const std::string& code) const {
        const std::string job =
            std::format("shader: code.s\ntarget: {}\nmachine: {{compute_units: 1, {}}}\ngroup_size: {}\ngroups: {}\n{}",
                        target, machine, 64 * waves, groups, keys);
        return figure(run_timed(job, before + "\n" + code + (target == "cypress" ? "NOP end_of_program" : "s_endpgm")),
                      "cycles");
    }

    // For each execution of `body` by a wave.
    double cost(std::string_view body, unsigned times = 64) const {
        return (cycles(repeated(body, 2 * times)) - cycles(repeated(body, times))) / times / waves / groups;
    }
};

const Bench lone_wave;
constexpr const char* has_data = "buffers: {data: {type: u32, count: 4096}}\nregisters: {'s[0:3]': data}\n";

Bench lds_bench(unsigned waves, std::string_view address) {
    return {.waves = waves,
            .before = std::format("s_mov_b32 m0, -1\nv_and_b32 v0, 63, v0\n{}", address),
            .keys = "resources: {lds: 16384}"};
}

double occupancy(std::string_view target, std::string_view resources, unsigned group_size, std::string_view limit) {
    const driver::Report report = run_timed(
        std::format(
            "shader: code.s\ntarget: {}\nmachine: {{compute_units: 1}}\ngroups: 400\ngroup_size: {}\nresources: {{{}}}",
            target, group_size, resources),
        target == "cypress" ? repeated("ALU\n" + repeated("MOV R0.x, R0.x", 40), 8) + "NOP end_of_program"
                            : repeated("s_sleep 7", 8) + "s_endpgm");
    CHECK(sim::timing::limit_names[size_t(report.timing->shaders[0].occupancy.limit)] == limit);
    // The dispatcher must really keep that many there.
    CHECK(figure(report, "mean_occupancy") <= figure(report, "occupancy"));
    CHECK(figure(report, "mean_occupancy") > 0.75 * figure(report, "occupancy"));
    return figure(report, "occupancy");
}

}

TEST_CASE("SI's vector instructions run at the measured rates") {
    const std::tuple<const char*, double, double> rates[] = {{"v_add_f32 v1, v1, v2", 4, 4},
                                                             {"v_mad_f32 v1, v1, v2, v3", 4, 4},
                                                             {"v_mul_u32_u24 v1, v1, v2", 4, 4},
                                                             {"v_cmp_lt_f32 vcc, v1, v2", 4, 4},
                                                             {"v_cvt_f32_i32 v1, v1", 4, 4},
                                                             {"v_fma_f32 v1, v1, v2, v3", 4, 16},
                                                             {"v_rcp_f32 v1, v1", 16, 16},
                                                             {"v_sin_f32 v1, v1", 16, 16},
                                                             {"v_mul_lo_u32 v1, v1, v2", 16, 16},
                                                             {"v_div_fixup_f32 v1, v1, v2, v3", 16, 16},
                                                             {"v_add_f64 v[2:3], v[2:3], v[4:5]", 8, 32},
                                                             {"v_lshl_b64 v[2:3], v[2:3], 1", 8, 32},
                                                             {"v_mul_f64 v[2:3], v[2:3], v[4:5]", 16, 64},
                                                             {"v_rcp_f64 v[2:3], v[2:3]", 16, 64}};
    for (const auto& [instruction, on_tahiti, on_others] : rates) {
        INFO(std::string(instruction));
        // Four SIMDs share the waves.
        CHECK(is_near(4 * Bench{.target = "tahiti", .waves = 4, .groups = 40}.cost(instruction), on_tahiti, 0.03));
        CHECK(is_near(4 * Bench{.target = "pitcairn", .waves = 4, .groups = 40}.cost(instruction), on_others, 0.03));
        CHECK(is_near(4 * Bench{.target = "verde", .waves = 4, .groups = 40}.cost(instruction), on_others, 0.03));
    }
}

TEST_CASE("a lone SI wave pays the measured costs and penalties") {
    CHECK(lone_wave.cost("v_add_f32 v1, v1, v1") == 4);
    CHECK(lone_wave.cost("s_add_u32 s0, s0, 1") == 4);
    CHECK(lone_wave.cost("s_and_saveexec_b64 s[0:1], exec") == 8);
    CHECK(lone_wave.cost("v_add_i32 v1, vcc, 1, v1\ns_mov_b32 s0, 0") == 4 + 16 + 4);
    CHECK(lone_wave.cost("v_readfirstlane_b32 s1, v1\ns_mov_b32 s0, 0") == 4 + 16 + 4);
    // Two of the four long instructions in a block lie past its third dword, which a slow one before them hides.
    CHECK(lone_wave.cost("v_mad_f32 v1, v1, v2, v3") == (4 * 4 + 2 * 4) / 4);
    CHECK(lone_wave.cost("v_mul_lo_u32 v1, v1, v2") == 16);

    // Each of these fills one block of eight dwords.
    const auto block = [](unsigned before, std::string_view code, unsigned after) {
        return lone_wave.cost(repeated("s_nop 0", before) + std::string(code) + "\n" + repeated("s_nop 0", after));
    };
    CHECK(block(0, "s_cbranch_execz 0", 7) == 32);
    CHECK(block(6, "s_cbranch_execz 0", 1) == 32 + 4 * (6 - 3));
    CHECK(block(0, "v_cmp_eq_u32 vcc, v0, v0\ns_cbranch_vccz 0", 6) == 32 + 4);
    CHECK(block(0, "s_cmp_eq_u32 0, 1\ns_cbranch_scc1 0", 6) == 32 + 4);
    CHECK(block(0, "s_branch 1", 7) == 16 + 6 * 4);
    CHECK(block(0, "s_branch 5", 7) == 16 + 4 * (6 - 4) + 2 * 4);
}

TEST_CASE("other waves hide those penalties, and scalar work issues beside vector work") {
    const Bench full{"tahiti", 16};
    CHECK(is_near(4 * full.cost("v_add_f32 v1, v1, v1\ns_add_u32 s0, s0, 1"), 4, 0.03));
    CHECK(is_near(4 * full.cost("v_add_i32 v1, vcc, 1, v1\nv_mov_b32 v2, v1\nv_mov_b32 v3, v1\ns_mov_b32 s0, 0"), 12,
                  0.1));
}

TEST_CASE("a lone SI wave issues memory instructions at the measured rates") {
    const Bench bench{.before = "v_lshlrev_b32 v1, 2, v0\nv_lshlrev_b32 v2, 3, v0\nv_lshlrev_b32 v3, 4, v0",
                      .keys = has_data};
    const std::pair<const char*, double> rates[] = {{"buffer_load_dword v4, v1, s[0:3], 0 offen", 8},
                                                    {"buffer_load_dwordx2 v[4:5], v2, s[0:3], 0 offen", 18},
                                                    {"buffer_load_dwordx4 v[4:7], v3, s[0:3], 0 offen", 16},
                                                    {"buffer_store_dword v4, v1, s[0:3], 0 offen", 16},
                                                    {"buffer_atomic_add v4, v1, s[0:3], 0 offen", 16},
                                                    {"buffer_atomic_cmpswap v[4:5], v1, s[0:3], 0 offen", 32},
                                                    {"s_buffer_load_dwordx4 s[16:19], s[0:3], 0", 4},
                                                    {"s_buffer_load_dwordx8 s[16:23], s[0:3], 0", 8},
                                                    {"s_buffer_load_dwordx16 s[16:31], s[0:3], 0", 16}};
    for (const auto& [instruction, cycles] : rates) {
        INFO(std::string(instruction), " takes ", bench.cost(instruction, 256));
        CHECK(is_near(bench.cost(instruction, 256), cycles, 0.03));
    }
}

TEST_CASE("registers, shared memory and workgroups limit occupancy as published") {
    const std::array<unsigned, 10> vgprs{256, 128, 84, 64, 48, 40, 36, 32, 28, 24};
    for (unsigned waves = 1; waves <= 10; ++waves)
        CHECK(occupancy("tahiti", std::format("vgprs: {}, sgprs: 8", vgprs[waves - 1]), 64,
                        waves == 10 ? "wave_slots" : "vgprs") == waves);
    for (const auto& [sgprs, waves] : {std::pair{104, 4}, {96, 5}, {80, 6}, {72, 7}, {64, 8}, {56, 9}, {49, 9}})
        CHECK(occupancy("tahiti", std::format("sgprs: {}", sgprs), 64, "sgprs") == waves);
    CHECK(occupancy("tahiti", "vgprs: 25", 64, "vgprs") == 9);
    CHECK(occupancy("tahiti", "lds: 8192", 256, "lds") == 32 / 4);
    CHECK(occupancy("tahiti", "lds: 32768", 192, "lds") == 6 / 4.0);
    CHECK(occupancy("tahiti", "lds: 1024", 128, "workgroups") == 32 / 4);

    for (const unsigned gprs : {10, 31, 62, 124})
        CHECK(occupancy("cypress", std::format("gprs: {}", gprs), gprs == 10 ? 256 : 128, "gprs") == 248 / gprs);
    CHECK(occupancy("cypress", "gprs: 4", 64, "workgroups") == 8);
    CHECK(occupancy("cypress", "gprs: 4, lds: 16384", 256, "lds") == 8);
    CHECK(occupancy("cypress", "gprs: 4, stack: 128", 64, "stack") == 4);
    const driver::Report whole = run_timed("shader: code.s\ntarget: cypress\ngroup_size: 256", "NOP end_of_program");
    CHECK(figure(whole, "occupancy") == 24.8);
}

TEST_CASE("SI's LDS runs at the measured rates") {
    const std::tuple<const char*, unsigned, double, double> rates[] = {
        {"ds_read_b32 v2, v1", 4, 4, 2},
        {"ds_read_u8 v2, v1", 1, 4, 2},
        {"ds_swizzle_b32 v2, v1", 4, 4, 2},
        {"ds_read_b64 v[2:3], v1", 8, 8, 4},
        {"ds_read2_b32 v[2:3], v1 offset1:64", 4, 8, 4},
        {"ds_write_b32 v1, v2", 4, 8, 4},
        {"ds_add_u32 v1, v2", 4, 8, 4},
        {"ds_write2_b32 v1, v2, v3 offset1:64", 4, 12, 6},
        {"ds_cmpst_b32 v1, v2, v3", 4, 12, 6},
        {"ds_add_u64 v1, v[2:3]", 8, 12, 6},
        {"ds_write_b64 v1, v[2:3]", 8, 12, 8},
        {"ds_read2_b64 v[2:5], v1 offset1:64", 8, 16, 8},
        {"ds_write2_b64 v1, v[2:3], v[4:5] offset1:64", 8, 20, 10},
        {"ds_cmpst_b64 v1, v[2:3], v[4:5]", 8, 20, 10}};
    for (const auto& [instruction, stride, issue, peak] : rates) {
        INFO(std::string(instruction));
        const std::string address = std::format("v_mul_u32_u24 v1, {}, v0", stride);
        Bench alone = lds_bench(1, address);
        // The table leaves out what a long instruction can cost to fetch.
        alone.machine = "alignment_cycles: 0";
        CHECK(is_near(alone.cost(instruction), issue, 0.03));
        CHECK(is_near(lds_bench(16, address).cost(instruction), peak, 0.03));
    }
}

TEST_CASE("the busiest bank of each half wave sets an LDS access's time") {
    const auto cost = [](std::string_view address, std::string_view instruction = "ds_read_b32 v2, v1") {
        return lds_bench(16, address).cost(instruction);
    };
    for (const auto& [stride, cycles] :
         {std::pair{0, 2}, {4, 2}, {8, 4}, {12, 2}, {16, 8}, {64, 32}, {128, 64}, {132, 2}}) {
        INFO("a stride of ", stride);
        CHECK(is_near(cost(std::format("v_mul_u32_u24 v1, {}, v0", stride)), cycles, 0.03));
    }
    CHECK(is_near(cost("v_lshrrev_b32 v1, 5, v0\nv_lshlrev_b32 v1, 7, v1"), 2, 0.03));
    CHECK(is_near(cost("v_lshlrev_b32 v1, 4, v0", "ds_read2_b64 v[2:5], v1 offset1:1"), 2 * 8, 0.03));
    CHECK(is_near(cost("v_mov_b32 v1, 0", "ds_add_u32 v1, v2"), 64, 0.03));
}

TEST_CASE("Evergreen's groups and clauses cost what AMD says") {
    const std::string add = "ADD R1.x, R1.x, R1.x\n", clause = "ALU\n" + add;
    const auto group_cost = [](unsigned waves, std::string_view address, std::string_view group) {
        const Bench bench{"cypress", waves, std::format("ALU\nMUL_UINT24 R2.x, R0.x, {}", address),
                          "resources: {lds: 32768}"};
        return (bench.cost("ALU\n" + repeated(group, 100), 4) - bench.cost("ALU\n" + repeated(group, 50), 4)) / 50;
    };
    CHECK(group_cost(1, "4", add) == 8);
    CHECK(group_cost(2, "4", add) == 4);
    CHECK(is_near(group_cost(4, "4", "LDS_WRITE R2.x, R0.x"), 4, 0.03));
    CHECK(is_near(group_cost(4, "128", "LDS_WRITE R2.x, R0.x"), 64, 0.03));

    const Bench alone{"cypress"};
    CHECK(alone.cost(clause) == 8 + 40);
    CHECK(alone.cost(clause + "|| ADD R1.y, R1.y, R1.y\n|| RECIP_IEEE R1.z, R1.z") == 8 + 40);
    CHECK(is_near(Bench{"cypress", 16}.cost(clause), 4, 0.1));
    const std::string condition = "AND_INT R2.x, R0.x, 1\nPRED_SETE_INT _.x, R2.x, 0 update_exec update_pred\n";
    const double branched = alone.cycles("ALU_PUSH_BEFORE\n" + condition + "JUMP other\n" + clause +
                                         "other:\nELSE done pop:1\n" + clause + "POP done pop:1\ndone:\n" + clause);
    CHECK(branched - alone.cycles("ALU\n" + repeated(add, 5)) == 120);
}

TEST_CASE("pointer chases take the measured times") {
    const auto chase = [](std::string_view target, unsigned stride, unsigned lines) {
        const bool is_si = target == "tahiti";
        const Bench bench{
            std::string(target), 1, "",
            std::format("buffers: {{data: {{type: u32, count: 65536, ramp: [{}, 4]}}}}\nregisters: {{{}: data}}",
                        stride, is_si ? "'s[0:3]'" : "resource0")};
        const std::string step =
            is_si ? std::format("buffer_load_dword v1, v1, s[0:3], 0 offen\ns_waitcnt vmcnt(0)\nv_and_b32 v1, {}, v1",
                                64 * lines - 1)
                  : std::format("TEX\nVFETCH R2.x, R2.x resource:0\nALU\nAND_INT R2.x, R2.x, {}", 64 * lines - 1);
        return bench.cost(step, 512) / (is_si ? 0.925 : 0.85);
    };
    const double l1 = chase("cypress", 64, 16), l2 = chase("cypress", 64, 512), dram = chase("cypress", 64, 4096);
    CHECK(l1 > 200);
    CHECK(l1 < 240);
    CHECK(is_near(l2 - l1, 50, 0.1));
    CHECK(is_near(dram - l2, 250, 0.1));
    CHECK(is_near(chase("tahiti", 64, 4096) - chase("tahiti", 64, 512), 250, 0.1));
    const double scalar =
        Bench{.keys = has_data}.cost("s_buffer_load_dword s4, s[0:3], s4\ns_waitcnt lgkmcnt(0)\ns_lshl_b32 s4, s4, 2") /
        0.925;
    CHECK(scalar > 40);
    CHECK(scalar < 50);
}

}
