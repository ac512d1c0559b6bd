#version 450
#extension GL_EXT_control_flow_attributes : enable
layout(location = 0) out vec4 colour;

// Shows the slope of `height`, in a stripe.
void main() {
    float x = gl_FragCoord.x;
    colour = vec4(0, 0, 0.3, 1);
    float height = x * x;
    float slope = dFdx(height);
    [[dont_flatten]] if (x > 3 && x < 13) {
        colour.g = slope / 32;
    }
}
