#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const float gain = 1;
layout(constant_id = 1) const float offset = gain;
layout(constant_id = 2) const int width = 1;
const int area = width * width;
layout(constant_id = 3) const int limit = area + 1;
layout(constant_id = 4) const int spare = area + 2;
layout(binding = 0) buffer Result { float result[]; };
void main() { result[0] = gain; result[1] = offset; result[2] = limit; result[3] = spare; }
