#include "tests/frontend/translated.hpp"

#include <algorithm>

namespace lanewise::test {
namespace {

constexpr std::string_view three_stages = R"(
struct Corner { float4 position : SV_POSITION; };
Corner helper() { return (Corner)0; }
Corner place() { return helper(); }
void shade(Corner corner, out float4 colour : SV_Target0) { colour = corner.position; }
#define THREADS [numthreads(4, 2, 1)]
THREADS void count() {}
)";

void check_refusal(std::string_view text, std::string_view cause, const compiler::FrontendOptions& options = {}) {
    const InputError error = input_error_of([&] { translate_text("s.hlsl", text, options); });
    CHECK_MESSAGE(std::string_view(error.what()).contains(cause), error.what());
}

TEST_CASE("an HLSL entry point tells its stage, and a stage its entry point") {
    CHECK(translate_text("s.hlsl", three_stages, {.entry = "place"}).stage == Stage::vertex);
    CHECK(translate_text("s.hlsl", three_stages, {.entry = "shade"}).stage == Stage::fragment);
    CHECK(translate_text("s.hlsl", three_stages, {.entry = "count"}).stage == Stage::compute);
    CHECK(translate_text("s.comp.hlsl", three_stages).group_size == Extent{4, 2, 1});
    CHECK(translate_text("s.frag", three_stages).interface.outputs.size() == 1);
    check_refusal(three_stages, "choose one: place, shade, count");
    check_refusal(three_stages, "no entry point 'other'; it has place, shade, count", {.entry = "other"});
    check_refusal("", "no entry point 'main'");
    check_refusal("} ) [", "expected a declaration, found '}'");
    check_refusal("ByteAddressBuffer b; float4 main() : SV_Target { return b.Load(); }", "too few arguments");
    check_refusal("[maxvertexcount(3)] void main() {}", "geometry");
}

TEST_CASE("an error in HLSL has its line") {
    const InputError error =
        input_error_of([] { translate_text("s.hlsl", "[numthreads(1, 1, 1)]\nvoid main() {\nx = 1; }"); });
    CHECK(error.where().line == 3);
}

TEST_CASE("resources that cannot be followed are refused") {
    check_refusal(R"(Texture2D a, b; RWStructuredBuffer<float4> sum;
        [numthreads(1, 1, 1)] void main() { Texture2D t = a; for (int i = 0; i < 2; ++i) { sum[0] += t[int2(0, 0)]; t = b; } })",
                  "and then puts another there");
    check_refusal(R"(RWStructuredBuffer<float> a;
        RWStructuredBuffer<float> get() { return a; }
        [numthreads(1, 1, 1)] void main() { a[0] = get()[3]; })",
                  "a buffer cannot be copied");
}

TEST_CASE("lines come from debug information too") {
    const ir::Shader shader = translate_file(source_files("tests/shaders/jobs", "rare_forms.spvasm").at(0));
    const SourceLine line = find_all(shader, ir::Op::store_buffer).at(0)->line;
    CHECK(shader.files.at(line.file) == "rare.slang");
    CHECK(line.line == 32);
}

TEST_CASE("an invariant output makes the arithmetic precise") {
    for (const bool is_invariant : {false, true}) {
        const ir::Shader shader =
            translate_text("s.vert", std::format("{} attribute vec4 v; void main() {{ gl_Position = v * v; }}",
                                                 is_invariant ? "#version 120\ninvariant gl_Position;" : ""));
        CHECK(find_all(shader, ir::Op::fmul).at(0)->precise == is_invariant);
    }
}

}
}
