// The shape of the IR. Whether it computes the right thing is for tests/shaders.
#include "tests/frontend/translated.hpp"

#include <algorithm>

namespace lanewise::test {
namespace {

using ir::Op;

ir::Shader translate_main(std::string_view body, std::string_view declarations = "") {
    return translate_glsl(std::format("#extension GL_EXT_control_flow_attributes : enable\n"
                                      "buffer B {{ int v[]; }}; {}\nvoid main() {{\n{}\n}}",
                                      declarations, body));
}

// How many loops there are, how many of those never repeat, and how many flags.
std::string shape_of(std::string_view body, std::string_view declarations = "") {
    const ir::Shader shader = translate_main(body, declarations);
    const size_t loops = find_all(shader, Op::loop).size();
    const auto is_flag = [](const ir::Variable& each) { return each.name.empty() && each.type == ir::Type::boolean; };
    return std::format("{} loops, {} one-trip, {} flags", loops, loops - find_all(shader, Op::continue_).size(),
                       std::ranges::count_if(shader.variables, is_flag));
}

TEST_CASE("the workloads translate to valid IR, before and after spirv-opt") {
    const ScratchFolder folder;
    for (const std::string& path : source_files("samples/workloads", ".comp")) {
        CAPTURE(path);
        ir::Shader direct = translate_file(path);
        direct.interface.api_is_guessed = false; // SPIR-V says which it is for
        const std::string binary = folder.path("shader.spv");
        REQUIRE(run_program({"glslangValidator", "-V", "-g", path, "-o", binary}).status == 0);
        REQUIRE(run_program({"spirv-opt", "-O", binary, "-o", binary}).status == 0);
        const ir::Shader optimised = translate_file(binary);
        CHECK(optimised.interface == direct.interface);
        CHECK(optimised.group_size == direct.group_size);
        CHECK(optimised.shared_bytes == direct.shared_bytes);
    }
}

TEST_CASE("plain control flow needs no one-trip loops or flags") {
    CHECK(shape_of("for (int i = 0; i < v[0]; i++) { if (v[i] == 3) break; v[i] = 1; }") ==
          "1 loops, 0 one-trip, 0 flags");
    CHECK(shape_of("do { v[0]++; } while (v[0] < 9);") == "1 loops, 0 one-trip, 0 flags");
    CHECK(shape_of("for (int i = 0; i < 9; i++) { if (v[i] == 3) continue; if (v[i] == 4) break; v[i] = 1; }") ==
          "1 loops, 0 one-trip, 0 flags");
    CHECK(shape_of("if (v[0] == 0) return; v[1] = 1; if (v[2] == 0) return; v[3] = 1;") ==
          "0 loops, 0 one-trip, 0 flags");
    CHECK(shape_of("switch (v[0]) { case 0: v[1] = 1; case 1: v[2] = 1; break; case 2: return; default: v[3] = 1; }") ==
          "0 loops, 0 one-trip, 0 flags");
    CHECK(shape_of("while (v[0] < 9) { if (v[1] == 0) return; v[0]++; }") == "1 loops, 0 one-trip, 0 flags");
    CHECK(shape_of("v[0] = f(v[1]);", "int f(int x) { if (x < 0) return 1; if (x > 9) return 2; return x; }") ==
          "0 loops, 0 one-trip, 0 flags");
}

TEST_CASE("a jump over code that other paths share is a break from a one-trip loop") {
    CHECK(shape_of("if (v[0] == 0) { if (v[1] == 0) return; v[2] = 1; } v[3] = 1;") == "1 loops, 1 one-trip, 0 flags");
    CHECK(shape_of("while (v[0] < 9) { if (v[1] == 0) return; v[0]++; } v[2] = 1;") == "2 loops, 1 one-trip, 1 flags");
}

TEST_CASE("a for-loop counts after the one-trip loop that its continue leaves") {
    const ir::Shader shader = translate_main(
        "for (int i = 0; i < 9; i++) { if (v[i] > 0) { if (v[i] == 3) continue; v[0] = 0; } v[i] = 1; }");
    const auto& trip = find_all(shader, Op::loop).at(0)->blocks[0].instructions;
    const auto inner = std::ranges::find(trip, Op::loop, &ir::Instruction::op);
    REQUIRE(inner != trip.end());
    CHECK(std::ranges::count(inner, trip.end(), Op::iadd, &ir::Instruction::op) == 1);
}

TEST_CASE("hints, precise and coherent reach the IR") {
    const ir::Shader shader = translate_main("[[unroll]] for (int i = 0; i < 4; i++) v[i] = 0;\n"
                                             "[[dont_unroll]] for (int i = 0; i < 4; i++) v[i] = 0;\n"
                                             "[[flatten]] if (v[0] == 0) v[1] = 0;\n"
                                             "precise float p = plain * plain; shown = p; other *= 3.0;",
                                             "buffer C { float plain, other; coherent float shown; };");
    CHECK(find_all(shader, Op::loop).at(0)->hint == ir::Hint::expand);
    CHECK(find_all(shader, Op::loop).at(1)->hint == ir::Hint::keep);
    CHECK(find_all(shader, Op::if_).front()->hint == ir::Hint::none);
    CHECK(find_all(shader, Op::if_).back()->hint == ir::Hint::expand);
    CHECK(find_all(shader, Op::fmul).at(0)->precise);
    CHECK(!find_all(shader, Op::fmul).at(1)->precise);
    const auto stores = find_all(shader, Op::store_buffer);
    CHECK(stores.at(3)->coherent);
    CHECK(!stores.at(4)->coherent);
}

TEST_CASE("a structure from a block compares its booleans as booleans") {
    const ir::Shader shader = translate_main("S s = S(v[0] > 0); v[1] = int(s == stored); v[2] = int(stored != s);",
                                             "struct S { bool on; }; buffer C { S stored; };");
    CHECK(find_all(shader, Op::bxor).size() == 2);
}

TEST_CASE("a large constant table is filled once") {
    const ir::Shader shader =
        translate_main("while (v[0] < 9) v[0] = look_up(v[1]) + look_up(v[2]) + table[v[3]];",
                       "const int table[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19}; "
                       "int look_up(int i) { return table[i]; }");
    CHECK(std::ranges::count(shader.variables, 20, &ir::Variable::size) == 1);
    CHECK(std::ranges::count(shader.body.instructions, Op::store_variable, &ir::Instruction::op) == 20);
}

TEST_CASE("variables keep their names, and code its lines") {
    const ir::Shader shader = translate_main("S s = S(vec2(1), true);\nv[0] = f(int(s.p.y));",
                                             "struct S { vec2 p; bool on; }; int f(int count) { return count * 2; }");
    const auto named = [&](std::string_view name) {
        return std::ranges::find(shader.variables, name, &ir::Variable::name);
    };
    REQUIRE(named("s") != shader.variables.end());
    CHECK(named("s")->element_names == std::vector<std::string>{"s.p.x", "s.p.y", "s.on"});
    CHECK(named("count") != shader.variables.end());
    CHECK(find_all(shader, Op::imul).at(0)->line == SourceLine{0, 3});
    CHECK(find_all(shader, Op::store_buffer).at(0)->line == SourceLine{0, 6});
}

}
}
