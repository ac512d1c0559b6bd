#version 430 core
in vec4 smooth_colour;

flat in int number;

layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 facts;

void main() {
    colour = smooth_colour;
    facts = vec4( gl_FragCoord.z, number, gl_FrontFacing ? gl_PrimitiveID + 1 : -1, 0.1 * min(gl_FragCoord.w, 5.0));
}
