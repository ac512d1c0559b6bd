#include "compiler/compiler.hpp"
#include "compiler/r600/passes.hpp"
#include "isa/r600/encoding.hpp"
#include "support/format.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>

namespace lanewise::test {
namespace {

// `step` is one multiply-add of the chain {0}, whose number is {1}.
double slots_in_loop(std::string_view step, bool chain_by_chain = false) {
    std::string body;
    for (unsigned i = 0; i < 5 * 32; ++i) {
        const unsigned chain = chain_by_chain ? i / 32 : i % 5;
        body += format_dynamic(step, "abcde"[chain], chain) + '\n';
    }
    const ScratchFolder scratch;
    const std::string path = scratch.write("chains.comp", R"(#version 450
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data { float data[]; };
        layout(push_constant) uniform Params { uint trips; float m[5], k[5]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            float a = data[i], b = a + 1.0, c = a + 2.0, d = a + 3.0, e = a + 4.0, x = data[i + 64], y = data[i + 128];
            for (uint trip = 0; trip < trips; trip++) {)" + body +
                                                              "}\ndata[i] = a + b + c + d + e;\n}\n");
    const auto statistics =
        compiler::compile(compiler::load_spirv(path, {}), {}, {.target = find_target("cypress"), .validate = true})
            .statistics;
    return std::ranges::find(statistics, "loop_slots_per_group", &compiler::Statistic::key)->value;
}

}

TEST_CASE("five independent multiply-add chains fill the five slots") {
    for (const char* step :
         {"{0} = {0} * 1.0001 + 0.5;", "{0} = {0} * 1.00{1}1 + 0.3{1};", "{0} = {0} * m[0] + k[0];",
          "{0} = {0} * m[{1}] + k[{1}];", "{0} = {0} * x + y;", "{0} = {0} * {0} + x;", "{0} = fma({0}, x, y);"}) {
        INFO(std::string(step));
        CHECK(slots_in_loop(step) >= 4.5);
        CHECK(slots_in_loop(step, true) >= 4.5);
    }
}

TEST_CASE("R600's machine IR reads back from its text") {
    const compiler::Options options{
        .target = find_target("cypress"),
        .without = {"pair-lds", "promote-constants", "coalesce-copies", "hoist-moves", "fuse-breaks"},
        .dump = {"select"}};
    for (const std::string& path : source_files("samples/workloads", ".comp")) {
        CAPTURE(path);
        const compiler::Compiled direct = compiler::compile(compiler::load_spirv(path, {}), {}, options);
        auto function = r600::codegen::parse_machine_ir(direct.dumps, path);
        const r600::codegen::Allocated allocated =
            allocate_registers(function,
                               {.budget = direct.program.header.group_size == Extent{64, 1, 1} ||
                                                  direct.program.header.group_size == Extent{8, 8, 1}
                                              ? 93U
                                              : 45U},
                               true)
                .value();
        r600::Code code = emit(function, allocated).code;
        r600::codegen::choose_bank_swizzles(code, Generation::evergreen);
        lay_out(code);
        CHECK(encode(code, Generation::evergreen) == direct.program.code);
    }
}

}
