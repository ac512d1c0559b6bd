#pragma once

#include "compiler/frontend/hlsl/syntax/ast.hpp"
#include "isa/interface.hpp"

#include <spirv/unified1/spirv.hpp>

#include <memory>

namespace lanewise::compiler::hlsl {

// In the order of the usual arithmetic conversions: the later of two kinds is their common one. A literal without a
// suffix has a kind of its own, which adapts to the other operand.
enum class ScalarKind : uint8_t {
    boolean,
    literal_int,
    min16int,
    min16uint,
    i16,
    u16,
    i32,
    u32,
    i64,
    u64,
    literal_float,
    f16,
    min16float,
    half,
    f32,
    f64,
};

// What the kind is computed and stored as.
ScalarType get_representation(ScalarKind kind);

inline bool is_floating(ScalarKind kind) { return kind >= ScalarKind::literal_float; }

// The kind of a variable that holds a value of `kind`.
ScalarKind get_concrete_kind(ScalarKind kind);

// A built-in type that is not a number.
struct ObjectInfo {
    enum class Category : uint8_t { texture, sampler, structured_buffer, byte_buffer, constant_buffer, unsupported };
    enum Flags : uint8_t {
        writable = 1,
        arrayed = 2,
        multisampled = 4,
        appends = 8,
        consumes = 16,
        compares = 32,
        in_storage = 64
    };

    std::string_view name;
    Category category;
    unsigned flags = 0;
    spv::Dim dimension = spv::DimMax;

    bool has(Flags flag) const { return (flags & flag) != 0; }
};

struct Structure;

struct Type {
    enum class Kind : uint8_t { void_, scalar, vector, matrix, array, structure, object };

    Kind kind = Kind::void_;
    ScalarKind scalar = ScalarKind::f32;
    uint8_t rows = 1;
    uint8_t columns = 1; // also a vector's size
    bool is_row_major = false;
    bool has_explicit_order = false;                   // from a keyword or #pragma pack_matrix
    uint32_t length = 0;                               // of an array; 0 if it has no size
    spv::ImageFormat format = spv::ImageFormatUnknown; // from [[vk::image_format]]
    std::shared_ptr<const Type> element;               // of an array, a texture or a buffer
    const Structure* structure = nullptr;
    const ObjectInfo* object = nullptr;

    bool is_void() const { return kind == Kind::void_; }
    bool is_scalar() const { return kind == Kind::scalar; }
    bool is_vector() const { return kind == Kind::vector; }
    bool is_matrix() const { return kind == Kind::matrix; }
    bool is_array() const { return kind == Kind::array; }
    bool is_structure() const { return kind == Kind::structure; }
    bool is_numeric() const { return is_scalar() || is_vector() || is_matrix(); }
    bool is_object(ObjectInfo::Category category) const { return object != nullptr && object->category == category; }
    bool is_buffer() const;

    const Type& get_innermost_element() const { return is_array() ? element->get_innermost_element() : *this; }

    // The components of a value are its scalars, textures and samplers, in the order of an initializer list.
    uint32_t count_components() const;
    // Like count_components(), but an empty structure counts too. Both saturate.
    uint32_t count_leaves() const;
    unsigned get_depth() const;
    bool contains_objects() const;

    Type with_scalar(ScalarKind new_scalar) const;
    Type get_indexed_type() const; // of an array's element, a matrix's row or a vector's component
    uint32_t get_index_count() const { return is_array() ? length : is_matrix() ? rows : columns; }

    // Matrix order and image format are not part of a type's identity.
    bool operator==(const Type& other) const;
};

struct Member {
    Type type;
    const Declaration* declaration; // has the attributes and the modifiers
    const Declarator* declarator;

    std::string_view name() const { return declarator->name.text; }
};

struct Structure {
    std::string_view name;
    const Structure* base = nullptr;
    std::vector<Member> members; // the base's come first
    uint32_t component_count = 0;
    uint32_t leaf_count = 1;
    unsigned depth = 1;
    bool contains_objects = false;

    void add_member(const Member& member);
    bool derives_from(const Structure* other) const { return this == other || (base && base->derives_from(other)); }
};

Type make_scalar_type(ScalarKind scalar);
Type make_vector_type(ScalarKind scalar, size_t size);
Type make_scalar_or_vector_type(ScalarKind scalar, size_t size);
Type make_matrix_type(ScalarKind scalar, size_t rows, size_t columns);
Type make_array_type(Type element, uint32_t length);

// Rejects a type that has no size, or is too large to be taken apart into components.
void require_value_type(const Type& type, const SourceLocation& location);

// The scalar or object type of each component.
std::vector<Type> get_component_types(const Type& type, const SourceLocation& location);

// Finds names such as float3x4 and Texture2D. An object type comes without its element type.
std::optional<Type> find_builtin_type(std::string_view name);

std::string to_string(const Type& type);

}
