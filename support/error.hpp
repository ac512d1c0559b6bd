#pragma once

#include "support/format.hpp"

#include <stdexcept>
#include <string>

namespace lanewise {

// A place in a user's file. Lines and columns count from 1; 0 means unknown.
struct Location {
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
};

// The user's input cannot be used: it is malformed, unsupported or past a limit. A fault of Lanewise's own is a
// std::logic_error instead.
class InputError : public std::runtime_error {
public:
    template <class... Args>
    InputError(Location where, std::format_string<Args...> cause, Args&&... args)
        : std::runtime_error(std::format(cause, std::forward<Args>(args)...)), where_(std::move(where)) {}

    const Location& where() const { return where_; }

private:
    Location where_;
};

// "file:line:column: severity: message", then the line itself and a caret, as far as each is known.
std::string render_message(const Location& where, std::string_view severity, std::string_view message);

inline std::string render(const InputError& error) { return render_message(error.where(), "error", error.what()); }

}
