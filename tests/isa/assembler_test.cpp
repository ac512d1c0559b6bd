#include "isa/si/assembler/assembler.hpp"
#include "isa/si/printer.hpp"
#include "support/files.hpp"
#include "tests/harness/harness.hpp"

#include <random>

namespace lanewise::si {
namespace {

using test::contains;

std::string error_of(const std::string& text) {
    const InputError error = test::input_error_of([&] { assemble(text, "a.s"); });
    return std::format("{}:{}: {}", error.where().line, error.where().column, error.what());
}

TEST_CASE("errors give the line, the column and the cause") {
    CHECK(error_of("s_nop 0\n  v_mov_b32 v0, s[0:1]") ==
          "2:17: v_mov_b32: the first source takes 1 register, but s[0:1] is 2");
    CHECK(error_of("loop: s_branch lop") == "1:16: 'lop' is not a register, label or symbol; did you mean 'loop'?");
    CHECK(error_of("v_add_f32 v0, v1, vv2") == "1:19: 'vv2' is not a register, label or symbol");
    CHECK(error_of("a:\na:") == "2:1: 'a' is already defined, on line 1");
    CHECK(error_of("s_branch 2f") == "1:10: there is no label '2:' after this line");
    CHECK(error_of("s_nop 1 / 0") == "1:9: this divides by zero");
    CHECK(contains(error_of("a = b\nb = a\ns_nop a"), "defined through itself"));
    CHECK(contains(error_of("v_mov_b32 v[n], 0\nn = 1"), "defined above it"));
    CHECK(contains(error_of(".sction .rodata"), "the nearest supported one is '.section'"));
    CHECK(contains(error_of(".set lanewise.vgpr, 4"), "did you mean 'lanewise.vgprs'"));
    CHECK(contains(error_of("s_nop 0 /* oh"), "never closed"));
    CHECK(contains(error_of("s_nop \xe2\x80\x93"
                            "1"),
                   "ASCII"));
    CHECK(contains(error_of("s_nop " + std::string(100000, '(')), "nested"));
    CHECK(contains(error_of("v_rcp_f64 v[0:1], 1.1"), "high half"));
    CHECK(contains(error_of("a: s_nop 0\n.p2align 16\ns_nop 0\n.p2align 16\ns_branch a"), "distance"));
}

TEST_CASE("letter case does not matter, but for symbols") {
    CHECK(
        assemble("BUFFER_LOAD_DWORD V1, V0, S[0:3], 0 OFFEN Offset:0X10\nS_WAITCNT VMCNT(0)\nS_MOV_B64 EXEC, VCC",
                 "a.s")
            .code ==
        assemble("buffer_load_dword v1, v0, s[0:3], 0 offen offset:16\ns_waitcnt vmcnt(0)\ns_mov_b64 exec, vcc", "a.s")
            .code);
    CHECK(assemble("S1 = 7\ns_mov_b32 s0, S1", "a.s").code == assemble("s_mov_b32 s0, 7", "a.s").code);
}

TEST_CASE("symbols may be defined through later ones") {
    CHECK(assemble(".long a\na = b + 1\nb = c * 2\nc = end - .\n.long 0\nend:", "a.s").code ==
          std::vector<uint32_t>{9, 0});
}

TEST_CASE("a program has its lines, labels and only the header that it states") {
    const Program program = assemble("; hello\nstart:\n  s_mov_b32 s0, 1234\n\n  s_endpgm\n", "a.s");
    CHECK(program.header == ProgramHeader{});
    CHECK(program.debug.location_of(4).line == 3);
    CHECK(program.debug.location_of(8).line == 5);
    CHECK(program.debug.location_of(8).file == "a.s");
    CHECK(program.debug.labels == std::vector<DebugInfo::Note>{{0, "start"}});
}

TEST_CASE("a listing shows labels, source lines and remarks, and keeps the header") {
    Program program = assemble("s_cbranch_execz 2\nv_mul_f32 v0, 1.5, v0\ns_endpgm", "a.s");
    program.header = {.vgprs = 4, .group_size = Extent{8, 8, 1}};
    program.debug = {
        .files = {"a.comp"}, .lines = {{4, {0, 2}}}, .labels = {{0, "not a name"}}, .remarks = {{0, "skip\nit"}}};
    const std::string text = disassemble(program, {.sources = {"void main() {\n  x *= 1.5;\n}"}});
    CHECK(text == R"(.set lanewise.vgprs, 4
.set lanewise.group_size_x, 8
.set lanewise.group_size_y, 8

    s_cbranch_execz .L000c                              ; skip it
; 2: x *= 1.5;
    v_mul_f32 v0, 0x3fc00000, v0                        ; 1.5
.L000c:
    s_endpgm
)");
    CHECK(assemble(text, "a.s").header == program.header);
}

TEST_CASE("register names are read on their own") {
    CHECK(parse_registers("s[0:3]") == RegisterRange{sgpr(0), 4});
    CHECK(parse_registers("V7") == RegisterRange{vgpr(7), 1});
    CHECK(parse_registers("exec") == RegisterRange{exec, 2});
    for (const char* name : {"", "sum", "s[3:0]", "v256", "s0 s1"})
        CHECK(!parse_registers(name));
}

TEST_CASE("damaged text is assembled or refused, and nothing worse") {
    const std::string good = read_text(test::source_path("tests/isa/syntax.s"));
    std::mt19937 random(3);
    unsigned refused = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string text = good;
        text.replace(random() % text.size(), random() % 4, text.substr(random() % text.size(), random() % 6));
        try {
            assemble(text, "a.s");
        } catch (const InputError& error) {
            refused += error.where().line > 0 ? 1 : 0;
        }
    }
    CHECK(refused > 300);
}

}
}
