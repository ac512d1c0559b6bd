#include "isa/si/assembler/assembler.hpp"
#include "isa/si/encoding.hpp"
#include "isa/si/operand_rules.hpp"
#include "isa/si/printer.hpp"
#include "tests/harness/harness.hpp"
#include "tests/isa/random_instructions.hpp"

#include <set>

namespace lanewise::si {
namespace {

using Words = std::vector<uint32_t>;
using test::contains;

TEST_CASE("no two rows share a name or an encoding") {
    std::set<std::pair<Format, unsigned>> encodings;
    for (const Opcode opcode : test::all_opcodes()) {
        const OpcodeInfo& row = info(opcode);
        INFO(row.mnemonic);
        CHECK(encodings.emplace(row.format, row.gfx6).second);
        CHECK(find_opcode(row.mnemonic) == opcode);
        CHECK(std::string_view(row.help).ends_with('.'));
    }
}

TEST_CASE("every instruction decodes from its own words, and assembles from its own text") {
    std::mt19937 random(1);
    for (const Opcode opcode : test::all_opcodes()) {
        for (const Instruction& instruction : test::random_instructions(opcode, 30, random)) {
            const MachineWords words = encode(instruction);
            const Decoded decoded = decode({words.begin(), words.end()});
            INFO(print(instruction));
            CHECK(decoded.problem == "");
            CHECK(decoded.words == words.size());
            CHECK(decoded.instruction == instruction);
            CHECK(assemble(print(instruction), "a.s").code == Words(words.begin(), words.end()));
        }
    }
}

TEST_CASE("any words at all disassemble to text that assembles back to them") {
    std::mt19937 random(2);
    for (int round = 0; round < 300; ++round) {
        Program program;
        // Sparse words are more often legal, and their branches land inside the program.
        for (size_t count = random() % 200; count > 0; --count)
            program.code.push_back(static_cast<uint32_t>(random() & (round % 2 == 0 ? ~0U : random() | 0xffc00000)));
        const std::string text = disassemble(program, {.encodings = round % 3 == 0});
        INFO(text);
        CHECK(assemble(text, "a.s").code == program.code);
    }
}

TEST_CASE("words that are no instruction come with the reason") {
    CHECK(contains(decode(Words{0xdc000000, 0}).problem, "no instruction format"));
    CHECK(contains(decode(Words{0x7e002e00}).problem, "no VOP1 opcode 23")); // gfx7's v_trunc_f64
    CHECK(contains(decode(Words{0x7e0002ff}).problem, "ends in the middle of v_mov_b32"));
    CHECK(contains(decode(Words{0xe0300000}).problem, "ends in the middle of buffer_load_dword"));
    CHECK(contains(decode(Words{0xd2060000, 0x00000401}).problem, "constant bus"));
    CHECK(contains(decode(Words{0x7e0002f8}).problem, "first source"));   // 1 / (2 pi) came with gfx8
    CHECK(contains(decode(Words{0xbe800368}).problem, "does not exist")); // gfx7's flat_scratch
}

TEST_CASE("fields that an opcode does not use are ignored, and kept by the disassembler") {
    const Words words{0xd2060000, 0x02020501}; // v_add_f32 with an inline 0 as its third source
    CHECK(print(decode(words).instruction) == "v_add_f32_e64 v0, v1, v2");
    CHECK(contains(disassemble({.code = words}), ".long 0xd2060000, 0x02020501"));
}

TEST_CASE("operand rules catch what only a compiler could build") {
    const auto message = [](const Instruction& instruction) {
        return broken_operand_rule(instruction).value().message;
    };
    CHECK(contains(message({.opcode = Opcode::v_mad_f32, .vop3 = true}), "only one form"));
    CHECK(contains(message({.opcode = Opcode::s_endpgm, .dst = sgpr(0)}), "no destination"));
    CHECK(contains(message({.opcode = Opcode::v_mov_b32, .dst = vgpr(0)}), "first source"));
    CHECK(contains(message({.opcode = Opcode::v_rcp_f64, .dst = vgpr(255), .src = {vgpr(0)}}), "does not exist"));
    CHECK(contains(message({.opcode = Opcode::s_load_dword, .dst = sgpr(0), .address = sgpr(0), .offset = 256}),
                   "OFFSET"));
}

TEST_CASE("inline constants have the value of the operand's type") {
    CHECK(constant_bits(inline_integer(-16), Type::b32) == 0xfffffff0);
    CHECK(constant_bits(inline_integer(-1), Type::b64) == ~uint64_t{0});
    CHECK(constant_bits(Operand(243), Type::f32) == 0xbf800000);
    CHECK(constant_bits(Operand(246), Type::f64) == 0x4010000000000000);
    CHECK(constant_bits(literal, Type::f64, 0x80000001) == 0x8000000100000000);
    CHECK(constant_bits(literal, Type::i64, 0x80000001) == 0xffffffff80000001);
    CHECK(constant_bits(literal, Type::b64, 0x80000001) == 0x80000001);
    CHECK(inline_constant(0x3f000000) == Operand(240));
    CHECK(!inline_constant(65));
    CHECK(!inline_constant(0x3f800000, Type::f64));
}

}
}
