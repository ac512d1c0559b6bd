#include "support/helper/client.hpp"

#include "support/installation.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

namespace lanewise::helper {
namespace {

// The helper gets `socket` as its standard input, and of the host program's other files only standard error. Returns 0
// or an error number.
int spawn_helper(pid_t& pid, const std::string& executable, int socket) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const std::array<char*, 2> arguments{const_cast<char*>(executable.c_str()), nullptr};
    const int error = posix_spawn(&pid, executable.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

std::string get_working_directory() {
    std::error_code ignored; // it may have been deleted, and absolute paths still work then
    return std::filesystem::current_path(ignored);
}

std::string unwrap_response(Response response, const Task& task, const Location& location) {
    switch (response.status) {
    case Status::success: return std::move(response.payload);
    case Status::input_error: throw InputError(response.location, "{}", response.payload);
    case Status::internal_error: throw std::logic_error(response.payload);
    case Status::time_limit:
        throw InputError(location, "{} took longer than its limit of {:g} s on this file", task.name,
                         task.limits.cpu_milliseconds / 1000.0);
    case Status::memory_limit:
        throw InputError(location, "{} needed more than its limit of {} MiB for this file", task.name,
                         task.limits.memory_mebibytes);
    }
    std::unreachable();
}

}

class Client::Process {
public:
    explicit Process(const std::string& executable) {
        std::array<int, 2> sockets{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot create a socket for the helper process");
        socket_ = sockets[0];
        const int error = spawn_helper(pid_, executable, sockets[1]);
        close(sockets[1]);
        if (error != 0) {
            close(socket_);
            throw InputError({}, "cannot start Lanewise's helper executable '{}': {}", executable,
                             std::strerror(error));
        }
    }
    Process(const Process&) = delete;

    // The helper exits when its socket is shut down.
    ~Process() {
        if (is_child()) {
            shutdown(socket_, SHUT_RDWR);
            while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
            }
        }
        close(socket_);
    }

    bool is_usable() const { return is_child() && !Channel(socket_).is_closed(); }

    // Empty if the helper terminated without a response.
    std::optional<Response> exchange(const Request& request) const {
        const Channel channel(socket_);
        return channel.send(request) ? channel.receive_response() : std::nullopt;
    }

private:
    // False in a fork of the host program, which must leave its parent's helpers alone.
    bool is_child() const { return parent_pid_ == getpid(); }

    int socket_ = -1;
    pid_t pid_ = 0;
    pid_t parent_pid_ = getpid();
};

Client::Client(std::string executable) : executable_(std::move(executable)) {}
Client::~Client() = default;

std::string Client::call(const Task& task, std::string payload, const Location& location) {
    std::unique_ptr<Process> process = acquire_process();
    std::optional<Response> response = process->exchange(
        {std::string(get_version()), std::string(task.name), task.limits, get_working_directory(), std::move(payload)});
    if (!response)
        throw InputError(location, "{} crashed on this file; {}", task.name, task.crash_advice);
    if (response->status != Status::time_limit && response->status != Status::memory_limit)
        release_process(std::move(process));
    return unwrap_response(std::move(*response), task, location);
}

std::unique_ptr<Client::Process> Client::acquire_process() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(idle_processes_, [](const auto& process) { return !process->is_usable(); });
    if (idle_processes_.empty())
        return std::make_unique<Process>(executable_);
    std::unique_ptr<Process> process = std::move(idle_processes_.back());
    idle_processes_.pop_back();
    return process;
}

void Client::release_process(std::unique_ptr<Process> process) {
    const std::scoped_lock lock(mutex_);
    idle_processes_.push_back(std::move(process));
}

}
