#version 450
// R600 issues up to five instructions as one
// group. The compiler fills the slots with
// work that is independent.
layout(local_size_x = 64) in;
buffer Points { vec4 points[]; };
uniform Light { vec4 place; vec4 colour; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    vec4 point = points[lane];
    vec4 ray = place - point;
    float size = sqrt(abs(point.w));
    vec4 lit = ray * colour + point.wzyx;
    lit = lit * ray.yzwx + 0.125;
    if (ray.y < 0.0)
        lit = lit.zxyw * size;
    points[lane] = lit;
}
