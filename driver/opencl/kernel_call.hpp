#pragma once

#include "driver/launch/dispatch.hpp"
#include "driver/opencl/arguments.hpp"

// Starts a kernel of LLVM's as the runtime that it was built for would: Mesa's, or HSA's.
namespace lanewise::driver {

// Null for code that has no kernels. `name` may be empty if there is only one.
const object::Kernel* choose_kernel(const Program& program, const std::string& name, const Location& where);

struct KernelCall {
    const object::Kernel& kernel;
    std::vector<Argument> arguments;
    Location where;
    Extent global_offset{};
    unsigned dimensions = 1;
};

// Puts the arguments in memory and fills in the rest of a launch that has its sizes. Local arguments add to the
// header's LDS.
void start_kernel(const KernelCall& call, Program& program, sim::Launch& launch, Preparation& preparation);

// Zeros, and for each pointer an element for each invocation. The buffers are added to the job.
std::vector<Argument> invent_arguments(const object::Kernel& kernel, uint32_t invocations, Preparation& preparation);

// What those have for one parameter.
VectorType invented_element(const object::Parameter& parameter);

}
