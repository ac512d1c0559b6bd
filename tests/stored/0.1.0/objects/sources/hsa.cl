kernel void range(global int* out, int bias) {
    int index = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
    out[index] = index + 10 * __builtin_amdgcn_grid_size_x() + bias;
}
