#include "compiler/frontend/hlsl/emit/type.hpp"

#include "compiler/frontend/limits.hpp"

#include <algorithm>

namespace lanewise::compiler::hlsl {
namespace {

struct ScalarInfo {
    std::string_view name;
    ScalarType representation;
};

// Indexed by ScalarKind.
constexpr ScalarInfo scalar_infos[] = {
    {"bool", ScalarType::boolean},   {"int", ScalarType::i32},     {"min16int", ScalarType::i32},
    {"min16uint", ScalarType::u32},  {"int16_t", ScalarType::i16}, {"uint16_t", ScalarType::u16},
    {"int", ScalarType::i32},        {"uint", ScalarType::u32},    {"int64_t", ScalarType::i64},
    {"uint64_t", ScalarType::u64},   {"float", ScalarType::f64},   {"float16_t", ScalarType::f16},
    {"min16float", ScalarType::f32}, {"half", ScalarType::f32},    {"float", ScalarType::f32},
    {"double", ScalarType::f64},
};

constexpr std::pair<std::string_view, std::string_view> scalar_aliases[] = {
    {"dword", "uint"},       {"int32_t", "int"},       {"uint32_t", "uint"},        {"float32_t", "float"},
    {"float64_t", "double"}, {"min12int", "min16int"}, {"min10float", "min16float"}};

using Category = ObjectInfo::Category;

constexpr ObjectInfo object_infos[] = {
    {"Buffer", Category::texture, 0, spv::DimBuffer},
    {"Texture1D", Category::texture, 0, spv::Dim1D},
    {"Texture1DArray", Category::texture, ObjectInfo::arrayed, spv::Dim1D},
    {"Texture2D", Category::texture, 0, spv::Dim2D},
    {"texture2D", Category::texture, 0, spv::Dim2D},
    {"Texture2DArray", Category::texture, ObjectInfo::arrayed, spv::Dim2D},
    {"Texture2DMS", Category::texture, ObjectInfo::multisampled, spv::Dim2D},
    {"Texture2DMSArray", Category::texture, ObjectInfo::multisampled | ObjectInfo::arrayed, spv::Dim2D},
    {"Texture3D", Category::texture, 0, spv::Dim3D},
    {"texture3D", Category::texture, 0, spv::Dim3D},
    {"TextureCube", Category::texture, 0, spv::DimCube},
    {"textureCUBE", Category::texture, 0, spv::DimCube},
    {"TextureCubeArray", Category::texture, ObjectInfo::arrayed, spv::DimCube},
    {"SubpassInput", Category::texture, 0, spv::DimSubpassData},
    {"SubpassInputMS", Category::texture, ObjectInfo::multisampled, spv::DimSubpassData},
    {"RWBuffer", Category::texture, ObjectInfo::writable, spv::DimBuffer},
    {"RWTexture1D", Category::texture, ObjectInfo::writable, spv::Dim1D},
    {"RWTexture1DArray", Category::texture, ObjectInfo::writable | ObjectInfo::arrayed, spv::Dim1D},
    {"RWTexture2D", Category::texture, ObjectInfo::writable, spv::Dim2D},
    {"RWTexture2DArray", Category::texture, ObjectInfo::writable | ObjectInfo::arrayed, spv::Dim2D},
    {"RWTexture3D", Category::texture, ObjectInfo::writable, spv::Dim3D},
    {"SamplerState", Category::sampler},
    {"SamplerComparisonState", Category::sampler, ObjectInfo::compares},
    {"StructuredBuffer", Category::structured_buffer},
    {"RWStructuredBuffer", Category::structured_buffer, ObjectInfo::writable},
    {"AppendStructuredBuffer", Category::structured_buffer, ObjectInfo::writable | ObjectInfo::appends},
    {"ConsumeStructuredBuffer", Category::structured_buffer, ObjectInfo::writable | ObjectInfo::consumes},
    {"ByteAddressBuffer", Category::byte_buffer},
    {"RWByteAddressBuffer", Category::byte_buffer, ObjectInfo::writable},
    {"ConstantBuffer", Category::constant_buffer},
    {"TextureBuffer", Category::constant_buffer, ObjectInfo::in_storage},
    {"texture", Category::unsupported},
    {"Texture", Category::unsupported},
    {"sampler1D", Category::unsupported},
    {"sampler2D", Category::unsupported},
    {"sampler3D", Category::unsupported},
    {"samplerCUBE", Category::unsupported},
    {"RWTexture2DMS", Category::unsupported},
    {"RWTexture2DMSArray", Category::unsupported},
    {"FeedbackTexture2D", Category::unsupported},
    {"FeedbackTexture2DArray", Category::unsupported},
    {"RasterizerOrderedBuffer", Category::unsupported},
    {"RasterizerOrderedByteAddressBuffer", Category::unsupported},
    {"RasterizerOrderedStructuredBuffer", Category::unsupported},
    {"RasterizerOrderedTexture1D", Category::unsupported},
    {"RasterizerOrderedTexture1DArray", Category::unsupported},
    {"RasterizerOrderedTexture2D", Category::unsupported},
    {"RasterizerOrderedTexture2DArray", Category::unsupported},
    {"RasterizerOrderedTexture3D", Category::unsupported},
    {"InputPatch", Category::unsupported},
    {"OutputPatch", Category::unsupported},
    {"PointStream", Category::unsupported},
    {"LineStream", Category::unsupported},
    {"TriangleStream", Category::unsupported},
    {"RaytracingAccelerationStructure", Category::unsupported},
    {"RayDesc", Category::unsupported},
    {"RayQuery", Category::unsupported},
    {"BuiltInTriangleIntersectionAttributes", Category::unsupported},
};

uint32_t saturate_count(uint64_t count) { return static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX)); }

std::optional<ScalarKind> find_scalar_kind(std::string_view name) {
    for (const auto& [alias, canonical_name] : scalar_aliases)
        name = name == alias ? canonical_name : name;
    for (size_t i = 0; i < std::size(scalar_infos); ++i)
        if (scalar_infos[i].name == name)
            return get_concrete_kind(ScalarKind(i));
    return std::nullopt;
}

std::optional<Type> find_numeric_type(std::string_view name) {
    const auto get_size = [&](size_t from_end) {
        const int digit = name.size() > from_end ? name[name.size() - from_end] - '0' : 0;
        return digit >= 1 && digit <= 4 ? digit : 0;
    };
    const bool is_matrix = get_size(1) != 0 && get_size(3) != 0 && name[name.size() - 2] == 'x';
    const auto scalar = find_scalar_kind(name.substr(0, name.size() - (is_matrix ? 3 : get_size(1) != 0 ? 1 : 0)));
    if (!scalar)
        return std::nullopt;
    return is_matrix          ? make_matrix_type(*scalar, get_size(3), get_size(1))
           : get_size(1) != 0 ? make_vector_type(*scalar, get_size(1))
                              : make_scalar_type(*scalar);
}

void append_component_types(const Type& type, std::vector<Type>& types) {
    if (type.is_numeric())
        types.insert(types.end(), type.count_components(), make_scalar_type(type.scalar));
    else if (type.is_array())
        for (uint32_t i = 0; i < type.length; ++i)
            append_component_types(*type.element, types);
    else if (type.is_structure())
        for (const Member& member : type.structure->members)
            append_component_types(member.type, types);
    else
        types.push_back(type);
}

}

ScalarType get_representation(ScalarKind kind) { return scalar_infos[size_t(kind)].representation; }

ScalarKind get_concrete_kind(ScalarKind kind) {
    return kind == ScalarKind::literal_int     ? ScalarKind::i32
           : kind == ScalarKind::literal_float ? ScalarKind::f32
                                               : kind;
}

bool Type::is_buffer() const {
    return is_object(Category::structured_buffer) || is_object(Category::byte_buffer) ||
           is_object(Category::constant_buffer);
}

uint32_t Type::count_components() const {
    if (is_array())
        return saturate_count(uint64_t{length} * element->count_components());
    return is_structure() ? structure->component_count : is_void() ? 0 : rows * columns;
}

uint32_t Type::count_leaves() const {
    if (is_array())
        return saturate_count(uint64_t{length} * element->count_leaves());
    return is_structure() ? structure->leaf_count : count_components();
}

unsigned Type::get_depth() const { return element ? element->get_depth() + 1 : is_structure() ? structure->depth : 0; }

bool Type::contains_objects() const {
    const Type& innermost = get_innermost_element();
    return innermost.is_structure() ? innermost.structure->contains_objects : innermost.object != nullptr;
}

Type Type::with_scalar(ScalarKind new_scalar) const {
    Type type = *this;
    type.scalar = new_scalar;
    return type;
}

Type Type::get_indexed_type() const {
    return is_array() ? *element : is_matrix() ? make_vector_type(scalar, columns) : make_scalar_type(scalar);
}

bool Type::operator==(const Type& other) const {
    return std::tie(kind, scalar, rows, columns, length, structure, object) ==
               std::tie(other.kind, other.scalar, other.rows, other.columns, other.length, other.structure,
                        other.object) &&
           (element && other.element ? *element == *other.element : element == other.element);
}

void Structure::add_member(const Member& member) {
    component_count = saturate_count(uint64_t{component_count} + member.type.count_components());
    leaf_count = saturate_count(uint64_t{members.empty() ? 0 : leaf_count} + member.type.count_leaves());
    depth = std::max(depth, member.type.get_depth() + 1);
    contains_objects |= member.type.contains_objects();
    members.push_back(member);
}

Type make_scalar_type(ScalarKind scalar) { return {Type::Kind::scalar, scalar}; }

Type make_vector_type(ScalarKind scalar, size_t size) { return {Type::Kind::vector, scalar, 1, uint8_t(size)}; }

Type make_scalar_or_vector_type(ScalarKind scalar, size_t size) {
    return size == 1 ? make_scalar_type(scalar) : make_vector_type(scalar, size);
}

Type make_matrix_type(ScalarKind scalar, size_t rows, size_t columns) {
    return {Type::Kind::matrix, scalar, uint8_t(rows), uint8_t(columns)};
}

Type make_array_type(Type element, uint32_t length) {
    return {.kind = Type::Kind::array, .length = length, .element = std::make_shared<Type>(std::move(element))};
}

void require_value_type(const Type& type, const SourceLocation& location) {
    if (type.is_void() || (type.is_array() && type.length == 0))
        fail(location, "a value cannot have the type '{}'", to_string(type));
    if (type.count_leaves() > limits::variable_scalars)
        fail(location, "a value of type '{}' has more scalars than the limit of {}", to_string(type),
             limits::variable_scalars);
}

std::vector<Type> get_component_types(const Type& type, const SourceLocation& location) {
    require_value_type(type, location);
    std::vector<Type> types;
    append_component_types(type, types);
    return types;
}

std::optional<Type> find_builtin_type(std::string_view name) {
    if (name == "void")
        return Type();
    if (name == "vector" || name == "matrix")
        return find_numeric_type(name == "vector" ? "float4" : "float4x4");
    const auto* object = std::ranges::find(object_infos, name == "sampler" ? "SamplerState" : name, &ObjectInfo::name);
    if (object != std::end(object_infos))
        return Type{.kind = Type::Kind::object, .object = object};
    return find_numeric_type(name);
}

std::string to_string(const Type& type) {
    const std::string_view scalar = scalar_infos[size_t(type.scalar)].name;
    switch (type.kind) {
    case Type::Kind::void_: return "void";
    case Type::Kind::scalar: return std::string(scalar);
    case Type::Kind::vector: return std::format("{}{}", scalar, type.columns);
    case Type::Kind::matrix: return std::format("{}{}x{}", scalar, type.rows, type.columns);
    case Type::Kind::structure: return std::string(type.structure->name.empty() ? "struct" : type.structure->name);
    case Type::Kind::object:
        return std::string(type.object->name) + (type.element ? "<" + to_string(*type.element) + ">" : "");
    case Type::Kind::array: break;
    }
    std::string text = to_string(type.get_innermost_element());
    for (const Type* array = &type; array->is_array(); array = array->element.get())
        text += array->length == 0 ? "[]" : std::format("[{}]", array->length);
    return text;
}

}
