struct Hit { vec2 uv; float distances[2]; };

void accumulate(float amount, out highp float total, out vec2[2] pair) { total += amount; pair[1].y += amount; }

float return_if_negative(float x) { if (x < 0.0) return x; }

#define REPEAT(counter) for (float counter; counter < 3.0; counter++)

void mainImage(out vec4 colour, in vec2 position) {
    float half_pixel = position.x;
    REPEAT(i) REPEAT(j) colour.x += half_pixel;
    for (int i = 0; i < 3; i++) {
        Hit hit, hits[2];
        float[2] pair, other = float[2](1.0, 2.0);
        struct Local { int count; } local;
        switch (i) { default: mat2 matrix; matrix[1][1] += half_pixel; colour.y += matrix[1][1]; }
        hit.uv.y += half_pixel;
        hits[i % 2].distances[1] += half_pixel;
        pair[0] += other[0];
        colour.y += hit.uv.y + hits[0].distances[1] + hits[1].distances[1] + pair[0] + float(++local.count);
    }
    for (int i = 0; i < 3; i++) {
        float total = 7.0;
        vec2 pair[2];
        accumulate(half_pixel, total, pair);
        colour.z += total + pair[1].y + return_if_negative(half_pixel);
    }
}
