#pragma once

#include "compiler/frontend/hlsl/emit/storage_types.hpp"

#include <algorithm>
#include <variant>

namespace lanewise::compiler::hlsl {

// A global buffer, or an array of them.
struct BufferResource {
    std::string name;
    Id variable = 0;
    spv::StorageClass storage_class = spv::StorageClassStorageBuffer;
    const StorageType* block = nullptr;
    std::optional<uint32_t> array_length; // 0 if the array has no size
    uint32_t descriptor_set = 0;
    std::optional<uint32_t> counter_binding;
    Id counter_variable = 0; // declared on first use
};

// An rvalue. Every value is a flat list of components, which makes swizzles, casts, initializer lists and all shapes of
// matrix the same few operations on lists. The compiler behind SPIR-V works on scalars too, so nothing is lost.
struct Value {
    Type type;
    Scalars components;

    // Which buffer a value stands for is always known at compile time. Its one component is the index in an array.
    BufferResource* buffer = nullptr;

    bool is_constant() const;
};

struct Texel {
    Value texture;
    Scalars coordinates;
    std::optional<Scalar> level_or_sample;
};

// An lvalue: a part of a variable, or a texel.
struct Reference {
    Type type;
    bool is_writable = false;
    Id variable = 0;
    spv::StorageClass storage_class = spv::StorageClassFunction;
    const StorageType* storage = nullptr; // of the part that `indices` lead to
    Words indices;
    std::vector<uint32_t> swizzle; // the selected components of that part or texel; empty for all
    std::optional<Texel> texel;
    std::optional<Value> snapshot; // its value before a later operand's side effects
};

// What an expression evaluates to.
struct Operand : std::variant<Value, Reference> {
    using variant::variant;

    const Value* get_value() const { return std::get_if<Value>(this); }
    const Reference* get_reference() const { return std::get_if<Reference>(this); }
    const Type& type() const { return get_value() != nullptr ? get_value()->type : get_reference()->type; }
};

using Operands = std::vector<Operand>;

// What all code generation shares.
struct Emitter {
    Builder builder;
    StorageTypes types{builder};
    std::optional<Stage> stage; // unknown while global declarations are processed
    bool is_hlsl_2021 = false;
    std::map<spv::BuiltIn, Reference> builtin_inputs;

    const SourceLocation& location() const { return builder.location; }
    void require_pixel_stage(std::string_view feature) const {
        if (stage != Stage::fragment)
            fail_unsupported(location(), "'{}' is supported only in pixel shaders", feature);
    }
};

inline Value make_value(ScalarKind kind, Scalar scalar) { return {make_scalar_type(kind), {scalar}}; }

inline bool Value::is_constant() const {
    return buffer == nullptr && std::ranges::all_of(components, &Scalar::is_constant);
}

}
