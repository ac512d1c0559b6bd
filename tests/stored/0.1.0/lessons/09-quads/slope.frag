#version 450
layout(location = 0) out vec4 colour;

void main() {
    float height = gl_FragCoord.x * 3;
    float slope = dFdx(height);
    colour = vec4(0.2, slope / 4, 0.6, 1);
}
