#pragma once

#include "simulator/simulator.hpp"

namespace lanewise::sim {

class Kernel;
struct Workgroup;

// Workgroups are numbered along x first, as are the invocations in one.
Extent group_id(const Extent& groups, uint64_t number);

inline void increment(Extent& id, const Extent& groups) {
    for (size_t axis = 0; axis < id.size() && ++id[axis] == groups[axis]; ++axis)
        id[axis] = 0;
}

// Shares the kernel's workgroups among host threads, in such a way that the result does not depend on their number.
Result dispatch(const Kernel& kernel, Memory& memory);

// The thread that a task runs on.
class Host {
public:
    virtual ~Host() = default;

    // The task may change the workgroup before it runs, and read it afterwards.
    virtual Workgroup& start(const Extent& id) = 0;
    virtual bool finish() = 0; // false if the task must give up
};

// Runs any number of workgroups, and returns whether all of them finished.
using Task = std::function<bool(uint64_t number, Host& host)>;

// The same for the stages whose waves do not come from a grid. A task counts as one workgroup does.
Result dispatch(const Kernel& kernel, Memory& memory, uint64_t count, const Task& task);

}
