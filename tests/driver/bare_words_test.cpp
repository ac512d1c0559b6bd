// Machine code with the state that an emulator or a driver would have beside it.
#include "driver/shaders/machine_code.hpp"
#include "driver/shaders/shader.hpp"
#include "isa/text.hpp"
#include "tests/driver/workspace.hpp"

namespace lanewise::test {
namespace {

class BareWords : public Workspace {
public:
    // Returns the job's first lines.
    std::string words(const std::string& assembly, const char* target = "tahiti") const {
        write("code.hex", format_words(assemble(assembly, "a.s", find_target(target)), driver::ShaderKind::hex));
        return std::format("shader: code.hex\ntarget: {}\n", target);
    }
};

}

TEST_CASE_FIXTURE(BareWords, "any register and lane can start with a value") {
    CHECK(
        problems(words("s_cselect_b32 s0, 5, 6\nv_lshl_b64 v[6:7], v[4:5], 4\nv_cndmask_b32 v3, 0, v0, vcc\ns_endpgm") +
                 "group_size: 2\nregisters: {scc: 1, vcc: 2, v0: [7, 8], 'v[4:5]': [0x10000000, 0x100000001]}\n"
                 "expect: {s0: 5, v3: [0, 8], v6: [0, 16], v7: [1, 16]}") == "");
}

TEST_CASE_FIXTURE(BareWords, "LDS starts as the job says, on both machines") {
    CHECK(problems(words("s_mov_b32 m0, -1\nv_lshlrev_b32 v1, 2, v0\nds_read_b32 v2, v1\ns_waitcnt 0\ns_endpgm") +
                   "resources: {lds: 256}\nlds: {ramp: [100, 3]}\nexpect: {v2: {ramp: [100, 3]}}") == "");
    CHECK(contains(error("shader: code.hex\nresources: {lds: 4}\nlds: [1, 2]"), "has only 4 of LDS"));
    CHECK(problems(words("ALU\nx: LDS_READ_RET R2.x\nx: MOV R3.x, OQAP\nNOP end_of_program", "cypress") +
                   "resources: {lds_alloc: 2, pgm_resources: 4}\nlds: [5, 6]\nregisters: {R2.x: 4}\n"
                   "expect: {R3.x: 6}\nexpect_stats: {lds: 8, gprs: 4}") == "");
}

TEST_CASE_FIXTURE(BareWords, "raw PGM_RSRC words give the allocation, the float mode and the system SGPRs") {
    // 8 VGPRs and 16 SGPRs; 4 user SGPRs, then the group's id along y; 512 bytes of LDS.
    const std::string job = words("v_mov_b32 v1, 1\nv_add_f32 v1, v1, v1\nv_add_i32 v1, vcc, s4, v1\n"
                                  "v_mov_b32 v2, s4\nv_lshlrev_b32 v2, 2, v2\n"
                                  "buffer_store_dword v1, v2, s[0:3], 0 offen\ns_endpgm") +
                            "groups: [1, 2]\nbuffers: {out: {type: u32, count: 2}}\nregisters: {'s[0:3]': out}\n"
                            "expect_stats: {vgprs: 8, sgprs: 16, lds: 512}\n";
    CHECK(problems(job + "resources: {pgm_rsrc1: 0xc0041, pgm_rsrc2: 0x10108}\nexpect: {out: [0, 1]}") == "");
    CHECK(problems(job + "resources: {pgm_rsrc1: 0xf0041, pgm_rsrc2: 0x10108}\nexpect: {out: [2, 3]}") == "");
}

TEST_CASE_FIXTURE(BareWords, "code with no kernel header gets its scratch descriptor from the loader, as in Mesa") {
    const std::string text =
        "s_mov_b32 s4, SCRATCH_RSRC_DWORD0\ns_mov_b32 s5, SCRATCH_RSRC_DWORD1\n"
        "s_mov_b32 s6, -1\ns_mov_b32 s7, 0xe8f000\nbuffer_store_dword v0, off, s[4:7], s0 offset:4\n"
        "buffer_load_dword v1, off, s[4:7], s0 offset:4\ns_waitcnt 0\ns_endpgm";
    write("scratch.s", text);
    CHECK(
        problems("shader: scratch.s\nresources: {pgm_rsrc2: 1, tmpring_size: 0x1000}\nexpect: {v1: {ramp: [0, 1]}}") ==
        "");
    CHECK(contains(input_error_of([&] { words(text); }).what(), "bare words cannot hold"));
}

TEST_CASE_FIXTURE(BareWords, "descriptors and pointers lie inside buffers, and code at its own address") {
    const std::string job = words("s_endpgm\n.long 77\ns_getpc_b64 s[12:13]\ns_sub_u32 s12, s12, 8\n"
                                  "s_load_dword s14, s[12:13], 0\n"
                                  "s_load_dwordx4 s[4:7], s[0:1], 0\ns_load_dwordx2 s[8:9], s[0:1], 4\ns_waitcnt 0\n"
                                  "s_load_dword s10, s[8:9], 0\nbuffer_load_dword v1, v0, s[4:7], 0 idxen\n"
                                  "s_waitcnt 0\ns_endpgm") +
                            "entry: 8\ncode_address: 0x500\ngroup_size: 2\nregisters: {'s[0:1]': 0x1000}\nbuffers:\n"
                            "  data: {type: u32, values: [1, 2, 3, 4, 5], address: 0x2000}\n"
                            "  table: {type: u32, count: 6, address: 0x1000, pointers: ";
    CHECK(problems(job + "{0: {descriptor: data, offset: 4, stride: 8}, 16: {address: data, offset: 16}}}\n"
                         "expect: {v1: [2, 4], s6: 2, s8: 0x2010, s10: 5, s12: 0x504, s14: 77}") == "");
    CHECK(contains(error(job + "{12: {descriptor: data}}}"), "ends at byte 28, but 'table' has only 24"));
    CHECK(contains(error(job + "{0: {address: dat}}}"), "did you mean 'data'"));
}

}
