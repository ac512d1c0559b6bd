#pragma once

#include "simulator/engine/kernel.hpp"
#include "simulator/engine/ops.hpp"

namespace lanewise::sim {

// Is told of each straight stretch of instructions, just before the current wave executes it.
class PathWatcher {
public:
    virtual ~PathWatcher() = default;

    virtual void note_run(const Workgroup& group, const Entry& first, uint32_t count) = 0;
};

// Executes a kernel's workgroups, one at a time, on one thread.
class Runner {
public:
    Runner(const Kernel& kernel, Memory& memory, Turn* turn = nullptr);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;

    void start(const Extent& id);

    // Runs `budget` instructions, or fewer if the workgroup ends.
    GroupStatus advance(uint64_t budget, PathWatcher* watcher = nullptr);

    // With a Turn, call one of these two before the thread does anything but run workgroups: until then, the host may
    // be reading denormals as zeros.
    void restore_host() { context_.host.read_as_zero(false); }
    Tally take_tally(); // what has happened since the last call

    Coverage coverage() const; // of all workgroups so far

    // Only for the one Runner of a dispatch, which then looks for races in its buffers.
    void keep_logs_in(BufferLogs* logs) { context_.buffer_logs = logs; }

    // All of the guest's state but memory. Between calls it may be copied, changed, or replaced by such a copy.
    Workgroup group;

private:
    uint32_t run_wave(Wave& wave, uint32_t budget, PathWatcher* watcher);
    void step(Files files, const Entry& entry);
    void stop_runaway(const Wave& wave);

    const Kernel& kernel_;
    const RunStarter start_run_;
    Context context_;
    std::vector<Op> stepped_ops_;
};

}
