// The JSON form of a Program's interface and debug information. Users keep objects, so these names are a stored format:
// a new member needs a default, and any other change needs a new version in metadata.cpp.
//
// Every file that serializes one of these types must include this header. Otherwise nlohmann::json would fall back to a
// second definition, such as a plain number for an enumeration, and the linker would keep only one of the two.
#pragma once

#include "isa/program.hpp"

#include <nlohmann/json.hpp>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& encoded, const std::optional<T>& value) { encoded = value ? json(*value) : json(); }
    static void from_json(const json& encoded, std::optional<T>& value) {
        value = encoded.is_null() ? std::nullopt : std::optional(encoded.get<T>());
    }
};

namespace lanewise {

NLOHMANN_JSON_SERIALIZE_ENUM(ScalarType, {{ScalarType::u32, "u32"},
                                          {ScalarType::i32, "i32"},
                                          {ScalarType::f32, "f32"},
                                          {ScalarType::i64, "i64"},
                                          {ScalarType::u64, "u64"},
                                          {ScalarType::f64, "f64"},
                                          {ScalarType::i16, "i16"},
                                          {ScalarType::u16, "u16"},
                                          {ScalarType::f16, "f16"},
                                          {ScalarType::i8, "i8"},
                                          {ScalarType::u8, "u8"},
                                          {ScalarType::boolean, "bool"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Field::Kind, {{Field::Kind::scalar, "scalar"},
                                           {Field::Kind::vector, "vector"},
                                           {Field::Kind::matrix, "matrix"},
                                           {Field::Kind::array, "array"},
                                           {Field::Kind::structure, "structure"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Block::Kind, {{Block::Kind::storage, "storage"},
                                           {Block::Kind::uniform, "uniform"},
                                           {Block::Kind::push_constant, "push_constant"}})

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Field, name, kind, scalar, offset, count, stride, children)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Block, kind, name, instance, set, binding, has_binding, layout, member_used, written,
                                   defaults, member_has_default)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpecialisationConstant, name, id, type, bits)
NLOHMANN_JSON_SERIALIZE_ENUM(ImageBinding::Kind, {{ImageBinding::Kind::combined, "combined"},
                                                  {ImageBinding::Kind::texture, "texture"},
                                                  {ImageBinding::Kind::sampler, "sampler"},
                                                  {ImageBinding::Kind::storage, "storage"}})
NLOHMANN_JSON_SERIALIZE_ENUM(ImageBinding::Dimension, {{ImageBinding::Dimension::two, "2d"},
                                                       {ImageBinding::Dimension::one, "1d"},
                                                       {ImageBinding::Dimension::three, "3d"},
                                                       {ImageBinding::Dimension::cube, "cube"},
                                                       {ImageBinding::Dimension::rectangle, "rectangle"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Varying::Interpolation, {{Varying::Interpolation::perspective, "perspective"},
                                                      {Varying::Interpolation::linear, "linear"},
                                                      {Varying::Interpolation::flat, "flat"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Api, {{Api::vulkan, "vulkan"}, {Api::opengl, "opengl"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageBinding, kind, name, set, binding, has_binding, dimension, arrayed, type,
                                   format, used, written)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Varying, name, location, type, interpolation, components, per_instance, continues)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ShaderInterface, blocks, constants, images, inputs, outputs,
                                                unused_inputs, api, api_is_guessed, flips_origin, early_tests)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DebugInfo::Line, address, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DebugInfo::Note, address, text)
// Variables are left out: only the debugger compiles with them, and it keeps no object.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DebugInfo, files, lines, labels, remarks)

}
