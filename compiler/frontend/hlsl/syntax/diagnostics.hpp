#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <format>
#include <utility>

namespace lanewise::compiler::hlsl {

struct SourceLocation {
    const std::string* file = nullptr;
    uint32_t line = 0;
    uint32_t column = 0;
    uint32_t token_index = 0; // in the preprocessed source; orders declarations and uses across files

    Location resolve() const { return {file != nullptr ? *file : "", line, column}; }
};

// Valid HLSL that is not implemented. It is an error only in code that the entry point uses, so that a file may also
// hold shaders of other stages.
class UnsupportedError : public InputError {
public:
    using InputError::InputError;
};

template <class... Args>
[[noreturn]] void fail(const SourceLocation& location, std::format_string<Args...> message, Args&&... args) {
    throw InputError(location.resolve(), message, std::forward<Args>(args)...);
}

template <class... Args>
[[noreturn]] void fail_unsupported(const SourceLocation& location, std::format_string<Args...> message,
                                   Args&&... args) {
    throw UnsupportedError(location.resolve(), message, std::forward<Args>(args)...);
}

// Counts one level of recursion for as long as it lives, so that no input overflows the stack.
class DepthGuard {
public:
    DepthGuard(unsigned& depth, unsigned max_depth, const SourceLocation& location) : depth_(depth) {
        if (depth_ >= max_depth)
            fail(location, "the code is nested deeper than the limit of {}", max_depth);
        ++depth_;
    }
    ~DepthGuard() { --depth_; }
    DepthGuard(const DepthGuard&) = delete;

private:
    unsigned& depth_;
};

}
