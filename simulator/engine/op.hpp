#pragma once

#include "simulator/engine/workgroup.hpp"
#include "simulator/lanes/host_denormals.hpp"
#include "simulator/lanes/lanes.hpp"

#include <memory>
#include <new>

// Predecoded code, for either machine. An instruction becomes a few ops, mostly one and sometimes none. Each op's
// handler does its work and ends in a guaranteed tail call of the next op's handler, so dispatch is one indirect jump.
// GCC also accepts the spelling [[clang::musttail]], and clang has no other.
namespace lanewise::sim {

class Kernel;
struct Op;
struct Context;
struct KnownFootprint;

// A place in Wave::scalars. A lane mask takes two.
using ScalarSlot = uint32_t;

namespace slots {

inline constexpr ScalarSlot exec = 126; // the active lanes. A machine's own registers come before them
inline constexpr ScalarSlot mode = 128;
inline constexpr ScalarSlot wave_index = 129;
inline constexpr ScalarSlot scratch_offset = 130;
inline constexpr ScalarSlot primitive_mask = 131;
inline constexpr ScalarSlot predicate = 132;    // R600's lane mask
inline constexpr ScalarSlot scc = 134;          // SI's flag
inline constexpr ScalarSlot first_spare = 136;  // from here the machine has a few more
inline constexpr ScalarSlot valid_pixels = 144; // the lanes whose pixels are covered and not discarded
inline constexpr ScalarSlot reset_count = 146;  // those from here on keep their values from one wave to the next

}

// A place in Wave::vectors, kept in bytes to save a shift on every use.
struct RowSlot {
    uint32_t bytes = 0;

    static constexpr RowSlot at(size_t index) { return {uint32_t(index * sizeof(Row))}; }
    constexpr uint32_t index() const { return bytes / sizeof(Row); }
    constexpr RowSlot operator+(unsigned rows) const { return {bytes + at(rows).bytes}; }
    bool operator==(const RowSlot&) const = default;
};

// The running wave's two files. It is passed by value, so that it stays in host registers.
struct Files {
    uint32_t* scalars;
    Row* vectors;

    uint32_t& operator[](ScalarSlot slot) const { return scalars[slot]; }
    Row* operator[](RowSlot slot) const {
        return reinterpret_cast<Row*>(reinterpret_cast<char*>(vectors) + slot.bytes);
    }

    uint64_t pair(ScalarSlot slot) const { return read_unaligned<uint64_t>(scalars + slot); }

    // For a pair whose halves may just have been written one by one, which would stall a single load.
    uint64_t halves(ScalarSlot slot) const {
        const volatile uint32_t* half = scalars + slot;
        return half[0] | uint64_t{half[1]} << 32;
    }

    void set_pair(ScalarSlot slot, uint64_t value) const { write_unaligned(scalars + slot, value); }
    LaneMask exec() const { return pair(slots::exec); }
    arith::FloatMode mode() const { return {scalars[slots::mode]}; }
};

using Handler = void (*)(Context& context, const Op* op, Files files);

// A handler that also takes a row in the host's registers, and so has a type for each vector path.
using ForwardingHandler = void (*)();

struct Op {
    Handler run;
    uint32_t position;             // of the instruction that it is part of
    bool takes_result;             // of the op before, if that hands it on: see forwarding-inl.hpp
    alignas(8) std::byte data[48]; // its operands, in a struct that only the handler and its emitter know

    // If it takes a result, its second handler is at the end of `data`.
    static constexpr size_t forwarding_offset = sizeof data - sizeof(ForwardingHandler);
    ForwardingHandler forwarding_handler() const { return read_unaligned<ForwardingHandler>(data + forwarding_offset); }

    template <class Operands>
    const Operands& as() const {
        return *std::launder(reinterpret_cast<const Operands*>(data));
    }
};

// An instruction, as a place to start from. A run is the instructions up to the next that may change the flow, and is
// counted as a whole when it is entered.
struct Entry {
    const Op* start = nullptr;        // of the rest of the run: `ops`, or a copy with fewer checks
    uint16_t length = 0;              // of the rest of the run, this instruction included
    uint16_t vector_instructions = 0; // among those
    uint32_t position = 0;
    uint32_t address = 0;
    uint32_t next = 0; // the position that follows
    uint16_t op_count = 0;
    bool uses_lanes = false;
    const Op* ops = nullptr; // its own, `op_count` of them
};

// What some consecutive workgroups have done.
struct Tally {
    Statistics statistics;
    Findings findings;
};

// A running workgroup's place among the others.
class Turn {
public:
    virtual ~Turn() = default;

    // Blocks until every lower-numbered workgroup has finished. Throws if this one's result is no longer wanted.
    virtual void wait_for_earlier_groups() = 0;

    // Whether other threads are running workgroups too.
    virtual bool is_shared() const = 0;
};

// What handlers need besides registers. There is one for each host thread, and none of it is the guest's state.
struct Context {
    int32_t budget = 0;         // how many more instructions may be entered before returning
    uint64_t steps_at_zero = 0; // what Wave::steps will be when the budget is spent
    HostDenormals host;
    Tally tally;

    const Kernel& kernel;
    Turn* turn = nullptr; // null if no other workgroup runs
    Workgroup* group = nullptr;
    Wave* wave = nullptr;
    char* lds = nullptr;
    AddressSpace space;
    std::array<Region, 64> last_buffers;          // by position, since an instruction mostly keeps to one buffer
    std::vector<uint16_t> entered;                // by position: whether a run has been started there
    BufferLogs* buffer_logs = nullptr;            // null unless this thread runs all workgroups, each of them once
    std::shared_ptr<KnownFootprint[]> footprints; // by a hash. It is null until one is wanted

    // How many instructions the wave had executed before this one.
    uint64_t step_of(const Op& op) const;
    std::string name(const Op& op) const;
    bool is_checking() const;

    // Only the lowest running workgroup gets past this, so its atomics need not be atomic on the host.
    void wait_for_earlier_groups();

    // Counts one occurrence of a finding. If it is the first, returns it for the caller to describe.
    Finding* report(const Op& op, Rule rule, LaneMask lanes, Severity severity = Severity::error,
                    std::optional<uint32_t> cause_address = {});

    // Ends the wave, and with it the dispatch. The handler must then return instead of going on.
    void stop(const Op& op, Rule rule, std::string message, std::string fix);

    // Throws the InputError for something that is not simulated.
    [[noreturn]] void refuse(const Op& op, std::string_view what) const;

    void report_no_buffer(const Op& op, LaneMask lanes, uint64_t address);
    void report_no_format(const Op& op, LaneMask lanes);
    void report_past_buffer(const Op& op, LaneMask lanes, uint32_t offset, uint32_t size, bool writes);
};

[[gnu::always_inline]] inline void run_next(Context& context, const Op* op, Files files) {
    [[clang::musttail]] return op[1].run(context, op + 1, files);
}

// Makes a handler of a function that only does its work.
template <void (*Work)(Context&, const Op&, Files)>
void then_next(Context& context, const Op* op, Files files) {
    Work(context, *op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

}
