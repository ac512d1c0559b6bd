float sample_volume(sampler3D volume, float depth) { return texture(volume, vec3(0.5, 0.5, depth)).x; }
void mainImage(out vec4 colour, in vec2 position) {
    colour = vec4(sample_volume(iChannel2, 0.25), sample_volume(iChannel2, 0.75), texture(iChannel0, position).x, 1);
}
