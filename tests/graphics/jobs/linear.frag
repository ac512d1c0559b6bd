#version 400
// Each input says where on the screen it was interpolated. That must be the pixel's own place.
noperspective in vec2 place;
in vec3 ray;
uniform vec2 resolution;
out vec4 errors;

void main() {
    vec2 own = 2 * gl_FragCoord.xy / resolution - 1, offset = vec2(0.25, -0.375);
    errors = vec4(distance(place, own), distance(ray.xy / ray.z, own), ray.z * gl_FragCoord.w - 1,
                  distance(interpolateAtOffset(place, offset), own + 2 * offset / resolution));
}
