#include "isa/elf.hpp"
#include "isa/text.hpp"
#include "support/files.hpp"
#include "tests/harness/harness.hpp"
#include "tests/isa/same_object.hpp"

#include <random>

namespace lanewise::test {
namespace {

std::string error_of(const std::string& text) {
    const InputError error = input_error_of([&] { assemble(text, "a.s"); });
    return std::format("{}: {}", error.where().line, error.what());
}

Program through_llvm_mc(const std::string& file, const char* triple) {
    const ProgramResult result = run_program(
        {"llvm-mc-22", std::format("-triple={}", triple), "-mcpu=tahiti", "-filetype=obj", file, "-o", "-"});
    REQUIRE(result.err == "");
    return read_object(result.out, "llvm.o");
}

}

TEST_CASE("macros, data and kernel headers give what llvm-mc gives, also through an object or a listing") {
    for (const auto& [name, triple] : {std::pair{"macros.s", "amdgcn--"},
                                       {"mesa_kernel.s", "amdgcn-mesa-mesa3d"},
                                       {"hsa_kernel.s", "amdgcn-amd-amdhsa"}}) {
        const std::string file = source_path(std::string("tests/isa/") + name);
        INFO(file);
        const Program ours = assemble(read_text(file), file), theirs = through_llvm_mc(file, triple);
        check_same_object(ours, theirs);
        check_same_object(read_object(write_object(ours), "ours.o"), theirs);
        check_same_object(assemble(disassemble(theirs), "listing.s"), theirs);
    }
}

TEST_CASE("an included file is found beside the one that names it, and has its own lines") {
    const ScratchFolder folder;
    const std::string included = folder.write("lib/stop.inc", "\n.macro stop\ns_endpgm\n.endm\n");
    const Program program = assemble(".include \"lib/stop.inc\"\ns_nop 0\nstop", folder.path("a.s"));
    CHECK(program.code == std::vector<uint32_t>{0xbf800000, 0xbf810000});
    CHECK(program.debug.location_of(0).line == 2);
    CHECK(program.debug.location_of(4).file == included);
    CHECK(program.debug.location_of(4).line == 3);
}

TEST_CASE("DWARF may name a symbol that is gone") {
    CHECK(assemble("s_endpgm\n.section .debug_addr,\"\",@progbits\n.quad kernel.variable", "a.s").code.size() == 1);
}

TEST_CASE("directives that make no sense are refused at their line") {
    const std::pair<std::string, std::string> cases[] = {
        {"\n.macro m", "2: this has no .endm"},
        {".macro m a\ns_nop \\a\n.endm\nm v0[", "2: s_nop has all its operands before '[' (in 'm', used on line 4)"},
        {".macro m a:req\n.endm\nm", "3: the macro 'm' needs its argument 'a'"},
        {".macro m\n.endm\nm 1", "3: the macro 'm' has no parameter"},
        {".macro m\nm\n.endm\nm", "2: macros, repeats and includes are nested"},
        {".rept 100000\n.rept 100000\n.endr\n.endr", "2: macros, repeats and includes expand past"},
        {".macro m a\nm \\a\\a\n.endm\nm x", "2: macros, repeats and includes expand past"},
        {".if 1\ns_nop 0", "1: this has no .endif"},
        {".if later\n.endif\nlater = 1", "1: a condition can use only symbols that are defined above"},
        {".else", "1: there is nothing for this .else to end"},
        {".error \"no \\\"way\\\"\"", "1: no \"way\""},
        {".include \"missing.s\"", "1: there is no file"},
        {".rodata\ns_nop 0", "2: an instruction must be in a section of code"},
        {".byte 1\ns_nop 0", "2: an instruction must start at a multiple of 4"},
        {".byte 256", "1: this value must be from -128 to 255"},
        {".data\n.fill 268435456, 8", "2: the object passes the limit"},
        {".data\na:\n.short a", "3: this is not an address that fits in 2 bytes"},
        {".data\na:\n.text\ns_branch a", "4: this is not the address of a word of this section"},
        {"s_nop a@abs32@lo", "1: only a 32-bit literal"},
        {"s_mov_b32 s0, a@abs32@lo*2", "1: all that can be done to a relocation"},
        {"s_add_u32 s0, a@abs32@lo, b@abs32@lo", "1: an instruction has room for only one literal"},
        {"s_mov_b32 s0, a@plt", "1: a relocation is"},
        {".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"", "1: this code is for"},
        {".amd_kernel_code_t", "1: this must come right after the kernel's label"},
        {"k:\n.amd_kernel_code_t\nfloat_mod = 1", "3: unknown field 'float_mod'; did you mean 'float_mode'?"},
        {"k: s_endpgm\n.rodata\n.amdhsa_kernel k\n.end_amdhsa_kernel", "3: a kernel needs .amdhsa_next_free_vgpr"},
        {".amdgpu_metadata\na: 1\nb: [}\n.end_amdgpu_metadata", "3: the metadata is not valid YAML"},
    };
    for (const auto& [text, start] : cases)
        CHECK(error_of(text).substr(0, start.size()) == start);
}

TEST_CASE("damaged directives and kernels' objects are taken or refused, and nothing worse") {
    std::mt19937 random(5);
    unsigned refused = 0;
    const auto attempt = [&](const std::function<Program()>& read) {
        try {
            const Program program = read();
            disassemble(program);
            object::load(program, 0x1000);
            write_object(program);
        } catch (const InputError&) {
            ++refused;
        }
    };
    for (const char* name : {"macros.s", "mesa_kernel.s", "hsa_kernel.s"}) {
        const std::string good = read_text(source_path(std::string("tests/isa/") + name));
        const std::string object = write_object(assemble(good, "a.s"));
        for (int round = 0; round < 500; ++round) {
            std::string text = good, bytes = object;
            text.replace(random() % text.size(), random() % 4, text.substr(random() % text.size(), random() % 6));
            bytes[random() % bytes.size()] = static_cast<char>(random());
            attempt([&] { return assemble(text, "a.s"); });
            attempt([&] { return read_object(bytes, "a.o"); });
        }
    }
    CHECK(refused > 500);
}

}
