// Atomics and barriers.
#include "compiler/frontend/instructions/images.hpp"
#include "compiler/frontend/instructions/memory.hpp"
#include "compiler/frontend/translate/variables.hpp"

namespace lanewise::compiler::spirv {
namespace {

using ir::Atomic;

const uint32_t both_ways = spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsSequentiallyConsistentMask;
const uint32_t releases = spv::MemorySemanticsReleaseMask | both_ways;
const uint32_t acquires = spv::MemorySemanticsAcquireMask | both_ways;

// What an atomic instruction does to memory, in the IR's terms.
struct Update {
    Atomic kind;
    Scalars operands;
    std::optional<Op> on_floats; // done by a compare-exchange, again and again
};

std::optional<Update> update_of(Translation& t, const Instruction& in) {
    ir::Builder& b = t.build;
    const auto plain = [&](Atomic kind) { return Update{kind, {t.scalar(in[3])}}; };
    switch (in.op) {
    case spv::OpAtomicIAdd: return plain(Atomic::add);
    case spv::OpAtomicSMin: return plain(Atomic::imin);
    case spv::OpAtomicSMax: return plain(Atomic::imax);
    case spv::OpAtomicUMin: return plain(Atomic::umin);
    case spv::OpAtomicUMax: return plain(Atomic::umax);
    case spv::OpAtomicAnd: return plain(Atomic::iand);
    case spv::OpAtomicOr: return plain(Atomic::ior);
    case spv::OpAtomicXor: return plain(Atomic::ixor);
    case spv::OpAtomicExchange: return plain(Atomic::exchange);
    case spv::OpAtomicISub: return Update{Atomic::add, {b(Op::isub, b.word(0), t.scalar(in[3]))}};
    case spv::OpAtomicIIncrement: return Update{Atomic::add, {b.word(1)}};
    case spv::OpAtomicIDecrement: return Update{Atomic::add, {b.word(~0U)}};
    case spv::OpAtomicCompareExchange: return Update{Atomic::compare_exchange, {t.scalar(in[4]), t.scalar(in[5])}};
    case spv::OpAtomicFAddEXT: return Update{Atomic::compare_exchange, {t.scalar(in[3])}, Op::fadd};
    case spv::OpAtomicFMinEXT: return Update{Atomic::compare_exchange, {t.scalar(in[3])}, Op::fmin};
    case spv::OpAtomicFMaxEXT: return Update{Atomic::compare_exchange, {t.scalar(in[3])}, Op::fmax};
    default: return std::nullopt;
    }
}

Scalars update_memory(Translation& t, const Pointer& pointer, const Update& update) {
    const bool is_shared = pointer.space == Pointer::Space::shared;
    if (!is_shared && pointer.space != Pointer::Space::buffer)
        t.refuse("atomics work only on buffers, images and shared memory");
    return access_words(t, pointer, Access::write, 1, [&](const Pointer& each) {
        ir::Instruction atomic = access_at(t, is_shared ? Op::atomic_shared : Op::atomic_buffer, each);
        atomic.atomic = update.kind;
        atomic.operands.insert(atomic.operands.end(), update.operands.begin(), update.operands.end());
        return Scalars{t.build.compute(std::move(atomic))};
    });
}

Scalars update_texel(Translation& t, const Handle& handle, const Update& update) {
    ir::Instruction atomic{.op = Op::atomic_image, .operands = handle.texel, .atomic = update.kind};
    atomic.operands.insert(atomic.operands.end(), update.operands.begin(), update.operands.end());
    return access_image(t, handle, atomic);
}

// Returns the old value. A failed compare-exchange gives the value to try next, and one lane succeeds on each trip.
Scalars apply(Translation& t, Id pointer, const Update& update) {
    if (!update.on_floats)
        return t.handles.contains(pointer) ? update_texel(t, handle_of(t, pointer), update)
                                           : update_memory(t, t.pointer(pointer), update);
    ir::Builder& b = t.build;
    const Temporary guess(t.shader, ir::Type::word);
    guess.store(b, b.word(0));
    t.build_loop(ir::Hint::keep, [&] {
        const Value expected = guess.load(b);
        const Value found =
            apply(t, pointer, {update.kind, {b(*update.on_floats, expected, update.operands[0]), expected}})[0];
        t.build_if(b(Op::ieq, found, expected), [&] { b.insert({.op = Op::break_}); });
        guess.store(b, found);
    });
    return {guess.load(b)};
}

Pointer coherently(Pointer pointer) {
    pointer.coherent = true;
    return pointer;
}

bool translate_atomic(Translation& t, const Instruction& in) {
    const std::optional<Update> update = update_of(t, in);
    if (!update && in.op != spv::OpAtomicLoad && in.op != spv::OpAtomicStore)
        return false;

    if (const uint32_t bits = 8 * bytes_in((in.type != 0 ? t.type(in.type) : t.type_of(in[3])).scalar); bits != 32)
        t.refuse("atomics on {}-bit numbers are not supported", bits);
    const uint32_t semantics = t.constant(in[2]);
    if ((semantics & releases) != 0)
        t.build.insert({.op = Op::memory_barrier});
    // Texels and shared memory have no coherent accesses, so there a store is an exchange, and a load ors nothing in.
    const bool needs_update = t.handles.contains(in[0]) || t.pointer(in[0]).space == Pointer::Space::shared;
    if (in.op == spv::OpAtomicStore && needs_update)
        apply(t, in[0], {Atomic::exchange, t.value(in[3])});
    else if (in.op == spv::OpAtomicStore)
        store(t, coherently(t.pointer(in[0])), t.value(in[3]));
    else if (update || needs_update)
        t.define(in, apply(t, in[0], update.value_or(Update{Atomic::ior, {t.build.word(0)}})));
    else
        t.define(in, load(t, coherently(t.pointer(in[0]))));
    if ((semantics & acquires) != 0)
        t.build.insert({.op = Op::memory_barrier});
    return true;
}

// A wave's lanes run together, so within one there is only memory to wait for.
Op control_barrier(const Translation& t, uint32_t scope) {
    if (scope != spv::ScopeWorkgroup && scope != spv::ScopeSubgroup)
        t.refuse("a barrier across anything but a workgroup or a subgroup is not supported");
    return scope == spv::ScopeWorkgroup && t.shader.stage == Stage::compute ? Op::barrier : Op::memory_barrier;
}

}

bool translate_synchronisation(Translation& t, const Instruction& in) {
    switch (in.op) {
    case spv::OpControlBarrier: t.build.insert({.op = control_barrier(t, t.constant(in[0]))}); return true;
    case spv::OpMemoryBarrier: t.build.insert({.op = Op::memory_barrier}); return true;
    default: return translate_atomic(t, in);
    }
}

}
