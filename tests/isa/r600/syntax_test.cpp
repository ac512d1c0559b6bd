#include "isa/elf.hpp"
#include "isa/r600/encoding.hpp"
#include "isa/text.hpp"
#include "support/files.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <random>

namespace lanewise::r600 {
namespace {

using test::contains;

constexpr std::array family{"r600", "rv770", "cypress", "cayman"};

Program assembled(std::string_view text, std::string_view target = "cypress") {
    return assemble(text, "a.s", find_target(target));
}

std::string error_of(const std::string& text, std::string_view target = "cypress") {
    const InputError error = test::input_error_of([&] { assembled(text, target); });
    return std::format("{}:{}: {}", error.where().line, error.where().column, error.what());
}

// Through the decoder, which leaves out whatever bits the instruction's format lacks.
std::optional<Code> decoded(const std::vector<uint32_t>& words, Generation generation = Generation::evergreen) {
    DecodedCode result = decode(words, generation);
    return result.problem ? std::nullopt : std::optional(std::move(result.code));
}

void check_has_text(const Code& code, const Target& target = find_target("cypress")) {
    const Program program{.target = target, .code = encode(code, target.generation)};
    const std::string text = disassemble(program);
    INFO(text);
    CHECK(!contains(text, ".long"));
    CHECK(assembled(text, target.name).code == program.code);
}

TEST_CASE("the assembler works out slots, literals, swizzles, kcache locks, addresses and counts") {
    CHECK(disassemble(assembled(R"(
        size = 16
        alu_push_before
            add r2.x, r0.x, 1.5
         || add r2.y, r1.x, -1.0
         || mov r3.y, cb1[size + 4].w
            pred_setgt _.x, -|pv.x|, cb1[35].x update_exec
        jump done pop:1
        tex
            vfetch r3.xy, r2.x resource:2 offset:size
        mem_rat_cacheless store_raw rat1[r0], r3.xy ack
        pop done pop:1
    done:
        nop end_of_program)")) == R"(    ALU_PUSH_BEFORE KC0:CB1[16:47]
        x: ADD R2.x, R0.x, 1.5
     || y: ADD R2.y, R1.x, -1.0 VEC_120
     || t: MOV R3.y, CB1[20].w
        x: PRED_SETGT _.x, -|PV.x|, CB1[35].x update_exec
    JUMP done pop:1
    TEX
        VFETCH R3.xy__, R2.x resource:2 offset:16
    MEM_RAT_CACHELESS STORE_RAW RAT1[R0], R3.xy ack
    POP done pop:1
done:
    NOP end_of_program
)");
}

void check_alu_opcodes(const Target& target) {
    std::mt19937 random(7);
    for (size_t row = 0; row < std::size(table::alu); ++row) {
        if (!table::alu[row].exists_on(target.generation))
            continue;
        Code shape{{.op = CfOp::alu, .groups = {{{{.op = static_cast<AluOp>(row)}}}}}};
        lay_out(shape);
        const AluForm form = table::alu[row].form;
        const uint32_t opcode_bits = form == AluForm::op2 ? 0x3ff80 : form == AluForm::op3 ? 0x3e000 : 0x7e3e000;
        for (int round = 0; round < 5; ++round) {
            std::vector<uint32_t> words = encode(shape, target.generation);
            words[0] |= static_cast<uint32_t>(random()) << 22 | 0xc0000000; // kcache locks
            words[1] |= 1 | (static_cast<uint32_t>(random()) & 0x3fffc);
            words[2] |= static_cast<uint32_t>(random());
            words[3] |= static_cast<uint32_t>(random()) & ~opcode_bits;
            Code code = decoded(words, target.generation).value_or(shape);
            AluInstruction alu = code[0].groups[0].instructions[0];
            CHECK(alu.op == static_cast<AluOp>(row));
            std::fill(alu.src.begin() + static_cast<ptrdiff_t>(alu.sources().size()), alu.src.end(), Source{});
            code[0].groups[0].instructions = {alu};
            check_has_text(code, target);
        }
    }
}

void check_other_opcodes(const Target& target) {
    const Generation generation = target.generation;
    std::mt19937 random(8);
    const auto word = [&] { return static_cast<uint32_t>(random()); };
    std::vector<bool> fetch_seen(std::size(table::fetch)), control_seen(std::size(table::control_flow));
    for (int round = 0; round < 6000; ++round) {
        // Half of them lead to the opcodes for memory, mostly those of the global data share.
        const uint32_t first =
            round % 2 == 0 ? word() : (word() & ~0x71fU) | 2 | (round % 8 == 1 ? word() & 0x700 : 0x400);
        if (auto code = decoded(
                {2, traits_of(generation).has_old_encoding ? 0x80800000 : 0x80400000, 0, 0, first, word(), word(), 0},
                generation);
            code && round < 3000) {
            FetchInstruction& fetch = (*code)[0].fetches[0];
            fetch.src_relative &= 1;
            fetch.dst_relative &= 1;
            fetch_seen[static_cast<size_t>(fetch.op)] = true;
            check_has_text(*code, target);
        }
        // R600 reads with the other memory instructions too, and has no text for that.
        if (const auto code = decoded({word(), word() & 0xdfffffff}, generation);
            code && (info(CfOp::wait_ack).exists_on(generation) || info((*code)[0].op).format != CfFormat::memory ||
                     (*code)[0].type < 2)) {
            control_seen[static_cast<size_t>((*code)[0].op)] = true;
            check_has_text(*code, target);
        }
    }
    for (size_t row = 0; row < fetch_seen.size(); ++row)
        CHECK(fetch_seen[row] == table::fetch[row].exists_on(generation));
    for (size_t row = 0; row < control_seen.size(); ++row) {
        const CfFormat format = table::control_flow[row].format;
        CHECK((control_seen[row] == table::control_flow[row].exists_on(generation) ||
               (format >= CfFormat::fetch && format <= CfFormat::alu_extended)));
    }
}

TEST_CASE("every opcode of every generation has text, whatever its operands, modifiers and fields") {
    for (const std::string_view name : family) {
        INFO(name);
        check_alu_opcodes(find_target(name));
        check_other_opcodes(find_target(name));
    }
}

// The fields are placed as in Mesa's r600_sq.h and r700_sq.h. LLVM emits none of these.
TEST_CASE("the first generations' own fields lie where Mesa has them") {
    std::string fetches = "VTX\n";
    for (int i = 0; i < 11; ++i)
        fetches += "VFETCH R1.x, R0.x\n";
    CHECK(assembled(fetches, "rv770").code[1] == (1U << 31 | 2U << 23 | 1U << 19 | 2U << 10));
    CHECK(contains(error_of(fetches, "r600"), "may have 8 fetches"));
    CHECK(assembled("MEM_SCRATCH_READ [R1+5], R2.xy burst:1", "r600").code ==
          std::vector{5U | 3U << 13 | 2U << 15 | 1U << 23, 1U << 31 | 0x24U << 23 | 1U << 17 | 3U << 12});
    CHECK(assembled("ALU\nFLOOR R0.x, C7.x mul:4", "r600").code ==
          std::vector{1U, 0xa0000000, 1U << 31 | 263, 0x14U << 8 | 2U << 6 | 1U << 4});
    CHECK(assembled("ALU\nFLOOR R0.x, C7.x mul:4", "rv770").code[3] == (0x14U << 7 | 2U << 5 | 1U << 4));
}

TEST_CASE("what a generation lacks is refused, with those that have it") {
    CHECK(error_of("ALU\nBFE_UINT R2.x, R0.x, 1, 1", "rv770") ==
          "2:1: rv770 lacks BFE_UINT, which is an instruction of cypress and cayman");
    CHECK(contains(error_of("VTX", "cayman"), "r600, rv770 and cypress"));
    CHECK(contains(error_of("ALU\nMOV R2.x, C1.x"), "only r600 and rv770 have the constant file"));
    CHECK(contains(error_of("ALU\nMOV R2.x, KC2[1].x", "r600"), "neither KC2"));
    CHECK(contains(error_of("ALU\nx: NOP\n|| NOP\n|| NOP\n|| NOP\n|| NOP", "cayman"), "at most 4"));
}

TEST_CASE("literals out of order, clauses in other places and pinned swizzles keep their words") {
    for (const char* text : {"ALU\nADD R2.x, lit(2.5).y, lit(3.5).x\n|| ADD R2.y, lit(2.5).z, neg(1)",
                             "ALU\nMOV R2.x, R0.x VEC_012\n|| MOV R2.y, R1.x\nADD R2.x, lit(-1.0), lit(0)",
                             "ALU at:2\nx: NOP\nTEX at:4\nVFETCH R2.x, R0.x",
                             "ALU_EXTENDED KC3:CB4[LOOP+16:47] bank_index3:idx1\nALU\nMOV R2.x, KC3[1].x"})
        check_has_text(decoded(assembled(text).code).value());
}

TEST_CASE("any words at all disassemble to R600 text that assembles back to them") {
    const Program good = assembled(read_text(test::source_path("samples/r600/swizzles.s")));
    std::mt19937 random(9);
    for (int round = 0; round < 1500; ++round) {
        Program program = good;
        for (int flip = 0; flip <= round % 6; ++flip)
            program.code[random() % program.code.size()] ^= 1U << random() % 32;
        program.code.resize(program.code.size() + (round % 10 == 0 ? random() % 5 - 2 : 0));
        const std::string text = disassemble(program, {.encodings = round % 2 == 0});
        INFO(text);
        CHECK(assembled(text).code == program.code);
    }
}

TEST_CASE("R600 errors give the line, the column and the cause") {
    CHECK(error_of("ALU\n  MULAD R2.x, R0.x, 1, 1") == "2:3: R600 has no instruction 'MULAD'; did you mean 'MULADD'?");
    CHECK(contains(error_of("s_endpgm"), "but gfx6 has; for that, give --target tahiti"));
    CHECK(contains(error_of("ALU", "tahiti"), "but R600 has; for that, give --target cypress"));
    CHECK(contains(error_of("ALU 2, @8, KC0[], KC1[]"), "give llc -filetype=obj"));
    CHECK(contains(error_of("MEM_RAT STORE_RAW RAT0[R0], R3.x end_of_program", "cayman"), "cayman lacks STORE_RAW"));
    CHECK(error_of("MOV R2.x, 1") == "1:1: MOV belongs in a clause; put a line with ALU above it");
    CHECK(contains(error_of("ALU\nNOP end_of_program"), "1:1: this clause is empty"));
    CHECK(contains(error_of("ALU\n|| MOV R2.x, 1"), "there is none in this clause"));
    CHECK(contains(error_of("ALU\nt: MOV R2.x, 1"), "goes to slot x"));
    CHECK(contains(error_of("ALU\nMOV R2.x, 1 SCL_210"), "are named VEC_"));
    CHECK(contains(error_of("ALU\nMOV R2, 1"), "one channel"));
    CHECK(contains(error_of("ALU\nMOV R128.x, 1"), "R0 to R127"));
    CHECK(contains(error_of("ALU\nADD R2.x, 1"), "source 2 of 2"));
    CHECK(contains(error_of("ALU\nMOV R2.x, T0.x"), "'T0.x' is not a source"));
    CHECK(contains(error_of("ALU\nMULADD R2.x, |R0.x|, 1, 1"), "no bits for abs"));
    CHECK(contains(error_of("ALU\nMULADD _.x, R0.x, 1, 1"), "always writes"));
    CHECK(contains(error_of("ALU\nMULADD R2.x, 2, 3, 4\n|| ADD R2.y, 5, 6"), "3:17: a group has room for 4 literals"));
    CHECK(contains(error_of("ALU\nMULADD R2.x, CB0[0].x, CB1[0].x, CB2[0].x"), "two kcache sets"));
    CHECK(contains(error_of("ALU KC0:CB0[1:16]"), "whole lines"));
    CHECK(contains(error_of("TEX\nVFETCH R2.x, R0.x sampler:1"), "no operand or modifier 'sampler'"));
    CHECK(contains(error_of("POP 0 pop:8"), "3-bit field POP_COUNT"));
    CHECK(contains(error_of("ALU at:0\nx: NOP"), "overlap"));
    CHECK(contains(error_of("x:\nJUMP x"), "cannot be labels"));
    std::string six = "ALU\nx: NOP\n", long_clause = "ALU\n";
    for (int i = 0; i < 5; ++i)
        six += "|| NOP\n";
    for (int i = 0; i < 65; ++i)
        long_clause += "MOV R2.x, 5\n";
    CHECK(contains(error_of(six), "at most 5"));
    CHECK(contains(error_of(long_clause), "130 slots"));
}

TEST_CASE("damaged R600 text is assembled or refused, and nothing worse") {
    const std::string good = read_text(test::source_path("samples/r600/swizzles.s"));
    std::mt19937 random(10);
    unsigned refused = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string text = good;
        text.replace(random() % text.size(), random() % 4, text.substr(random() % text.size(), random() % 6));
        try {
            assembled(text);
        } catch (const InputError& error) {
            refused += error.where().line > 0 ? 1 : 0;
        }
    }
    CHECK(refused > 500);
}

TEST_CASE("an object holds an R600 program, and LLVM's tools read it") {
    const Program program = assembled(".set lanewise.gprs, 3\n.set lanewise.stack, 1\nNOP end_of_program");
    CHECK(read_object(write_object(program), "a.o") == program);
    const test::ScratchFolder folder;
    const ProgramResult result = run_program({"llvm-readelf-22", "--all", folder.write("a.o", write_object(program))});
    CHECK(result.err == "");
    CHECK(contains(result.out, "cypress"));
}

}
}
