// A ray marcher, as Shadertoy has them. Rays that graze a surface take many steps, and keep their whole wave waiting.

float scene(vec3 p) {
    float ball = length(p - vec3(0.0, 0.75 + 0.2 * sin(iTime), 0.0)) - 0.55;
    float ring = length(vec2(length(p.xz) - 1.0, p.y - 0.3)) - 0.18;
    return min(p.y, min(ball, ring));
}

float march(vec3 from, vec3 direction) {
    float travelled = 0.02;
    for (int i = 0; i < 96 && travelled < 20.0; i++) {
        float gap = scene(from + travelled * direction);
        if (gap < 0.001)
            break;
        travelled += gap;
    }
    return travelled;
}

vec3 normal_at(vec3 p) {
    vec2 e = vec2(0.002, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 screen = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec3 eye = vec3(0.0, 1.6, 3.2);
    vec3 ray = normalize(vec3(screen.x, screen.y - 0.75, -2.2));
    vec3 sky = mix(vec3(0.75, 0.8, 0.9), vec3(0.25, 0.45, 0.85), clamp(4.0 * ray.y, 0.0, 1.0));
    vec3 colour = sky;

    float travelled = march(eye, ray);
    if (travelled < 20.0) {
        vec3 p = eye + travelled * ray;
        vec3 normal = normal_at(p);
        vec3 sun = normalize(vec3(0.7, 0.8, 0.4));
        float lit = march(p + 0.01 * normal, sun) < 20.0 ? 0.0 : max(dot(normal, sun), 0.0);
        vec3 paint = p.y < 0.01 ? vec3(0.45) : length(p.xz) < 0.7 ? vec3(0.8, 0.2, 0.1) : vec3(0.9, 0.65, 0.15);
        colour = mix(sky, paint * (lit + 0.25 * sky * (0.6 + 0.4 * normal.y)), exp(-0.012 * travelled * travelled));
    }
    fragColor = vec4(sqrt(colour), 1.0);
}
