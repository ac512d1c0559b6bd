// The kernels of STREAM, and AMD's copy tests: one element for each work-item.
#ifndef ELEMENT
#define ELEMENT double
#define RESULT b[i] + 3 * c[i]
#endif

__attribute__((reqd_work_group_size(256, 1, 1)))
kernel void stream(global ELEMENT *restrict a, global const ELEMENT *restrict b, global const ELEMENT *restrict c) {
    uint i = get_global_id(0);
    a[i] = RESULT;
}
