#version 400 core
// Tints the texture by the mip level that is sampled. That level comes from the differences across each 2x2 quad, so a
// triangle's edge needs helper lanes. See it go wrong with `--without execution-modes`.
uniform sampler2D bricks;
in vec2 uv;
out vec4 colour;

void main() {
    float level = textureQueryLod(bricks, uv).x;
    vec3 tint = 0.55 + 0.45 * cos(1.1 * level + vec3(0, 2.1, 4.2));
    colour = vec4(tint * (0.35 + texture(bricks, uv).g), 1);
}
