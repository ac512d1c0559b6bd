#include "bench/compiler/long_shaders.hpp"

#include "support/format.hpp"

#include <format>

namespace lanewise::bench {

std::string LongShader::source(unsigned statements) const {
    constexpr unsigned constant_count = 4096; // glslang's time is quadratic in the number of distinct constants
    std::string body;
    for (unsigned i = 0; i < statements; ++i)
        body += format_dynamic(statement, i % constant_count) + '\n';
    return std::format("#version 450\nlayout(local_size_x = 64) in;\n"
                       "layout(binding = 0) readonly buffer Inputs {{ uint inputs[]; }};\n"
                       "layout(binding = 1) buffer Outputs {{ uint outputs[]; }};\n"
                       "uint mix(uint a, uint b) {{ if (a == b) return 1u; return a * 5u ^ b >> 3; }}\n"
                       "void main() {{\nuint id = gl_GlobalInvocationID.x, x = inputs[id], y = id, z = 1u;\n"
                       "{}{}{}outputs[id] = x + y + z;\n}}\n",
                       before, body, after);
}

const std::vector<LongShader>& long_shaders() {
    static const std::vector<LongShader> shaders{
        {"arithmetic", "x = x * y + {0}u; y = (y ^ z) + (x >> 7); z += x & y;"},
        {"memory", "x += inputs[id + {0}u] ^ y; outputs[id * 3u + {0}u] = x; y += inputs[{0}];"},
        {"branches", "if (x % 4u == {0}u % 4u) {{ y += inputs[x & 255u]; }} else {{ outputs[y & 255u] = z; }} x += y;"},
        {"loops", "for (uint i = 0u; i < inputs[{0}]; i++) {{ x = x * y + i; if (x == {0}u) break; }} y += x;"},
        {"calls", "x = mix(x, y + {0}u); y = mix(y, x);"},
        {"one loop", "x = x * y + {0}u; if (x < y) break; y = y + (x >> 7);", "for (; z < inputs[0]; z++) {\n", "}\n"},
    };
    return shaders;
}

}
