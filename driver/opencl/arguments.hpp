#pragma once

#include "driver/data/numbers.hpp"
#include "isa/object/kernel.hpp"

// A kernel's arguments, as a job states them.
namespace lanewise::driver {

// One of OpenCL C's numbers or vectors of them.
struct VectorType {
    NumberType number;
    uint32_t width = 1;

    uint32_t bytes() const { return number.bytes * (width == 3 ? 4 : width); }
};

// Reads a name such as "uchar" or "float4".
std::optional<VectorType> find_vector_type(std::string_view name);

// What a pointer points to, if that is known.
std::optional<VectorType> pointee_of(const object::Parameter& parameter);

struct Argument {
    enum class Kind : uint8_t {
        value,
        numbers, // with no type, so they take the parameter's
        buffer,
        local,
        null, // as clSetKernelArg has it: `local_bytes` of LDS for a local pointer, and otherwise a null pointer
    };

    Kind kind = Kind::value;
    Location where;
    std::string buffer;
    uint32_t local_bytes = 0;
    Node numbers;

    // A value's.
    std::string bytes;
    uint32_t alignment = 1;
    std::optional<NumberType> type; // of all of it, to be held against the parameter's
};

// Reads one item of a job's `args`.
Argument read_argument(const Node& node);

// Gives the argument the kind and the type that the parameter has, or throws an InputError if it cannot have them.
Argument fitted_to(const object::Parameter& parameter, Argument argument);

// Such as "float4 colour".
std::string declaration_of(const object::Parameter& parameter);

}
