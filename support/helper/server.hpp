#pragma once

#include <span>
#include <string>
#include <string_view>

namespace lanewise::helper {

struct Handler {
    std::string_view task;

    // May depend only on `payload` and on the files that it reads, since one process serves many requests.
    std::string (*run)(std::string_view payload);
};

// The body of a helper executable's main(). Serves the socket on standard input until the client closes it.
[[noreturn]] void serve_requests(std::span<const Handler> handlers);

}
