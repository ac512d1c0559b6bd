// Seeded random programs. Rig::run holds each vector path against the portable one.

#include "isa/si/encoding.hpp"
#include "isa/si/operand_rules.hpp"
#include "isa/si/printer.hpp"
#include "simulator/engine/runner.hpp"
#include "support/format.hpp"
#include "tests/simulator/rig.hpp"

#include <random>

namespace lanewise::test {
namespace {

using namespace si;

template <class T, size_t Size>
T one_of(std::mt19937& random, const T (&choices)[Size]) {
    return choices[random() % Size];
}

// Pairs of these also make the edge cases of a double.
uint32_t awkward_word(std::mt19937& random) {
    const uint32_t edge =
        one_of<uint32_t>(random, {0,          0,          1,          31,         64,         0x7fffff,   0x800000,
                                  0x800001,   0x100000,   0x33800000, 0x38800000, 0x3effffff, 0x3f000000, 0x3f7fffff,
                                  0x3f800000, 0x42fe0000, 0x43000000, 0x477ff000, 0x4b000000, 0x4f000000, 0x4f800000,
                                  0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000, 0x7ff00000, 0x7ff80000, 0x7fffffff});
    const auto bits = uint32_t(random());
    const uint32_t word = one_of(random, {edge, edge, bits, bits % 0x2000000, 0x3c000000 + bits % 0x8000000});
    return word ^ uint32_t(random() % 2) << 31;
}

Instruction random_operands(Opcode opcode, std::mt19937& random) {
    Instruction instruction{.opcode = opcode, .vop3 = info(opcode).has_two_forms() && random() % 2 == 0};
    const bool modifies = encoded_format(instruction) == Format::vop3 && random() % 2 == 0;
    for (const OperandSpec& spec : info(opcode).profile.operands) {
        const Operand vector = vgpr(random() % 7);
        const Operand scalar = sgpr(random() % 4 * 2);
        const Operand constant =
            one_of(random, {inline_integer(int(random() % 80) - 16), Operand(240 + random() % 8), literal});
        instruction[spec.slot] =
            spec.accepts == Accepts::lane_mask ? vcc : one_of(random, {vector, vector, vector, scalar, constant});
        if (modifies && spec.has_modifiers) {
            instruction.neg |= random() % 2 << (int(spec.slot) - int(Slot::src0));
            instruction.abs |= random() % 2 << (int(spec.slot) - int(Slot::src0));
        }
    }
    instruction.literal = has_literal(instruction) ? awkward_word(random) : 0;
    instruction.clamp = modifies && random() % 4 == 0;
    instruction.omod = OutputModifier(modifies && random() % 4 == 0 ? random() % 4 : 0);
    return instruction;
}

Instruction random_instruction(Opcode opcode, std::mt19937& random) {
    Instruction instruction = random_operands(opcode, random);
    while (broken_operand_rule(instruction))
        instruction = random_operands(opcode, random);
    return instruction;
}

void fill_registers(Rig& rig, std::mt19937& random) {
    const auto word = [&](uint32_t) { return awkward_word(random); };
    for (unsigned index = 0; index < 8; ++index)
        rig.set_vector(index, per_lane(word));
    rig.set_scalars(0, tabulate(8, word));
    rig.set_scalars(vcc_code, {uint32_t(random()), uint32_t(random())});
    if (random() % 2 == 0)
        rig.set_scalars(exec_code, {uint32_t(random()), uint32_t(random())});
    rig.program.header.mode = random() % 2 == 0 ? rig.program.header.mode : random() % 1024;
    rig.program.header.vgprs = 12;
}

// Returns false if the program reaches something that is not simulated.
bool runs(Rig& rig) {
    try {
        rig.run();
        return true;
    } catch (const InputError& error) {
        CHECK(contains(error.what(), "is not simulated"));
        return false;
    }
}

TEST_CASE("every vector ALU row gives the same bits on every path") {
    std::mt19937 random(1);
    unsigned simulated = 0;
    for (size_t row = 0; row < opcode_count; ++row) {
        if (!is_vector_alu(info(Opcode(row)).format))
            continue;
        for (int trial = 0; trial < 24; ++trial) {
            // The multiply-add first leaves the host reading denormals as zeros, which no other row may depend on.
            Rig rig(trial % 2 == 0 ? "v_mad_f32 v8, v0, v0, v0" : "");
            const Instruction instruction = random_instruction(Opcode(row), random);
            const MachineWords words = encode(instruction);
            rig.program.code.insert(rig.program.code.end() - 1, words.begin(), words.end());
            fill_registers(rig, random);
            INFO(print(instruction), " in mode ", rig.program.header.mode);
            simulated += runs(rig);
        }
    }
    CHECK(simulated > 24 * 300);
    MESSAGE("the widest path here is ", name_of(sim::supported_vector_paths().back()));
}

// The portable path forwards nothing.
TEST_CASE("a result that is forwarded is the one that was stored") {
    using enum Opcode;
    std::mt19937 random(4);
    for (int trial = 0; trial < 1500; ++trial) {
        Rig rig("");
        for (int count = 0; count < 12; ++count) {
            const Opcode opcode = one_of(random, {v_add_f32, v_mul_f32, v_mac_f32, v_mad_f32, v_sub_f32, v_max_f32,
                                                  v_rsq_f32, v_add_i32, v_addc_u32, v_xor_b32, v_lshlrev_b32, v_mov_b32,
                                                  v_cndmask_b32, v_cmp_lt_f32, v_cmpx_ne_u32, v_lshl_b64, v_mul_f64});
            Instruction instruction = random_instruction(opcode, random);
            if (opcode == v_add_i32 && instruction.vop3)
                instruction.carry = exec;
            const MachineWords words = encode(instruction);
            rig.program.code.insert(rig.program.code.end() - 1, words.begin(), words.end());
        }
        fill_registers(rig, random);
        rig.options.check = trial % 2 == 0 ? sim::CheckLevel::none : sim::CheckLevel::standard;
        rig.run();
        CHECK(rig.result.statistics.instructions == 13);
    }
}

// An instruction takes its shortcuts only in a buffer that it has reached before, so there are two workgroups.
TEST_CASE("the shortcuts for arrays keep to the buffer's end and to the active lanes") {
    std::mt19937 random(5);
    for (int trial = 0; trial < 1500; ++trial) {
        const auto [load, store, rows, bytes] = one_of<std::tuple<const char*, const char*, const char*, uint32_t>>(
            random, {{"ubyte", "byte", "v4", 1},
                     {"sbyte", "byte", "v4", 1},
                     {"sshort", "short", "v4", 2},
                     {"dword", "dword", "v4", 4},
                     {"dwordx2", "dwordx2", "v[4:5]", 8},
                     {"dwordx4", "dwordx4", "v[4:7]", 16}});
        const auto address = [&] {
            return format_dynamic(random() % 2 == 0 ? "v1, {{}}, 0 offen offset:{}"
                                                    : "v[1:2], {{}}, 0 addr64 offset:{}",
                                  random() % 3 * 2);
        };
        const std::string text = std::format("buffer_load_{} {}, {}\n s_waitcnt 0\n buffer_store_{} {}, {}\n"
                                             "buffer_store_dword v4, v3, s[8:11], 0 offen",
                                             load, rows, format_dynamic(address(), "s[0:3]"), store, rows,
                                             format_dynamic(address(), "s[4:7]"));
        INFO(text);
        Rig rig(text);
        const uint32_t first = random() % 9, stride = one_of<uint32_t>(random, {bytes, bytes, bytes, 0, 2 * bytes});
        rig.set_vector(1, per_lane([&](uint32_t lane) { return first + lane * stride; }));
        rig.set_vector(2, {0});
        rig.set_vector(3, per_lane([](uint32_t lane) { return 4 * lane; }));
        for (const unsigned descriptor : {0, 4})
            rig.bind(descriptor, tabulate(16 * bytes - 1 + random() % 6, [&](uint32_t) { return uint32_t(random()); }));
        rig.bind(8, Words(wave_size));
        if (random() % 3 == 0)
            rig.set_scalars(exec_code, {uint32_t(random()), uint32_t(random())});
        rig.launch.groups = {2, 1, 1};
        rig.options.threads = 1;
        rig.run();
        CHECK(rig.result.statistics.instructions == 10);
    }
}

TEST_CASE("the host's arithmetic is left as it was found") {
    Rig("v_add_f32 v1, v0, v0").run_clean();
    const volatile float denormal = 0x1p-140F;
    CHECK(denormal * 0x1p100F == 0x1p-40F);
}

bool lets_wave_go_on(const Instruction& instruction) {
    const OpcodeInfo& row = info(instruction);
    return row.profile.immediate != Immediate::hardware_register && row.format != Format::sopp &&
           row.timing != Timing::branch;
}

// Mostly instructions that run, since a wave would stop at the first few random words.
Words random_code(std::mt19937& random) {
    Words code;
    while (code.size() < 40) {
        const uint32_t format = one_of<uint32_t>(random, {0, 0x7e000000, 0x80000000, 0xb0000000, 0xbe800000, 0xbf800000,
                                                          0xc0000000, 0xd0000000, 0xd8000000, 0xe0000000, 0xe0000000});
        const uint32_t varying = format == 0 ? UINT32_MAX : format >> 28 == 0xb ? 0x1fffff : 0x3ffffff;
        const auto sparse = [&] {
            auto bits = uint32_t(random());
            for (unsigned thinnings = random() % 2 * 2; thinnings > 0; --thinnings)
                bits &= random();
            return bits;
        };
        const Words words{format | (sparse() & varying), sparse()};
        const Decoded decoded = decode(words);
        if ((decoded.problem.empty() && lets_wave_go_on(decoded.instruction)) || random() % 100 == 0)
            code.insert(code.end(), words.begin(), words.begin() + decoded.words);
    }
    return code;
}

TEST_CASE("arbitrary machine words end in a result, a finding or a refusal") {
    std::mt19937 random(2);
    uint64_t instructions = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        INFO("trial ", trial);
        Rig rig("");
        rig.program.code = random_code(random);
        fill_registers(rig, random);
        rig.program.header.vgprs.reset();
        rig.program.header.lds_bytes = 1024;
        for (unsigned first = 0; first < 100; first += 4 * (1 + random() % 2)) {
            rig.bind(first, Words(1 + random() % 80, 4));
            rig.set_scalars(first + 2 + random() % 2, {awkward_word(random)});
        }
        rig.set_scalars(m0_code, {one_of<uint32_t>(random, {0, 3, UINT32_MAX})});
        rig.options.max_steps = 300;
        instructions += runs(rig) ? rig.result.statistics.instructions : 0;
    }
    CHECK(instructions > 10'000);
}

std::string random_careless_program(std::mt19937& random) {
    std::string text;
    for (int line = 0; line < 12; ++line) {
        const char* pattern = one_of<const char*>(
            random,
            {"buffer_load_dword v{0}, off, s[0:3], 0", "buffer_store_dword v{0}, off, s[0:3], 0",
             "ds_read_b32 v{0}, v9", "s_load_dword s1{0}, s[0:1], 0", "v_add_i32 v{0}, vcc, s1{1}, v{1}",
             "s_waitcnt vmcnt({0})", "s_waitcnt lgkmcnt({0}) expcnt({1})", "s_waitcnt 0", "s_branch line{2}",
             "s_nop {0}", "v_readlane_b32 s1{0}, v0, s1{1}", "v_cmp_lt_u32 vcc, {0}, v{1}", "s_cbranch_vccz line{2}",
             "s_bitcmp1_b32 s20, {0}\n s_cbranch_scc1 line{2}", "s_add_u32 s20, s20, 1",
             "s_mov_b32 s22, line{2} - line0\n s_setpc_b64 s[22:23]", "v_addc_u32 v{0}, vcc, 0, v{1}, vcc"});
        const std::array<uint32_t, 3> numbers{uint32_t(random() % 3), uint32_t(random() % 3), uint32_t(random() % 12)};
        text += std::format("line{}: {}\n", line, format_dynamic(pattern, numbers[0], numbers[1], numbers[2]));
    }
    return text;
}

// Small steps take the full ops, which leave nothing out. Returns the number of findings.
size_t check_steps_against_run(Rig& rig, std::mt19937& random) {
    sim::Memory memory = rig.memory;
    const sim::Kernel kernel = rig.steppable_kernel();
    sim::Runner runner(kernel, memory);
    runner.start({});
    while (runner.advance(1 + random() % 5) == sim::GroupStatus::running) {
    }
    rig.run();
    CHECK(runner.take_tally().findings.all() == rig.result.findings);
    CHECK(memory == rig.memory);
    return rig.result.findings.size();
}

TEST_CASE("summaries that reach past shared memory change no finding") {
    std::mt19937 random(6);
    size_t findings = 0, clean = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        std::string text = "v_lshlrev_b32 v4, 2, v0\n v_xor_b32 v5, 0x104, v4\n v_and_b32 v6, 0x1e0, v4\n";
        for (int line = 0; line < 10; ++line) {
            const char* pattern = one_of<const char*>(
                random,
                {"ds_write_b32 v4, v{0}", "ds_write_b32 v{1}, v{0}", "ds_read_b32 v{0}, v{1}", "s_barrier",
                 "ds_read2_b32 v[1:2], v{1} offset1:1", "ds_add_u32 v{1}, v{0}", "v_add_i32 v{0}, vcc, 1, v1",
                 "buffer_store_dword v{0}, v4, s[0:3], 0 offen", "v_cmpx_ne_u32 vcc, {0}, v0", "s_mov_b64 exec, -1"});
            text += format_dynamic(pattern, 1 + random() % 3, 4 + random() % 3) + "\n s_waitcnt 0\n";
        }
        INFO(text);
        Rig rig(trial % 2 == 0 ? text
                               : "v_lshlrev_b32 v4, 2, v0\n ds_write_b32 v4, v0\n s_waitcnt 0\n s_barrier\n" + text);
        rig.bind(0, Words(128));
        rig.set_scalars(m0_code, {UINT32_MAX});
        rig.launch.group_size = {128, 1, 1};
        rig.program.header.lds_bytes = 512;
        const size_t found = check_steps_against_run(rig, random);
        findings += found;
        clean += found == 0;
    }
    CHECK(findings > 500);
    CHECK(clean > 10);
}

TEST_CASE("leaving out watches and carries changes no finding and no result") {
    std::mt19937 random(3);
    size_t findings = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        const std::string text = random_careless_program(random);
        INFO(text);
        Rig rig(text);
        rig.bind(0, {UINT32_MAX});
        rig.set_scalars(m0_code, {UINT32_MAX});
        rig.launch.group_size = {65, 1, 1};
        rig.options.max_steps = 100;
        findings += check_steps_against_run(rig, random);
    }
    CHECK(findings > 1500);
}

}
}
