#version 330 core
// Cuts holes, and then takes derivatives beside them. A discarded pixel's lane stays on as a helper, so its neighbours
// still get a smooth rim and the right mip level.
uniform sampler2D bricks;
uniform vec2 resolution;
out vec4 colour;

void main() {
    vec2 p = gl_FragCoord.xy / resolution.y;
    float to_hole = length(fract(4.0 * p + vec2(0.33, 0.5)) - 0.5) - 0.12 - 0.18 * p.x;
    if (to_hole < 0.0)
        discard;
    float pixels = to_hole / length(vec2(dFdx(to_hole), dFdy(to_hole)));
    vec3 wall = texture(bricks, p * (2.0 + 3.0 * p.y)).rgb;
    colour = vec4(mix(vec3(1, 0.9, 0.5), wall, smoothstep(1.0, 3.0, pixels)), 1);
}
