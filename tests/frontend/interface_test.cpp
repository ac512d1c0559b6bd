// The expected offsets are worked out by hand from section 7.6.2.2 of the OpenGL 4.6 specification.
#include "tests/frontend/translated.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::test {
namespace {

// Such as "{a@0 f32, b@16 3/4 f32}": a member's offset, then each count and stride on the way to its scalar.
std::string describe(const Field& field) {
    constexpr std::string_view scalars[] = {"bool", "i32", "u32", "f32"};
    if (field.kind == Field::Kind::scalar)
        return std::string(scalars[static_cast<size_t>(field.scalar)]);
    if (field.kind != Field::Kind::structure)
        return std::format("{}/{} {}", field.count, field.stride, describe(field.children.at(0)));
    std::string text;
    for (const Field& member : field.children)
        text += std::format("{}{}@{} {}", text.empty() ? "" : ", ", member.name, member.offset, describe(member));
    return "{" + text + "}";
}

const Block& block_named(const ir::Shader& shader, std::string_view name) {
    for (const Block& block : shader.interface.blocks)
        if (block.name == name)
            return block;
    throw std::logic_error(std::format("there is no block {}", name));
}

// A loose uniform makes a shader OpenGL's.
std::string layout_of(std::string_view qualifiers, bool opengl) {
    const ir::Shader shader = translate_glsl(std::format(
        "struct S {{ int a; bvec2 b; }};\n{}\n"
        "{} B {{ float f; vec3 v; bool on; float list[2]; mat2 m; layout(row_major) mat2x3 r[2]; S s[2]; uint z; }};\n"
        "void main() {{}}",
        opengl ? "uniform int loose;" : "", qualifiers));
    return describe(block_named(shader, "B").layout);
}

TEST_CASE("blocks are laid out by std140 and std430, declared or by default") {
    const std::string std140 = "{f@0 f32, v@16 3/4 f32, on@28 bool, list@32 2/16 f32, m@64 2/16 2/4 f32, "
                               "r@96 2/48 2/4 3/16 f32, s@192 2/16 {a@0 i32, b@8 2/4 bool}, z@224 u32}";
    const std::string std430 = "{f@0 f32, v@16 3/4 f32, on@28 bool, list@32 2/4 f32, m@40 2/8 2/4 f32, "
                               "r@56 2/24 2/4 3/8 f32, s@104 2/16 {a@0 i32, b@8 2/4 bool}, z@136 u32}";
    for (const bool opengl : {false, true}) {
        CAPTURE(opengl);
        CHECK(layout_of("layout(std140) uniform", opengl) == std140);
        CHECK(layout_of("layout(std140) buffer", opengl) == std140);
        CHECK(layout_of("uniform", opengl) == std140);
        CHECK(layout_of("layout(std430) buffer", opengl) == std430);
        CHECK(layout_of("buffer", opengl) == std430);
        CHECK(layout_of("layout(shared) uniform", opengl) == std140);
    }
    CHECK(layout_of("layout(push_constant) uniform", false) == std430);
}

TEST_CASE("explicit offsets, scalar layout and arrays sized at run time are kept") {
    const ir::Shader shader = translate_glsl("#extension GL_EXT_scalar_block_layout : require\n"
                                             "layout(scalar) buffer A { float x; vec3 points[]; };\n"
                                             "buffer B { layout(offset = 40) uint y; };\nvoid main() {}");
    CHECK(describe(block_named(shader, "A").layout) == "{x@0 f32, points@4 0/12 3/4 f32}");
    CHECK(describe(block_named(shader, "B").layout) == "{y@40 u32}");
}

TEST_CASE("a block has its names, binding and uses") {
    const ir::Shader shader = translate_glsl(R"(
        layout(set = 1, binding = 3) buffer Floats { float unused; float x; } floats;
        layout(set = 1, binding = 3) buffer Words { uint w; };
        layout(binding = 0) buffer Idle { uint idle; };
        buffer Unbound { uint sum; };
        layout(binding = 4) uniform Table { uint entry; } tables[2];
        layout(push_constant) uniform Push { uint n; };
        void main() { floats.x = float(w + tables[1].entry); atomicAdd(sum, 1); })");
    const Block& floats = block_named(shader, "Floats");
    CHECK((floats.instance == "floats" && floats.set == 1 && floats.binding == 3 && floats.has_binding));
    CHECK(floats.member_used == std::vector{false, true});
    CHECK(floats.written);
    CHECK(block_named(shader, "Words").written);
    CHECK(block_named(shader, "Words").instance.empty());
    CHECK((block_named(shader, "Unbound").written && !block_named(shader, "Unbound").has_binding));
    CHECK((!block_named(shader, "Idle").written && block_named(shader, "Idle").has_binding));
    CHECK(block_named(shader, "Table[0]").member_used == std::vector{false});
    CHECK(block_named(shader, "Table[1]").member_used == std::vector{true});
    CHECK(block_named(shader, "Table[1]").instance == "tables[1]");
    CHECK(block_named(shader, "Table[1]").kind == Block::Kind::uniform);
    CHECK(block_named(shader, "Push").kind == Block::Kind::push_constant);
}

TEST_CASE("loose uniforms are one block, with their initialisers") {
    const ir::Shader shader = translate_glsl("uniform bool on = true; uniform vec2 scale = vec2(2, 3); uniform int n;\n"
                                             "uniform sampler2D unused; buffer B { vec2 r; };\n"
                                             "void main() { if (on) r = scale * n; }");
    const Block& block = block_named(shader, "Uniforms");
    CHECK(block.kind == Block::Kind::push_constant);
    CHECK(describe(block.layout) == "{on@0 bool, scale@8 2/4 f32, n@16 i32}");
    CHECK(block.member_has_default == std::vector{true, true, false});
    CHECK(block.defaults == std::vector<uint32_t>{1, 0, std::bit_cast<uint32_t>(2.0F), std::bit_cast<uint32_t>(3.0F)});
}

constexpr std::string_view specialised = R"(#version 450
    layout(constant_id = 1) const int count = 4;
    layout(constant_id = 2) const float scale = 1.5;
    layout(constant_id = 3) const bool on = false;
    layout(local_size_x_id = 7, local_size_y = 2) in;
    shared float tile[count * 2 + (on ? 1 : 0)];
    void main() { tile[0] = scale; })";

TEST_CASE("specialisation constants size arrays and the workgroup") {
    const ir::Shader plain = translate_text("s.comp", specialised);
    CHECK(plain.shared_bytes == 32);
    CHECK(plain.group_size == Extent{1, 2, 1});

    const ir::Shader changed = translate_text(
        "s.comp", specialised, {.constants = {{"count", "0x10"}, {"2", "-2"}, {"on", "True"}, {"7", "48"}}});
    CHECK(changed.shared_bytes == 33 * 4);
    CHECK(changed.group_size == Extent{48, 2, 1});
    const auto& constants = changed.interface.constants;
    CHECK(constants.size() == 4);
    CHECK(std::ranges::count(constants, SpecialisationConstant{"scale", 2, ScalarType::f32, 0xc000'0000}) == 1);
}

TEST_CASE("a bad specialisation is refused") {
    const auto refusal = [](const std::string& name, const std::string& value) {
        return std::string(
            input_error_of([&] { translate_text("s.comp", specialised, {.constants = {{name, value}}}); }).what());
    };
    CHECK(contains(refusal("cuont", "1"), "no specialisation constant 'cuont'; it has count"));
    CHECK(contains(refusal("count", "1.5"), "count takes a 32-bit integer, not '1.5'"));
    CHECK(contains(refusal("count", "3000000000"), "takes a 32-bit integer"));
    CHECK(contains(refusal("on", "2"), "takes true or false"));
    CHECK(contains(refusal("count", "0"), "an array's size must be positive"));
    CHECK(contains(refusal("count", "5000"), "'tile' brings shared memory to 40000 bytes"));
    CHECK(contains(refusal("7", "513"), "not 513 x 2 x 1"));
    CHECK(contains(refusal("7", "0"), "not 0 x 2 x 1"));
}

}
}
