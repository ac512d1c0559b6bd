#include "bench/compute/pocl.hpp"

#include "bench/stopwatch.hpp"
#include "support/files.hpp"

#include <bit>
#include <cstdlib>
#include <thread>

namespace lanewise::bench {
namespace {

void check(cl_int status, std::string_view what) {
    if (status != CL_SUCCESS)
        throw InputError({}, "OpenCL could not {} (error {})", what, status);
}

// Calls one of OpenCL's functions that give their status through a last argument.
template <class Handle, class Create, class... Arguments>
Owned<Handle> create(std::string_view what, cl_int (*release)(Handle), Create function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    Owned<Handle> handle(function(arguments..., &status), release);
    check(status, what);
    return handle;
}

template <class Query, class... Arguments>
std::string text_of(Query query, Arguments... arguments) {
    std::array<char, 16384> text{};
    query(arguments..., text.size() - 1, text.data(), nullptr);
    return text.data();
}

cl_device_id find_device() {
    setenv("POCL_MAX_PTHREAD_COUNT", "1", 1);
    setenv("POCL_CPU_MAX_CU_COUNT", "1", 1); // its name from PoCL 4 on
    std::array<cl_platform_id, 16> platforms{};
    clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
    for (cl_platform_id platform : platforms) {
        cl_device_id device = nullptr;
        if (platform && text_of(clGetPlatformInfo, platform, CL_PLATFORM_NAME) == "Portable Computing Language" &&
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS)
            return device;
    }
    throw InputError({}, "PoCL is not installed; Debian's package is pocl-opencl-icd");
}

const driver::Node& required(const driver::Node& job, std::string_view key) {
    const driver::Node* value = job.find(key);
    if (!value)
        throw InputError(job.where(), "the job has no '{}'", key);
    return *value;
}

cl_ulong nanoseconds_at(cl_event event, cl_profiling_info moment) {
    cl_ulong nanoseconds = 0;
    check(clGetEventProfilingInfo(event, moment, sizeof nanoseconds, &nanoseconds, nullptr), "time the kernel");
    return nanoseconds;
}

}

Pocl::Pocl()
    : device_(find_device()),
      context_(create("make a context", clReleaseContext, clCreateContext, nullptr, 1, &device_, nullptr, nullptr)),
      queue_(create("make a queue", clReleaseCommandQueue, clCreateCommandQueue, context_.get(), device_,
                    CL_QUEUE_PROFILING_ENABLE)) {
    cl_uint threads = 0;
    clGetDeviceInfo(device_, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof threads, &threads, nullptr);
    if (threads != 1)
        throw InputError({}, "PoCL uses {} threads, although it was asked for one", threads);
}

std::string Pocl::description() const {
    return std::format("PoCL {} on {}", text_of(clGetDeviceInfo, device_, CL_DRIVER_VERSION),
                       text_of(clGetDeviceInfo, device_, CL_DEVICE_NAME));
}

NativeKernel::NativeKernel(const Pocl& pocl, const std::string& opencl_job, const driver::PreparedJob& twin)
    : pocl_(pocl) {
    const driver::Node job = driver::read_document(opencl_job);
    const std::string path = opencl_job.substr(0, opencl_job.rfind('/') + 1) + required(job, "shader").scalar;
    const std::string source = read_text(path);
    const char* text = source.c_str();
    const auto program =
        create("read a kernel", clReleaseProgram, clCreateProgramWithSource, pocl.context_.get(), 1, &text, nullptr);
    const driver::Node* options = job.find("options");
    if (clBuildProgram(program.get(), 0, nullptr, options ? options->scalar.c_str() : "", nullptr, nullptr) !=
        CL_SUCCESS)
        throw InputError({path}, "{}",
                         text_of(clGetProgramBuildInfo, program.get(), pocl.device_, CL_PROGRAM_BUILD_LOG));
    kernel_ = create("find the kernel", clReleaseKernel, clCreateKernel, program.get(),
                     required(job, "entry").scalar.c_str());

    cl_uint index = 0;
    for (const driver::Node& argument : required(job, "args").list)
        set_argument(index++, argument, twin);
    const Extent groups = driver::read_extent(required(job, "groups"), UINT32_MAX);
    const Extent size = driver::read_extent(required(job, "group_size"), sim::max_group_size);
    for (size_t axis = 0; axis < size.size(); ++axis) {
        local_size_[axis] = size[axis];
        global_size_[axis] = size_t{groups[axis]} * size[axis];
    }
}

void NativeKernel::set_argument(cl_uint index, const driver::Node& argument, const driver::PreparedJob& twin) {
    if (argument.is_scalar()) {
        const driver::Buffer& buffer = twin.buffer(argument.scalar, argument.where());
        buffers_.emplace_back(buffer.address, create("make a buffer", clReleaseMemObject, clCreateBuffer,
                                                     pocl_.context_.get(), CL_MEM_READ_WRITE, buffer.size, nullptr));
        cl_mem handle = buffers_.back().second.get();
        return check(clSetKernelArg(kernel_.get(), index, sizeof(cl_mem), &handle), "pass a buffer");
    }
    const driver::Node* real = argument.find("f32");
    const auto bits = real ? std::bit_cast<uint32_t>(std::stof(real->scalar))
                           : uint32_t(std::stoul(required(argument, "u32").scalar));
    check(clSetKernelArg(kernel_.get(), index, sizeof bits, &bits), "pass a number");
}

double NativeKernel::run(sim::Memory& memory) {
    cl_command_queue queue = pocl_.queue_.get();
    const auto copy_all = [&](auto enqueue) {
        for (const auto& [address, buffer] : buffers_) {
            const std::span<char> bytes = memory.bytes(address);
            check(enqueue(queue, buffer.get(), CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr),
                  "copy a buffer");
        }
    };
    copy_all(clEnqueueWriteBuffer);
    cl_event event = nullptr;
    const Stopwatch stopwatch;
    check(clEnqueueNDRangeKernel(queue, kernel_.get(), 3, nullptr, global_size_.data(), local_size_.data(), 0, nullptr,
                                 &event),
          "run the kernel");
    const Owned<cl_event> owner(event, clReleaseEvent);
    check(clFinish(queue), "finish the kernel");
    // Linux adds another thread's time to the process's clock only when that thread stops, and PoCL's may not have yet.
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const double busy_seconds = stopwatch.busy_seconds();
    copy_all(clEnqueueReadBuffer);
    const cl_ulong taken =
        nanoseconds_at(event, CL_PROFILING_COMMAND_END) - nanoseconds_at(event, CL_PROFILING_COMMAND_START);
    return std::min(double(taken) * 1e-9, busy_seconds);
}

}
