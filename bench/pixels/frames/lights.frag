#version 330 core
uniform vec2 resolution;
out vec4 colour;

void main() {
    vec2 at = gl_FragCoord.xy / resolution.y;
    vec3 normal = normalize(vec3(0.4 * sin(19 * at.x + 3 * at.y), 0.4 * cos(23 * at.y), 1));
    vec3 sum = vec3(0.02);
    for (int n = 0; n < 8; ++n) {
        vec3 to_light = vec3(0.22 * n + 0.1, 0.25 + 0.25 * (n % 3), 0.3) - vec3(at, 0);
        vec3 direction = normalize(to_light), halfway = normalize(direction + vec3(0, 0, 1));
        float shine = pow(max(dot(normal, halfway), 1e-3), 30);
        vec3 paint = vec3(0.125 * n, 0.5, 1 - 0.125 * n);
        sum += (paint * max(dot(normal, direction), 0) + shine) / (1 + 20 * dot(to_light, to_light));
    }
    colour = vec4(sqrt(sum / (1 + sum)), 1);
}
