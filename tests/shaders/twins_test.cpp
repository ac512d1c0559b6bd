// The functions in twins/ are GLSL and C++ at once, so the host's compiler supplies what they should return.
#include "tests/shaders/every_way.hpp"

#include <random>

namespace lanewise::test {
namespace {

using uint = uint32_t;

struct Twin {
    std::string_view file;
    std::string_view name;
    uint (*function)(uint, uint);
};

std::vector<Twin> twins;

#define INOUT(type) type&
#define TWIN(name)                                                                                                     \
    uint name(uint a, uint b);                                                                                         \
    const Twin name##_is_listed = twins.emplace_back(Twin{__FILE__, #name, name});                                     \
    uint name(uint a, uint b)

#include "tests/shaders/twins/arrays.glsl"
#include "tests/shaders/twins/booleans.glsl"
#include "tests/shaders/twins/branches.glsl"
#include "tests/shaders/twins/functions.glsl"
#include "tests/shaders/twins/loops.glsl"

constexpr uint32_t groups = 24;
constexpr uint32_t group_size = 80; // a full wave and part of another

constexpr std::string_view caller = R"(
layout(binding = 0) readonly buffer Inputs { uvec2 inputs[]; };
layout(binding = 1) writeonly buffer Results { uvec4 results[]; };

void main() {
    uvec2 own = inputs[gl_GlobalInvocationID.x], same = inputs[gl_WorkGroupID.x];
    results[gl_GlobalInvocationID.x] =
        uvec4(TESTED(own.x, own.y), TESTED(same.x, own.y), TESTED(own.x, same.y), TESTED(same.x, same.y));
})";

std::string shader_of(const Twin& twin) {
    const std::string_view file = twin.file.substr(twin.file.rfind("tests/"));
    return std::format("#version 450\nlayout(local_size_x = {}) in;\n#define TWIN(name) uint name(uint a, uint b)\n"
                       "#define INOUT(type) inout type\n#define TESTED {}\n#include \"{}\"\n{}",
                       group_size, twin.name, source_path(file), caller);
}

TEST_CASE("shaders agree with their C++ twins, for each mix of uniform and divergent arguments") {
    std::mt19937 random(1);
    std::vector<uint32_t> inputs(size_t{2} * groups * group_size);
    for (uint32_t& input : inputs)
        input = random() % 512;
    for (const Twin& twin : twins) {
        CAPTURE(twin.name);
        std::vector<uint32_t> expected;
        for (size_t i = 0; i < inputs.size() / 2; ++i)
            for (const size_t b : {i, i / group_size})
                for (const size_t a : {i, i / group_size})
                    expected.push_back(twin.function(inputs[2 * a], inputs[2 * b + 1]));
        check_every_way({shader_of(twin), groups, inputs, expected});
    }
}

}
}
