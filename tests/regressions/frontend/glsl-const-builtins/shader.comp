#version 310 es
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Result { float result[SIZE]; };
const mat2 m = mat2(1, 2, 3, 4);
const float area = determinant(m), twice = 2.0 * area;
const mat2 squared = matrixCompMult(transpose(m), m);
const int count = 2;
float root = sqrt(uintBitsToFloat(0x40800000u));
void main() {
    const float derived[count] = float[](twice + sinh(0.0), float(bitCount(7)));
    result = float[](area, derived[0], derived[1], squared[0][1], root);
}
