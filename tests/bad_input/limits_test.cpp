// Each limit of docs/limits.md that stands between a small file and a great deal of time or memory.
#include "tests/bad_input/command.hpp"

#include <filesystem>

namespace lanewise::test {
namespace {

void check_refused(const std::string& name, const std::string& text, std::string_view cause) {
    const ScratchFolder folder;
    folder.write("idle.s", "s_endpgm\n");
    folder.write(name, text);
    check_refusal(capped_lanewise(folder, {"run", name}), cause);
}

void check_job_refused(const std::string& keys, std::string_view cause) {
    check_refused("job.yaml", "shader: idle.s\n" + keys, cause);
}

TEST_CASE("a huge file is refused without being read") {
    const ScratchFolder folder;
    for (const char* name : {"a.yaml", "a.comp", "a.hlsl", "a.spv", "a.spvasm", "a.s", "a.o", "a.bin", "a.hex", "a.cl",
                             "a.shader_test", "a.program_test", "a.npy", "a.png"})
        std::filesystem::resize_file(folder.write(name, ""), uint64_t{8} << 30);
    folder.write("idle.s", "s_endpgm\n");
    folder.write("array.yml", "shader: idle.s\nbuffers: {a: {file: a.npy}}");
    folder.write("picture.yml", "shader: idle.s\nimages: {a: {file: a.png}}");
    for (const char* name : {"a.yaml", "a.comp", "a.hlsl", "a.spv", "a.spvasm", "a.s", "a.o", "a.bin", "a.hex", "a.cl",
                             "a.shader_test", "a.program_test", "array.yml", "picture.yml"})
        check_refusal(capped_lanewise(folder, {"run", name}), "larger than the limit");
}

TEST_CASE("YAML cannot blow up") {
    check_job_refused("a0: &a0 [1, 1]\n" + numbered("a{1}: &a{1} [*a{0}, *a{0}, *a{0}]\n", 40), "2000000 values");
    check_job_refused("a: &a [*a]", "inside its own anchor");
    check_job_refused("a: " + std::string(100'000, '['), "nested more than 200 deep");
    check_job_refused("uniforms:\n" + numbered("  u{0}: 1\n", 100'000), "4096 keys");
    check_job_refused("steps: [" + numbered("{{}}, ", 4097) + "]", "1 to 4096 steps");
    check_job_refused("lds: [" + numbered("1, ", 8000) + "]\nsteps: [" + numbered("{{}}, ", 4000) + "]", "inherit");
}

TEST_CASE("a job's data and grid are bounded") {
    check_job_refused("buffers: {a: {type: f64, count: 4000000000}}", "limit is 1 GiB");
    check_job_refused("buffers:\n" + numbered("  b{0}: {{type: u8, count: 1000000000}}\n", 5), "limit of 4 GiB");
    check_job_refused("images: {a: {size: [16385, 1]}}", "16384");
    check_job_refused("images: {a: {size: [16384, 16384, 8192], kind: 2d_array}}", "limit is 1 GiB");
    check_job_refused("groups: [65536, 1025]", "the limit is 2^32");
    check_job_refused("group_size: [64, 17]", "1 to 1024 invocations");
    check_refused("a.shader_test", "[compute shader]\nvoid main() {}\n[test]\n" + numbered("ssbo {0} 1000000000\n", 99),
                  "limit of 512 MiB");
    check_refused("a.shader_test",
                  "[compute shader]\nvoid main() {}\n[test]\n" + numbered("uniform int u{0} 1\n", 2000) +
                      numbered("compute 1 1 1\n", 60'000),
                  "limit of 512 MiB");
}

TEST_CASE("a wave that never ends is stopped") {
    const ScratchFolder folder;
    folder.write("spin.s", "again: s_branch again\n");
    folder.write("job.yaml", "shader: spin.s\ngroups: 1000000");
    const ProgramResult result = capped_lanewise(folder, {"run", "job.yaml", "--max-steps", "1e6", "--threads", "2"});
    CHECK(result.status == 1);
    CHECK(contains(result.out, "runaway"));
}

TEST_CASE("macros and includes cannot blow up") {
    check_refused("a.s", ".macro m\nm\n.endm\nm\n", "nested more than 100 deep");
    check_refused("a.s", ".macro m x\nm \\x\\x\\x\\x\n.endm\nm a\n", "limit of 32 MiB");
    check_refused("a.s", ".rept 100000\n.rept 100000\n.endr\n.endr\n", "limit of 32 MiB");
    check_refused("a.s", ".include \"a.s\"\n.include \"a.s\"\n", "nested more than 100 deep");
    check_refused("a.s", ".space 200000000\n", "limit of 4194304 words");
    check_refused("a.s", "s_mov_b32 s0, " + std::string(100'000, '('), "nested");
    check_refused("a.hlsl", "#include \"a.hlsl\"\n#include \"a.hlsl\"\n", "include itself");
    check_refused("a.comp",
                  "#version 450\n#define M0 x\n" + numbered("#define M{1} M{0} + M{0}\n", 40) +
                      "void main() { int x = 1; x = M40; }",
                  "its limit of");
}

TEST_CASE("SPIR-V that would keep the validator busy is refused at once") {
    check_refused("a.spvasm", numbered("%b{0} = OpLabel\n", 40'000), "more blocks than the limit of 32768");
}

TEST_CASE("a crash in glslang or clang fails that test and no other") {
    const ScratchFolder folder;
    folder.write("deep.comp", "#if " + std::string(2'000'000, '(') + "\n#endif\n");
    folder.write("crash.cl", "#pragma clang __debug crash\n");
    folder.write("good.comp", "void main() {}");
    for (int number = 0; const char* shader : {"deep.comp", "good.comp", "crash.cl", "good.comp"})
        folder.write(std::format("{}.yaml", number++), std::format("shader: {}", shader));
    const ProgramResult result = run_program({LANEWISE_PROGRAM, "test", folder.path(""), "--threads", "1"});
    CAPTURE(result.out.substr(0, 1000));
    CHECK(result.status == 2);
    CHECK(contains(result.out, "glslang crashed"));
    CHECK(contains(result.out, ": clang crashed"));
    CHECK(contains(result.out, "2 passed, 2 failed"));
}

}
}
