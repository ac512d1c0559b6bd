#version 450
#extension GL_KHR_memory_scope_semantics : require
// The first wave waits for the second.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Seen { uint seen; };
shared uint flag;
void main() {
    if (gl_LocalInvocationID.x == 0)
        flag = 0;
    barrier();
    if (gl_LocalInvocationID.x == 64)
        atomicStore(flag, 7u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
    if (gl_LocalInvocationID.x == 0) {
        uint value = 0;
        while (value == 0)
            value = atomicLoad(flag, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire);
        seen = value;
    }
}
