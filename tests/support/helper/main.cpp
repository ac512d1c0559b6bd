// A helper executable whose one task fails in the way that the request names.
#include "support/error.hpp"
#include "support/helper/server.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <list>

namespace {

std::string run_parser(std::string_view request) {
    if (request == "segfault")
        std::raise(SIGSEGV);
    if (request == "abort")
        std::abort();
    for (volatile unsigned iteration = 0; request == "loop";)
        iteration = iteration + 1;
    for (std::list<std::string> blocks; request == "allocate";)
        blocks.emplace_back(1 << 20, 'x');
    while (request == "block")
        pause();
    if (request == "input error")
        throw lanewise::InputError({"inner", 3, 4}, "unexpected {}", "token");
    if (request == "internal error")
        throw std::logic_error("broken invariant");
    if (request == "pid")
        return std::to_string(getpid());
    if (request == "working directory")
        return std::filesystem::current_path();
    return {request.rbegin(), request.rend()};
}

}

int main() { lanewise::helper::serve_requests(std::array{lanewise::helper::Handler{"the parser", run_parser}}); }
