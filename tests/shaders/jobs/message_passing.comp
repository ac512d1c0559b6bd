#version 450
#extension GL_KHR_memory_scope_semantics : require
// The first wave waits for two messages from the last, so neither load may be hoisted out of its loop.
layout(local_size_x = 128) in;

layout(binding = 0) buffer Post { volatile uint first; uint second; coherent uint payload; uint received; };

void main() {
    if (gl_LocalInvocationID.x == 127) {
        first = 5;
        payload = 70;
        atomicStore(second, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    } else if (gl_LocalInvocationID.x == 0) {
        while (first == 0) {}
        while (atomicLoad(second, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquire) == 0) {}
        received = first + payload;
    }
}
