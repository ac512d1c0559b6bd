// A message is its fields in order. Both ends are on one host, so numbers are in its byte order. A string is its length
// and then its bytes.
#include "support/helper/protocol.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <span>
#include <tuple>
#include <type_traits>

namespace lanewise::helper {
namespace {

template <class Message>
auto get_fields(Message& message) {
    if constexpr (std::is_same_v<std::remove_const_t<Message>, Request>)
        return std::tie(message.version, message.task, message.limits, message.working_directory, message.payload);
    else
        return std::tie(message.status, message.payload, message.location.file, message.location.line,
                        message.location.column);
}

// Repeats send() or recv() until all of `bytes` are transferred.
template <class Byte>
bool transfer_all(auto transfer, int socket, std::span<Byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = transfer(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count > 0)
            bytes = bytes.subspan(size_t(count));
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

template <class Field>
void append_field(std::string& bytes, const Field& field) {
    if constexpr (std::is_same_v<Field, std::string>) {
        append_field(bytes, uint64_t{field.size()});
        bytes += field;
    } else {
        static_assert(std::has_unique_object_representations_v<Field>);
        bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
    }
}

template <class Field>
bool receive_field(int socket, Field& field) {
    if constexpr (std::is_same_v<Field, std::string>) {
        uint64_t size = 0;
        if (!receive_field(socket, size))
            return false;
        field.resize(size);
        return transfer_all(::recv, socket, std::span(field));
    } else {
        return transfer_all(::recv, socket, std::as_writable_bytes(std::span(&field, 1)));
    }
}

bool send_message(int socket, const auto& message) {
    std::string bytes;
    std::apply([&](const auto&... fields) { (append_field(bytes, fields), ...); }, get_fields(message));
    return transfer_all(::send, socket, std::span(bytes));
}

template <class Message>
std::optional<Message> receive_message(int socket) {
    Message message;
    if (std::apply([&](auto&... fields) { return (receive_field(socket, fields) && ...); }, get_fields(message)))
        return message;
    return std::nullopt;
}

}

bool Channel::send(const Request& request) const { return send_message(socket_, request); }
bool Channel::send(const Response& response) const { return send_message(socket_, response); }
std::optional<Request> Channel::receive_request() const { return receive_message<Request>(socket_); }
std::optional<Response> Channel::receive_response() const { return receive_message<Response>(socket_); }

bool Channel::is_closed() const {
    pollfd state{.fd = socket_};
    return poll(&state, 1, 0) > 0;
}

}
