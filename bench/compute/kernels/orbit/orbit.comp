#version 450
// Doubles, with a division in each step.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Points { double points[]; };
layout(push_constant) uniform Constants { uint steps; };
void main() {
    precise double x = points[gl_GlobalInvocationID.x], speed = 0;
    for (uint i = 0; i < steps; i++) {
        speed -= 0.01lf * x / (1 + x * x);
        x += speed * (0.5lf - 0.001lf * speed * speed);
    }
    points[gl_GlobalInvocationID.x] = x;
}
