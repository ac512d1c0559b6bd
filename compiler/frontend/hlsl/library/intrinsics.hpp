#pragma once

#include "compiler/frontend/hlsl/emit/value.hpp"

namespace lanewise::compiler::hlsl {

// The scalar types that an intrinsic's generic parameters take. Arguments of other types are converted where HLSL does.
enum class Domain : uint8_t {
    any,
    numbers,        // bool becomes int
    floats,         // float16_t and float; anything else becomes float
    floats_doubles, // the same, and double
    integers,       // anything else becomes uint
    bits_16,        // any type of this width, unconverted
    bits_32,
};

// The arguments of a call, converted to the parameters' types.
struct IntrinsicCall {
    Emitter& emitter;
    std::vector<Value> arguments; // without the outputs
    const Reference* reference;   // the argument for a `ref` parameter

    const Scalars& operator[](size_t index) const { return arguments[index].components; }
};

// A lowering gives the components of the result, followed by those of each output parameter. It is written once, on
// Scalar, whose operations fold when their operands are constants.
using ComponentLowering = Scalar (*)(std::span<const Scalar> x); // one component of each argument
using CallLowering = Scalars (*)(const IntrinsicCall& call);

// In a signature these stand for types with the call's common scalar type:
//   T   the common shape of all T and V arguments        V  the same, but no matrix      S  a scalar
//   S3  a vector of three, and so on                     M  the argument's own shape     P  the shape of a product
//   M'  the transposed shape
// boolT, intT and so on have the common shape and the named scalar type; wordT is intT or uintT, with the sign of T.
// A `ref` parameter is a variable in memory.
struct Intrinsic {
    std::string_view name;
    std::string_view signature;
    Domain domain;
    std::variant<ComponentLowering, CallLowering> lowering;
    std::string_view help;
};

// Rows with the same name differ in their number of parameters.
std::span<const Intrinsic> get_intrinsics();

bool is_intrinsic(std::string_view name);

// Whether skipping a call for some lanes changes nothing: it has no outputs and reads no other lane.
bool is_pure_intrinsic(std::string_view name);

// Whether the intrinsic takes this many arguments, and all of them are numbers.
bool accepts_arguments(std::string_view name, const Operands& arguments);

Value call_intrinsic(Emitter& emitter, std::string_view name, const Operands& arguments);

}
