#include "driver/data/npy.hpp"
#include "support/files.hpp"
#include "tests/driver/workspace.hpp"

#include <random>

namespace lanewise::test {
namespace {

using namespace driver;

const std::string scale_job = "shader: scale.comp\nuniforms: {factor: 2}\n";
const std::string scale_buffers = "buffers: {source: [1, 2, 3, 4], result: {count: 4}}\n";

TEST_CASE("the hand-written samples pass") {
    for (const char* samples : {"samples/asm", "samples/r600"}) {
        for (const std::string& path : source_files(samples, ".yaml")) {
            const Report report = run_file(path);
            CHECK_MESSAGE(report.status == Status::pass, format_report(report));
            CHECK(report.expectations > 0);
        }
    }
}

TEST_CASE("a large expectation is compared to its end, though it is never in memory whole") {
    const Workspace folder;
    folder.write("nothing.s", "s_endpgm");
    const std::string job = "shader: nothing.s\nbuffers: {a: {type: u32, count: 1500000, ramp: [5, 3]}, "
                            "b: {type: f32, count: 1500000, random: 1}}\n";
    REQUIRE(folder.problems(job + "save: {a: a.npy, b: b.raw}") == "");
    CHECK(folder.prepare(job + "expect: {a: {file: a.npy}}").expectations[0].contents.bytes.empty());
    for (const char* right : {"a: {ramp: [5, 3]}", "a: {start: 2, ramp: [11, 3]}", "a: {file: a.npy}", "b: {random: 1}",
                              "b: {file: b.raw}", "b: {fill: 0.5, tolerance: 0.5}"})
        CHECK(folder.problems(job + std::format("expect: {{{}}}", right)) == "");
    std::string changed = read_bytes(folder.path("a.npy"));
    changed.replace(changed.size() - 4, 4, bytes_of<uint32_t>({1}));
    folder.write("a.npy", changed);
    const std::string problems = folder.problems(job + "expect: {a: {file: a.npy}}");
    CHECK((contains(problems, "in 1 of 1500000 values") && contains(problems, "a[1499999]  expected 1  got 4500002")));
    CHECK(contains(folder.problems(job + "expect: {a: 5}"), "in 1499999 of 1500000 values"));
    CHECK(contains(folder.error(job + "expect: {a: {fill: x}}"), "'x'"));
    CHECK(contains(folder.error(job + "expect: {a: {file: a.npy, type: f32}}"), "holds u32 values"));
}

TEST_CASE("a buffer is bound by block, instance or member name, or by set and binding") {
    const Workspace folder;
    for (const auto& [name, place] :
         {std::pair{"Result", ""}, {"result", ""}, {"values", ""}, {"other", ", set: 1, binding: 3"}}) {
        CHECK(folder.problems(
                  scale_job +
                  std::format("buffers: {{Source: [1, 2, 3, 4], {0}: {{count: 4{1}}}}}\nexpect: {{{0}: [2, 4, 6, 8]}}",
                              name, place)) == "");
    }
}

TEST_CASE("options and constants reach the compiler, and the command line's win") {
    const Workspace folder;
    CHECK(folder.problems(scale_job + scale_buffers +
                          "options: -D EXTRA=10\nconstants: {bias: -1}\nexpect: {result: [11]}") == "");
    CHECK(folder.problems(scale_job + scale_buffers +
                          "options: [-DEXTRA=1 + 2]\nconstants: {7: 5}\nexpect: {result: [10]}") == "");
    const std::string path = folder.write(
        "job.yaml", scale_job + scale_buffers + "options: -DEXTRA=10\nconstants: {bias: 1}\nexpect: {result: [122]}");
    CHECK(run_file(path, {.frontend = {.defines = {"EXTRA=100"}, .constants = {{"bias", "20"}}}}).status ==
          Status::pass);
}

TEST_CASE("steps run in turn over the same buffers, and inherit from the top of the job") {
    const Workspace folder;
    folder.write("negate.s", "v_lshlrev_b32 v0, 2, v0\nbuffer_load_dword v1, v0, s[0:3], 0 offen\ns_waitcnt vmcnt(0)\n"
                             "v_mul_f32 v1, -1.0, v1\nbuffer_store_dword v1, v0, s[0:3], 0 offen\ns_endpgm");
    const Report report = folder.run(scale_job + scale_buffers + R"(steps:
  - {expect: {source: [1, 2, 3, 4]}}
  - {bind: {source: result, result: source}, uniforms: {factor: 10}}
  - {shader: negate.s, group_size: 2, registers: {'s[0:3]': source}}
expect: {result: [2, 4, 6, 8], source: [-20, -40, 60, 80]}
expect_stats: {waves: 3})");
    CHECK_MESSAGE(report.status == Status::pass, format_report(report));
}

TEST_CASE("a step's expectations are checked right after it") {
    const Workspace folder;
    const std::string job = scale_job + "buffers: {source: [1, 2, 3, 4]}\nbind: {result: source}\nsteps:\n";
    CHECK(folder.problems(job + "- expect: {source: [2]}\n- expect: {source: [4]}") == "");
    CHECK(contains(folder.problems(job + "- expect: {source: [4]}\n- expect: {source: [4]}"), "job.yaml:6:12: error"));
}

TEST_CASE("a prepared job runs many times, each from the same start") {
    const Workspace folder;
    const PreparedJob job = folder.prepare(
        scale_job + "buffers: {source: [1, 2, 3, 4]}\nbind: {result: source}\nexpect: {source: [2, 4, 6, 8]}");
    for (int time = 0; time < 2; ++time) {
        sim::Memory memory = job.memory;
        CHECK(run(job, memory).status == Status::pass);
    }
    CHECK(check_expectations(job.expectations, job, job.memory).size() == 1);
}

TEST_CASE("registers start as the job says, and can be expected") {
    const Workspace folder;
    const std::string job = R"(shader: idle.s
group_size: 4
buffers: {data: {type: u8, count: 10, address: 0x123400005000}}
registers: {'s[0:3]': data, 's[4:5]': data, s6: -2, s7: 1.5, 's[8:9]': [7, group_id.x], vcc: 0x100000002, m0: 9,
            v3: [1, 2, 3, 4], v4: 0.5, v5: {type: i32, ramp: [1, -1]}, v6: {ramp: [1.0, 2.0]}}
expect: )";
    CHECK(folder.problems(job +
                          R"({s0: 0x5000, s1: 0x1234, s2: 10, 's[4:5]': 0x123400005000, s6: 0xfffffffe, s7: 0x3fc00000,
        's[8:9]': [7, 0], vcc_hi: 1, m0: 9, exec: 15, scc: 0, v0: {ramp: [0, 1]}, v3: [1, 2, 3, 4], v4: 0.5, v5: [1, 0, -1, -2],
        v6: [1.0, 3.0, 5.0, 7.0]})") == "");
    CHECK(contains(folder.problems(job + "{v3: [1, 2, 9, 4]}"), "v3 lane 2  expected 9  got 3"));
    CHECK(contains(folder.problems(job + "{s7: 2.5}"), "s7  expected 2.5  got 1.5"));
}

TEST_CASE("machine code runs from words, bytes and hexadecimal text") {
    const Workspace folder;
    folder.write("a.bin", bytes_of<uint32_t>({0xbe800385, 0xbf810000}));
    folder.write("words.hex", "; s_mov_b32 s0, 5\r\nBE800385\r\n0xbf810000\r\n");
    folder.write("bytes.hex", "[0x85,0x03,0x80,0xbe] 00 00 81 bf");
    for (const char* shader : {"a.bin", "words.hex", "bytes.hex"})
        CHECK(folder.problems(std::format("shader: {}\nexpect: {{s0: 5}}", shader)) == "");
}

TEST_CASE("a job passes only if its errors are exactly those that it expects") {
    const Workspace folder;
    folder.write("early.s", "buffer_load_dword v1, off, s[0:3], 0\nv_mov_b32 v2, v1\ns_endpgm");
    folder.write("beyond.s", "buffer_load_dword v1, off, s[0:3], 0 offset:64\ns_endpgm");
    const std::string data = "\nbuffers: {data: {type: u32, count: 1}}\nregisters: {'s[0:3]': data}\n";
    CHECK(contains(folder.problems("shader: early.s" + data), "early.s:2: error:"));
    CHECK(contains(folder.problems("shader: early.s" + data), "early.s:1: note:"));
    CHECK(folder.problems("shader: early.s" + data + "expect_findings: missing-wait") == "");
    CHECK(contains(folder.problems("shader: early.s" + data + "expect_findings: [missing-wait, runaway]"),
                   "no runaway error"));
    CHECK(folder.run("shader: beyond.s" + data).findings.size() == 1);
    CHECK(folder.run("shader: beyond.s" + data).status == Status::pass);
    CHECK(folder.run("shader: beyond.s" + data, {.warnings_are_errors = true}).status == Status::fail);
}

TEST_CASE("figures are bounded from both sides") {
    const Workspace folder;
    CHECK(folder.problems("shader: idle.s\ngroups: [2, 3]\nexpect_stats: {instructions: {min: 6, max: 6}}") == "");
    CHECK(contains(folder.problems("shader: idle.s\ngroups: 2\nexpect_stats: {waves: {max: 1}}"),
                   "'waves' is 2, above the maximum of 1"));
    CHECK(contains(folder.problems("shader: idle.s\nexpect_stats: {waves: {min: 2}}"), "below the minimum"));
}

TEST_CASE("a job that cannot be used is refused at its line and column") {
    const Workspace folder;
    folder.write("doubles.npy", format_npy_header(f64_type, 32) + bytes_of<double>({1, 2, 3, 4}));
    folder.write("odd.raw", "abc");
    const std::string idle = "shader: idle.s\n", one = idle + "buffers: {a: {type: u32, count: 2}}\n";
    const std::pair<std::string, std::string> cases[] = {
        {"", "0:0: there is no 'shader'"},
        {"- a", "1:1: expected keys"},
        {"shader: [a\n", "not valid YAML"},
        {idle + "grups: 1", "2:1: unknown key 'grups'; did you mean 'groups'?"},
        {idle + idle, "2:1: 'shader' is given twice"},
        {idle + "---\n" + idle, "3:1: a second YAML document"},
        {idle + "buffers:\n\ta: 1", "3:1: YAML is indented with spaces"},
        {"```yaml\n" + idle, "1:1: this is Markdown's fence"},
        {"groups:\u00a02\n" + idle, "1:8: this is a no-break space"},
        {idle + "args: [1]", "2:8: 'args' and 'global_offset' are for kernels"},
        {"shader: gone.s", "1:9: there is no file"},
        {"shader: odd.raw", "1:9: a shader's name must end in"},
        {idle + "target: tahity", "2:9: unknown target"},
        {idle + "groups: [1, 0]", "2:13: expected a whole number from 1"},
        {idle + "groups:", "2:1: expected a number"},
        {idle + "group_size: [64, 64]", "2:13: a workgroup has 1 to 1024"},
        {idle + "resources: {vgpr: 4}", "2:13: unknown key 'vgpr'; did you mean 'vgprs'?"},
        {idle + "options: -DA", "2:10: 'options' applies to a shader that is compiled"},
        {idle + "buffers: {a: {count: 2}}", "2:14: 'a' needs a type"},
        {idle + "buffers: {a: {type: float}}", "2:21: unknown type 'float'"},
        {idle + "buffers: {a: {type: u8, values: [256]}}", "2:34: 256 does not fit in u8"},
        {idle + "buffers: {a: {type: u32, values: [1.5]}}", "2:35: expected a whole number"},
        {idle + "buffers: {a: {type: f32, values: [0x3f800000]}}", "could be a float's bits"},
        {idle + "buffers: {a: {type: f32, values: [1e39]}}", "does not fit in f32"},
        {idle + "buffers: {a: {type: u8, fill: 1, ramp: [1, 1]}}", "2:34: give either 'fill' or 'ramp'"},
        {idle + "buffers: {a: {type: f64, count: 4e9}}", "the limit is 1 GiB"},
        {idle + "buffers: {a: {type: u32, file: odd.raw}}", "not a whole number of u32"},
        {idle + "buffers: {a: {type: f32, file: doubles.npy}}", "holds f64 values, not f32"},
        {idle + "buffers:\n  a: {type: u8, count: 8, address: 0}\n  b: {type: u8, count: 8, address: 4}",
         "4:3: buffer 'b' at 0x4 overlaps"},
        {one + "registers: {'s[0:3]': b}", "3:23: unknown buffer 'b'; did you mean 'a'?"},
        {one + "registers: {s0: a}", "four SGPRs as a descriptor"},
        {one + "registers: {'s[0:3]': a, s2: 1}", "3:26: s2 overlaps"},
        {one + "registers: {v3: [1, 2]}", "give 1 value, 64 for a wave"},
        {one + "expect: {a: [1, 2, 3]}", "3:10: 'a' has 8 bytes, but the expectation covers 12"},
        {one + "expect: {a: []}", "expects nothing"},
        {one + "expect: {a: {fill: 0, tolerence: 1}}", "did you mean 'tolerance'?"},
        {one + "groups: 2\nexpect: {s0: 1}", "4:10: a register can be expected only of a single wave"},
        {one + "expect_findings: [missing_wait]", "3:19: 'missing_wait' is not a rule"},
        {one + "expect_stats: {cycle: {max: 1}}", "did you mean 'cycles'"},
        {one + "save: {a: idle.s}", "3:8: 'idle.s' is named like a job or a shader"},
        {one + "save: {a: ./job.yaml}", "is named like a job"},
        {one + "save: {a: no/folder.npy}", "folder that exists"},
        {one + "steps: [{save: {}}]", "belongs at the top"},
        {scale_job, "1:9: the shader uses the buffer"},
        {scale_job + "buffers: {sorce: [1]}", "3:11: the shader has no block 'sorce'; did you mean 'source'?"},
        {scale_job + "buffers: {source: [1], Source: [1]}", "both bound"},
        {scale_job + "buffers: {source: {file: doubles.npy}, result: [1]}",
         "holds f64 values, but the shader reads f32"},
        {scale_job + scale_buffers + "group_size: 8", "4:13: the shader says that its group size is [4, 1, 1]"},
        {scale_job + scale_buffers + "options: -O2", "only -D, -U and -I"},
        {scale_job + scale_buffers + "registers: {s0: 1}", "'registers' is for assembly"},
        {"shader: scale.comp\n" + scale_buffers, "the shader reads 'factor' (float), but 'uniforms' gives no value"},
        {"shader: scale.comp\nuniforms: {facter: 1}\n" + scale_buffers,
         "2:12: unknown uniform 'facter'; did you mean 'factor'?"},
        {"shader: particles.comp\nuniforms: {wind: {direction: [1, 2]}}",
         "2:30: 'wind.direction' has 3 components, but 2 are given"},
        {"shader: particles.comp\nuniforms: {wind: {direction: 0}}", "no value for its member 'gusts'"},
        {"shader: particles.comp\nuniforms: {turn: [1, 0]}", "2:19: expected a list of the components of 'turn[0]'"},
    };
    for (const auto& [job, message] : cases) {
        const std::string error = folder.error(job);
        CHECK_MESSAGE(contains(error, message), job, "\n", error);
    }
}

TEST_CASE("a job cannot grow without limit through aliases or nesting") {
    const Workspace folder;
    std::string job = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
    for (int level = 1; level < 12; ++level)
        job += std::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
    CHECK(contains(folder.error(job), "a job may hold"));
    CHECK(contains(folder.error("shader: " + std::string(100000, '[')), "nested"));
    CHECK(contains(folder.error("shader: &a [*a]"), "inside its own anchor"));
}

TEST_CASE("a damaged job is run or refused, and nothing worse") {
    const Workspace folder;
    const std::string good = R"(shader: idle.s
group_size: [2, 2]
resources: {vgprs: 8, lds: 16}
buffers:
  a: {type: f32, count: 4, ramp: [1, 2], address: 64}
  b: &b {type: u8, values: [1, 2]}
registers: {'s[0:3]': a, v3: [1, 2, 3, 4], vcc: -1}
expect: {a: {start: 1, values: [3], tolerance: 0.1}, b: *b, 'v[2:3]': 0, s2: 16}
expect_stats: {waves: {max: 1}}
)";
    std::mt19937 random(11);
    unsigned ran = 0, refused = 0;
    for (int round = 0; round < 1500; ++round) {
        std::string job = good;
        job.replace(random() % job.size(), random() % 4, job.substr(random() % job.size(), random() % 4));
        try {
            ran += format_report(folder.run(job)).empty() ? 0 : 1;
        } catch (const InputError& error) {
            refused += error.where().file.empty() ? 0 : 1;
        }
    }
    CHECK(ran > 50);
    CHECK(ran + refused == 1500);
}

}
}
