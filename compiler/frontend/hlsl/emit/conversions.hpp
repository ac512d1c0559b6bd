#pragma once

#include "compiler/frontend/hlsl/emit/value.hpp"

// HLSL's rules for mixing types. Errors are reported at the emitter's location.
namespace lanewise::compiler::hlsl {

ScalarKind get_common_kind(ScalarKind a, ScalarKind b);

// The type that both operands of a componentwise operation are converted to, if there is one.
std::optional<Type> get_common_type(const Type& a, const Type& b);

// For overload resolution: 0 for the same type, more for a worse conversion, and nothing if there is no implicit one.
std::optional<uint64_t> get_conversion_cost(const Type& from, const Type& to);

Value convert_implicitly(Emitter& emitter, const Value& value, const Type& type);
Value convert_explicitly(Emitter& emitter, const Value& value, const Type& type);

// Fills `type` with the components of all `values` in order, as a constructor or an initializer list does. An array
// with no size gets the one that fits.
Value construct_value(Emitter& emitter, Type type, std::span<const Value> values);

// Gives literals the type of a variable.
Value make_concrete(Emitter& emitter, const Value& value);

}
