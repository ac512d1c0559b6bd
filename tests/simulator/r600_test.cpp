// Groups, clauses, control flow and memory on R600.

#include "isa/text.hpp"
#include "simulator/stepper.hpp"
#include "support/files.hpp"
#include "tests/simulator/rig.hpp"

#include <algorithm>

namespace lanewise::test {
namespace {

Words gpr_in_lane(const Rig& rig, unsigned gpr, unsigned lane) {
    return tabulate(4, [&](uint32_t channel) { return rig.vector(4 * gpr + channel)[lane]; });
}

TEST_CASE("a group reads all its sources before it writes, and the next sees PV and PS") {
    Rig rig = r600_rig(R"(
    ALU
        MOV R2.x, R2.y
     || MOV R2.y, R2.z
     || MOV R2.z, R2.x
     || ADD_INT _.w, R2.x, R2.y
     || MULLO_INT R3.x, R2.y, R2.z
        MOV R3.x, 1
     || ADD_INT R3.y, PV.w, PS
     || MOV R3.z, PV.x
     || MOV R3.w, PS)");
    for (const unsigned channel : {0, 1, 2})
        rig.set_vector(channel_of(2, 'x') + channel, {channel + 2});
    rig.run_clean();
    CHECK(gpr_in_lane(rig, 2, 0) == Words{3, 4, 2, 0});
    CHECK(gpr_in_lane(rig, 3, 0) == Words{1, 17, 3, 12});
    CHECK(rig.result.statistics.instructions == 4);
}

TEST_CASE("a predicate picks lanes within its clause, and update_exec only after it") {
    Rig rig = r600_rig(R"(
    ALU_PUSH_BEFORE
        PRED_SETGT_INT _.x, R0.x, 9 update_pred update_exec
        MOV R2.x, 1 pred:one
     || MOV R2.y, 1 pred:zero
     || MOV R2.z, 1
    ALU_POP_AFTER
        MOV R2.w, 1)");
    rig.run_clean();
    CHECK(gpr_in_lane(rig, 2, 9) == Words{0, 1, 1, 0});
    CHECK(gpr_in_lane(rig, 2, 10) == Words{1, 0, 1, 1});
}

// Sums the odd numbers below the lane's own, and then negates the sum in odd lanes and adds 1000 in the others.
constexpr const char* odd_sums = R"(
    LOOP_START_DX10 after
trip:
    ALU_PUSH_BEFORE
        ADD_INT R2.x, R2.x, 1
        PRED_SETGE_INT _.x, PV.x, R0.x update_exec
    JUMP goes_on pop:1
    LOOP_BREAK end
    POP goes_on pop:1
goes_on:
    ALU_CONTINUE
        AND_INT _.x, R2.x, 1
        PRED_SETNE_INT _.x, PV.x, 0 update_exec
    ALU
        ADD_INT R2.y, R2.y, R2.x
end:
    LOOP_END trip
after:
    ALU_PUSH_BEFORE
        AND_INT _.x, R0.x, 1
        PRED_SETNE_INT _.x, PV.x, 0 update_exec
    JUMP other
    ALU
        SUB_INT R2.y, 0, R2.y
other:
    ELSE done pop:1
    ALU_POP_AFTER
        ADD_INT R2.y, R2.y, 1000
done:)";

TEST_CASE("lanes that branch, break and continue each come back in their own place") {
    for (const uint32_t lanes : {1, 2, 64}) {
        Rig rig = r600_rig(odd_sums);
        rig.launch.group_size = {lanes, 1, 1};
        rig.run_clean();
        CHECK(rig.vector(channel_of(2, 'y')) == per_lane([&](uint32_t lane) {
                  const uint32_t sum = (lane / 2) * (lane / 2);
                  return lane >= lanes ? 0 : lane % 2 == 1 ? 0 - sum : sum + 1000;
              }));
    }
}

TEST_CASE("a subroutine returns to each of its calls") {
    Rig rig = r600_rig(R"(
    CALL triple
    CALL triple
    NOP end_of_program
triple:
    ALU
        MULLO_INT R0.x, R0.x, 3
    RETURN)");
    rig.run_clean();
    CHECK(rig.vector(0) == per_lane([](uint32_t lane) { return 9 * lane; }));
}

TEST_CASE("a run finds a stack that overflows in a loop, or is popped when empty") {
    Rig deep = r600_rig("again: PUSH again\n JUMP again condition:never");
    deep.program.header.stack_entries = 2;
    deep.run();
    CHECK(deep.finding().rule == sim::Rule::stack_overflow);
    Rig empty = r600_rig("POP end pop:1\n end:");
    empty.run();
    CHECK(contains(empty.finding().message, "finds no push"));
}

TEST_CASE("each lane has its own AR, for registers and for constants") {
    Rig rig = r600_rig(R"(
    ALU
        AND_INT _.x, R0.x, 1
        MOVA_INT _.x, PV.x
        MOV R[AR+2].x, CB1[AR+1].y
     || MOV R4.y, CB1[1].x)");
    rig.bind_slot(1, tabulate(12, [](uint32_t i) { return i; }));
    rig.program.header.gprs = 5;
    rig.run_clean();
    CHECK(rig.vector(channel_of(2, 'x')) == per_lane([](uint32_t lane) { return lane % 2 == 0 ? 5 : 0; }));
    CHECK(rig.vector(channel_of(3, 'x')) == per_lane([](uint32_t lane) { return lane % 2 == 0 ? 0 : 9; }));
    CHECK(rig.vector(channel_of(4, 'y')) == Words(64, 4));

    Rig beyond = r600_rig("ALU\n MOVA_INT _.x, R0.x\n MOV R[AR+2].x, 1");
    beyond.program.header.gprs = 64;
    beyond.run();
    CHECK(beyond.finding().lanes == LaneMask{3} << 62);
}

TEST_CASE("LDS results come out of the queues in order") {
    Rig rig = r600_rig(R"(
    ALU
        LSHL_INT R2.x, R0.x, 2
        LDS_WRITE R2.x, R0.x
        LDS_ADD_RET R2.x, 100
        LDS_READ2_RET R2.x, 8
        MOV R3.x, OQA
        MOV R3.y, OQAP
        MOV R3.z, OQAP
        MOV R3.w, OQBP)");
    rig.run_clean();
    CHECK(gpr_in_lane(rig, 3, 7) == Words{7, 7, 107, 102});
}

TEST_CASE("LDS bytes and shorts are extended when they are read") {
    for (const auto& [mnemonic, expected] :
         {std::pair{"BYTE", 0xffffff83U}, {"UBYTE", 0x83}, {"SHORT", 0xffff8183}, {"USHORT", 0x8183}}) {
        Rig rig = r600_rig(std::format("ALU\n LDS_SHORT_WRITE 2, 0x8182\n LDS_BYTE_WRITE 2, 0x183\n"
                                       "LDS_{}_READ_RET 2\n MOV R2.x, OQAP",
                                       mnemonic));
        rig.run_clean();
        CHECK(rig.vector(channel_of(2, 'x'))[0] == expected);
    }
}

TEST_CASE("a fetch converts and picks components, and reads zero past the end") {
    Rig rig = r600_rig(R"(
    TEX
        VFETCH R2.zyx1, R0.x format:rgba8 numbers:normalised
        VFETCH R3.y0_x, R0.x format:rg16 signed offset:4
        VFETCH R0.yx, R0.x resource:1)");
    rig.bind_slot(0, {0x00ff3300, 0x8000ffff});
    rig.bind_slot(1, {1, 2, 3, 4});
    rig.launch.fetch_resources[0].stride = rig.launch.fetch_resources[1].stride = 8;
    rig.launch.group_size = {2, 1, 1};
    rig.set_vector(channel_of(3, 'z'), {99});
    rig.run();
    CHECK(gpr_in_lane(rig, 2, 0) == Words{f(1), f(0.2F), 0, f(1)});
    CHECK(gpr_in_lane(rig, 3, 0) == Words{0xffff8000, 0, 99, 0xffffffff});
    CHECK(gpr_in_lane(rig, 3, 1) == Words{0, 0, 99, 0});
    CHECK(gpr_in_lane(rig, 0, 1) == Words{4, 3, 0, 0});
    CHECK(rig.result.findings.size() == 2);
}

TEST_CASE("a target takes masked stores and atomics, whose results come back through their own resource") {
    Rig rig = r600_rig(R"(
    ALU
        MOV R2.x, 2
     || MOV R2.y, R0.x
     || MOV R2.z, 7
     || MOV R3.x, 1
    MEM_RAT_CACHELESS STORE_RAW RAT0[R3], R2.xz
    MEM_RAT ADD_RTN RAT0[R3], R2.xyzw ack mark
    WAIT_ACK
    TEX
        VFETCH R4.x, R0.x resource:160)");
    const uint64_t address = rig.bind_slot(0, {9, 9, 9, 9});
    rig.run_clean();
    CHECK(rig.buffer(address) == Words{9, 130, 9, 7});
    CHECK(rig.vector(channel_of(4, 'x')) == per_lane([](uint32_t lane) { return 2 + 2 * lane; }));
}

TEST_CASE("a slot may span all of memory, as LLVM's code expects") {
    Rig rig = r600_rig(R"(
    TEX
        VFETCH R3.x, R2.x
    ALU
        LSHR_INT R2.x, R2.y, 2
    MEM_RAT_CACHELESS STORE_RAW RAT0[R2], R3.x)");
    rig.memory.add("a", "aaaa", 0x1000);
    rig.memory.add("b", "bbbb", 0x2000);
    rig.launch.fetch_resources = rig.launch.rats = {{0, 0, UINT32_MAX}};
    rig.set_vector(channel_of(2, 'x'), {0x1000, 0x2000});
    rig.set_vector(channel_of(2, 'y'), {0x2000, 0x1000});
    rig.run_clean();
    CHECK(rig.memory.view(0x1000) == "bbbb");
    CHECK(rig.memory.view(0x2000) == "aaaa");
}

TEST_CASE("a stepper shows PV, the stack and the queue, and ends as a straight run does") {
    Rig rig = r600_rig("ALU_PUSH_BEFORE\n LDS_READ_RET 0\n || MOV _.y, 5\n MOV R3.x, OQAP\n POP next pop:1\n next:" +
                       std::string(odd_sums));
    rig.launch.lds = "\7";
    const auto stepper = sim::make_stepper(rig.program, rig.launch, rig.memory, rig.options, sim::Fidelity::every_step);
    stepper->start({});
    stepper->advance(2);
    CHECK((*stepper->vector(0, sim::rows::pv + 1))[0] == 5);
    CHECK(stepper->details(0).stack == std::vector{sim::StackLevel{false, UINT64_MAX}});
    CHECK(stepper->details(0).lds_queue.at(0)[63] == 7);
    while (stepper->advance(1) == sim::GroupStatus::running) {
    }
    rig.run_clean();
    CHECK(stepper->progress(0).steps == rig.result.statistics.instructions);
    CHECK(*stepper->vector(0, channel_of(2, 'y')) == rig.result.registers->vectors[channel_of(2, 'y')]);
}

TEST_CASE("each program that breaks a group or clause rule is reported when it is run") {
    const std::string all = read_text(source_path("tests/isa/r600/illegal.s"));
    for (size_t start = all.find(";= "); start != all.npos; start = all.find(";= ", start + 1)) {
        const std::string text = all.substr(start, all.find(";= ", start + 1) - start);
        const std::string rule = text.substr(3, text.find('\n') - 3);
        INFO(text);
        // These two need an instruction that only a pixel shader can run, so the wave ends before it.
        // So do those for other chips, whose constants this does not give.
        const size_t named = text.find("; on ");
        const std::string target =
            named == text.npos ? "cypress" : text.substr(named + 5, text.find('\n', named) - named - 5);
        const bool is_skipped = rule == "kill-last" || rule == "fetch-kind" || named != text.npos;
        Rig rig((!is_skipped          ? ""
                 : target == "cayman" ? "CF_END"
                                      : "NOP end_of_program ") +
                    ("\n" + text),
                find_target(target));
        if (rule == "program-end")
            rig.program = assemble("\n" + text, "test.s", rig.program.target);
        rig.bind_slot(0, Words(64));
        rig.bind_slot(1, Words(64));
        rig.run();
        const auto line = 2 + std::count(text.begin(), text.begin() + ptrdiff_t(text.find("; <- ")), '\n');
        CHECK(contains(rig.finding().message, "(the " + rule + " rule)"));
        CHECK(rig.line_of(rig.finding().address) == line);
    }
}

}
}
