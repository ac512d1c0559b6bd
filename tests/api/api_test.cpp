#include "tests/harness/harness.hpp"

#include <lanewise/lanewise.hpp>

#include <cmath>
#include <future>

namespace lanewise::test {
namespace {

using api::Code;
using api::Job;
using Floats = std::vector<float>;
using Words = std::vector<uint32_t>;

constexpr std::string_view scale = R"(#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { float data[]; };
layout(push_constant) uniform P { float factor; vec2 offsets; };
layout(constant_id = 0) const int bias = 0;
void main() {
    uint i = gl_GlobalInvocationID.x;
    data[i] = data[i] * factor + offsets[i & 1] + bias + EXTRA;
}
)";

Job scaling(const std::string& target) {
    const Code code = Code::compile(scale, "scale.comp",
                                    {.target = target, .defines = {"EXTRA=100"}, .constants = {{"bias", "1000"}}});
    return Job(code).buffer("data", Floats{1, 2, 3, 4}).uniform("factor", 0.5).uniform("offsets", {10, 20}).groups(2);
}

api::Error error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const api::Error& error) {
        return error;
    }
    throw std::runtime_error("the input was accepted");
}

TEST_CASE("a shader in memory is compiled and run, on both machines") {
    for (const char* target : {"tahiti", "cypress"}) {
        const api::Result result = scaling(target).run({.timing = true});
        CHECK_MESSAGE(result.passed, result.report);
        CHECK(result.buffer<float>("data") == Floats{1110.5, 1121, 1111.5, 1122});
        CHECK(result.figures.at("waves") == 2);
        CHECK(result.figures.at("cycles") > 0);
    }
}

TEST_CASE("each run starts afresh, and a copy of a job is its own") {
    const Job job = scaling("tahiti");
    Job copy = job;
    copy.uniform("factor", INFINITY).buffer("data", Floats{-1, 1, 1, 1});
    auto other = std::async(std::launch::async, [&] { return job.run().buffer<float>("data"); });
    CHECK(job.run().buffer<float>("data")[0] == 1110.5F);
    CHECK(other.get()[0] == 1110.5F);
    CHECK(copy.run().buffer<float>("data")[0] == -INFINITY);
}

TEST_CASE("code is the same as text, as words and as an object") {
    const Code code = Code::assemble("v_mov_b32 v1, 7\ns_endpgm");
    const Words words{0x7e020287, 0xbf810000};
    for (const Code& form :
         {code, Code::from_words(words), Code::from_object(code.object()), Code::assemble(code.assembly())}) {
        CHECK(Words(form.words().begin(), form.words().end()) == words);
        CHECK(Job(form, "expect: {v1: 7}").run().passed);
        CHECK(!Job(form, "expect: {v1: 8}").run().passed);
    }
}

TEST_CASE("an object keeps numbers of 8 and 16 bits") {
    const Code code = Code::compile("#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                                    "buffer B { u8vec2 pairs[]; };\nvoid main() { pairs[1] = pairs[0].yx; }",
                                    "a.comp");
    Job job(Code::from_object(code.object()));
    CHECK(job.buffer("pairs", std::vector<uint8_t>{1, 2, 0, 0}).run().bytes("pairs") == "\1\2\2\1");
}

TEST_CASE("files are loaded, and a job's data can be replaced") {
    CHECK(Job::open(source_path("samples/asm/waterfall.yaml"), "verde").run().passed);
    CHECK(Code::load(source_path("samples/r600/swizzles.s"), {.target = "cypress"}).target() == "cypress");
    const api::Result result =
        Job::open(source_path("samples/r600/swizzles.yaml")).buffer("factors", Floats{0, 0, 0, 0}).run();
    CHECK(!result.passed);
    CHECK(contains(result.report, "'sums' differs"));
}

TEST_CASE("an OpenCL kernel takes its arguments") {
    const Code code = Code::compile("kernel void k(global int* p, int n) { p[get_global_id(0)] += n * N; }", "k.cl",
                                    {.defines = {"N=2"}});
    CHECK(Job(code, "{group_size: 2, args: [p, 5]}").buffer("p", std::vector{1, -20}).run().buffer<int>("p") ==
          std::vector{11, -10});
}

TEST_CASE("a workgroup is stepped, and shows its registers, memory and findings") {
    const Code code = Code::assemble("s_mov_b32 m0, -1\n"
                                     "v_cmp_gt_u32 vcc, 3, v0\n"
                                     "s_and_b64 exec, exec, vcc\n"
                                     "v_lshlrev_b32 v1, 2, v0\n"
                                     "ds_write_b32 v1, v0\n"
                                     "buffer_load_dword v2, v1, s[0:3], 0 offen\n"
                                     "buffer_store_dword v2, v1, s[0:3], 0 offen offset:12\n"
                                     "s_endpgm\n");
    Job job(code, "{group_size: 128, registers: {'s[0:3]': data, s4: group_id.y}}");
    api::Workgroup group = job.buffer("data", Words{5, 6, 7, 0, 0, 0}).groups(1, 4).start({0, 3, 0});
    CHECK((group.wave_count() == 2 && group.pc() == 0 && group.line() == 1 && group.exec() == ~uint64_t{0}));
    CHECK(group.registers("s4") == Words{3});
    CHECK(group.step(3));
    CHECK((group.line() == 4 && group.exec() == 7 && group.current_wave() == 0));
    CHECK(group.registers<uint64_t>("vcc")[0] == 7);
    CHECK(group.registers("scc") == Words{1});
    CHECK(group.step(2));
    CHECK(group.registers("v[0:1]")[5] == 8);
    CHECK(group.registers("v0", 1)[0] == 64);
    CHECK(api::values_of<uint32_t>(group.lds())[2] == 2);
    CHECK(group.findings().empty());
    group.finish();
    CHECK(!group.step());
    CHECK(group.buffer<uint32_t>("data") == Words{5, 6, 7, 5, 6, 7});
    REQUIRE(group.findings().size() == 1);
    CHECK((group.findings()[0].rule == "missing-wait" && group.findings()[0].line == 7));
    CHECK(contains(group.findings()[0].message, "v2"));
    CHECK(contains(error_of([&] { group.pc(2); }).what(), "no wave 2"));
    CHECK(contains(error_of([&] { group.registers("R1.x"); }).what(), "no register"));
    CHECK(contains(error_of([&] { job.start({1, 0, 0}); }).what(), "no workgroup 1,0,0"));
}

TEST_CASE("stepping R600 code ends where a run does, and an endless wave is stopped") {
    api::Workgroup group = scaling("cypress").start({1, 0, 0});
    CHECK(group.registers("R0.x")[1] == 1);
    while (group.step()) {
    }
    CHECK(group.buffer<float>("data") == Floats{1, 2, 1111.5, 1122});
    group = Job(Code::assemble("again: s_branch again")).start({}, {.max_steps = 1000});
    group.finish();
    CHECK(group.findings().at(0).rule == "runaway");
}

TEST_CASE("input that cannot be used is an Error with its place") {
    const api::Error syntax = error_of([] { Code::assemble("s_endpgm\n  v_mov_b33 v0, 1"); });
    CHECK((syntax.line == 2 && syntax.column == 3 && contains(syntax.what(), "v_mov_b32")));
    CHECK(error_of([] { Code::compile(scale, "scale.comp"); }).line == 8);
    CHECK(contains(error_of([] { Code::assemble("", "navi"); }).what(), "navi"));
    const Code idle = Code::assemble("s_endpgm");
    CHECK(contains(error_of([&] { Job(idle, "grups: 2"); }).what(), "'groups'"));
    CHECK(contains(error_of([&] { Job(idle, "target: cypress"); }).what(), "cannot run"));
    CHECK(contains(error_of([&] { Job(idle).groups(0); }).what(), "at least one"));
    CHECK(contains(error_of([] { scaling("tahiti").uniform("factr", 1).run(); }).what(), "'factor'"));
    CHECK(contains(error_of([] { scaling("tahiti").run().bytes("date"); }).what(), "'data'"));
    CHECK(contains(error_of([] { scaling("tahiti").buffer("data", std::vector<double>(4)).run(); }).what(), "f64"));
}

// The library has a private C++ runtime. The syntax error is thrown by yaml-cpp, which uses the system's.
TEST_CASE("exceptions leave the host program's runtime consistent") {
    CHECK(error_of([] { Job(Code::assemble("s_endpgm"), "groups: [1, 2"); }).line == 1);
    CHECK(std::uncaught_exceptions() == 0);
}

}
}
