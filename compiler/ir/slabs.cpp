#include "compiler/ir/slabs.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include <array>
#include <atomic>
#include <cstdint>

namespace lanewise::ir {
namespace {

constexpr size_t slab_bytes = 32 << 10;
constexpr size_t slab_nodes = slab_bytes / slab_node_bytes - 1;

// Its alignment leads from a node back to it.
struct alignas(slab_bytes) Slab {
    std::atomic<size_t> unreleased = slab_nodes;
    alignas(slab_node_bytes) std::array<std::array<std::byte, slab_node_bytes>, slab_nodes> nodes;

    void release(size_t count) {
        if (unreleased.fetch_sub(count, std::memory_order_acq_rel) == count)
            delete this;
    }
};

struct Filling {
    Slab* slab = nullptr;
    size_t left = 0;

    ~Filling() {
        if (left != 0)
            slab->release(left);
    }
};

thread_local Filling filling;

}

void* take_slab_node() {
    if (filling.left == 0) {
        filling.slab = new Slab;
        filling.left = slab_nodes;
    }
    return &filling.slab->nodes[slab_nodes - filling.left--];
}

void release_slab_node(void* node) {

#ifdef __SANITIZE_ADDRESS__
    ASAN_POISON_MEMORY_REGION(node, slab_node_bytes);
#endif

    reinterpret_cast<Slab*>(static_cast<std::byte*>(node) - reinterpret_cast<uintptr_t>(node) % slab_bytes)->release(1);
}

}
