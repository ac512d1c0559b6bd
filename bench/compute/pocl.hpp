#pragma once

#include "driver/prepare/prepared_job.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

// The peer: PoCL compiles an OpenCL kernel to the host's own code, and here runs it on one thread.
namespace lanewise::bench {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

class Pocl {
public:
    Pocl();

    std::string description() const;

private:
    friend class NativeKernel;

    cl_device_id device_;
    Owned<cl_context> context_;
    Owned<cl_command_queue> queue_;
};

// The OpenCL twin of a job, working on that job's buffers.
class NativeKernel {
public:
    NativeKernel(const Pocl& pocl, const std::string& opencl_job, const driver::PreparedJob& twin);

    // Runs on the contents of `memory` and leaves the results there. Returns the seconds that the kernel alone took.
    double run(sim::Memory& memory);

private:
    void set_argument(cl_uint index, const driver::Node& argument, const driver::PreparedJob& twin);

    const Pocl& pocl_;
    Owned<cl_kernel> kernel_{nullptr, clReleaseKernel};
    std::vector<std::pair<uint64_t, Owned<cl_mem>>> buffers_; // by guest address
    std::array<size_t, 3> global_size_{};
    std::array<size_t, 3> local_size_{};
};

}
