#pragma once

#include "compiler/backend/dependencies.hpp"

namespace lanewise::backend {

// Which steps of a block a list scheduler may take next. Time is in whatever the scheduler counts.
class ReadyList {
public:
    // No step is offered that lies `window` or more beyond the oldest one not done. Running far ahead of the program's
    // order finds more to do at once, but keeps more values alive.
    ReadyList(DependencyGraph graph, size_t window);

    size_t left() const { return left_; }
    uint32_t oldest() const { return oldest_; }

    // Those whose predecessors are all complete, the one with the longest chain behind it first.
    const std::vector<uint32_t>& nodes() const { return ready_; }
    bool is_due(uint32_t step, unsigned now) const { return earliest_[step] <= now; }

    void take(uint32_t step) { std::erase(ready_, step); }

    // Its result can be read `latency` from now. What it read can be overwritten at once.
    void complete(uint32_t step, unsigned now, unsigned latency);

private:
    void insert(uint32_t step);
    void admit();

    DependencyGraph graph_;
    size_t window_;
    std::vector<uint32_t> ready_;
    std::vector<unsigned> earliest_;
    std::vector<bool> done_;
    size_t left_;
    uint32_t oldest_ = 0;
    uint32_t admitted_ = 0;
};

}
