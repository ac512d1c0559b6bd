#version 430
// Loose uniforms, blocks with no binding or layout, and atomic counters.
layout(local_size_x = 3) in;

struct Light { vec3 colour; bool on; };
uniform Light lights[3];
uniform float gain = 2.0;
uniform float bias = 100.0;
uniform Settings { bool halve; float offsets[3]; };
buffer Results { vec4 results[]; };
layout(binding = 1, offset = 4) uniform atomic_uint up;
layout(binding = 1) uniform atomic_uint down;

float start = gain * 10.0;

void main() {
    uint lane = gl_LocalInvocationID.x;
    vec3 colour = lights[lane].on ? lights[lane].colour * gain + bias : vec3(start);
    results[lane] = vec4(halve ? colour / 2.0 : colour, offsets[lane]);
    atomicCounterIncrement(up);
    if (lane == 2)
        results[3].xy = vec2(atomicCounterDecrement(down), atomicCounter(down));
}
