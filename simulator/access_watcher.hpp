#pragma once

#include "simulator/simulator.hpp"

namespace lanewise::sim {

struct Context;
struct Op;
struct TextureRequest;
class Texture;

// Is told what each instruction reaches in memory, just before it does: the timer's recorder, or a debugger.
class AccessWatcher {
public:
    virtual ~AccessWatcher() = default;

    // Each lane has `bytes` at `base` plus its offset.
    virtual void note_buffer(const Context& context, const Op& op, uint64_t base, const Row& offsets, LaneMask lanes,
                             unsigned bytes, bool is_atomic) = 0;
    virtual void note_shared(const Context& context, const Op& op, const Row& addresses, uint32_t offset,
                             LaneMask lanes, unsigned dwords, bool is_atomic) = 0;
    virtual void note_scalars(const Context& context, const Op& op, uint64_t address, unsigned bytes) = 0;
    // This one comes afterwards, when the texture has the offsets of the texels that were `reached`.
    virtual void note_texels(const Context& context, const Op& op, const Texture& texture, const Sampler& sampler,
                             const TextureRequest& request) = 0;
};

// The run must be watched.
AccessWatcher& watcher_of(const Context& context);

}
