#version 330 core
uniform sampler2D bricks;
in vec4 tint;
out vec4 colour;

void main() {
    if (length(fract(gl_FragCoord.xy / 37 + 5 * tint.xy) - 0.5) < 0.3)
        discard;
    colour = tint * texture(bricks, gl_FragCoord.xy / 200);
}
