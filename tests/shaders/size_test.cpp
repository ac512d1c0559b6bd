// Shaders too large for a branch's reach or for the registers.
#include "tests/shaders/every_way.hpp"

#include <format>

namespace lanewise::test {
namespace {

constexpr uint32_t lanes = 64;

Computation with_body(const std::string& body, uint32_t inputs) {
    Computation computation{std::format("#version 450\nlayout(local_size_x = 64) in;\n"
                                        "layout(binding = 0) readonly buffer Inputs {{ uint inputs[]; }};\n"
                                        "layout(binding = 1) buffer Results {{ uint results[]; }};\n"
                                        "void main() {{\nuint x = gl_LocalInvocationID.x;\n{}"
                                        "results[gl_LocalInvocationID.x] = x;\n}}\n",
                                        body)};
    for (uint32_t i = 0; i < inputs; ++i)
        computation.inputs.push_back(i * i + 3);
    return computation;
}

}

TEST_CASE("branches cross a quarter of a megabyte of code, forwards and backwards") {
    constexpr uint32_t rounds = 9000;
    constexpr uint32_t constant_count = 256; // glslang's time is quadratic in the number of distinct constants
    std::string body = "for (uint trip = 0u; trip < inputs[0]; trip++) {\nif (x % 3u == trip) continue;\n";
    for (uint32_t i = 0; i < rounds; ++i)
        body += std::format("x = (x ^ {}u) + (x >> 3 | {}u);\n", 0x12345 + i % constant_count,
                            0x54321 + i % constant_count);
    Computation computation = with_body(body + "}\n", 1);
    for (uint32_t lane = 0; lane < lanes; ++lane) {
        uint32_t x = lane;
        for (uint32_t trip = 0; trip < computation.inputs[0]; ++trip)
            for (uint32_t i = 0, count = x % 3 == trip ? 0 : rounds; i < count; ++i)
                x = (x ^ (0x12345 + i % constant_count)) + (x >> 3 | (0x54321 + i % constant_count));
        computation.expected.push_back(x);
    }
    check_every_way(computation);
}

TEST_CASE("thousands of values are live at once, uniform or not") {
    constexpr uint32_t count = 1500;
    std::string body = "uint u0 = inputs[0], v0 = x;\n";
    for (uint32_t i = 1; i < count; ++i)
        body += std::format("uint u{0} = u{1} * 3u ^ {0}u, v{0} = v{1} * 5u ^ u{0};\n", i, i - 1);
    for (uint32_t i = count; i-- > 0;)
        body += std::format("x = (x * 7u ^ u{0}) + v{0};\n", i);
    Computation computation = with_body(body, 1);
    for (uint32_t lane = 0; lane < lanes; ++lane) {
        std::vector<uint32_t> u{computation.inputs[0]}, v{lane};
        for (uint32_t i = 1; i < count; ++i) {
            u.push_back(u.back() * 3 ^ i);
            v.push_back(v.back() * 5 ^ u.back());
        }
        uint32_t x = lane;
        for (uint32_t i = count; i-- > 0;)
            x = (x * 7 ^ u[i]) + v[i];
        computation.expected.push_back(x);
    }
    check_every_way(computation);
}

}
