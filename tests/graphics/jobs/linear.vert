#version 400
// A triangle that reaches far past the view and the far plane, so that it is clipped.
noperspective out vec2 place;
out vec3 ray;

void main() {
    place = vec2[](vec2(-2, -1.5), vec2(90, -3), vec2(-1.5, 4))[gl_VertexID];
    gl_Position = vec4(place, gl_VertexID == 1 ? 3 : 0, 1) * (1 + 2 * gl_VertexID);
    ray = gl_Position.xyw;
}
