// Files as people have them, and what is said about those that cannot be used.
#include "tests/frontend/translated.hpp"

#include <algorithm>

namespace lanewise::test {
namespace {

void check_refusal(const InputError& error, unsigned line, std::string_view cause) {
    CAPTURE(render(error));
    CHECK(error.where().line == line);
    CHECK(contains(error.what(), cause));
}

std::string repeated(std::string_view text, size_t count) {
    std::string all;
    for (size_t i = 0; i < count; ++i)
        all += text;
    return all;
}

constexpr std::string_view assembly = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" ; OpNop in a comment
OpExecutionMode %main LocalSize 8 1 1
OpName %main "one
OpNop in a string"
%void = OpTypeVoid
%int = OpTypeInt 32 1
%one = OpConstant %int 1
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%start = OpLabel
%sum = OpIAdd %int %one %one
OpReturn
OpFunctionEnd
)";

std::string edited(std::string_view from, std::string_view to, std::string_view text = assembly) {
    return std::string(text).replace(text.find(from), from.size(), to);
}

InputError refusal_of(std::string_view name, std::string_view text, const compiler::FrontendOptions& options = {}) {
    return input_error_of([&] { translate_text(name, text, options); });
}

TEST_CASE("a decoration, execution mode or width that is not implemented is rejected by name") {
    const auto check_annotation = [](std::string_view preamble, std::string_view from, std::string_view to,
                                     std::string_view cause) {
        const std::string module = edited("OpMemoryModel", std::format("{} OpMemoryModel", preamble), edited(from, to));
        CHECK(contains(refusal_of("a.spvasm", module).what(), cause));
    };
    check_annotation("OpExtension \"SPV_AMD_shader_explicit_vertex_parameter\"", "%void =",
                     "OpDecorate %sum ExplicitInterpAMD %void =", "the decoration ExplicitInterpAMD is not supported");
    check_annotation("OpCapability Tessellation", "%void =",
                     "OpDecorate %input Patch %float = OpTypeFloat 32 "
                     "%pointer = OpTypePointer Input %float %input = OpVariable %pointer Input %void =",
                     "the decoration Patch is not supported");
    check_annotation("OpCapability RoundingModeRTZ OpExtension \"SPV_KHR_float_controls\"", "OpName %main",
                     "OpExecutionMode %main RoundingModeRTZ 32 OpName %main",
                     "the execution mode RoundingModeRTZ is not supported");
    check_annotation("OpCapability Int64", "%void =",
                     "OpDecorate %size BuiltIn WorkgroupSize %long = OpTypeInt 64 0 %long3 = OpTypeVector %long 3 "
                     "%two = OpConstant %long 2 %size = OpConstantComposite %long3 %two %two %two %void =",
                     "the built-in WorkgroupSize is not supported with 64-bit components");
    check_annotation(
        "OpCapability Int64", "%signature =",
        "%long = OpTypeInt 64 0 %length = OpConstant %long 4294967297 %array = OpTypeArray %int %length %signature =",
        "must fit in 32 bits");
}

TEST_CASE("a Shadertoy channel that no job gives has the dimension that its lookups need") {
    using enum ImageBinding::Dimension;
    constexpr std::string_view source = R"(void mainImage(out vec4 colour, in vec2 position) {
    colour = texture(iChannel1, vec3(position, 1));
    colour += texelFetch(iChannel3, ivec3(0), 0) + texture(iChannel0, position);
})";
    const std::vector<ImageBinding> images = translate_text("a.frag", source).interface.images;
    const auto get_dimension = [&](std::string_view name) {
        return std::ranges::find(images, name, &ImageBinding::name)->dimension;
    };
    CHECK(get_dimension("iChannel0") == two);
    CHECK(get_dimension("iChannel1") == cube);
    CHECK(get_dimension("iChannel3") == three);
    check_refusal(refusal_of("a.frag", source, {.channel_dimensions = {two, two}}), 2, "`kind: cube` or `kind: 3d`");
}

TEST_CASE("a Shadertoy shader's includes and line numbers are those of its own file") {
    const ScratchFolder directory;
    directory.write("common.glsl", "float get_level() { for (float i; i < 2.; i++) {} return 1.; }\n");
    const std::string source =
        "#include \"common.glsl\"\nvoid mainImage(out vec4 o, vec2 u) {\n    o += get_level() * LEVEL;\n}";
    const std::string path = directory.write("a.frag", source);
    const ir::Shader shader = translate_file(path, {.defines = {"LEVEL=2."}});
    CHECK(find_all(shader, ir::Op::fmul).at(0)->line.line == 3);
    CHECK(std::ranges::none_of(shader.source_variables,
                               [](const auto& variable) { return variable.type.name.contains("zero"); }));
    const InputError error = input_error_of([&] { translate_file(path); });
    check_refusal(error, 3, "'LEVEL': undeclared identifier");
    CHECK(error.where().file == path);
}

TEST_CASE("a GLSL error has its file, line, column and cause") {
    const InputError error = refusal_of_glsl("void main() {\n    int x = y + 1;\n}");
    check_refusal(error, 3, "'y': undeclared identifier");
    CHECK(error.where().column == 13);
    CHECK(error.where().file.ends_with("shader.comp"));
    check_refusal(refusal_of_glsl("void main() {\nint x = 1\n}"), 4, "syntax error");
    check_refusal(refusal_of_glsl("float größe;"), 2, "a non-ASCII character");
    check_refusal(refusal_of_glsl("void helper() {}"), 0, "has no main function");
    check_refusal(refusal_of_glsl("void f();\nvoid main() { f(); }"), 0, "No function definition (body) found: f(");
    check_refusal(refusal_of("empty.comp", ""), 0, "has no main function");
    CHECK(refusal_of("a:1: b.comp", "#version 450\nnonsense").where().line == 2);
}

TEST_CASE("the error comes from the dialect that the shader is written in") {
    check_refusal(refusal_of_glsl("uniform int n;\nvoid main() { m = n; }"), 3, "'m': undeclared");
    check_refusal(refusal_of_glsl("layout(push_constant) uniform P { int n; };\nvoid main() { m = n; }"), 3, "'m'");
}

TEST_CASE("GLSL is read as people save it") {
    CHECK(translate_text("My Shader.COMP", "\xef\xbb\xbf#version 450\r\nlayout(local_size_x = 5) in;\r\nvoid main() {}")
              .group_size[0] == 5);
    CHECK(translate_text("old.comp", "#version 330\n#extension GL_ARB_compute_shader : require\n"
                                     "layout(local_size_z = 2) in;\nvoid main() {}")
              .group_size[2] == 2);
    CHECK(translate_text("es.glsl", "#version 310 es\nlayout(local_size_y = 3) in;\nuniform int n;\nvoid main() {}")
              .group_size[1] == 3);
}

TEST_CASE("macros and includes") {
    const ScratchFolder folder;
    const ScratchFolder library;
    library.write("far.glsl", "shared int far[SIZE];\nvoid touch() {\nfar[0] = near;\n}");
    folder.write("near.glsl", "#ifndef GONE\nconst int near = ON;\n#endif\n#include <far.glsl>");
    const std::string path = folder.write("s.comp", "#version 450\n#include \"near.glsl\"\nvoid main() { touch(); }");
    const ir::Shader shader = translate_file(
        path, {.defines = {"SIZE=2+3", "ON", "GONE"}, .undefines = {"GONE"}, .include_folders = {library.path("")}});
    CHECK(shader.shared_bytes == 20);
    const SourceLine line = find_all(shader, ir::Op::store_shared).at(0)->line;
    CHECK(shader.files.at(0) == path);
    CHECK((shader.files.at(line.file).ends_with("far.glsl") && line.line == 3));

    const InputError missing = input_error_of([&] { translate_file(path, {.defines = {"ON"}}); });
    check_refusal(missing, 4, "far.glsl");
    CHECK(missing.where().file.ends_with("near.glsl"));
    check_refusal(refusal_of("self.comp", "#version 450\n#include \"self.comp\""), 1, "#version");
    folder.write("near.glsl", "#include \"near.glsl\"\n");
    check_refusal(input_error_of([&] { translate_file(path); }), 0, "does this one include itself?");
    check_refusal(refusal_of_glsl("void main() {}", {.defines = {"A\nB"}}), 0, "must fit on one line");
}

TEST_CASE("#pragma once may have any blanks, and does not count in a comment") {
    const ScratchFolder folder;
    const std::string path =
        folder.write("s.comp", "#version 450\n#include \"f.glsl\"\n#include \"f.glsl\"\nvoid main() {}");
    folder.write("f.glsl", "#  pragma\tonce\nvoid f() {}");
    CHECK_NOTHROW(translate_file(path));
    folder.write("f.glsl", "/*\n#pragma once\n*/\nvoid f() {}");
    check_refusal(input_error_of([&] { translate_file(path); }), 4, "already has a body");
}

TEST_CASE("what glslang leaves out of its SPIR-V is read from the source") {
    const ir::Shader glsl = translate_glsl("#define AT(n) layout(binding = n)\n"
                                           "struct Flags { bool a, b[2]; uint c; };\n"
                                           "AT(0) buffer First { Flags flags; } first[1];\n"
                                           "const int binding = 0;\n"
                                           "buffer Second { bvec2 pair; int v[binding + 1]; };\n"
                                           "void main() { first[0].flags.c = v[0]; }");
    const std::vector<Block>& blocks = glsl.interface.blocks;
    REQUIRE(blocks.size() == 2);
    const Block &first = blocks[blocks[0].name == "Second"], &second = blocks[blocks[0].name != "Second"];
    CHECK((first.has_binding && !second.has_binding));
    const std::vector<Field>& flags = first.layout.children.at(0).children;
    CHECK((flags.at(0).scalar == ScalarType::boolean && flags.at(1).children.at(0).scalar == ScalarType::boolean));
    CHECK(flags.at(2).scalar == ScalarType::u32);
    CHECK(second.layout.children.at(0).children.at(0).scalar == ScalarType::boolean);

    const ir::Shader hlsl = translate_text("s.hlsl", "typedef bool Flag;\n"
                                                     "cbuffer C : register(b3) { Flag on; }\n"
                                                     "RWStructuredBuffer<int> a, b : register(u0);\n"
                                                     "[[vk::binding(0, 1)]] RWStructuredBuffer<int> c;\n"
                                                     "[numthreads(1, 1, 1)] void main() { a[0] = b[0] + c[0] + on; }");
    REQUIRE(hlsl.interface.blocks.size() == 4);
    for (const Block& block : hlsl.interface.blocks) {
        CHECK(block.has_binding == (block.name != "a"));
        CHECK((block.layout.children.at(0).scalar == ScalarType::boolean) == (block.name == "C"));
    }
}

TEST_CASE("SPIR-V is read as text, and as a binary in either byte order") {
    CHECK(find_all(translate_text("s.spvasm", assembly), ir::Op::iadd).at(0)->line.line == 13);
    const ScratchFolder folder;
    const std::vector<uint32_t> words = compiler::load_spirv(folder.write("s.spvasm", assembly), {}).words;
    std::string bytes(reinterpret_cast<const char*>(words.data()), words.size() * 4);
    CHECK(translate_text("little.spv", bytes).group_size[0] == 8);
    check_refusal(refusal_of("cut.spv", bytes.substr(0, bytes.size() - 8)), 0, "invalid SPIR-V");
    check_refusal(refusal_of("cut.spv", bytes.substr(0, 4)), 0, "invalid SPIR-V");
    for (auto word = bytes.begin(); word != bytes.end(); word += 4)
        std::reverse(word, word + 4);
    CHECK(translate_text("big.spv", bytes).group_size[0] == 8);
    check_refusal(refusal_of("text.spv", assembly), 0, "name it .spvasm");
    check_refusal(refusal_of("empty.spv", ""), 0, "not a SPIR-V binary");
}

TEST_CASE("SPIR-V is validated, and a fault in its text has a line") {
    check_refusal(refusal_of("s.spvasm", edited("OpIAdd", "OpIAd")), 13, "OpIAd");
    check_refusal(refusal_of("s.spvasm", edited("OpIAdd", "OpFAdd")), 13, "invalid SPIR-V");
    check_refusal(refusal_of("s.spvasm", edited("OpIAdd %int %one %one", "OpFunctionCall %void %main")), 11,
                  "invalid SPIR-V");
    check_refusal(refusal_of("s.spvasm", "OpCapability Int64Atomics\n" + std::string(assembly)), 1,
                  "the capability Int64Atomics is not supported");
}

TEST_CASE("types are checked where the validator may not") {
    const std::string header = "; Version: 1.6\nOpCapability DotProduct\nOpCapability DotProductInput4x8BitPacked\n"
                               "OpCapability GroupNonUniformVote\nOpCapability GroupNonUniformClustered\n";
    const std::string module =
        header + edited("%signature =", "%bool = OpTypeBool %three = OpConstant %int 3 %signature =");
    for (const char* wrong :
         {"OpSDot %bool %one %one PackedVectorFormat4x8Bit", "OpGroupNonUniformAll %bool %three %one",
          "OpGroupNonUniformIAdd %int %three ClusteredReduce %one"})
        check_refusal(refusal_of("s.spvasm", edited("OpIAdd %int %one %one", wrong, module)), 18, "invalid SPIR-V");
}

TEST_CASE("an entry point is chosen by name") {
    const std::string two = edited("OpExecutionMode", "OpEntryPoint GLCompute %main \"other\"\nOpExecutionMode");
    CHECK(translate_text("s.spvasm", two, {.entry = "other"}).group_size[0] == 8);
    check_refusal(refusal_of("s.spvasm", two), 0, "choose one: main, other");
    check_refusal(refusal_of("s.spvasm", two, {.entry = "third"}), 0, "no entry point 'third'; it has main, other");
}

TEST_CASE("what is unsupported is refused by name, at its line") {
    const auto refusal = [](std::string_view declarations, std::string_view statement) {
        return refusal_of_glsl(
            std::format("{}\nbuffer B {{ uint v; }};\nvoid main() {{\n{}\n}}", declarations, statement));
    };
    check_refusal(
        refusal(
            "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R { uint r; }; shared R at;",
            "v = at.r;"),
        6, "buffer references");
    check_refusal(refusal("shared uint big[8193];", "big[v] = 1;"), 5, "32772 bytes, over the limit of 32768");
    check_refusal(refusal("layout(local_size_y = 17) in;", ""), 0, "not 64 x 17 x 1");
    check_refusal(refusal_of("s.geom", ""), 0, "geometry shaders are not supported");
}

TEST_CASE("input past a limit is refused") {
    const auto refusal = [](const std::string& functions, const std::string& statements) {
        return refusal_of_glsl("buffer B { int v; }; " + functions + "void main() { " + statements + " }");
    };
    check_refusal(refusal("", "int big[65537]; big[v] = 1;"), 2, "more scalars than the limit of 65536");
    CHECK_NOTHROW(translate_glsl("buffer B { int v; }; void main() { v = v" + repeated(" + v", 50'000) + "; }"));
    check_refusal(refusal("", repeated("if (v > 0) ", 501) + "v = 0;"), 2, "nested deeper than the limit of 500");
    check_refusal(refusal("", "v = " + repeated("(", 20'000)), 2, "nested too deeply");
    CHECK_NOTHROW(translate_glsl("buffer B { int v; }; void main() { " + repeated("if (v > 0) ", 499) + "v = 0; }"));
    std::string doubling = "void f0() { v++; }";
    for (int i = 1; i <= 40; ++i)
        doubling += std::format("void f{0}() {{ f{1}(); f{1}(); }}", i, i - 1);
    check_refusal(refusal(doubling, "f40();"), 2, "more scalar operations than the limit of 1000000");
}

}
}
