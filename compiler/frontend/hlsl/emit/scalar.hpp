#pragma once

#include "compiler/frontend/hlsl/emit/builder.hpp"

#include <spirv/unified1/GLSL.std.450.h>

namespace lanewise::compiler::hlsl {

// One component of a value: a constant, or the result of an instruction. Its operators emit instructions, or fold
// them if all operands are constants. The operands of an operator have one type, except for a shift count.
class Scalar {
public:
    static Scalar from_bits(Builder& builder, ScalarType type, uint64_t bits);
    static Scalar from_number(Builder& builder, ScalarType type, double number);
    static Scalar from_id(Builder& builder, ScalarType type, Id id) { return {builder, type, id, 0}; }
    static Scalar from_handle(Builder& builder, Id id) {
        return from_id(builder, ScalarType::u32, id);
    } // a texture or sampler

    Builder& builder() const { return *builder_; }
    ScalarType type() const { return type_; }
    bool is_constant() const { return id_ == 0; }
    uint64_t get_bits() const { return bits_; } // of a constant, zero-extended; otherwise 0
    int64_t get_integer() const;                // of a constant, extended according to its type
    Id get_id() const { return is_constant() ? builder_->get_constant(type_, bits_) : id_; }

    Scalar make_constant(double number) const { return from_number(*builder_, type_, number); }

private:
    Scalar(Builder& builder, ScalarType type, Id id, uint64_t bits)
        : builder_(&builder), type_(type), id_(id), bits_(bits) {}

    Builder* builder_;
    ScalarType type_;
    Id id_;
    uint64_t bits_;
};

using Scalars = std::vector<Scalar>;

inline Scalar make_uint(Builder& builder, uint32_t value) { return Scalar::from_bits(builder, ScalarType::u32, value); }

// The instruction for each class of operand.
struct TypedOpcodes {
    spv::Op floating, signed_integer, unsigned_integer, boolean = spv::OpNop;

    spv::Op select_for(ScalarType type) const;
};

Scalar compute(Operation operation, ScalarType result_type, std::initializer_list<Scalar> operands);
Scalar compute(GLSLstd450 function, std::initializer_list<Scalar> operands); // gives the type of the first operand

// `spelling` is that of a binary operator. Booleans take only &&, ||, == and !=.
Scalar apply_operator(std::string_view spelling, Scalar x, Scalar y);

inline Scalar operator+(Scalar x, Scalar y) { return apply_operator("+", x, y); }
inline Scalar operator-(Scalar x, Scalar y) { return apply_operator("-", x, y); }
inline Scalar operator*(Scalar x, Scalar y) { return apply_operator("*", x, y); }
inline Scalar operator/(Scalar x, Scalar y) { return apply_operator("/", x, y); }
inline Scalar operator%(Scalar x, Scalar y) { return apply_operator("%", x, y); }
inline Scalar operator&(Scalar x, Scalar y) { return apply_operator("&", x, y); }
inline Scalar operator|(Scalar x, Scalar y) { return apply_operator("|", x, y); }
inline Scalar operator<<(Scalar x, Scalar y) { return apply_operator("<<", x, y); }
inline Scalar operator>>(Scalar x, Scalar y) { return apply_operator(">>", x, y); }
inline Scalar operator<(Scalar x, Scalar y) { return apply_operator("<", x, y); }
inline Scalar operator>=(Scalar x, Scalar y) { return apply_operator(">=", x, y); }
inline Scalar operator&&(Scalar x, Scalar y) { return apply_operator("&&", x, y); }
inline Scalar operator||(Scalar x, Scalar y) { return apply_operator("||", x, y); }
inline Scalar is_equal(Scalar x, Scalar y) { return apply_operator("==", x, y); }

inline Scalar operator+(Scalar x, double y) { return x + x.make_constant(y); }
inline Scalar operator*(Scalar x, double y) { return x * x.make_constant(y); }
inline Scalar operator&(Scalar x, uint32_t y) { return x & x.make_constant(y); }
inline Scalar operator<<(Scalar x, uint32_t y) { return x << make_uint(x.builder(), y); }
inline Scalar operator>>(Scalar x, uint32_t y) { return x >> make_uint(x.builder(), y); }
inline Scalar operator<(Scalar x, double y) { return x < x.make_constant(y); }
inline Scalar operator<(double x, Scalar y) { return y.make_constant(x) < y; }

Scalar operator-(Scalar x);
Scalar operator~(Scalar x);
Scalar operator!(Scalar x);
Scalar select(Scalar condition, Scalar if_true, Scalar if_false);

Scalar convert_scalar(Scalar x, ScalarType type); // by value
Scalar bitcast(Scalar x, ScalarType type);        // to a type of the same width

// The unsigned integer type with the width of `type`.
ScalarType get_unsigned_type(ScalarType type);

// A 64-bit number from two uints, and its inverse.
Scalar join_words(Scalar low, Scalar high, ScalarType type);
std::pair<Scalar, Scalar> split_words(Scalar x);

// SPIR-V's vector of these components, or the only one, and its inverse.
Id construct_vector(std::span<const Scalar> components);
Scalars extract_components(Builder& builder, Id vector, ScalarType type, size_t count);

}
