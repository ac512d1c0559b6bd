// Third-party parsers crash, loop or exhaust memory on some input, so they run in a helper executable, where that costs
// only the one request. This is the protocol on the socket between a client and its helper: one response for each
// request, in order.
#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace lanewise::helper {

struct Limits {
    uint32_t cpu_milliseconds = 10'000;
    uint32_t memory_mebibytes = 1024; // growth of the resident set during the request
};

struct Request {
    std::string version; // the client's release, which must also be the helper's
    std::string task;
    Limits limits;
    std::string working_directory;
    std::string payload;
};

// Exceeded limits are responses, not exit statuses, because the client's host program may reap its children itself.
enum class Status : uint8_t { success, input_error, internal_error, time_limit, memory_limit };

struct Response {
    Status status = Status::success;
    std::string payload; // the result, or the error message
    Location location;   // of an input error
};

// One end of a stream socket, which it does not own. Sending and receiving fail once the peer has closed its end.
class Channel {
public:
    explicit Channel(int socket) : socket_(socket) {}

    bool send(const Request& request) const;
    bool send(const Response& response) const;
    std::optional<Request> receive_request() const;
    std::optional<Response> receive_response() const;

    bool is_closed() const;

private:
    int socket_;
};

}
