// Each request runs on a worker thread while the main thread enforces its limits. The limits are polled, because
// RLIMIT_CPU counts whole seconds of the whole process, and RLIMIT_AS counts memory that is reserved but never used.
#include "support/helper/server.hpp"

#include "support/helper/protocol.hpp"
#include "support/installation.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <future>

namespace lanewise::helper {
namespace {

constexpr std::chrono::milliseconds poll_interval{20};
constexpr int wall_timeout_factor = 50; // a request that blocks on a file gets this multiple of its CPU time limit

// Recursive-descent parsers need a deep stack. Only the pages that are used cost anything.
constexpr size_t worker_stack_bytes = size_t{256} << 20;

struct ResourceUsage {
    std::chrono::steady_clock::time_point wall_time;
    std::chrono::milliseconds cpu_time;
    int64_t resident_bytes;
};

// getrusage() would report the peak resident size of the client, which a process keeps across exec.
ResourceUsage measure_usage() {
    int64_t virtual_pages = 0, resident_pages = 0;
    std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages;
    return {std::chrono::steady_clock::now(), std::chrono::milliseconds(std::clock() / (CLOCKS_PER_SEC / 1000)),
            resident_pages * sysconf(_SC_PAGESIZE)};
}

std::optional<Status> find_exceeded_limit(const Limits& limits, const ResourceUsage& start) {
    const ResourceUsage now = measure_usage();
    const std::chrono::milliseconds max_cpu_time(limits.cpu_milliseconds);
    if (now.resident_bytes - start.resident_bytes > int64_t{limits.memory_mebibytes} << 20)
        return Status::memory_limit;
    if (now.cpu_time - start.cpu_time > max_cpu_time ||
        now.wall_time - start.wall_time > wall_timeout_factor * max_cpu_time)
        return Status::time_limit;
    return std::nullopt;
}

Response handle_request(std::span<const Handler> handlers, const Request& request) try {
    if (request.version != get_version())
        throw InputError({}, "the helper executable is of Lanewise {}, but its client is of {}; reinstall Lanewise",
                         get_version(), request.version);
    const auto handler = std::ranges::find(handlers, request.task, &Handler::task);
    if (handler == handlers.end())
        throw std::logic_error(std::format("the helper executable has no handler for the task '{}'", request.task));
    std::error_code ignored;
    std::filesystem::current_path(request.working_directory, ignored);
    return {Status::success, handler->run(request.payload)};
} catch (const InputError& error) {
    return {Status::input_error, error.what(), error.where()};
} catch (const std::bad_alloc&) {
    return {Status::memory_limit};
} catch (const std::exception& error) {
    return {Status::internal_error, error.what()};
}

// A thread cannot be cancelled, so an exceeded limit ends the process.
void serve_request(const Channel& channel, std::span<const Handler> handlers, const Request& request) {
    const ResourceUsage start = measure_usage();
    std::future<Response> worker = std::async(std::launch::async, handle_request, handlers, std::cref(request));
    while (worker.wait_for(poll_interval) == std::future_status::timeout) {
        if (const std::optional<Status> status = find_exceeded_limit(request.limits, start)) {
            channel.send(Response{*status});
            _exit(EXIT_FAILURE);
        }
        if (channel.is_closed())
            _exit(EXIT_SUCCESS);
    }
    channel.send(worker.get());
}

// A crash is an expected result here: it writes no core file, and no sanitizer's report. Ctrl-C is for the client.
void configure_process() {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT})
        std::signal(signal, SIG_DFL);
    std::signal(SIGINT, SIG_IGN);
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, worker_stack_bytes);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

}

void serve_requests(std::span<const Handler> handlers) {
    configure_process();
    const Channel channel(STDIN_FILENO);
    while (const std::optional<Request> request = channel.receive_request())
        serve_request(channel, handlers, *request);
    _exit(EXIT_SUCCESS); // the client waits for this, so the parsers' tables are not destroyed one by one
}

}
