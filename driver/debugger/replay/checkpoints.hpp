#pragma once

#include "driver/debugger/replay/execution.hpp"
#include "driver/debugger/replay/snapshot.hpp"
#include "driver/debugger/replay/time.hpp"

namespace lanewise::debugger {

struct Checkpoint {
    Time time;
    std::shared_ptr<const Snapshot> memory;
    std::shared_ptr<const Execution> execution; // null at tick 0, where the workgroup has yet to start
};

// The states that a replay can start from. Past their budget they are thinned out, least of all near the newest.
class Checkpoints {
public:
    explicit Checkpoints(size_t budget) : budget_(budget) {}

    // The first to be added is that of the job's start, which stays.
    void add(Checkpoint checkpoint);
    void drop_after_edit_at(Time time);

    bool has(Time time) const { return all_.contains(time); }
    const Checkpoint& at_or_before(Time time) const { return std::prev(all_.upper_bound(time))->second; }

    // The latest time in the moment's workgroup that has a checkpoint and lies before it, or else that group's start.
    Time before(const Moment& moment) const;

    size_t bytes() const { return bytes_; }

private:
    using Entry = std::map<Time, Checkpoint>::const_iterator;

    size_t cost_of(Entry entry) const;
    void count_bytes();
    void thin_out(Time newest);

    std::map<Time, Checkpoint> all_;
    size_t budget_;
    size_t bytes_ = 0;
};

// Whether the wave has yet to come to the moment.
bool is_before(const Execution& execution, const Moment& moment);

}
