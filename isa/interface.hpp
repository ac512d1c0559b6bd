#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What a compiled shader asks its launcher for. The driver binds a job's data by it; the simulator never reads it.
namespace lanewise {

enum class ScalarType : uint8_t { boolean, i32, u32, f32, i64, u64, f64, i16, u16, f16, i8, u8 };

// In memory, where a boolean takes a dword.
constexpr uint32_t bytes_in(ScalarType type) {
    return type >= ScalarType::i8 ? 1 : type >= ScalarType::i16 ? 2 : type >= ScalarType::i64 ? 8 : 4;
}
constexpr bool is_float(ScalarType type) {
    return type == ScalarType::f16 || type == ScalarType::f32 || type == ScalarType::f64;
}
constexpr bool is_signed_integer(ScalarType type) {
    return type == ScalarType::i8 || type == ScalarType::i16 || type == ScalarType::i32 || type == ScalarType::i64;
}

// A named piece of a block, laid out as the shader declares it. Offsets and strides are in bytes. A 64-bit scalar has a
// stride too, between its two words.
struct Field {
    enum class Kind : uint8_t { scalar, vector, matrix, array, structure };

    std::string name; // of a structure's member; otherwise empty
    Kind kind = Kind::scalar;
    ScalarType scalar = ScalarType::u32; // of a scalar
    uint32_t offset = 0;                 // from the start of the enclosing structure
    uint32_t count = 0;                  // components, columns or elements; 0 for an array sized at run time
    uint32_t stride = 0;                 // between those; a row-major matrix has 4, and its column the row stride

    std::vector<Field> children; // a structure's members, or else the one component, column or element

    bool operator==(const Field&) const = default;
};

// Everything that a shader reads from outside comes in a block, which is a buffer to the hardware.
struct Block {
    enum class Kind : uint8_t {
        storage,
        uniform,
        push_constant, // also holds OpenGL's loose uniforms. A shader has at most one
    };

    Kind kind = Kind::storage;
    std::string name;     // of the block's type
    std::string instance; // empty if the members are global names
    uint32_t set = 0;
    uint32_t binding = 0;
    bool has_binding = false;       // the source gave one, so blocks that agree on it are views of one buffer
    Field layout;                   // a structure
    std::vector<bool> member_used;  // for each of the layout's members, whether the code refers to it
    bool written = false;           // the code stores to it, or to another view of its buffer
    std::vector<uint32_t> defaults; // the first dwords, if loose uniforms have initialisers
    std::vector<bool> member_has_default;

    bool shares_buffer_with(const Block& other) const {
        return has_binding && other.has_binding && kind == other.kind && set == other.set && binding == other.binding;
    }

    bool operator==(const Block&) const = default;
};

// With the binding after it, the name of the block that OpenGL's atomic counters of one binding make.
inline constexpr std::string_view atomic_counters_name = "AtomicCounters";

struct SpecialisationConstant {
    std::string name;
    uint32_t id = 0;
    ScalarType type = ScalarType::u32;
    uint64_t bits = 0; // the value that the code was compiled for

    bool operator==(const SpecialisationConstant&) const = default;
};

// A texture, a sampler, both at once, or a storage image. Each element of an array of them is one of its own.
struct ImageBinding {
    enum class Kind : uint8_t { combined, texture, sampler, storage };
    enum class Dimension : uint8_t { one, two, three, cube, rectangle };

    Kind kind = Kind::combined;
    std::string name; // such as "maps[2]" or "material.albedo"
    uint32_t set = 0;
    uint32_t binding = 0; // OpenGL's texture or image unit, which counts up through an array
    bool has_binding = false;
    Dimension dimension = Dimension::two;
    bool arrayed = false;
    ScalarType type = ScalarType::f32;
    std::string format; // that a storage image declares, such as "rgba8"
    bool used = false;
    bool written = false;

    bool has_sampler() const { return kind == Kind::combined || kind == Kind::sampler; }

    bool operator==(const ImageBinding&) const = default;
};

// Up to four dwords that enter or leave a stage together. Two stages' are matched by location where both have one,
// and otherwise by name.
struct Varying {
    enum class Interpolation : uint8_t { perspective, linear, flat };

    std::string name; // such as "uv", "lights[1].colour", or "model[3]" for a matrix's column
    std::optional<uint32_t> location;
    ScalarType type = ScalarType::f32;
    Interpolation interpolation = Interpolation::perspective;
    uint8_t components = 4;    // a 64-bit number counts as two
    bool per_instance = false; // of a vertex input: the instance's number is its index
    bool continues = false;    // of a vertex input: it is z and w of the 64-bit vector in the input before

    uint32_t numbers() const { return components * 4 / bytes_in(type); }
    bool operator==(const Varying&) const = default;
};

// The fragment shader's inputs that come from the rasteriser rather than from the vertex shader.
inline constexpr std::string_view point_coordinate_name = "gl_PointCoord";
inline constexpr std::string_view primitive_id_name = "gl_PrimitiveID";

// The colour that goes to every target.
inline constexpr std::string_view broadcast_colour_name = "gl_FragColor";

// Whose conventions a shader follows. In OpenGL's, y points up and clip space has depths from -w to w.
enum class Api : uint8_t { vulkan, opengl };

struct ShaderInterface {
    std::vector<Block> blocks; // a block's index is its slot: the place of its descriptor
    std::vector<SpecialisationConstant> constants;
    std::vector<ImageBinding> images; // by slot too

    // Only those that the code uses. An index is the number of the vertex buffer, of the attribute to interpolate, or
    // of the parameter that is exported. A fragment shader's output goes to the colour target at its location.
    std::vector<Varying> inputs;
    std::vector<Varying> outputs;
    std::vector<std::string> unused_inputs; // a vertex shader's, which a job may still give

    Api api = Api::vulkan;
    bool api_is_guessed = false; // the source would do for the other as well
    bool flips_origin = false;   // an OpenGL shader asks for gl_FragCoord.y to count from the top
    bool early_tests = false;    // depth is tested before it runs: it asks for that, or cannot tell

    bool operator==(const ShaderInterface&) const = default;
};

}
