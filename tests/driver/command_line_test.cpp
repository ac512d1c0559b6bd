#include "driver/data/npy.hpp"
#include "support/files.hpp"
#include "tests/driver/workspace.hpp"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace lanewise::test {
namespace {

using nlohmann::json;

ProgramResult lanewise(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), LANEWISE_PROGRAM);
    return run_program(arguments);
}

// Parsing fails unless standard output is one object and nothing else.
json lanewise_json(std::vector<std::string> arguments, int status) {
    arguments.emplace_back("--json");
    const ProgramResult result = lanewise(arguments);
    CHECK_MESSAGE(result.status == status, result.err);
    return json::parse(result.out);
}

std::string job_expecting(const std::string& shader, const std::string& expected) {
    return "shader: " + shader +
           "\nuniforms: {factor: 2}\nbuffers: {source: [1, 2, 3, 4], result: {count: 4}}\nexpect: {result: " +
           expected + "}\n";
}

TEST_CASE("test fails if a job is misspelt or if nothing ran") {
    for (const char* text :
         {"Shader: idle.s\nBuffers: {}\n", "shdaer: idle.s\n", "job: {program: idle.s}\n", "shader:idle.s\n"}) {
        const Workspace workspace;
        workspace.write("good.yaml", "shader: idle.s\n");
        workspace.write("other.yaml", "name: not a job\n");
        CHECK(lanewise({"test", workspace.path("")}).status == 0);
        workspace.write("misspelt.yaml", text);
        CHECK(lanewise_json({"test", workspace.path("")}, 2)["failed"] == 1);
    }
    const Workspace workspace;
    const std::string other = workspace.write("other.yaml", "name: not a job\n");
    const ProgramResult result = lanewise({"test", workspace.path("")});
    CHECK(result.status == 2);
    CHECK(contains(result.err, "no test ran"));
    CHECK(lanewise({"test", other, "--shard", "2/2"}).status == 2);
}

TEST_CASE("an output is not written under the extension of another format") {
    const Workspace workspace;
    CHECK(lanewise({"compile", workspace.path("scale.comp"), "-o", workspace.path("out.txt")}).status == 2);
    CHECK(lanewise({"test", workspace.write("job.yaml", "shader: idle.s\n"), "--junit", workspace.path("out.json")})
              .status == 2);
}

TEST_CASE("paths with non-ASCII letters survive in messages, findings, reports and objects") {
    const Workspace workspace;
    std::filesystem::create_directory(workspace.path("übung 1"));
    const std::string header = workspace.write("übung 1/größe.glsl", "void store(uint i) { r[i] = 1; }\n");
    const std::string prologue =
        "#version 450\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer R { uint r[]; };\n";
    const std::string shader =
        workspace.write("übung 1/é.comp", prologue + "#include \"größe.glsl\"\nvoid main() { store(5); }\n");
    const std::string object = workspace.path("übung 1/é.o");
    REQUIRE(lanewise({"compile", shader, "-o", object}).status == 0);
    for (const std::string& path : {shader, object}) {
        const json findings = lanewise_json({"run", path, "-O0", "--werror"}, 1)["findings"];
        CHECK(findings[0]["file"] == header);
    }
    CHECK(contains(lanewise({"disasm", object, "--source"}).out, "void main() { store(5);"));
    CHECK(lanewise({"test", shader, "--werror", "--junit", workspace.path("out.xml")}).status == 1);
    CHECK(contains(read_bytes(workspace.path("out.xml")), header + ":1"));

    workspace.write("übung 1/é.comp", prologue + "#line 7 \"生成.comp\"\nvoid main() { r[6] = 1; }\n");
    CHECK(lanewise_json({"run", shader, "--werror"}, 1)["findings"][0]["file"] == "生成.comp");
    workspace.write("übung 1/é.comp", prologue + "void main() { r[6] = missing; }\n");
    CHECK(contains(lanewise({"run", shader}).err, shader + ":4:22: error:"));
}

TEST_CASE("run says how a job went, in its text, its JSON and its exit status") {
    const Workspace folder;
    const std::string good = folder.write("good.yaml", job_expecting("scale.comp", "[2, 4, 6, 8]"));
    const std::string bad = folder.write("bad.yaml", job_expecting("scale.comp", "[2, 4, 7, 8]"));
    const ProgramResult passed = lanewise({"run", good, "--show", "result", "--threads", "1", "-O0"});
    CHECK(passed.status == 0);
    CHECK(contains(passed.out, "result[0..3]  2, 4, 6, 8\n\nPASS"));
    const ProgramResult failed = lanewise({"run", bad});
    CHECK(failed.status == 1);
    CHECK(contains(failed.out, "bad.yaml:4:10: error:"));
    CHECK(contains(failed.out, "result[2]  expected 7  got 6"));

    const json report = lanewise_json({"run", bad, "--target", "verde"}, 1);
    CHECK(report["status"] == "fail");
    CHECK(report["target"] == "verde");
    CHECK(report["instructions"] > 3);
    CHECK(report["failures"][0]["differences"][0]["actual"] == "6");
    for (const char* stage : {"frontend", "compile", "simulate"})
        CHECK(report["seconds"][stage] > 0);
}

TEST_CASE("findings are in the JSON, and options choose which count") {
    const std::string job = source_path("samples/asm/missing_wait.yaml");
    const json finding = lanewise_json({"run", job}, 0)["findings"][0];
    CHECK(finding["rule"] == "missing-wait");
    CHECK(finding["severity"] == "error");
    CHECK(finding["line"] == 4);
    CHECK(finding["pc"] == 12);
    CHECK(finding["wave"] == 0);
    CHECK(finding["lanes"].size() == 64);
    CHECK(finding["cause"]["line"] == 3);
    CHECK(lanewise_json({"run", job, "--check", "none"}, 1)["findings"].empty());
    CHECK(lanewise_json({"run", "--allow", "missing-wait", job}, 1)["findings"].empty());
    CHECK(lanewise_json({"run", source_path("samples/asm/waterfall.yaml"), "--max-steps", "1e1"},
                        1)["findings"][0]["rule"] == "runaway");
    const std::string bare = source_path("samples/asm/waterfall.s"); // without its job, it has no descriptors
    CHECK(lanewise_json({"run", bare}, 1)["findings"][0]["rule"] == "undefined-value");
    CHECK(lanewise({"run", bare, "--allow", "undefined-value"}).status == 0);
    CHECK(lanewise({"run", bare, "--allow", "undefined-value", "--werror"}).status == 1);
    CHECK(lanewise_json({"check", job}, 1)["findings"][0]["rule"] == "missing-wait");
    CHECK(lanewise_json({"diff", source_path("samples/workloads/saxpy/glsl.yaml")}, 0)["status"] == "pass");
}

TEST_CASE("input that cannot be used gives status 2, and with --json still one object") {
    const Workspace folder;
    const std::string broken = folder.write("broken.s", "s_nop 0\n  v_ad_f32 v0, v0, v0\n");
    const ProgramResult result = lanewise({"run", broken});
    CHECK(result.out == "");
    CHECK(contains(result.err, "broken.s:2:3: error: gfx6 has no instruction 'v_ad_f32'"));
    CHECK(contains(result.err, "    2 |   v_ad_f32 v0, v0, v0\n      |   ^"));
    CHECK(lanewise_json({"run", broken}, 2)["column"] == 3);
    const std::string idle = folder.path("idle.s");
    const std::vector<std::vector<std::string>> misuses{{"run"},
                                                        {"rn", idle},
                                                        {"debug"},
                                                        {"run", idle, "--set", "compute_units=0"},
                                                        {"run", idle, "--check", "some"},
                                                        {"run", idle, "--target", "gfx900"},
                                                        {"run", idle, "--show", "nothing"},
                                                        {"run", folder.path("\xff.yaml")},
                                                        {"test", idle, "--shard", "0/2"},
                                                        {"test"},
                                                        {"compile", idle},
                                                        {"disasm", folder.path("scale.comp")}};
    for (const auto& arguments : misuses)
        CHECK(lanewise_json(arguments, 2)["status"] == "error");
}

TEST_CASE("a compiled object runs with its buffers bound by name") {
    const Workspace folder;
    const json compiled = lanewise_json(
        {"compile", folder.path("scale.comp"), "-o", folder.path("scale.o"), "-DEXTRA=1", "--constant", "bias=10"}, 0);
    CHECK(compiled["instructions"] > 3);
    CHECK(compiled["vgprs"] >= 4);
    CHECK(compiled["sgprs"] >= 16);
    const std::string job = folder.write("job.yaml", job_expecting("scale.o", "[13, 15, 17, 19]"));
    CHECK(lanewise({"run", job}).status == 0);
    CHECK(contains(lanewise({"run", job, "--target", "cypress"}).err, "holds code for tahiti"));
}

TEST_CASE("compile, asm and disasm agree, on both machines") {
    const Workspace folder;
    for (const std::string target : {"tahiti", "cypress"}) {
        const std::string listing =
            lanewise({"compile", folder.path("particles.comp"), "--stats", "--target", target}).out;
        CHECK(contains(listing, "; 12: atomicAdd(moved, 1);"));
        CHECK(contains(listing, "; instructions"));
        lanewise({"compile", folder.path("particles.comp"), "--raw", "-o", folder.path("compiled.words"), "--target",
                  target});
        lanewise({"asm", folder.write("listing.s", listing), "-o", folder.path("a.o"), "--target", target});
        lanewise({"asm", folder.write("again.s", lanewise({"disasm", folder.path("a.o")}).out), "-o",
                  folder.path("again.bin"), "--target", target});
        CHECK((read_bytes(folder.path("again.bin")) == read_bytes(folder.path("compiled.words"))));
    }
    CHECK(lanewise({"disasm", "--raw", folder.write("end", bytes_of<uint32_t>({0xbf810000}))}).out == "    s_endpgm\n");
    CHECK(contains(lanewise({"compile", folder.path("scale.comp"), "--dump", "all"}).out, "; ---- after "));
}

TEST_CASE("compare times a job on each chip that can run it, and says why the others cannot") {
    const Workspace folder;
    const std::string good = folder.write("good.yaml", job_expecting("scale.comp", "[2, 4, 6, 8]"));
    const std::string bad = folder.write("bad.yaml", job_expecting("scale.comp", "[2, 4, 7, 8]"));
    const json runs = lanewise_json({"compare", good}, 0)["runs"];
    REQUIRE(runs.size() == 5);
    for (const json& run : runs) {
        if (run["target"] == "r600" || run["target"] == "rv770")
            CHECK(contains(run["message"].get<std::string>(), "cypress"));
        else
            CHECK(run["cycles"] > 0);
    }
    CHECK(contains(lanewise({"compare", good}).out, "slot use"));
    CHECK(lanewise({"compare", bad, "--target", "cypress,cayman"}).status == 1);
    CHECK(lanewise({"compare", good, "--target", "rv770,cayman"}).status == 2);
}

TEST_CASE("compare takes machine code only to the chips that it is for") {
    const Workspace folder;
    const auto chips_for = [](const std::string& path) {
        std::string names;
        const json runs = lanewise_json({"compare", path}, 0)["runs"];
        for (const json& run : runs)
            names += run["status"] == "pass" ? run["target"].get<std::string>() + " " : "";
        return names;
    };
    const std::string si = folder.write("si.s", "s_mov_b32 s0, 1\ns_endpgm\n"), r600 = folder.path("r600.s"),
                      object = folder.path("r600.o");
    CHECK(chips_for(si) == "tahiti pitcairn verde ");
    CHECK_FALSE(contains(lanewise({"compare", si}).out, "not run"));
    const ProgramResult named = lanewise({"compare", si, "--target", "verde,cypress"});
    CHECK(named.status == 2);
    CHECK(contains(named.out, "holds code for verde, which cypress cannot run"));

    const std::string source = folder.write("empty.comp", "#version 450\nvoid main() {}\n");
    for (const std::string& output : {r600, object})
        REQUIRE(lanewise({"compile", source, "--target", "cypress", "-o", output}).status == 0);
    const std::string family = lanewise({"compare", r600}).out;
    CHECK((contains(family, "cypress") && !contains(family, "on tahiti")));
    CHECK(chips_for(object) == "cypress ");
    CHECK_FALSE(contains(lanewise({"compare", object}).out, "not run"));
}

TEST_CASE("a job whose steps are for two machines is refused") {
    const Workspace folder;
    const std::string source = folder.write("empty.comp", "#version 450\nvoid main() {}\n");
    REQUIRE(lanewise({"compile", source, "--target", "cypress", "-o", folder.path("r600.o")}).status == 0);
    const std::string job = folder.write("job.yaml", "steps:\n  - shader: r600.o\n  - shader: empty.comp\n");
    const ProgramResult mixed = lanewise({"run", job, "--timing"});
    CHECK(mixed.status == 2);
    CHECK(contains(mixed.err, "a job runs on one chip"));
    CHECK(lanewise({"run", job, "--timing", "--target", "cypress"}).status == 0);
}

TEST_CASE("a timed run counts a group's slots out of those that the chip has") {
    const Workspace folder;
    const std::string job = folder.write("job.yaml", job_expecting("scale.comp", "[2, 4, 6, 8]"));
    for (const auto& [target, slots] : {std::pair{"cypress", 5}, {"cayman", 4}}) {
        const double use = lanewise_json({"run", job, "--timing", "--target", target}, 0)["slot_use"];
        CHECK(contains(lanewise({"run", job, "--timing", "--target", target}).out,
                       std::format("{:.2f} of {} filled", use * slots, slots)));
    }
}

TEST_CASE("an output never replaces an input") {
    const Workspace folder;
    const std::string idle = folder.path("idle.s"), job = folder.write("job.yaml", "shader: idle.s\n");
    CHECK(lanewise({"asm", idle, "-o", folder.path("./idle.s")}).status == 2);
    CHECK(lanewise({"compile", folder.path("scale.comp"), "-o", folder.path("particles.comp")}).status == 2);
    CHECK(lanewise({"test", job, "--junit", idle}).status == 2);
    CHECK(lanewise({"test", "--junit", folder.write("other.yaml", "shader: idle.s\n"), job}).status == 2);
    CHECK(read_bytes(idle) == "s_endpgm\n");
    CHECK(read_bytes(folder.path("other.yaml")) == "shader: idle.s\n");
}

TEST_CASE("the job that init prints runs as it is, and so does a bare shader") {
    const Workspace folder;
    const std::string scale = folder.path("scale.comp"), particles = folder.path("particles.comp"),
                      idle = folder.path("idle.s");
    for (std::vector<std::string> arguments :
         {std::vector{scale, std::string("-DEXTRA=1")}, {particles}, {idle}, {scale, particles, idle}}) {
        arguments.insert(arguments.begin(), "init");
        const std::string job = lanewise(arguments).out;
        const ProgramResult result = lanewise({"run", "--werror", folder.write("job.yaml", job)});
        CHECK_MESSAGE(result.status == 0, job, result.err);
    }
    CHECK(contains(lanewise({"run", scale, "-DEXTRA=5"}).out, "result[0..3]  5, 5, 5, 5"));
}

TEST_CASE("test runs folders, lists and shards, and writes JUnit") {
    const Workspace folder;
    folder.write("suite/a <&>.yaml", "shader: ../idle.s\nexpect: {s0: 0}");
    folder.write("suite/b.yml", "shader: ../idle.s\nexpect: {s0: 1}");
    folder.write("suite/deeper/c.yaml", "shadr: ../idle.s\ngroups: 1");
    folder.write("suite/settings.yaml", "colour: blue");
    const json all = lanewise_json({"test", folder.path("suite"), "--junit", folder.path("out.xml")}, 1);
    CHECK(all["passed"] == 1);
    CHECK(all["failed"] == 2);
    CHECK(all["skipped"] == 1);
    CHECK(all["results"][2]["status"] == "error");
    const std::string xml = read_bytes(folder.path("out.xml"));
    CHECK(contains(xml, R"(tests="4" failures="1" errors="1" skipped="1")"));
    CHECK(contains(xml, "a &#60;&#38;&#62;.yaml"));

    const std::string list = folder.write("list.txt", "# two jobs\r\na <&>.yaml\r\n\r\nb.yml\r\n");
    CHECK(lanewise_json({"test", "--list", list, "--root", folder.path("suite"), "--shard", "1/2"}, 0)["results"]
              .size() == 1);
    CHECK(lanewise_json({"test", "--list", list, "--root", folder.path("suite"), "--shard", "2/2"}, 1)["failed"] == 1);
    CHECK(lanewise_json({"test", "--list", list}, 2)["line"] == 2);
    CHECK(lanewise({"test", folder.path("suite/deeper")}).status == 2);
}

TEST_CASE("with known failures, both a new failure and an unexpected pass fail the run") {
    const Workspace folder;
    folder.write("suite/good.yaml", "shader: ../idle.s\nexpect: {s0: 0}");
    folder.write("suite/bad.yaml", "shader: ../idle.s\nexpect: {s0: 1}");
    const auto test = [&](std::string_view known, int status) {
        return lanewise_json({"test", folder.path("suite"), "--known-failures", folder.write("known.txt", known)},
                             status);
    };
    CHECK(test("# why\nsuite/bad.yaml: s0 is 0", 0)["results"][0]["message"] == "s0 is 0");
    CHECK(test("", 1)["failed"] == 1);
    const json both = test("suite/bad.yaml: s0 is 0\n./suite/good.yaml: no reason", 1);
    CHECK(both["known_failures"] == 1);
    CHECK(contains(both["results"][1]["message"].get<std::string>(), "this passes"));
    CHECK(test("suite/bad.yaml", 2)["line"] == 1);
    CHECK(test("suite/gone.yaml: was removed", 2)["line"] == 1);
}

TEST_CASE("a long run shows a progress bar on a terminal, but not with --json") {
    const Workspace folder;
    folder.write("spin.s", "again: s_branch again");
    folder.write("job.yaml", "shader: spin.s\nsteps: [{}, {}]");
    const auto on_terminal = [&](std::string_view option) {
        const std::string command = std::format(
            "timeout --foreground -s INT -k 60 2 '{}' run job.yaml --max-steps 1e15 {}", LANEWISE_PROGRAM, option);
        return run_program({"script", "-qc", command, "/dev/null"}, {.folder = folder.path("")}).out;
    };
    CHECK(contains(on_terminal(""), "....]   0%  step 1 of 2, "));
    const std::string with_json = on_terminal("--json");
    CHECK((with_json.starts_with('{') && !contains(with_json, "Ctrl-C stops")));
}

// A sanitizer's shadow of the buffer would count too.
TEST_CASE("a large buffer is in memory only once, while it is made, compared and saved" *
          doctest::skip(!sanitizers.empty())) {
    const Workspace folder;
    folder.write("nothing.s", "s_endpgm");
    const auto peak_with = [&](unsigned count) {
        const ProgramResult result = lanewise(
            {"run", folder.write("job.yaml",
                                 std::format("shader: nothing.s\nbuffers: {{a: {{type: u32, count: {}, fill: 3}}}}\n"
                                             "expect: {{a: 3}}\nsave: {{a: a.npy}}",
                                             count))});
        REQUIRE(result.status == 0);
        return result.peak_bytes;
    };
    CHECK(peak_with(25'000'000) < peak_with(1) + 150'000'000);
}

TEST_CASE("Ctrl-C stops a run cleanly, and saves nothing") {
    const Workspace folder;
    folder.write("spin.s", "again: s_branch again");
    const std::string job =
        folder.write("job.yaml", "shader: spin.s\nbuffers: {a: {type: u8, count: 4}}\nsave: {a: a.raw}");
    const ProgramResult result = run_program({"timeout", "--preserve-status", "--foreground", "-s", "INT", "-k", "60",
                                              "1", LANEWISE_PROGRAM, "run", job, "--max-steps", "1e15"});
    CHECK(result.status == 130);
    CHECK(contains(result.out, "stopped by Ctrl-C"));
    CHECK_THROWS_AS(read_bytes(folder.path("a.raw")), InputError);
}

TEST_CASE("check follows every function of code that has no kernels, or the one that is named") {
    const Workspace folder;
    const std::string code =
        folder.write("two.s", ".globl good, bad\ngood: s_endpgm\ntable: .long 0xffffffff\n"
                              "bad: s_load_dword s4, s[0:1], 0\nshared: s_mov_b32 s5, s4\ns_endpgm\n");
    REQUIRE(lanewise({"asm", code, "-o", folder.path("two.o")}).status == 0);
    for (const std::string& path : {code, folder.path("two.o")}) {
        const json findings = lanewise_json({"check", path}, 1)["findings"];
        REQUIRE(findings.size() == 1);
        CHECK(findings[0]["rule"] == "missing-wait");
        CHECK(lanewise({"check", path, "--entry", "good"}).status == 0);
        CHECK(lanewise({"check", path, "--entry", "bad"}).status == 1);
        CHECK(contains(lanewise({"check", path, "--entry", "bda"}).err, "did you mean 'bad'"));
    }
}

TEST_CASE("check counts the instructions of functions that return, each once") {
    const Workspace folder;
    std::string text;
    for (int i = 0; i < 50; ++i)
        text += std::format(".globl f{0}\nf{0}: s_mov_b32 s4, {0}\ns_setpc_b64 s[30:31]\n", i);
    CHECK(contains(lanewise({"check", folder.write("many.s", text)}).out, "through 100 instructions"));
}

TEST_CASE("check prints the first hundred findings, and counts them all") {
    const Workspace folder;
    const std::string code = folder.write("a.s", ".rept 103\ns_load_dword s4, s[0:1], 0\ns_mov_b32 s5, s4\n"
                                                 "s_waitcnt lgkmcnt(0)\n.endr\ns_endpgm\n");
    const std::string out = lanewise({"check", code}).out;
    CHECK(contains(out, "and 3 more findings"));
    CHECK(contains(out, "103 errors"));
    CHECK(lanewise_json({"check", code}, 1)["findings"].size() == 103);
}

TEST_CASE("diff says what it leaves out, and does not pass if that is all") {
    const Workspace folder;
    const auto shader = [&](std::string_view body) {
        return folder.write("a.comp",
                            std::format("#version 450\nlayout(local_size_x = 4) in;\nbuffer B {{ uint o[]; }};\n"
                                        "void main() {{ uint i = gl_LocalInvocationID.x, x;\n{}\n}}\n",
                                        body));
    };
    const json partly = lanewise_json({"diff", shader("if (i == 0) x = 1; o[i] = x;")}, 0);
    CHECK(partly["compared"] == 1);
    CHECK(partly["undefined"] == 3);
    CHECK(lanewise_json({"diff", shader("o[i] = x;")}, 2)["line"] == 5);
    CHECK(contains(lanewise({"diff", shader("if (o[i] != 0) o[i] = 1;")}).err, "stores nothing"));
}

TEST_CASE("a test is skipped for what an imposed chip lacks, and not for what its own does") {
    const Workspace folder;
    const auto job = [&](const char* target) {
        return folder.write("job.yaml",
                            std::format("target: {}\n", target) + job_expecting("scale.comp", "[2, 4, 6, 8]"));
    };
    CHECK(lanewise_json({"test", job("cypress"), "--target", "rv770"}, 2)["skipped"] == 1); // and so no test ran
    CHECK(lanewise_json({"test", job("rv770")}, 2)["failed"] == 1);
    CHECK(lanewise_json({"test", job("rv770"), "--target", "rv770"}, 2)["failed"] == 1);
}

TEST_CASE("a bound on registers needs code that declares them") {
    const Workspace folder;
    folder.write("a.s", "v_mov_b32 v7, 0\ns_endpgm\n");
    const std::string job = "shader: a.s\nexpect_stats: {vgprs: {max: 4}}\n";
    CHECK(contains(folder.error(job), "does not declare its 'vgprs'"));
    CHECK(contains(folder.problems(job + "resources: {vgprs: 8}"), "'vgprs' is 8"));
}

TEST_CASE("an array of floats is not taken for integers unless the job says so") {
    const Workspace folder;
    folder.write("a.comp", "#version 450\nbuffer B { uint data[]; };\nvoid main() { data[0] += 1; }\n");
    folder.write("a.npy", driver::format_npy_header(driver::f32_type, 4) + bytes_of({1.0F}));
    CHECK(contains(folder.error("shader: a.comp\nbuffers: {data: {file: a.npy}}"),
                   "holds f32 values, but the shader reads u32"));
    CHECK(folder.problems("shader: a.comp\nbuffers: {data: {file: a.npy, type: f32}}\nexpect: {data: {type: u32, "
                          "values: [0x3f800001]}}") == "");
}

TEST_CASE("an image takes 64-bit integers by their value, or not at all") {
    const Workspace folder;
    folder.write("a.comp", "#version 450\nuniform sampler2D t; buffer B { float o[]; };\n"
                           "void main() { o[0] = texelFetch(t, ivec2(0), 0).x; }\n");
    const auto job_for = [&](int64_t texel) {
        const driver::NumberType i64{driver::NumberType::Kind::signed_integer, 8};
        folder.write("t.npy", driver::format_npy_header(i64, 8) + bytes_of({texel}));
        return std::format("shader: a.comp\nimages: {{t: {{file: t.npy, format: r32f}}}}\nbuffers: {{o: [0]}}\n"
                           "expect: {{o: [{}.0]}}",
                           texel);
    };
    CHECK(folder.problems(job_for(-7)) == "");
    CHECK(folder.problems(job_for(3LL << 30)) == "");
    CHECK(contains(folder.error(job_for(5LL << 30)), "do not fit"));
}

TEST_CASE("init gives a Shadertoy channel the kind that its lookups need") {
    const Workspace workspace;
    const std::string shader =
        workspace.write("a.frag", "void mainImage(out vec4 o, vec2 u) {\no = texture(iChannel0, vec3(u, 1));\n"
                                  "o += texelFetch(iChannel1, ivec3(0), 0);\n}\n");
    const std::string job = lanewise({"init", shader}).out;
    CHECK(contains(job, "iChannel0: {kind: cube"));
    CHECK(contains(job, "iChannel1: {kind: 3d"));
    CHECK(workspace.problems(job) == "");
}

TEST_CASE("init makes one draw of a pair in either order, which keeps its vertices and learns its size") {
    const Workspace folder;
    const std::string vertex = folder.write(
        "a.vert",
        "#version 330\nuniform mat2 turn; in vec2 at;\nvoid main() { gl_Position = vec4(turn * at, 0, 1); }\n");
    const std::string fragment = folder.write(
        "a.frag",
        "#version 330\nuniform vec2 u_resolution; out vec4 colour;\nvoid main() { colour = u_resolution.xyxy; }\n");
    const std::string job = lanewise({"init", fragment, vertex}).out;
    CHECK(job == lanewise({"init", vertex, fragment}).out);
    CHECK(contains(job, "turn: [[1, 0], [0, 1]]"));
    CHECK_FALSE(contains(job, "u_resolution"));
    CHECK(folder.problems(job) == "");
}

}
}
