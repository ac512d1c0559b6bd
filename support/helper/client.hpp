#pragma once

#include "support/helper/protocol.hpp"

#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

namespace lanewise::helper {

// One kind of request.
struct Task {
    std::string_view name;         // selects the handler, and is the subject of error messages
    std::string_view crash_advice; // what the user can do if the handler crashes
    Limits limits;
};

// Runs requests in processes of one helper executable. A process is kept for the next request, with the tables that it
// has built. The client does not fork, installs no signal handler, and may be used by any number of threads at once.
class Client {
public:
    explicit Client(std::string executable);
    ~Client();

    // Returns the handler's result, or throws its error. A crash or an exceeded limit is an InputError at `location`.
    std::string call(const Task& task, std::string payload, const Location& location);

private:
    class Process;

    std::unique_ptr<Process> acquire_process();
    void release_process(std::unique_ptr<Process> process);

    std::string executable_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Process>> idle_processes_;
};

}
