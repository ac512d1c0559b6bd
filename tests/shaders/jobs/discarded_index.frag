#version 450
// Only the discard keeps the index in range, and a loop follows it.
layout(location = 0) out float colour;
layout(push_constant) uniform Params { int trips; };
void main() {
    float table[12];
    for (int k = 0; k < 12; k++)
        table[k] = float(k * trips);
    int i = int(gl_FragCoord.x) * 9;
    if (i > 11)
        discard;
    colour = table[i];
    for (int k = 0; k < trips; k++)
        colour += 1.0;
}
