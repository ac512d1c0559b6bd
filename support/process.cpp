#include "support/process.hpp"

#include "support/error.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

extern char** environ;

namespace lanewise {
namespace {

void require(bool worked) {
    if (!worked)
        throw std::system_error(errno, std::generic_category(), "a file in memory");
}

#ifdef __linux__
constexpr uint64_t peak_unit = 1024;

int open_nameless_file() { return memfd_create("lanewise", MFD_CLOEXEC); }

void limit(pid_t child, const ProgramOptions& options) {
    const auto set = [&](decltype(RLIMIT_AS) resource, std::optional<uint64_t> most) {
        const rlimit bounds{most.value_or(0), most.value_or(0)};
        if (most)
            prlimit(child, resource, &bounds, nullptr);
    };
    set(RLIMIT_AS, options.max_bytes);
    set(RLIMIT_FSIZE, options.max_bytes); // its output is in memory too
    set(RLIMIT_CPU, options.max_cpu_seconds);
}
#else
constexpr uint64_t peak_unit = 1;

int open_nameless_file() {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
    return file ? fcntl(fileno(file.get()), F_DUPFD_CLOEXEC, 0) : -1;
}

// Other systems have no way to limit a process that is already running.
void limit(pid_t /*child*/, const ProgramOptions& /*options*/) {}
#endif

}

MemoryFile::MemoryFile(std::string_view contents) : descriptor_(open_nameless_file()) {
    require(pwrite(descriptor_, contents.data(), contents.size(), 0) == std::ssize(contents));
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::contents() const {
    std::string bytes(static_cast<size_t>(std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0)), '\0');
    require(pread(descriptor_, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
    return bytes;
}

ProgramResult run_program(const std::vector<std::string>& arguments, const ProgramOptions& options) {
    const MemoryFile in(options.input), out, err;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err.descriptor(), STDERR_FILENO);
    if (!options.folder.empty())
        posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());

    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](const auto& text) { return const_cast<char*>(text.c_str()); });
    pid_t child = 0;
    const int failure = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0)
        throw InputError({}, "cannot start '{}': {}", arguments[0], std::strerror(failure));
    limit(child, options);

    int status = 0;
    rusage usage{};
    while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR) {
    }
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out.contents(), err.contents(),
            uint64_t(usage.ru_maxrss) * peak_unit};
}

}
