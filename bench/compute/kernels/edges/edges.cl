// Bytes: a Sobel filter.
kernel void edges(global const uchar *image, global uchar *sizes, uint width) {
    uint at = get_global_id(1) * width + get_global_id(0);
    global const uchar *top = image + at, *middle = top + width, *bottom = middle + width;
    int across = top[2] + 2 * middle[2] + bottom[2] - top[0] - 2 * middle[0] - bottom[0];
    int down = bottom[0] + 2 * bottom[1] + bottom[2] - top[0] - 2 * top[1] - top[2];
    sizes[at] = min(abs(across) + abs(down), 255u);
}
