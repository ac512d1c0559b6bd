// Makes a Type of each of SPIR-V's type declarations.
#include "compiler/frontend/translate/types.hpp"

#include "compiler/frontend/limits.hpp"
#include "compiler/frontend/translate/translation.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::compiler::spirv {
namespace {

using Kind = Field::Kind;

uint32_t saturated(uint64_t number) { return static_cast<uint32_t>(std::min<uint64_t>(number, UINT32_MAX)); }

Type number_type(const Instruction& in) {
    const bool is_real = in.op == spv::OpTypeFloat, is_signed = !is_real && in[1] != 0;
    for (auto each = ScalarType::i32; each <= ScalarType::u8; each = ScalarType(uint8_t(each) + 1))
        if (8 * bytes_in(each) == in[0] && is_float(each) == is_real && is_signed_integer(each) == is_signed)
            return {.kind = Kind::scalar,
                    .scalar = each,
                    .scalars = in[0] == 64 ? 2U : 1U,
                    .has_narrow_scalar = in[0] < 32};
    return {.refusal =
                std::format("{}-bit {} are not supported", in[0], is_real ? "floating-point numbers" : "integers")};
}

void add_child(Type& type, const Type& child, uint32_t copies) {
    type.children.push_back(&child);
    type.scalars = saturated(type.scalars + uint64_t{child.scalars} * copies);
    type.images = saturated(type.images + uint64_t{child.images} * copies);
    type.parts = saturated(uint64_t{type.parts} + child.parts);
    type.depth = std::max(type.depth, child.depth + 1);
    type.has_coherent_member |= child.has_coherent_member;
    type.has_open_array |= child.has_open_array;
    type.has_narrow_scalar |= child.has_narrow_scalar;
    if (!child.refusal.empty())
        type.refusal = child.refusal;
    else if (type.depth > limits::type_depth || type.parts > limits::type_parts)
        type.refusal =
            std::format("a type is limited to {} levels and {} members in all", limits::type_depth, limits::type_parts);
    else if (child.scalars == 0 && child.images == 0 && copies != 1)
        type.refusal = "arrays of empty structures are not supported";
}

uint32_t count_before(const Type& type, uint32_t index, uint32_t Type::* leaves) {
    if (type.kind != Kind::structure)
        return index * type.child(0).*leaves;
    uint32_t sum = 0;
    for (uint32_t member = 0; member < index; ++member)
        sum += type.child(member).*leaves;
    return sum;
}

Type sequence_type(Kind kind, const Type& element, uint32_t count) {
    Type type{.kind = kind, .count = count, .has_open_array = count == 0};
    // An array of blocks may end in an array that has no size yet, so that counts as one element.
    add_child(type, element, std::max(count, 1U));
    return type;
}

uint32_t array_length(Translation& t, Id constant) {
    const auto length = static_cast<int32_t>(t.constant(constant));
    if (length <= 0)
        t.refuse("an array's size must be positive, but the specialisation constants make it {}", length);
    return static_cast<uint32_t>(length);
}

Type structure_type(Translation& t, const Instruction& in) {
    Type type{.count = static_cast<uint32_t>(in.operands.size())};
    for (uint32_t member = 0; member < type.count; ++member) {
        add_child(type, t.type(in[member]), 1);
        type.has_coherent_member |= is_coherent(t.module, {in.result, member});
    }
    return type;
}

// SPIR-V's names are GLSL's without the underscores.
std::string glsl_name_of(spv::ImageFormat format) {
    std::string name = format == spv::ImageFormatUnknown ? "" : lower_case(spelling(format));
    for (const char* part : {"snorm", "a2", "g11f", "b10f"}) {
        if (const size_t at = name.find(part); at != name.npos)
            name.insert(at, "_");
    }
    return name;
}

// A texel buffer is a 1D image, a subpass input a 2D one, and a multisampled image has one sample.
Type image_type(const Translation& t, const Instruction& in) {
    using enum ImageBinding::Dimension;
    const auto dimension = static_cast<spv::Dim>(in[1]);
    const auto format = static_cast<spv::ImageFormat>(in[6]);
    // HLSL states only that a texel has floats, and its compilers make up a format from that.
    const bool is_guess = t.module.is_from_hlsl && (format == spv::ImageFormatRgba32f ||
                                                    format == spv::ImageFormatRg32f || format == spv::ImageFormatR32f);
    if (bytes_in(t.type(in[0]).scalar) != 4)
        return {.refusal = "images of 16-bit and 64-bit types are not supported"};
    const ImageBinding image{.kind = in[5] == 2 && dimension != spv::DimSubpassData ? ImageBinding::Kind::storage
                                                                                    : ImageBinding::Kind::texture,
                             .dimension = std::array{one, two, three, cube, rectangle, one, two}.at(dimension),
                             .arrayed = in[3] != 0,
                             .type = t.type(in[0]).scalar,
                             .format = is_guess ? "" : glsl_name_of(format)};
    return {.image = image,
            .images = 1,
            .is_subpass_input = dimension == spv::DimSubpassData,
            .refusal = t.type(in[0]).refusal};
}

Type sampled_image_type(Type type) {
    if (type.image)
        type.image->kind = ImageBinding::Kind::combined;
    return type;
}

void add_scalar_names(const Module& module, const Type& type, const std::string& path,
                      std::vector<std::string>& names) {
    if (type.is_wide())
        names.insert(names.end(), {path + ".low", path + ".high"});
    else if (type.kind == Kind::scalar)
        names.push_back(path);
    for (uint32_t i = 0; i < type.count; ++i)
        add_scalar_names(module, type.child(i), path + step_name(module, type, i), names);
}

}

uint32_t Type::scalars_before(uint32_t index) const { return count_before(*this, index, &Type::scalars); }

uint32_t Type::images_before(uint32_t index) const { return count_before(*this, index, &Type::images); }

bool declares_type(spv::Op op) { return spelling(op).starts_with("OpType"); }

Type make_type(Translation& t, const Instruction& in) {
    constexpr std::string_view no_pointer_values = "pointers as values are not supported";
    switch (in.op) {
    case spv::OpTypeVoid:
    case spv::OpTypeFunction: return {};
    case spv::OpTypeBool: return {.kind = Kind::scalar, .scalar = ScalarType::boolean, .scalars = 1};
    case spv::OpTypeInt:

    case spv::OpTypeFloat: return number_type(in);
    case spv::OpTypeVector: return sequence_type(Kind::vector, t.type(in[0]), in[1]);
    case spv::OpTypeMatrix: return sequence_type(Kind::matrix, t.type(in[0]), in[1]);
    case spv::OpTypeArray: return sequence_type(Kind::array, t.type(in[0]), array_length(t, in[1]));
    case spv::OpTypeRuntimeArray: return sequence_type(Kind::array, t.type(in[0]), 0);
    case spv::OpTypeStruct: return structure_type(t, in);
    case spv::OpTypePointer:
        if (in[0] != spv::StorageClassPhysicalStorageBuffer)
            return {.pointee = &t.type(in[1]), .refusal = std::string(no_pointer_values)};
        [[fallthrough]];
    case spv::OpTypeForwardPointer: return {.refusal = "buffer references (PhysicalStorageBuffer) are not supported"};
    case spv::OpTypeImage: return image_type(t, in);
    case spv::OpTypeSampler: return {.image = ImageBinding{.kind = ImageBinding::Kind::sampler}, .images = 1};
    case spv::OpTypeSampledImage: return sampled_image_type(t.type(in[0]));
    default: return {.refusal = std::format("{} is not supported", spelling(in.op))};
    }
}

Type array_type(const Type& element, uint32_t count) { return sequence_type(Kind::array, element, count); }

bool is_coherent(const Module& module, Subject subject) {
    return module.has(subject, spv::DecorationCoherent) || module.has(subject, spv::DecorationVolatile);
}

std::string step_name(const Module& module, const Type& type, uint32_t index) {
    if (type.kind == Kind::vector && type.count <= 4)
        return std::format(".{}", "xyzw"[index]);
    const std::string_view member = type.kind == Kind::structure ? module.name({type.id, index}) : "";
    return member.empty() ? std::format("[{}]", index) : std::format(".{}", member);
}

std::vector<std::string> scalar_names(const Module& module, const Type& type, const std::string& name) {
    std::vector<std::string> names;
    const Type& element = type.kind == Kind::array ? type.child(0) : type;
    const bool is_plain = element.kind == Kind::scalar && !element.is_wide();
    if (!name.empty() && !is_plain)
        add_scalar_names(module, type, name, names);
    return names;
}

}
