// A wrong table row agrees with itself, so llvm-mc is the judge of encodings and syntax.
#include "isa/elf.hpp"
#include "isa/si/assembler/assembler.hpp"
#include "isa/si/encoding.hpp"
#include "isa/si/printer.hpp"
#include "isa/si/syntax.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"
#include "tests/isa/random_instructions.hpp"

#include <algorithm>

namespace lanewise::si {
namespace {

using Words = std::vector<uint32_t>;

struct UnknownToLlvm {
    const char* text;
    Words words; // put together from the opcode lists and field tables of CLRX's GCN 1.0 documents
};

const std::vector<UnknownToLlvm> rows_unknown_to_llvm{
    {"s_getreg_regrd_b32 s5, hwreg(HW_REG_MODE)", {0b1011U << 28 | 20 << 23 | 5 << 16 | 31 << 11 | 1}},
    {"s_mov_regrd_b32 s5, s6", {0b101111101U << 23 | 5 << 16 | 51 << 8 | 6}},
    {"s_mov_fed_b32 s5, s6", {0b101111101U << 23 | 5 << 16 | 53 << 8 | 6}},
    {"v_mov_fed_b32 v5, v6", {0b0111111U << 25 | 5 << 17 | 9 << 9 | 262}},
    {"v_qsad_u8 v[4:5], v[6:7], v8, v[10:11]", {0b110100U << 26 | 370 << 17 | 4, 266 << 18 | 264 << 9 | 262}},
    {"buffer_atomic_rsub v5, off, s[8:11], s3", {0b111000U << 26 | 52 << 18, 3 << 24 | 2 << 16 | 5 << 8}},
    {"buffer_atomic_rsub_x2 v[5:6], off, s[8:11], s3", {0b111000U << 26 | 84 << 18, 3 << 24 | 2 << 16 | 5 << 8}},
};

bool is_unknown_to_llvm(Opcode opcode) {
    return std::ranges::any_of(rows_unknown_to_llvm, [&](const UnknownToLlvm& row) {
        return std::string_view(row.text).starts_with(std::string(info(opcode).mnemonic) + " ");
    });
}

// Encodings that the hardware's formats allow, but for which LLVM 22 has no text.
bool llvm_cannot_spell(const Instruction& instruction) {
    const OpcodeInfo& row = info(instruction);
    const bool needless_literal = test::contains(print(instruction), "lit(");
    const bool wide_half = row.profile[Slot::src0].type == Type::f16 && instruction.literal > 0xffff;
    const bool short_descriptor = row.format == Format::mimg && spelt_dwords(instruction, Slot::resource) == 4;
    const bool reads_lane_into_m0 =
        print(instruction).starts_with("v_readlane_b32 m0") || print(instruction).starts_with("v_readfirstlane_b32 m0");
    return needless_literal || reads_lane_into_m0 || wide_half || short_descriptor ||
           (row.format == Format::mtbuf && instruction.tfe);
}

ProgramResult llvm_mc(const std::string& text, const std::vector<std::string>& options) {
    const test::ScratchFolder folder;
    std::vector<std::string> command{"llvm-mc-22", "-arch=amdgcn", "-mcpu=tahiti", folder.write("in.s", text)};
    command.append_range(options);
    return run_program(command);
}

struct LlvmLine {
    std::string text;
    Words words;
};

std::vector<LlvmLine> encodings_in(const std::string& listing) {
    std::vector<LlvmLine> lines;
    for (const std::string_view line : split_lines(listing)) {
        const size_t comment = line.find("; encoding:");
        if (comment == line.npos)
            continue;
        Words words;
        size_t byte = 0;
        for (size_t at = line.find("0x", comment); at != line.npos; at = line.find("0x", at + 1), ++byte) {
            words.resize(byte / 4 + 1);
            words.back() |= static_cast<uint32_t>(std::stoul(std::string(line.substr(at, 4)), nullptr, 16))
                            << byte % 4 * 8;
        }
        lines.push_back({std::string(line.substr(0, comment)), words});
    }
    return lines;
}

Words words_of(const Instruction& instruction) {
    const MachineWords words = encode(instruction);
    return {words.begin(), words.end()};
}

std::vector<Instruction> instructions_for_llvm() {
    constexpr size_t per_row = 24;
    std::mt19937 random(6);
    std::vector<Instruction> all;
    for (const Opcode opcode : test::all_opcodes()) {
        if (is_unknown_to_llvm(opcode))
            continue;
        std::vector<Instruction> row = test::random_instructions(opcode, per_row, random);
        std::erase_if(row, llvm_cannot_spell);
        INFO(info(opcode).mnemonic);
        CHECK(row.size() >= 3);
        all.append_range(row);
    }
    return all;
}

std::vector<LlvmLine> assemble_with_llvm(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines)
        text += line + "\n";
    const ProgramResult result = llvm_mc(text, {"-show-encoding"});
    REQUIRE(result.err.substr(0, 2000) == "");
    std::vector<LlvmLine> assembled = encodings_in(result.out);
    REQUIRE(assembled.size() == lines.size());
    return assembled;
}

TEST_CASE("for every row, both assemblers turn our text into our words, and agree on llvm-mc's text") {
    const std::vector<Instruction> instructions = instructions_for_llvm();
    std::vector<std::string> ours, theirs;
    for (const Instruction& instruction : instructions)
        ours.push_back(print(instruction));
    const std::vector<LlvmLine> from_ours = assemble_with_llvm(ours);
    for (const LlvmLine& line : from_ours)
        theirs.push_back(line.text);
    const std::vector<LlvmLine> from_theirs = assemble_with_llvm(theirs);
    for (size_t i = 0; i < instructions.size(); ++i) {
        INFO(ours[i], " / ", theirs[i]);
        CHECK(words_of(instructions[i]) == from_ours[i].words);
        CHECK(assemble(ours[i], "ours.s").code == from_ours[i].words);
        CHECK(assemble(theirs[i], "theirs.s").code == from_theirs[i].words);
    }
}

TEST_CASE("the rows that llvm-mc lacks are encoded as CLRX documents them") {
    for (const UnknownToLlvm& row : rows_unknown_to_llvm) {
        INFO(row.text);
        CHECK(llvm_mc(row.text, {}).status != 0);
        CHECK(assemble(row.text, "row.s").code == row.words);
        CHECK(print(decode(row.words).instruction) == row.text);
    }
}

TEST_CASE("hand-written assembly gives the words that llvm-mc gives") {
    std::vector<std::string> files = test::source_files("samples/asm", ".s");
    files.push_back(test::source_path("tests/isa/syntax.s"));
    for (const std::string& file : files) {
        INFO(file);
        const ProgramResult object = llvm_mc(read_text(file), {"-filetype=obj"});
        REQUIRE(object.err == "");
        const Program theirs = read_object(object.out, "llvm.o");
        const Program ours = assemble(read_text(file), file);
        CHECK(disassemble({.code = ours.code}) == disassemble({.code = theirs.code}));
        CHECK(ours.code == theirs.code);
    }
}

TEST_CASE("what llvm-mc refuses, we refuse") {
    const std::string text = read_text(test::source_path("tests/isa/refused.s"));
    const std::string errors = llvm_mc(text, {}).err;
    unsigned number = 0;
    for (const std::string_view line : split_lines(text)) {
        if (++number == 1)
            continue;
        INFO(line);
        CHECK(test::contains(errors, std::format("in.s:{}:", number)));
        const std::string message = test::input_error_of([&] { assemble(line, "line.s"); }).what();
        INFO(message);
        CHECK(test::contains(message, trim(line.substr(line.find(';') + 1))));
    }
}

TEST_CASE("LLVM's tools read our objects") {
    const test::ScratchFolder folder;
    const std::string path = folder.write("a.o", write_object(assemble("s_nop 0\nagain: s_branch again", "a.s")));
    const ProgramResult result = run_program({"llvm-readelf-22", "--all", "--hex-dump=.text", path});
    CHECK(result.status == 0);
    CHECK(result.err == "");
    for (const char* part : {"REL (Relocatable file)", "EM_AMDGPU", "gfx600", "again", "000080bf ffff82bf"})
        CHECK_MESSAGE(test::contains(result.out, part), part);
}

TEST_CASE("llvm-mc's objects give their labels, or say what is not supported") {
    const Program program = read_object(llvm_mc("s_nop 0\nend: s_endpgm", {"-filetype=obj"}).out, "a.o");
    CHECK(program.debug.labels == std::vector<DebugInfo::Note>{{4, "end"}});
    const auto refusal = [](const char* text, const char* cpu) {
        return std::string(
            test::input_error_of([&] { read_object(llvm_mc(text, {"-filetype=obj", cpu}).out, "a.o"); }).what());
    };
    CHECK(test::contains(refusal("s_endpgm", "-mcpu=gfx900"), "not supported"));
}

}
}
