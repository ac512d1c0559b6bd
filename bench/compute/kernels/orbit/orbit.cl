// Doubles, with a division in each step.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
kernel void orbit(global double *points, uint steps) {
    double x = points[get_global_id(0)], speed = 0;
    for (uint i = 0; i < steps; i++) {
        speed -= 0.01 * x / (1 + x * x);
        x += speed * (0.5 - 0.001 * speed * speed);
    }
    points[get_global_id(0)] = x;
}
