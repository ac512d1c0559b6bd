#version 450
// Loops that would never end for a pixel that went on after its discard.
layout(location = 0) out vec4 colour;
layout(push_constant) uniform Push { int stride; };

void main() {
    int x = int(gl_FragCoord.x);
    if (x == 0)
        discard;
    float sum = 0;
    for (int left = 12; left > 0; left -= x)
        sum++;
    while (x == 3)
        discard;
    if (stride == 0)
        discard;
    for (int i = 0; i < 2; i += stride)
        sum += dFdx(gl_FragCoord.x * 100);
    colour = vec4(sum);
}
